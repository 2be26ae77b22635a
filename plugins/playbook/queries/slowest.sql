-- The slowest hundredth of each run's requests at one point, and at most 10,000 of them.
-- If $failures is 1, the requests that failed count as the slowest of all.
WITH requests AS (
    SELECT run_id, request_id, window_start, window_end,
           avg(CASE WHEN metric = 'latency_ms' THEN mean END) AS latency_ms,
           avg(CASE WHEN metric = 'queue_ms' THEN mean END) AS queue_ms,
           avg(CASE WHEN metric = 'dns_ms' THEN mean END) AS dns_ms,
           max(CASE WHEN metric = 'failed' THEN mean ELSE 0 END) AS failed
    FROM telemetry_slice_fact
    WHERE source = 'requests' AND metric IN ('latency_ms', 'queue_ms', 'dns_ms', 'failed')
      AND coalesce(CAST(workload_point AS varchar), '') = $workload_point
      AND coalesce(CAST(concurrency_point AS varchar), '') = $concurrency_point
    GROUP BY run_id, request_id, window_start, window_end
), ranked AS (
    SELECT *, count(*) OVER (PARTITION BY run_id) AS request_count,
           min(window_start) OVER (PARTITION BY run_id) AS first_start,
           max(window_start) OVER (PARTITION BY run_id) AS last_start,
           row_number() OVER (
               PARTITION BY run_id
               ORDER BY failed DESC, latency_ms DESC, window_start, request_id) AS place
    FROM requests
    WHERE window_start IS NOT NULL AND CASE WHEN failed = 0 THEN latency_ms IS NOT NULL
                                            ELSE $failures = 1 END
)
SELECT run_id, window_start, window_end, latency_ms, queue_ms, dns_ms, first_start, last_start
FROM ranked
WHERE (place - 1) * 100 < request_count AND place <= 10000
ORDER BY run_id, place
