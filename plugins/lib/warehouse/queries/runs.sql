-- Every run, newest first.
SELECT r.finished_at, r.run_id, r.benchmark_case_id, r.workload_type, r.grade, l.file_count,
       l.byte_count, r.missing_artifacts
FROM benchmark_run_fact AS r
JOIN artifact_lineage_dim AS l ON l.run_id = r.run_id
ORDER BY r.finished_at DESC, r.run_id
