/* The rules of a BenchmarkRun document. Unknown keys are allowed. */
#include "lib/warehouse/contract/contract.h"

#define CORRELATION "spec.observability.correlation."
#define SOURCES "spec.observability.telemetrySources."
#define CURATED "spec.sinks.curatedWarehouse."

enum { LEAST_REPLICATES = 3 };

static const double LEAST_CONFIDENCE = 0.8;

static const Rule COMMON_RULES[] = {
    {"apiVersion", RULE_TEXT, NULL},
    {"kind", RULE_CHOICE, "BenchmarkRun"},
    {"metadata.name", RULE_TEXT, NULL},
    {"spec.intent.benchmarkClass", RULE_CHOICE, "publication_grade, realism_grade"},
    {"spec.intent.workloadType", RULE_CHOICE, "training, inference, mixed"},
    {"spec.intent.schedulerPath", RULE_TEXT, NULL},
    {"spec.intent.cadence", RULE_TEXT, NULL},
    {"spec.workload.model", RULE_PRESENT, NULL},
    {"spec.workload.precision", RULE_PRESENT, NULL},
    {"spec.workload.batchingPolicy", RULE_PRESENT, NULL},
    {"spec.workload.concurrencyModel", RULE_PRESENT, NULL},
    {"spec.workload.sequenceLengthMix", RULE_PRESENT, NULL},
    {"spec.comparison.variableUnderTest", RULE_CHOICE,
     "hardware_generation, runtime_version, scheduler_path, control_plane_path, driver_stack, "
     "network_topology, storage_stack"},
    {"spec.comparison.controls.compareOneVariableAtATime", RULE_TRUE, NULL},
    {"spec.comparison.controls.fixed.model", RULE_PRESENT, NULL},
    {"spec.comparison.controls.fixed.precision", RULE_PRESENT, NULL},
    {"spec.comparison.controls.fixed.batchingPolicy", RULE_PRESENT, NULL},
    {"spec.comparison.controls.fixed.concurrencyModel", RULE_PRESENT, NULL},
    {"spec.comparison.controls.fixed.sequenceLengthMix", RULE_PRESENT, NULL},
    {"spec.metrics.training.primary", RULE_LIST, NULL},
    {"spec.metrics.inference.primary", RULE_LIST, NULL},
    {"spec.trials.outlierPolicy.method", RULE_PRESENT, NULL},
    {"spec.trials.outlierPolicy.action", RULE_PRESENT, NULL},
    {"spec.trials.report.distributions", RULE_TRUE, NULL},
    {"spec.trials.report.confidenceIntervals", RULE_TRUE, NULL},
    {"spec.trials.report.rankLevelOutliers", RULE_TRUE, NULL},
    {"spec.bottleneckAnalysis.taxonomy", RULE_LIST,
     "compute_bound, comm_bound, input_bound, control_plane_bound"},
    {"spec.bottleneckAnalysis.decomposeOverheads", RULE_LIST,
     "compute, communication, storage, orchestration"},
    {"spec.bottleneckAnalysis.instrumentation.compute_bound", RULE_PRESENT, NULL},
    {"spec.bottleneckAnalysis.instrumentation.comm_bound", RULE_PRESENT, NULL},
    {"spec.bottleneckAnalysis.instrumentation.input_bound", RULE_PRESENT, NULL},
    {"spec.bottleneckAnalysis.instrumentation.control_plane_bound", RULE_PRESENT, NULL},
    {"spec.distributed.requireRankLevelVisibility", RULE_TRUE, NULL},
    {"spec.distributed.collectives", RULE_LIST, "latency, bandwidth"},
    {"spec.distributed.nodeDiagnosis.validate", RULE_LIST,
     "rdma_pathing, gpu_nic_affinity, pcie_link_health, nvlink_health, thermal_throttling"},
    {"spec.distributed.nodeDiagnosis.remediation", RULE_LIST,
     "isolate_bad_node, cordon_problematic_node"},
    {CORRELATION "stableJoinKeys", RULE_LIST,
     "run_id, benchmark_case_id, scheduler_run_id, job_uid, pod_uid, node_name, gpu_uuid"},
    {CORRELATION "publishedNumberLineage.rawArtifactManifestDigest", RULE_TRUE, NULL},
    {CORRELATION "publishedNumberLineage.warehouseRowLineage", RULE_TRUE, NULL},
    {CORRELATION "publishedNumberLineage.querySpecCaptured", RULE_TRUE, NULL},
    {SOURCES "service", RULE_PRESENT, NULL},
    {SOURCES "infrastructure", RULE_LIST,
     "dcgm-exporter, nvlink-exporter, node-pci-exporter, ping-exporter, node-problem-detector, "
     "hpc-verification"},
    {SOURCES "scheduler", RULE_LIST, "kubernetes_events"},
    {"spec.observability.scenarioPlaybooks", RULE_LIST, PLAYBOOK_NAMES},
    {"spec.provenance.capture.pinnedWorkloadSpec", RULE_TRUE, NULL},
    {"spec.provenance.capture.imageDigest", RULE_TRUE, NULL},
    {"spec.provenance.capture.driverCudaNcclRuntimeVersions", RULE_TRUE, NULL},
    {"spec.provenance.capture.hardwareTopology", RULE_TRUE, NULL},
    {"spec.provenance.capture.immutableRawArtifacts", RULE_TRUE, NULL},
    {"spec.provenance.capture.auditTrail", RULE_TRUE, NULL},
    {"spec.provenance.signing", RULE_MAPPING, NULL},
    {"spec.executionPolicy.publicationGrade", RULE_MAPPING, NULL},
    {"spec.executionPolicy.realismGrade", RULE_MAPPING, NULL},
    {"spec.sinks.rawArtifacts.store", RULE_PRESENT, NULL},
    {"spec.sinks.rawArtifacts.pathTemplate", RULE_PRESENT, NULL},
    {"spec.sinks.rawArtifacts.retentionClass", RULE_PRESENT, NULL},
    {"spec.sinks.rawArtifacts.artifacts", RULE_LIST, "logs, traces, profiler_reports, manifests"},
    {"spec.sinks.hotMetrics.store", RULE_PRESENT, NULL},
    {"spec.sinks.hotMetrics.retentionDays", RULE_POSITIVE, NULL},
    {"spec.sinks.hotMetrics.cardinalityBudget.maxActiveSeries", RULE_POSITIVE, NULL},
    {"spec.sinks.hotMetrics.cardinalityBudget.dropDimensions", RULE_LIST, "request_id, trace_id"},
    {CURATED "store", RULE_PRESENT, NULL},
    {CURATED "layout.facts", RULE_LIST, "benchmark_run_fact, telemetry_slice_fact"},
    {CURATED "layout.dimensions", RULE_LIST, DIMENSION_TABLE_NAMES},
    {CURATED "retention.hotDays", RULE_POSITIVE, NULL},
    {CURATED "retention.warmDays", RULE_POSITIVE, NULL},
    {CURATED "retention.coldDays", RULE_POSITIVE, NULL},
    {CURATED "lineage.publishedNumbersTraceableToRaw", RULE_TRUE, NULL},
    {CURATED "lineage.manifestDigestColumn", RULE_TRUE, NULL},
    {CURATED "lineage.workloadSpecDigestColumn", RULE_TRUE, NULL},
    {"spec.automation.ci.canary", RULE_FLAG, NULL},
    {"spec.automation.ci.nightly", RULE_FLAG, NULL},
    {"spec.automation.ci.preRelease", RULE_FLAG, NULL},
};

