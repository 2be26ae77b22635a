-- When one of the wanted events happened, or one of the wanted counters rose.
-- A counter may have risen at any time since the scrape before.
WITH moments AS (
    SELECT run_id, source, increase, window_start, window_end,
           lag(window_start) OVER (
               PARTITION BY run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels
               ORDER BY window_start) AS previous_start
    FROM telemetry_slice_fact
    WHERE strpos($metrics, ' ' || metric || ' ') > 0 AND window_start IS NOT NULL
)
SELECT DISTINCT run_id,
       CASE WHEN increase > 0 THEN coalesce(previous_start, window_start) ELSE window_start END
           AS earliest,
       window_end
FROM moments
WHERE source = 'scheduler_events' OR increase > 0
ORDER BY run_id, earliest, window_end
