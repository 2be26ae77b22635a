-- Every trial, those of one run and point together.
SELECT run_id, workload_point, concurrency_point, trial, request_count, error_rate,
       tokens_per_second, p99_latency_ms, p99_ttft_ms, tpot_ms, gpu_utilization_pct, source_file
FROM serving_outcome_fact
ORDER BY run_id, workload_point, concurrency_point, trial
