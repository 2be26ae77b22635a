# perfreport's default warehouse contract. It needs no server.

identity:
  run_keys: [run_id, benchmark_case_id, workload_spec_digest, artifact_manifest_digest,
             scheduler_run_id]
  workload_specific_keys:
    training: [rank_id]
    inference: [request_id, trace_id]
  resource_keys: [job_uid, pod_uid, node_name, gpu_uuid]

raw_artifact_store:
  backend: filesystem
  uri_template: raw/${RUN_ID}/
  immutability: true
  retention_tier: cold
  # Enough to say what ran and what it measured. Sites that publish should ask for more:
  # logs, traces, profiler_reports, scheduler_events.
  required_artifacts: [manifests, exported_metrics]

curated_warehouse:
  backend: parquet_duckdb
  tables:
    facts: [benchmark_run_fact, serving_outcome_fact, training_outcome_fact, telemetry_slice_fact]
    dimensions: [software_version_dim, hardware_topology_dim, cluster_region_dim, workload_dim,
                 artifact_lineage_dim]
  stable_dimensions:
    software_versions: [image_digest, driver_version, cuda_version, nccl_version,
                        framework_version, runtime_version]
    hardware_topology: [gpu_model, gpu_count, pcie_layout, nvlink_topology, gpu_nic_affinity,
                        numa_layout]
    cluster_metadata: [cluster, region, availability_zone, node_pool, scheduler_path,
                       resource_flavor]
    workload_parameters: [model, precision, protocol, deployment_model, batching_policy,
                          concurrency_point, prompt_distribution, completion_distribution]
  lineage:
    published_numbers_traceable_to_raw: true
    manifest_digest_column: true
    workload_spec_digest_column: true
    query_spec_digest_column: true

hot_metrics:
  backend: prometheus
  retention_days: 30
  cardinality_budget:
    max_active_series: 100000
    allowed_labels: [run_id, benchmark_case_id, cluster, region, node_pool, gpu_model,
                     scheduler_path, concurrency_bucket]
    forbidden_labels: [request_id, trace_id, prompt_hash]

telemetry_sources:
  service: [model_server_metrics, request_traces]
  infrastructure: [dcgm-exporter]
  scheduler: [kubernetes_events]

retention_tiers:
  hot_days: 30
  warm_days: 180
  cold_days: 730

scenario_playbooks: [tail_latency_regression, low_gpu_utilization, distributed_straggler,
                     scheduler_backpressure]
