-- Each rank's times at each step, numbered from 0 in its run. Where a run has more than $cells
-- such rows, neighbouring steps are averaged.
WITH steps AS (
    SELECT run_id, rank_id, step, min(window_start) AS started,
           max(node_name) AS node_name, max(gpu_uuid) AS gpu_uuid,
           avg(CASE WHEN strpos($compute, ' ' || metric || ' ') > 0 THEN mean END) AS compute_ms,
           avg(CASE WHEN strpos($step, ' ' || metric || ' ') > 0 THEN mean END) AS step_ms,
           avg(CASE WHEN strpos($collective, ' ' || metric || ' ') > 0 THEN mean END)
               AS collective_ms
    FROM telemetry_slice_fact
    WHERE rank_id IS NOT NULL AND (step IS NOT NULL OR window_start IS NOT NULL)
      AND strpos($compute || $step || $collective, ' ' || metric || ' ') > 0
    -- A scraped series has windows in place of steps.
    GROUP BY run_id, rank_id, step, CASE WHEN step IS NULL THEN window_start END
), numbered AS (
    SELECT *, floor(CAST(dense_rank() OVER (
                  PARTITION BY run_id ORDER BY step, CASE WHEN step IS NULL THEN started END) - 1
                  AS double) / ceil(CAST(count(*) OVER (PARTITION BY run_id) AS double) / $cells))
                  AS turn
    FROM steps
)
SELECT run_id, rank_id, turn, min(started) AS started, CAST(min(step) AS double) AS step,
       max(node_name) AS node_name, max(gpu_uuid) AS gpu_uuid, avg(compute_ms) AS compute_ms,
       avg(step_ms - collective_ms) AS arrival_ms, avg(step_ms) AS step_ms
FROM numbered
GROUP BY run_id, rank_id, turn
ORDER BY run_id, turn, rank_id
