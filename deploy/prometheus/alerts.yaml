# Health is 0 for pass, 1 for unknown, 2 for warn and 3 for fail. `gfxkit health` on the node gives the evidence.
groups:
  - name: gfxkit-gpus
    rules:
      - alert: GpuFailed
        expr: gfxkit_gpu_health_check{check!="presence"} == 3
        labels: { severity: critical }
        annotations:
          summary: "GPU {{ $labels.bdf }} on {{ $labels.instance }} fails its {{ $labels.check }} check"

      - alert: GpuDown
        expr: gfxkit_gpu_health_check{check="presence"} == 3
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "GPU {{ $labels.bdf }} on {{ $labels.instance }} hangs, or is gone from the bus"

      # A GPU that a reboot did not bring back has no series of its own.
      - alert: GpuMissing
        expr: gfxkit_agent_gpus < max_over_time(gfxkit_agent_gpus[6h])
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has only {{ $value }} GPUs, which is fewer than before"

      # A busy GPU at its power limit is working as it should.
      - alert: GpuDegraded
        expr: |
          gfxkit_gpu_health_check{check!~"power|kernel_log"} == 2
          and on (instance, bdf) gfxkit_gpu_health_action > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "GPU {{ $labels.bdf }} on {{ $labels.instance }} has a warning from its {{ $labels.check }} check"

      - alert: GpuIncident
        expr: increase(gfxkit_gpu_incidents_total[15m]) > 0
        labels: { severity: info }
        annotations:
          summary: "The kernel logged a fault of GPU {{ $labels.bdf }} on {{ $labels.instance }}"

      - alert: GpuHealthUnknown
        expr: gfxkit_gpu_health_status == 1 unless on (instance, bdf) gfxkit_gpu_state{state="suspended"} == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "GPU {{ $labels.bdf }} on {{ $labels.instance }} cannot be checked"

      - alert: GpuIdleInJob
        expr: gfxkit_gpu_job_info and on (instance, bdf) max_over_time(gfxkit_gpu_gfx_activity_ratio[5m]) < 0.05
        for: 1h
        labels: { severity: info }
        annotations:
          summary: "Job {{ $labels.job_id }} has left GPU {{ $labels.gpu }} on {{ $labels.instance }} idle for an hour"

  - name: gfxkit-agents
    rules:
      # The first half finds an agent that pushed, and the second one that is scraped, however long it has been down.
      - alert: GfxkitAgentDown
        expr: |
          group by (instance) (last_over_time(gfxkit_agent_info[6h]) unless on (instance) gfxkit_agent_info)
          or group by (instance) (up == 0 and on (job) gfxkit_agent_info)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The agent on {{ $labels.instance }} is silent"

      - alert: GfxkitAgentStalled
        expr: gfxkit_agent_sample_age_seconds > 5 * gfxkit_agent_interval_seconds + 10
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The agent on {{ $labels.instance }} has stopped sampling"

      - alert: GfxkitAgentPartFailing
        expr: gfxkit_agent_part_up == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The agent on {{ $labels.instance }} has a fault in {{ $labels.part }}"

      - alert: GfxkitPolicyFailed
        expr: increase(gfxkit_policy_failures_total[15m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "An action of policy {{ $labels.policy }} failed on {{ $labels.instance }}"
