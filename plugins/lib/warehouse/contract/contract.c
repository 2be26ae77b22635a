#include "lib/warehouse/contract/contract.h"

#include "lib/warehouse/curate/schema.h"

#include <stdlib.h>

#define RUN_KEYS "identity.run_keys"
#define TEMPLATE "raw_artifact_store.uri_template"
#define ARTIFACTS "raw_artifact_store.required_artifacts"
#define DIMENSIONS "curated_warehouse.stable_dimensions."
#define LINEAGE "curated_warehouse.lineage."
#define BUDGET "hot_metrics.cardinality_budget."
#define TIERS "retention_tiers."

const unsigned char DEFAULT_CONTRACT[] = {
#include "plugins/lib/warehouse/contract/default.yaml.inc"
};

static const char *const ROW_KEY_PATHS[] = {"identity.resource_keys",
                                            "identity.workload_specific_keys.training",
                                            "identity.workload_specific_keys.inference"};
static const char *const GROUP_PATHS[GROUP_COUNT] = {
    DIMENSIONS "software_versions", DIMENSIONS "hardware_topology", DIMENSIONS "cluster_metadata",
    DIMENSIONS "workload_parameters"};

static const Rule RULES[] = {
    {RUN_KEYS, RULE_SQL_NAMES, "run_id, workload_spec_digest, artifact_manifest_digest"},
    {"identity.resource_keys", RULE_SQL_NAMES, NULL},
    {"identity.workload_specific_keys.training", RULE_SQL_NAMES, NULL},
    {"identity.workload_specific_keys.inference", RULE_SQL_NAMES, NULL},
    {"raw_artifact_store.backend", RULE_BACKEND, "object_storage, filesystem"},
    {TEMPLATE, RULE_TEXT, NULL},
    {"raw_artifact_store.immutability", RULE_TRUE, NULL},
    {"raw_artifact_store.retention_tier", RULE_CHOICE, "hot, warm, cold"},
    {ARTIFACTS, RULE_SQL_NAMES, NULL},
    {"curated_warehouse.backend", RULE_BACKEND, "parquet_duckdb, iceberg"},
    {"curated_warehouse.tables.facts", RULE_EXACTLY,
     "benchmark_run_fact, serving_outcome_fact, training_outcome_fact, telemetry_slice_fact"},
    {"curated_warehouse.tables.dimensions", RULE_EXACTLY, DIMENSION_TABLE_NAMES},
    {DIMENSIONS "software_versions", RULE_SQL_NAMES, NULL},
    {DIMENSIONS "hardware_topology", RULE_SQL_NAMES, NULL},
    {DIMENSIONS "cluster_metadata", RULE_SQL_NAMES, NULL},
    {DIMENSIONS "workload_parameters", RULE_SQL_NAMES, NULL},
    {LINEAGE "published_numbers_traceable_to_raw", RULE_FLAG, NULL},
    {LINEAGE "manifest_digest_column", RULE_FLAG, NULL},
    {LINEAGE "workload_spec_digest_column", RULE_FLAG, NULL},
    {LINEAGE "query_spec_digest_column", RULE_FLAG, NULL},
    {"hot_metrics.backend", RULE_BACKEND, "prometheus"},
    {"hot_metrics.retention_days", RULE_POSITIVE, NULL},
    {BUDGET "max_active_series", RULE_POSITIVE, NULL},
    {BUDGET "allowed_labels", RULE_SQL_NAMES, NULL},
    {BUDGET "forbidden_labels", RULE_SQL_NAMES, NULL},
    {"telemetry_sources.service", RULE_NAMES, NULL},
    {"telemetry_sources.infrastructure", RULE_NAMES, NULL},
    {"telemetry_sources.scheduler", RULE_NAMES, NULL},
    {TIERS "hot_days", RULE_POSITIVE, NULL},
    {TIERS "warm_days", RULE_POSITIVE, NULL},
    {TIERS "cold_days", RULE_POSITIVE, NULL},
    {"scenario_playbooks", RULE_NAMES_OF, PLAYBOOK_NAMES},
};

