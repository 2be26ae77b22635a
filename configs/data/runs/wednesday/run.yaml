# A made-up run.
benchmark_case_id: made-up-8b
started_at: 2026-03-04T03:00:00+00:00
finished_at: 2026-03-04T03:06:00+00:00
hardware: {gpu_count: 8, gpu_nic_affinity: aligned}
placement: {node_pool: shared}
workload: {model: made-up-8b, precision: bf16}
