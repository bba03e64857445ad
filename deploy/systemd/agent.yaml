# Loopback only. For a Prometheus on another machine, use 0.0.0.0:9401, or push.
listen: 127.0.0.1:9401
interval: 1s

# push:
#   remote_write: { url: "http://prometheus:9090/api/v1/write" }

# health:
#   expected_gpus: 8
