-- The jobs' waits: their 95th percentile by nearest rank, their mean, and the largest job that
-- waited as long as that percentile. A job that never started counts with the time it had waited
-- when it was last seen. Spreads are as in serving.sql.
WITH jobs AS (
    SELECT run_id, job_uid,
           max(CASE WHEN metric <> 'gpus' THEN mean END) AS wait_s,
           max(CASE WHEN metric = 'gpus' THEN mean END) AS gpus
    FROM telemetry_slice_fact
    WHERE source = 'scheduler_events' AND metric IN ('queue_wait_s', 'pending_s', 'gpus')
    GROUP BY run_id, job_uid
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY run_id ORDER BY wait_s, job_uid) * 100
                  >= count(*) OVER (PARTITION BY run_id) * 95 AS is_longest
    FROM jobs
    WHERE wait_s IS NOT NULL
)
SELECT run_id, CAST(NULL AS varchar) AS no_point, CAST(NULL AS varchar) AS no_scale,
       CAST(count(*) AS double) AS jobs, 'scheduler_events' AS basis,
       min(CASE WHEN is_longest THEN wait_s END) AS p95_wait_s,
       stddev_samp(wait_s) * 4 AS p95_spread,
       avg(wait_s) AS mean_wait_s, stddev_samp(wait_s) * 2 AS mean_spread,
       max(CASE WHEN is_longest THEN gpus END) AS gpus
FROM ranked
GROUP BY run_id
ORDER BY run_id
