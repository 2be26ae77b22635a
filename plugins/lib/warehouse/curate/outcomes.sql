-- The outcome tables of one run. It reads the staged requests, steps and results, and the one row
-- of run. docs/warehouse/tables.md gives the formulas in words.

CREATE MACRO after_ms(start, ms) AS start + to_microseconds((coalesce(ms, 0) * 1000)::BIGINT);
CREATE MACRO seconds_between(start, stop) AS nullif(epoch_us(stop) - epoch_us(start), 0) / 1e6;
CREATE MACRO file_list(files) AS
    nullif(array_to_string(list_sort(list_distinct(string_split(
        array_to_string(files, chr(10)), chr(10)))), chr(10)), '');
-- "repeat_1/rate8" for repeat_1/rate8_telemetry.csv and for repeat_1/rate8_isl1024.json.
CREATE MACRO name_start(path) AS regexp_extract(path, '^(.*/)?[^_./]*');

CREATE TABLE gpu_use AS
SELECT window_start, window_end, sample_count, source_file,
       mean * if(metric = 'DCGM_FI_DEV_GPU_UTIL_RATIO', 100, 1) AS percent
FROM telemetry_slice_fact
WHERE metric IN ('utilization_gpu', 'DCGM_FI_DEV_GPU_UTIL', 'DCGM_FI_DEV_GPU_UTIL_RATIO');

CREATE MACRO gpu_utilization(start, stop) AS (
    SELECT sum(percent * sample_count) / sum(sample_count) FROM gpu_use
    WHERE window_start < stop AND window_end > start);
CREATE MACRO gpu_files(start, stop) AS (
    SELECT file_list(list(DISTINCT source_file)) FROM gpu_use
    WHERE window_start < stop AND window_end > start);

INSERT INTO serving_outcome_fact BY NAME
WITH spans AS (
    SELECT workload_point, concurrency_point, count(*) AS request_count, avg(failed) AS error_rate,
           min(time) AS first_start, max(after_ms(time, latency_ms)) AS last_end,
           seconds_between(first_start, last_end) AS seconds,
           file_list(list(DISTINCT file)) AS source_file
    FROM requests GROUP BY workload_point, concurrency_point),
served AS (
    SELECT workload_point, concurrency_point, count(*) AS successes,
           count(*) FILTER (latency_ms <= latency_slo_ms) AS timely,
           sum(completion_tokens) AS tokens,
           median(ttft_ms) AS ttft_ms, quantile_cont(ttft_ms, 0.99) AS p99_ttft_ms,
           median((latency_ms - ttft_ms) / (completion_tokens - 1))
               FILTER (completion_tokens > 1) AS tpot_ms,
           median(inter_token_ms) AS inter_token_ms,
           avg(latency_ms) AS mean_latency_ms, median(latency_ms) AS p50_latency_ms,
           quantile_cont(latency_ms, 0.95) AS p95_latency_ms,
           quantile_cont(latency_ms, 0.99) AS p99_latency_ms,
           stddev_samp(latency_ms) AS jitter_ms,
           avg(queue_ms) AS queue_ms, quantile_cont(queue_ms, 0.99) AS p99_queue_ms
    FROM requests, run WHERE failed = 0 GROUP BY workload_point, concurrency_point)
SELECT spans.workload_point, spans.concurrency_point, 1 AS trial, 'requests' AS basis,
       request_count, error_rate,
       served.* EXCLUDE (workload_point, concurrency_point, successes, timely, tokens),
       tokens / seconds AS tokens_per_second,
       coalesce(successes, 0) / seconds AS requests_per_second,
       if(latency_slo_ms IS NULL, NULL, coalesce(timely, 0) / seconds) AS request_goodput,
       cost_per_hour_usd * seconds / 3600 / successes AS cost_per_request_usd,
       cost_per_hour_usd * seconds / 3600 / nullif(tokens, 0) AS cost_per_token_usd,
       gpu_utilization(first_start, last_end) AS gpu_utilization_pct,
       spans.source_file, gpu_files(first_start, last_end) AS telemetry_file
