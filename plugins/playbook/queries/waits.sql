-- The 95th percentile of the jobs' waits, by nearest rank, and the largest job that waited so long.
-- A job that never started counts with the time it had waited by the run's end.
WITH jobs AS (
    SELECT run_id, job_uid,
           max(CASE WHEN metric <> 'gpus' THEN mean END) AS wait_s,
           max(CASE WHEN metric = 'gpus' THEN mean END) AS gpus
    FROM telemetry_slice_fact
    WHERE source = 'scheduler_events' AND metric IN ('queue_wait_s', 'pending_s', 'gpus')
    GROUP BY run_id, job_uid
), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY run_id ORDER BY wait_s, job_uid) AS place,
           count(*) OVER (PARTITION BY run_id) AS job_count
    FROM jobs
    WHERE wait_s IS NOT NULL
)
SELECT run_id, min(wait_s) AS p95_wait_s, max(gpus) AS gpus
FROM ranked
WHERE place * 100 >= job_count * 95
GROUP BY run_id
ORDER BY run_id
