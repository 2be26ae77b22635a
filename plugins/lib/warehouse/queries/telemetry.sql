-- Each run's signals, over all its windows and series.
SELECT run_id, source, metric, unit, CAST(sum(sample_count) AS bigint) AS sample_count,
       min("min") AS "min", sum(mean * sample_count) / sum(sample_count) AS mean,
       max("max") AS "max", sum(increase) AS increase
FROM telemetry_slice_fact
GROUP BY run_id, source, metric, unit
ORDER BY run_id, source, metric, unit
