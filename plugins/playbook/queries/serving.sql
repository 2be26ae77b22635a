-- What was served at each workload point and concurrency point, as the mean of its trials.
-- A figure's spread, over the root of the request count, is how far it moves by chance. For a p99
-- that supposes a tail a little heavier than an exponential one, or the trials' own scatter.
WITH points AS (
    SELECT run_id, CAST(workload_point AS varchar) AS workload_point,
           CAST(concurrency_point AS varchar) AS concurrency_point,
           CAST(sum(request_count) AS double) AS requests, min(basis) AS basis,
           coalesce(sum(error_rate * request_count)
                        / nullif(sum(CASE WHEN error_rate IS NOT NULL THEN request_count END), 0),
                    avg(error_rate)) AS error_rate,
           avg(p99_latency_ms) AS p99_ms, stddev_samp(p99_latency_ms) AS p99_scatter,
           avg(p50_latency_ms) AS median_ms, avg(mean_latency_ms) AS mean_ms,
           avg(jitter_ms) AS jitter_ms, avg(tpot_ms) AS tpot_ms,
           avg(p99_ttft_ms) AS p99_ttft_ms, stddev_samp(p99_ttft_ms) AS ttft_scatter,
           avg(ttft_ms) AS ttft_ms, avg(tokens_per_second) AS tokens_per_second,
           avg(requests_per_second) AS requests_per_second,
           avg(gpu_utilization_pct) AS gpu_utilization_pct
    FROM serving_outcome_fact
    GROUP BY run_id, workload_point, concurrency_point
)
SELECT run_id, workload_point, concurrency_point, requests, basis, error_rate,
       p99_ms, greatest(coalesce((p99_ms - median_ms) * 10 / 3, 0),
                        coalesce(p99_scatter * sqrt(requests), 0)) AS p99_spread,
       median_ms, mean_ms, jitter_ms, tpot_ms,
       p99_ttft_ms, greatest(coalesce((p99_ttft_ms - ttft_ms) * 10 / 3, 0),
                             coalesce(ttft_scatter * sqrt(requests), 0)) AS p99_ttft_spread,
       ttft_ms,
       -- Live traffic arrives at random. A benchmark's load is the same each time.
       tokens_per_second,
       CASE WHEN basis = 'requests' THEN tokens_per_second END AS tokens_spread,
       requests_per_second,
       CASE WHEN basis = 'requests' THEN requests_per_second END AS requests_spread,
       gpu_utilization_pct
FROM points
ORDER BY run_id, workload_point, concurrency_point
