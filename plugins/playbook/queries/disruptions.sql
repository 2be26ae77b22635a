-- When one of the wanted events happened, or one of the wanted counters rose.
SELECT DISTINCT run_id, window_start, window_end
FROM telemetry_slice_fact
WHERE strpos($metrics, ' ' || metric || ' ') > 0 AND (source = 'scheduler_events' OR increase > 0)
ORDER BY run_id, window_start, window_end
