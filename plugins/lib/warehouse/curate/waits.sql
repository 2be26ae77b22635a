-- How long each job waited, as rows of telemetry_slice_fact. An event's other keys are its job's.
INSERT INTO telemetry_slice_fact BY NAME
WITH jobs AS (
    SELECT job_uid, arg_min(slice, time) FILTER (event = 'submitted') AS slice,
           min(time) FILTER (event = 'submitted') AS submitted,
           min(time) FILTER (event = 'admitted') AS admitted,
           min(time) FILTER (event = 'started') AS started,
           min(time) FILTER (event IN ('finished', 'last_seen')) AS finished,
           file_list(list(DISTINCT file)) AS files
    FROM scheduler_events GROUP BY job_uid),
waits AS (
    SELECT slice, files, 'queue_wait_s' AS name, submitted, started AS stop FROM jobs
    UNION ALL SELECT slice, files, 'admission_wait_s', submitted, admitted FROM jobs
    UNION ALL SELECT slice, files, 'pending_s', submitted, coalesce(finished, finished_at)
    FROM jobs, run WHERE started IS NULL),
timed AS (
    SELECT *, (epoch_us(stop) - epoch_us(submitted)) / 1e6 AS seconds FROM waits
    WHERE stop >= submitted)
SELECT event.* REPLACE (stop AS window_end, name AS metric, 's' AS unit, seconds AS min,
                        seconds AS mean, seconds AS max, seconds AS last, files AS source_file)
FROM timed JOIN telemetry_slice_fact AS event ON event.rowid = timed.slice
ORDER BY timed.slice, name;