static const Rule TRAINING_RULES[] = {
    {"spec.metrics.training.enabled", RULE_TRUE, NULL},
    {"spec.metrics.training.primary", RULE_LIST,
     "time_to_train_hours, mfu_pct, scaling_efficiency_pct, training_reliability_pct"},
    {CORRELATION "stableJoinKeys", RULE_LIST, "rank_id"},
    {CURATED "layout.facts", RULE_LIST, "training_outcome_fact"},
};

static const Rule INFERENCE_RULES[] = {
    {"spec.metrics.inference.enabled", RULE_TRUE, NULL},
    {"spec.metrics.inference.primary", RULE_LIST,
     "ttft_ms, tokens_per_second, p99_latency_ms, jitter_ms"},
    {CORRELATION "stableJoinKeys", RULE_LIST, "request_id, trace_id"},
    {CURATED "layout.facts", RULE_LIST, "serving_outcome_fact"},
};

static const Rule PUBLICATION_RULES[] = {
    {"spec.provenance.signing.required", RULE_TRUE, NULL},
    {"spec.provenance.signing.backend", RULE_PRESENT, NULL},
    {"spec.provenance.signing.attestationFormat", RULE_PRESENT, NULL},
    {"spec.executionPolicy.publicationGrade.dedicatedNodes", RULE_TRUE, NULL},
    {"spec.executionPolicy.publicationGrade.stableBackgroundLoad", RULE_TRUE, NULL},
    {"spec.executionPolicy.publicationGrade.fixedTopology", RULE_TRUE, NULL},
    {"spec.executionPolicy.publicationGrade.topologyExclusiveScheduling", RULE_TRUE, NULL},
};

