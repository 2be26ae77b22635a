-- The requests at one point in at most $bins windows, counted from each run's first request.
-- A window has some 100 requests, unless that leaves fewer than 8.
-- Its p99 is by nearest rank, of those that succeeded.
WITH requests AS (
    SELECT run_id, window_start, window_end, metric, mean,
           min(window_start) OVER (PARTITION BY run_id) AS origin
    FROM telemetry_slice_fact
    WHERE source = 'requests' AND window_start IS NOT NULL
      AND metric IN ('latency_ms', 'ttft_ms', 'completion_tokens', 'failed')
      AND coalesce(CAST(workload_point AS varchar), '') = $workload_point
      AND coalesce(CAST(concurrency_point AS varchar), '') = $concurrency_point
), judged AS (
    SELECT *, CAST(date_diff('millisecond', origin, window_start) AS double) / 1000 AS elapsed_s,
           CASE WHEN metric = 'failed' THEN 0 ELSE min(CASE WHEN metric = 'failed' THEN mean END)
               OVER (PARTITION BY run_id, window_start, window_end) END AS has_failed
    FROM requests
), scale AS (
    SELECT (max(elapsed_s) + 0.001) / least($bins, greatest(8, floor(
               CAST(count(CASE WHEN metric = 'failed' THEN 1 END) AS double)
                   / greatest(count(DISTINCT run_id), 1) / 100))) AS bin_s
    FROM judged
), binned AS (
    SELECT run_id, origin, metric, mean, bin_s, floor(elapsed_s / bin_s) AS bin
    FROM judged CROSS JOIN scale
    WHERE coalesce(has_failed, 0) = 0
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY run_id, metric, bin ORDER BY mean) * 100
                  >= count(*) OVER (PARTITION BY run_id, metric, bin) * 99 AS is_tail
    FROM binned
)
SELECT run_id, origin, bin, bin_s,
       min(CASE WHEN metric = 'latency_ms' AND is_tail THEN mean END) AS p99_ms,
       avg(CASE WHEN metric = 'latency_ms' THEN mean END) AS mean_ms,
       min(CASE WHEN metric = 'ttft_ms' AND is_tail THEN mean END) AS p99_ttft_ms,
       avg(CASE WHEN metric = 'failed' THEN mean END) AS error_rate,
       sum(CASE WHEN metric = 'completion_tokens' THEN mean END) / bin_s AS tokens_per_second,
       sum(CASE WHEN metric = 'failed' THEN 1 - mean END) / bin_s AS requests_per_second
FROM ranked
GROUP BY run_id, origin, bin, bin_s
ORDER BY run_id, bin
