# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: a failed check fires at once, and a hang only once it has lasted
    interval: 1m
    input_series:
      - { series: 'gfxkit_gpu_health_check{instance="n1",bdf="a",check="ecc"}', values: 0 3x9 }
      - { series: 'gfxkit_gpu_health_check{instance="n1",bdf="b",check="presence"}', values: 0 3 0 3x9 }
    alert_rule_test:
      - { eval_time: 0m, alertname: GpuFailed }
      - eval_time: 1m
        alertname: GpuFailed
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, bdf: a, check: ecc }
            exp_annotations: { summary: GPU a on n1 fails its ecc check }
      - { eval_time: 3m, alertname: GpuDown }
      - eval_time: 4m
        alertname: GpuDown
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1, bdf: b, check: presence }
            exp_annotations: { summary: "GPU b on n1 hangs, or is gone from the bus" }

  - name: a reboot loses a GPU
    interval: 1m
    input_series:
      - { series: 'gfxkit_agent_gpus{instance="n1"}', values: 8x5 _x10 7x10 }
      - { series: 'gfxkit_agent_gpus{instance="n2"}', values: 8x5 _x10 8x10 }
    alert_rule_test:
      - eval_time: 25m
        alertname: GpuMissing
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1 }
            exp_annotations: { summary: "n1 has only 7 GPUs, which is fewer than before" }

  - name: only a warning that needs an action fires
    interval: 1m
    input_series:
      - { series: 'gfxkit_gpu_health_check{instance="n1",bdf="a",check="pcie_link"}', values: 2x20 }
      - { series: 'gfxkit_gpu_health_check{instance="n1",bdf="a",check="power"}', values: 2x20 }
      - { series: 'gfxkit_gpu_health_action{instance="n1",bdf="a"}', values: 5x20 }
      - { series: 'gfxkit_gpu_health_check{instance="n1",bdf="b",check="ecc"}', values: 2x20 }
      - { series: 'gfxkit_gpu_health_action{instance="n1",bdf="b"}', values: 0x20 }
    alert_rule_test:
      - { eval_time: 9m, alertname: GpuDegraded }
      - eval_time: 10m
        alertname: GpuDegraded
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, bdf: a, check: pcie_link }
            exp_annotations: { summary: GPU a on n1 has a warning from its pcie_link check }

  - name: counters fire for a while after they grow
    interval: 1m
    input_series:
      - { series: 'gfxkit_gpu_incidents_total{instance="n1",bdf="a"}', values: 2x4 3x30 }
      - { series: 'gfxkit_policy_failures_total{instance="n1",policy="hot"}', values: 0x4 1x30 }
    alert_rule_test:
      - { eval_time: 4m, alertname: GpuIncident }
      - eval_time: 6m
        alertname: GpuIncident
        exp_alerts:
          - exp_labels: { severity: info, instance: n1, bdf: a }
            exp_annotations: { summary: The kernel logged a fault of GPU a on n1 }
      - { eval_time: 25m, alertname: GpuIncident }
      - eval_time: 6m
        alertname: GfxkitPolicyFailed
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, policy: hot }
            exp_annotations: { summary: An action of policy hot failed on n1 }

  - name: an unknown GPU fires unless it sleeps
    interval: 1m
    input_series:
      - { series: 'gfxkit_gpu_health_status{instance="n1",bdf="a"}', values: 1x40 }
      - { series: 'gfxkit_gpu_health_status{instance="n1",bdf="b"}', values: 1x40 }
      - { series: 'gfxkit_gpu_state{instance="n1",bdf="b",state="suspended"}', values: 1x40 }
    alert_rule_test:
      - eval_time: 30m
        alertname: GpuHealthUnknown
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, bdf: a }
            exp_annotations: { summary: GPU a on n1 cannot be checked }

  - name: a job wastes a GPU, and neither a free GPU nor a missing reading counts
    interval: 1m
    input_series:
      - { series: 'gfxkit_gpu_job_info{instance="n1",bdf="a",gpu="0",job_id="42"}', values: _x30 1x90 }
      - { series: 'gfxkit_gpu_job_info{instance="n1",bdf="b",gpu="1",job_id="42"}', values: _x30 1x90 }
      - { series: 'gfxkit_gpu_gfx_activity_ratio{instance="n1",bdf="a",gpu="0"}', values: 0x120 }
      - { series: 'gfxkit_gpu_gfx_activity_ratio{instance="n1",bdf="c",gpu="2"}', values: 0x120 }
    alert_rule_test:
      - { eval_time: 80m, alertname: GpuIdleInJob }
      - eval_time: 91m
        alertname: GpuIdleInJob
        exp_alerts:
          - exp_labels: { severity: info, instance: n1, bdf: a, gpu: "0", job_id: "42" }
            exp_annotations: { summary: Job 42 has left GPU 0 on n1 idle for an hour }

  - name: agents go silent, and other targets are not ours
    interval: 1m
    input_series:
      - { series: 'gfxkit_agent_info{job="gpu",instance="sound"}', values: 1x20 }
      - { series: 'gfxkit_agent_info{job="gfxkit",instance="pushed"}', values: 1x2 }
      - { series: 'up{job="gpu",instance="scraped"}', values: 0x20 }
      - { series: 'up{job="web",instance="other"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 15m
        alertname: GfxkitAgentDown
        exp_alerts:
          - exp_labels: { severity: critical, instance: pushed }
            exp_annotations: { summary: The agent on pushed is silent }
          - exp_labels: { severity: critical, instance: scraped }
            exp_annotations: { summary: The agent on scraped is silent }

  - name: an agent stalls, or a part of it fails
    interval: 1m
    input_series:
      - { series: 'gfxkit_agent_sample_age_seconds{instance="n1"}', values: 0+60x20 }
      - { series: 'gfxkit_agent_interval_seconds{instance="n1"}', values: 1x20 }
      - { series: 'gfxkit_agent_sample_age_seconds{instance="n2"}', values: 55x20 }
      - { series: 'gfxkit_agent_interval_seconds{instance="n2"}', values: 60x20 }
      - { series: 'gfxkit_agent_part_up{instance="n1",part="history"}', values: 0x20 }
    alert_rule_test:
      - eval_time: 5m
        alertname: GfxkitAgentStalled
        exp_alerts:
          - exp_labels: { severity: critical, instance: n1 }
            exp_annotations: { summary: The agent on n1 has stopped sampling }
      - eval_time: 10m
        alertname: GfxkitAgentPartFailing
        exp_alerts:
          - exp_labels: { severity: warning, instance: n1, part: history }
            exp_annotations: { summary: The agent on n1 has a fault in history }