static const Rule REALISM_RULES[] = {
    {"spec.executionPolicy.realismGrade.multiTenantScenarios", RULE_TRUE, NULL},
    {"spec.executionPolicy.realismGrade.captureClusterContext", RULE_TRUE, NULL},
};

/* Returns whether the layer is enabled. */
static bool check_layer(Checker *checker, const Node *layers, const char *name)
{
    const Node *layer = layers->child;
    while (layer != NULL && !same(node_text(layer, "name"), name)) {
        layer = layer->next;
    }
    if (layer == NULL) {
        checker_fault(checker, layers,
                      pr_keep_format(checker->context->source, "spec.layers lacks %s", name));
        return false;
    }
    const Node *enabled = node_at(layer, "enabled");
    const Node *suites = node_at(layer, "suites");
    if (enabled == NULL || enabled->kind != NODE_FLAG) {
        checker_fault(checker, enabled != NULL ? enabled : layer,
                      pr_keep_format(checker->context->source,
                                     "spec.layers.%s.enabled must be true or false", name));
    }
    bool is_enabled = node_is_true(layer, "enabled");
    if (suites == NULL || suites->kind != NODE_LIST || (is_enabled && suites->child == NULL)) {
        checker_fault(checker, suites != NULL ? suites : layer,
                      pr_keep_format(checker->context->source,
                                     "spec.layers.%s.suites must be a list%s", name,
                                     is_enabled ? " with a suite in it" : ""));
    }
    return is_enabled;
}

static void check_layers(Checker *checker)
{
    static const char *const LAYERS[] = {"micro", "component", "end_to_end"};
    const Node *layers = check_rule(checker, (Rule){"spec.layers", RULE_LIST, NULL});
    if (layers == NULL) {
        return;
    }
    bool any_enabled = false;
    for (size_t i = 0; i < PR_COUNT(LAYERS); i++) {
        any_enabled |= check_layer(checker, layers, LAYERS[i]);
    }
    if (!any_enabled) {
        checker_fault(checker, layers, "spec.layers: none is enabled");
    }
}

static void check_trials(Checker *checker)
{
    const Node *count =
        check_rule(checker, (Rule){"spec.trials.minReplicates", RULE_POSITIVE, NULL});
    if (count != NULL && count->number < LEAST_REPLICATES) {
        checker_fault(checker, count, "spec.trials.minReplicates must be at least 3");
    }
    const Node *level =
        check_rule(checker, (Rule){"spec.trials.confidenceLevel", RULE_PRESENT, NULL});
    if (level != NULL && !(level->number >= LEAST_CONFIDENCE && level->number < 1)) {
        checker_fault(checker, level, "spec.trials.confidenceLevel must be from 0.8 to below 1");
    }
}

static void check_inference(Checker *checker)
{
    check_rules(checker, INFERENCE_RULES, PR_COUNT(INFERENCE_RULES));
    const Node *primary = node_at(checker->root, "spec.metrics.inference.primary");
    if (primary != NULL && !list_has(primary, "cost_per_request_usd") &&
        !list_has(primary, "cost_per_token_usd")) {
        checker_fault(
            checker, primary,
            "spec.metrics.inference.primary lacks cost_per_request_usd or cost_per_token_usd");
    }
}

static void check_scheduler_sources(Checker *checker)
{
    static const char *const SCHEDULERS[] = {"kueue", "slinky"};
    const char *path = node_text(checker->root, "spec.intent.schedulerPath");
    for (size_t i = 0; path != NULL && i < PR_COUNT(SCHEDULERS); i++) {
        if (strcasestr(path, SCHEDULERS[i]) != NULL) {
            check_rule(checker, (Rule){SOURCES "scheduler", RULE_LIST, SCHEDULERS[i]});
        }
    }
}

void benchmark_run_check(Checker *checker)
{
    const char *type = node_text(checker->root, "spec.intent.workloadType");
    const char *grade = node_text(checker->root, "spec.intent.benchmarkClass");
    check_rules(checker, COMMON_RULES, PR_COUNT(COMMON_RULES));
    check_layers(checker);
    check_trials(checker);
    check_scheduler_sources(checker);
    check_tier_order(checker, CURATED "retention.hotDays", CURATED "retention.warmDays",
                     CURATED "retention.coldDays");
    if (words_have("training, mixed", type)) {
        check_rules(checker, TRAINING_RULES, PR_COUNT(TRAINING_RULES));
    }
    if (words_have("inference, mixed", type)) {
        check_inference(checker);
    }
    if (same(grade, "publication_grade")) {
        check_rules(checker, PUBLICATION_RULES, PR_COUNT(PUBLICATION_RULES));
    } else if (same(grade, "realism_grade")) {
        check_rules(checker, REALISM_RULES, PR_COUNT(REALISM_RULES));
    }
}
