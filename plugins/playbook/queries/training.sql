-- Speed in each phase and at each scale, the longest first.
SELECT run_id, CAST(phase AS varchar) AS phase, CAST(scale_point AS varchar) AS scale_point,
       tokens_per_second, step_time_ms
FROM training_outcome_fact
WHERE step_time_ms > 0
ORDER BY run_id, step_count * step_time_ms DESC, phase, scale_point
