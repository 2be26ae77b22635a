-- The runs that have serving results, newest first.
SELECT r.run_id, r.benchmark_case_id, r.finished_at, r.missing_artifacts, r.unmet_artifacts,
       r.missing_telemetry, r.missing_files, r.required_trials, r.requires_signature, l.signed,
       l.workload_spec_digest
FROM benchmark_run_fact AS r
JOIN artifact_lineage_dim AS l ON l.run_id = r.run_id
WHERE r.run_id IN (SELECT run_id FROM serving_outcome_fact)
ORDER BY r.finished_at DESC, r.run_id DESC
