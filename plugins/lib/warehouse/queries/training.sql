-- The history of each training phase.
SELECT r.finished_at, t.run_id, t.benchmark_case_id, t.phase, t.scale_point, t.step_time_ms,
       t.tokens_per_second, t.mfu_pct, t.gpu_utilization_pct
FROM training_outcome_fact AS t
JOIN benchmark_run_fact AS r ON r.run_id = t.run_id
ORDER BY r.finished_at, t.run_id, t.phase, t.scale_point
