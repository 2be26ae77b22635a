-- What the compared runs were, and where they ran.
SELECT r.run_id, r.started_at, r.benchmark_case_id, r.workload_spec_digest,
       c.node_pool, h.gpu_nic_affinity, r.artifact_manifest_digest, r.finished_at
FROM benchmark_run_fact r
LEFT JOIN cluster_region_dim c ON c.cluster_region_key = r.cluster_region_key
LEFT JOIN hardware_topology_dim h ON h.hardware_topology_key = r.hardware_topology_key
ORDER BY r.run_id
