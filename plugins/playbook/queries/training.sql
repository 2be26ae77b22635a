-- Speed in each phase and at each scale. Brief phases, such as a warm-up, are left out.
WITH phases AS (
    SELECT run_id, phase, scale_point, step_count, step_time_ms, tokens_per_second,
           time_to_train_hours, training_reliability_pct,
           sum(step_count * step_time_ms) OVER (PARTITION BY run_id) AS run_ms
    FROM training_outcome_fact
)
SELECT run_id, CAST(phase AS varchar) AS phase, CAST(scale_point AS varchar) AS scale_point,
       CAST(step_count AS double) AS steps, 'steps' AS basis, tokens_per_second,
       1000 / nullif(step_time_ms, 0) AS steps_per_second,
       time_to_train_hours * 3600 / nullif(step_count, 0) AS wall_s,
       1 - training_reliability_pct / 100 AS failure_rate
FROM phases
WHERE step_time_ms IS NULL OR step_count * step_time_ms * 20 >= run_ms
ORDER BY run_id, step_count * step_time_ms DESC, phase, scale_point