/* Splits ROOT/FOLDER/${RUN_ID}/. Returns what is wrong with it, or NULL. */
static const char *split_template(Context *context, const char *template, Contract *contract)
{
    static const char ENDING[] = "/${RUN_ID}";
    PrText text = pr_text_of(template);
    text.size -= pr_text_ends(text, "/");
    const char *scheme_end = strstr(template, "://");
    if (scheme_end != NULL && !pr_text_starts(text, "s3://") && !pr_text_starts(text, "file://")) {
        return pr_keep_format(context->source,
                              "perfreport has no backend for '%.*s://'; it has s3:// and folders",
                              (int)(scheme_end - template), template);
    }
    if (!pr_text_ends(text, ENDING)) {
        return "it must end in FOLDER/${RUN_ID}/";
    }
    text.size -= strlen(ENDING);
    const char *slash = memrchr(text.data, '/', text.size);
    size_t start = slash != NULL ? (size_t)(slash - text.data) + 1 : 0;
    contract->root = pr_keep(context->source, (PrText){text.data, start});
    contract->raw_folder = pr_keep(context->source, pr_text_after(text, start));
    if (same(contract->root, "s3://") || !pr_stays_inside(pr_text_of(contract->raw_folder))) {
        return "it needs a folder before ${RUN_ID}, as in raw/${RUN_ID}/";
    }
    if (words_have("curated, queries, hot, published, holds, iceberg", contract->raw_folder)) {
        return pr_keep_format(context->source, "the folder '%s' has another use",
                              contract->raw_folder);
    }
    return memchr(text.data, '$', text.size) != NULL ? "${RUN_ID} is the only placeholder" : NULL;
}

static void check_template(Checker *checker)
{
    const Node *template = node_at(checker->root, TEMPLATE);
    const char *fault = template != NULL && template->kind == NODE_TEXT
                            ? split_template(checker->context, template->text, &(Contract){0})
                            : NULL;
    if (fault != NULL) {
        checker_fault(checker, template,
                      pr_keep_format(checker->context->source, TEMPLATE ": %s", fault));
    }
}

static void check_apart(Checker *checker, const char *path, const char *other_path)
{
    const Node *other = node_at(checker->root, other_path);
    for (const Node *item = node_first(checker->root, path); item != NULL; item = item->next) {
        if (list_has(other, item->text)) {
            checker_fault(checker, item,
                          pr_keep_format(checker->context->source, "%s: '%s' is also in %s", path,
                                         item->text, other_path));
        }
    }
}

static void check_free(Checker *checker, const char *path, TableId first, TableId last)
{
    for (const Node *item = node_first(checker->root, path); item != NULL; item = item->next) {
        for (TableId table = first; table <= last; table++) {
            if (schema_reserves(table, item->text) &&
                !(same(path, RUN_KEYS) && same(item->text, "workload_spec_digest"))) {
                checker_fault(checker, item,
                              pr_keep_format(checker->context->source,
                                             "%s: '%s' is already a column", path, item->text));
            }
        }
    }
}

static void check_columns(Checker *checker)
{
    check_free(checker, RUN_KEYS, TABLE_RUN, TABLE_LINEAGE);
    for (size_t i = 0; i < PR_COUNT(ROW_KEY_PATHS); i++) {
        check_free(checker, ROW_KEY_PATHS[i], TABLE_TELEMETRY, TABLE_TELEMETRY);
        check_apart(checker, ROW_KEY_PATHS[i], RUN_KEYS);
    }
    for (DimensionGroup group = 0; group < GROUP_COUNT; group++) {
        check_free(checker, GROUP_PATHS[group], dimension_table(group), dimension_table(group));
    }
}

static void warn_of_unknown_keys(Checker *checker, const Node *mapping, const char *prefix)
{
    Context *context = checker->context;
    for (const Node *member = mapping->child; member != NULL; member = member->next) {
        const char *path = pr_keep_format(context->source, "%s%s", prefix, member->key);
        const char *section = pr_keep_format(context->source, "%s.", path);
        bool is_value = false;
        bool is_section = false;
        for (size_t i = 0; i < PR_COUNT(RULES); i++) {
            is_value |= same(RULES[i].path, path);
            is_section |= pr_text_starts(pr_text_of(RULES[i].path), section);
        }
        if (is_section && member->kind == NODE_MAPPING) {
            warn_of_unknown_keys(checker, member, section);
        } else if (!is_value && !is_section) {
            checker_warning(checker, member,
                            pr_keep_format(context->source, "%s is not known", path));
        }
    }
}

