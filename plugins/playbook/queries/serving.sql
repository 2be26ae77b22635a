-- Latency at each workload point and concurrency point.
SELECT run_id, CAST(workload_point AS varchar) AS workload_point,
       CAST(concurrency_point AS varchar) AS concurrency_point,
       p99_latency_ms, mean_latency_ms, basis
FROM serving_outcome_fact
WHERE p99_latency_ms > 0
ORDER BY run_id, workload_point, concurrency_point