FROM run, spans LEFT JOIN served
    ON spans.workload_point IS NOT DISTINCT FROM served.workload_point
   AND spans.concurrency_point IS NOT DISTINCT FROM served.concurrency_point
ORDER BY 1, 2;

-- The results of vLLM's and SGLang's benchmarks. A result's GPU use comes from the best of these:
-- its own log while it ran; any log while it ran; the whole of its own log, if the clocks disagree.
-- A log is a result's own if their names start alike, and no other result's does.
INSERT INTO serving_outcome_fact BY NAME
WITH named AS (
    SELECT result, started, ended,
           if(count(*) OVER (PARTITION BY name_start(source_file)) = 1,
              name_start(source_file), NULL) AS own_name
    FROM results),
candidates AS (
    SELECT result, gpu_use.*, 1 + (own_name IS DISTINCT FROM name_start(source_file))::INT AS choice
    FROM named JOIN gpu_use ON window_start < ended AND window_end > started
    UNION ALL
    SELECT result, gpu_use.*, 3 FROM named JOIN gpu_use ON own_name = name_start(source_file)),
covered AS (
    SELECT result, sum(percent * sample_count) / sum(sample_count) AS gpu_utilization_pct,
           file_list(list(DISTINCT source_file)) AS telemetry_file
    FROM candidates GROUP BY result, choice
    QUALIFY choice = min(choice) OVER (PARTITION BY result))
SELECT results.* EXCLUDE (result, started, ended), 'results' AS basis,
       row_number() OVER (PARTITION BY workload_point, concurrency_point ORDER BY result) AS trial,
       cost_per_hour_usd / 3600 / nullif(requests_per_second, 0) AS cost_per_request_usd,
       cost_per_hour_usd / 3600 / nullif(tokens_per_second, 0) AS cost_per_token_usd,
       gpu_utilization_pct, telemetry_file
FROM run, results LEFT JOIN covered USING (result)
ORDER BY workload_point, concurrency_point, trial;

-- A step that was run again after a restart has several attempts. Without a rank_id, each file is
-- taken for a rank.
INSERT INTO training_outcome_fact BY NAME
WITH numbered AS (
    SELECT * REPLACE (coalesce(phase, 'train') AS phase),
           row_number() OVER (PARTITION BY phase, scale_point, step, coalesce(rank_id, file)
                              ORDER BY time) AS attempt
    FROM steps),
attempts AS (
    SELECT phase, scale_point, step, attempt, count(*) AS ranks, max(failed) = 0 AS succeeded,
           max(step_time_ms) AS ms, sum(tokens) AS tokens,
           min(time) AS step_start, max(after_ms(time, step_time_ms)) AS step_end,
           list(DISTINCT file) AS files
    FROM numbered GROUP BY ALL),
phases AS (
    SELECT phase, coalesce(scale_point, max(ranks)) AS scale, count(*) AS attempt_count,
           count(DISTINCT step) FILTER (succeeded) AS step_count,
           median(ms) FILTER (succeeded) AS step_time_ms,
           quantile_cont(ms, 0.99) FILTER (succeeded) AS p99_step_time_ms,
           1000 * sum(tokens) FILTER (succeeded)
               / nullif(sum(ms) FILTER (succeeded AND tokens IS NOT NULL), 0) AS tokens_per_second,
           min(step_start) AS first_start, max(step_end) AS last_end,
           file_list(list_distinct(flatten(list(DISTINCT files)))) AS source_file
    FROM attempts GROUP BY phase, scale_point)
SELECT phase, scale AS scale_point, step_count, step_time_ms, p99_step_time_ms, tokens_per_second,
       seconds_between(first_start, last_end) / 3600 AS time_to_train_hours,
       100 * tokens_per_second * flops_per_token / nullif(scale * peak_flops_per_rank, 0) AS mfu_pct,
       100 * tokens_per_second / nullif(scale * single_rank_tokens_per_second, 0)
           AS scaling_efficiency_pct,
       100 * step_count / attempt_count AS training_reliability_pct,
       gpu_utilization(first_start, last_end) AS gpu_utilization_pct,
       phases.source_file, gpu_files(first_start, last_end) AS telemetry_file
FROM phases, run
ORDER BY 1, 2;