void contract_check(Checker *checker)
{
    check_rules(checker, RULES, PR_COUNT(RULES));
    check_template(checker);
    check_columns(checker);
    check_apart(checker, BUDGET "allowed_labels", BUDGET "forbidden_labels");
    check_tier_order(checker, TIERS "hot_days", TIERS "warm_days", TIERS "cold_days");
    warn_of_unknown_keys(checker, checker->root, "");
    const Node *flag = node_at(checker->root, LINEAGE "query_spec_digest_column");
    if (flag != NULL && flag->number == 0 &&
        node_is_true(checker->root, LINEAGE "published_numbers_traceable_to_raw")) {
        checker_warning(checker, flag,
                        "without query_spec_digest_column no report can be verified");
    }
    const Node *days = node_at(checker->root, "hot_metrics.retention_days");
    const Node *tier = node_at(checker->root, TIERS "hot_days");
    if (days != NULL && tier != NULL && fabs(days->number - tier->number) > 0) {
        checker_warning(checker, days, "hot_metrics.retention_days differs from " TIERS "hot_days");
    }
}

static void add_names(const Node *root, const char *path, Names *names)
{
    for (const Node *item = node_first(root, path); item != NULL; item = item->next) {
        if (!names_have(*names, item->text)) {
            names_add(names, item->text);
        }
    }
}

static double tier_days(Context *context, const Node *root, const char *tier)
{
    return node_at(root, pr_keep_format(context->source, TIERS "%s_days", tier))->number;
}

static void read_contract(Context *context, const Node *root, Contract *contract)
{
    add_names(root, RUN_KEYS, &contract->run_keys);
    for (size_t i = 0; i < PR_COUNT(ROW_KEY_PATHS); i++) {
        add_names(root, ROW_KEY_PATHS[i], &contract->row_keys);
    }
    add_names(root, ARTIFACTS, &contract->required_artifacts);
    add_names(root, "telemetry_sources.service", &contract->telemetry_sources);
    add_names(root, "telemetry_sources.infrastructure", &contract->telemetry_sources);
    add_names(root, "telemetry_sources.scheduler", &contract->telemetry_sources);
    add_names(root, "scenario_playbooks", &contract->playbooks);
    contract->is_traceable = node_is_true(root, LINEAGE "published_numbers_traceable_to_raw");
    contract->has_manifest_digest = node_is_true(root, LINEAGE "manifest_digest_column");
    contract->has_workload_digest = node_is_true(root, LINEAGE "workload_spec_digest_column");
    contract->has_query_digest = node_is_true(root, LINEAGE "query_spec_digest_column");
    split_template(context, node_text(root, TEMPLATE), contract);
    contract->hot_days = tier_days(context, root, "hot");
    contract->warm_days = tier_days(context, root, "warm");
    contract->raw_days =
        tier_days(context, root, node_text(root, "raw_artifact_store.retention_tier"));
    const char *backend = node_text(root, "curated_warehouse.backend");
    contract->is_iceberg = same(backend, "iceberg");
    contract->shape = pr_keep_format(context->source, "%s/%s/%s/%s/%s", backend,
                                     contract->raw_folder, names_join(context, contract->run_keys),
                                     names_join(context, contract->row_keys),
                                     names_join(context, contract->required_artifacts));
    for (DimensionGroup group = 0; group < GROUP_COUNT; group++) {
        add_names(root, GROUP_PATHS[group], &contract->dimensions[group]);
        contract->shape = pr_keep_format(context->source, "%s/%s", contract->shape,
                                         names_join(context, contract->dimensions[group]));
    }
}

static bool accept(Checker *checker)
{
    if (checker->root->kind != NODE_MAPPING || checker->root->next != NULL) {
        return pr_fail(checker->context->error, "%s: a contract is one YAML mapping",
                       checker->file);
    }
    contract_check(checker);
    for (size_t i = 0; i < checker->count; i++) {
        if (!checker->faults[i].is_warning) {
            return pr_fail(checker->context->error, "%s%s", checker->faults[i].message,
                           checker->error_count > 1 ? "; `warehouse check` lists more faults" : "");
        }
    }
    return true;
}

bool contract_parse(Context *context, const char *text, const char *name, Contract *contract)
{
    Forest forest = {0};
    Checker checker = {context, name, .root = node_parse(context, &forest, text, name)};
    bool ok = checker.root != NULL && accept(&checker);
    if (ok) {
        contract->text = text;
        read_contract(context, checker.root, contract);
    }
    free(checker.faults);
    forest_release(&forest);
    return ok;
}

void contract_release(Contract *contract)
{
    free(contract->run_keys.items);
    free(contract->row_keys.items);
    free(contract->required_artifacts.items);
    free(contract->telemetry_sources.items);
    free(contract->playbooks.items);
    for (DimensionGroup group = 0; group < GROUP_COUNT; group++) {
        free(contract->dimensions[group].items);
    }
    *contract = (Contract){0};
}
