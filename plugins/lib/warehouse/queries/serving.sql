-- The history of each serving point.
SELECT r.finished_at, s.run_id, s.benchmark_case_id, s.workload_point, s.concurrency_point,
       s.ttft_ms, s.p50_latency_ms, s.p99_latency_ms, s.tokens_per_second, s.error_rate
FROM serving_outcome_fact AS s
JOIN benchmark_run_fact AS r ON r.run_id = s.run_id
ORDER BY r.finished_at, s.run_id, s.workload_point, s.concurrency_point, s.trial
