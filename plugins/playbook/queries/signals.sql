-- Each series of the wanted metrics in at most $bins spans of time, counted from its run's start.
-- A counter's increase covers one scrape interval for each sample, however wide the window is.
-- The first window is left out of rates, since nothing tells what came before it.
WITH slices AS (
    SELECT run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, window_start, window_end,
           CASE WHEN source NOT IN ('requests', 'steps') THEN labels END AS labels,
           sample_count, mean, "max" AS peak, increase
    FROM telemetry_slice_fact
    WHERE strpos($metrics, ' ' || metric || ' ') > 0 OR source = 'scheduler_events'
), origins AS (
    SELECT run_id, min(window_start) AS origin,
           date_diff('millisecond', min(window_start), max(window_start)) AS span_ms
    FROM slices
    GROUP BY run_id
), scale AS (
    SELECT floor(CAST(max(span_ms) AS double) / 1000 / $bins) + 1 AS bin_s FROM origins
), binned AS (
    SELECT s.*, bin_s, origin,
           floor(CAST(date_diff('millisecond', origin, window_start) AS double) / 1000 / bin_s) AS bin,
           CASE WHEN increase IS NOT NULL AND window_start > min(window_start) OVER series
                THEN CAST(sample_count AS double) END AS intervals,
           date_diff('millisecond', min(window_start) OVER series, max(window_start) OVER series)
               AS series_ms
    FROM slices s JOIN origins o ON o.run_id = s.run_id CROSS JOIN scale
    WINDOW series AS (PARTITION BY s.run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels)
), timed AS (
    SELECT *, series_ms * intervals / nullif(sum(intervals) OVER series, 0) AS covered_ms
    FROM binned
    WINDOW series AS (PARTITION BY run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels)
)
SELECT run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels, bin, bin_s,
       CAST(sum(CASE WHEN mean IS NOT NULL THEN sample_count END) AS double) AS samples,
       sum(mean * sample_count) AS total,
       max(peak) AS peak,
       sum(increase) AS increase,
       sum(CASE WHEN covered_ms > 0 THEN increase END) AS covered_increase,
       sum(covered_ms) / 1000 AS covered_s, min(origin) AS origin
FROM timed
GROUP BY run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels, bin, bin_s
ORDER BY run_id, metric, node_name, gpu_uuid, pod_uid, rank_id, labels, bin
