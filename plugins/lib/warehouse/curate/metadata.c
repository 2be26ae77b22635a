#include "lib/warehouse/curate/metadata.h"

#include <fnmatch.h>
#include <stdlib.h>

typedef struct Alias {
    const char *name;
    const char *paths;
} Alias;

static const char *const STEMS[METADATA_DOCUMENTS] = {"run", "benchmark_run", "workload_spec"};
/* A document under a longer name, such as benchmark_workload_spec.yaml, or in another folder. */
static const char *const LOOSE_NAMES[METADATA_DOCUMENTS] = {NULL, "*benchmark*run.y*ml",
                                                            "*workload[-_]spec.y*ml"};

/* Where a BenchmarkRun and a workload spec keep the same things. */
static const Alias ALIASES[] = {
    {"benchmark_case_id", "metadata.name workload.name"},
    {"workload_type", "workload.type spec.intent.workloadType"},
    {"purpose", "run_metadata.use_case"},
    {"cadence", "spec.intent.cadence"},
    {"grade", "spec.intent.benchmarkClass run_metadata.benchmark_grade"},
    {"scheduler_path", "spec.intent.schedulerPath execution.scheduler_path.control_plane_path"},
    {"required_trials", "spec.trials.minReplicates measurement_policy.trials"},
    {"requires_signature",
     "spec.provenance.signing.required artifacts.provenance_signing.required"},
    {"promised_artifacts", "spec.sinks.rawArtifacts.artifacts"},
    {"requires_profile", "artifacts.require_profiler_artifacts"},
    {"image_digest", "execution.image"},
    {"driver_version", "execution.runtime_versions.driver"},
    {"cuda_version", "execution.runtime_versions.cuda"},
    {"nccl_version", "execution.runtime_versions.nccl"},
    {"framework_version", "execution.runtime_versions.pytorch"},
    {"runtime_version", "execution.runtime_versions.runtime_or_server"},
    {"gpu_model", "execution.hardware_tier.gpu_model"},
    {"gpu_count", "execution.hardware_tier.gpu_count"},
    {"pcie_layout", "execution.topology.pcie_layout"},
    {"nvlink_topology", "execution.topology.gpu_to_gpu"},
    {"gpu_nic_affinity", "execution.topology.gpu_to_nic_affinity"},
    {"numa_layout", "execution.topology.numa_layout"},
};

static const Alias WORKLOAD_ALIASES[] = {
    {"model", "model.name"},
    {"precision", "model.precision"},
    {"protocol", "serving_contract.protocol"},
    {"deployment_model", "deploymentModel serving_contract.deployment_model"},
    {"batching_policy", "batchingPolicy batching_policy.mode"},
    {"concurrency_point", "concurrency_model.values"},
    {"prompt_distribution", "sequenceLengthMix input_distribution.prompt_tokens"},
    {"completion_distribution", "sequenceLengthMix input_distribution.completion_tokens"},
};

static bool is_document(const char *path, size_t slot)
{
    static const char FOLDER[] = "manifests/";
    PrText rest = pr_text_of(path);
    rest = pr_text_after(rest, pr_text_starts(rest, FOLDER) ? strlen(FOLDER) : 0);
    return pr_text_is(pr_text_cut(&rest, '.'), STEMS[slot]) &&
           words_have("yaml, yml, json", rest.data);
}

static bool may_be_document(const char *path, size_t slot)
{
    return LOOSE_NAMES[slot] != NULL &&
           fnmatch(LOOSE_NAMES[slot], pr_path_name(path), FNM_CASEFOLD) == 0;
}

bool metadata_is_document(const char *path)
{
    for (size_t slot = 0; slot < METADATA_DOCUMENTS; slot++) {
        if (is_document(path, slot) || may_be_document(path, slot)) {
            return true;
        }
    }
    return false;
}

static bool read_document(Metadata *metadata, size_t slot, const Artifact *file)
{
    Context *context = metadata->context;
    const char *path = file->local;
    if (metadata->files[slot] != NULL) {
        return pr_fail(context->error, "%s and %s both describe the run; keep one",
                       metadata->files[slot], path);
    }
    const char *text = small_file_read(context, path);
    const Node *root = text != NULL ? node_parse(context, &metadata->forest, text, path) : NULL;
    metadata->files[slot] = path;
    metadata->paths[slot] = file->path;
    metadata->documents[slot] = root;
    return root != NULL &&
           ((root->kind == NODE_MAPPING && root->next == NULL) ||
            pr_fail(context->error, "%s: it must be one mapping of names to values", path));
}

static bool is_given(const Node *node)
{
    return node != NULL && (node->child != NULL || (node->text != NULL && node->text[0] != '\0'));
}

static const Node *first_given(Context *context, const Node *root, const char *paths)
{
    for (PrText rest = pr_text_of(paths); rest.size > 0;) {
        const Node *node = node_at(root, pr_keep(context->source, pr_text_cut(&rest, ' ')));
        if (is_given(node)) {
            return node;
        }
    }
    return NULL;
}

/* Of several, the one with the shortest path. As its name is no promise, it may be anything. */
static void read_loose_document(Metadata *metadata, const Manifest *manifest, size_t slot)
{
    const Artifact *best = NULL;
    for (const Artifact *file = manifest->files; file < manifest->files + manifest->count; file++) {
        if (may_be_document(file->path, slot) &&
            (best == NULL || strlen(file->path) < strlen(best->path))) {
            best = file;
        }
    }
    if (best != NULL && !read_document(metadata, slot, best)) {
        pr_note(metadata->context->source, PR_WARNING, NULL, 0, "%s is stored but not read: %s",
                best->path, metadata->context->error->message);
        metadata->documents[slot] = NULL;
        metadata->files[slot] = metadata->paths[slot] = NULL;
    }
}

bool find_fixed_zone(const char *name, const PrZone **zone, PrError *error)
{
    return same(name, "local") ? pr_fail(error, "write the zone's name, such as Europe/Berlin")
                               : pr_find_zone(name, zone, error);
}

/* A fault only keeps a new run out. A stored one cannot be corrected, and must stay readable. */
static void read_zone(Metadata *metadata)
{
    const char *name = node_text(metadata->documents[0], "timezone");
    PrError cause;
    if (name != NULL && find_fixed_zone(name, &metadata->zone, &cause)) {
        metadata->zone_name = name;
    } else if (name != NULL) {
        metadata->zone_fault = pr_keep_format(metadata->context->source, "%s: timezone: %s",
                                              metadata->files[0], cause.message);
    }
}

const char *metadata_zone_option(const Metadata *metadata)
{
    return metadata->zone_name != NULL ? metadata->zone_name : "UTC";
}

bool metadata_read(Context *context, const Manifest *manifest, Metadata *metadata)
{
    *metadata = (Metadata){.context = context};
    for (size_t slot = 0; slot < METADATA_DOCUMENTS; slot++) {
        for (size_t i = 0; i < manifest->count; i++) {
            const Artifact *file = &manifest->files[i];
            if (is_document(file->path, slot) && !read_document(metadata, slot, file)) {
                return false;
            }
        }
        if (metadata->files[slot] == NULL) {
            read_loose_document(metadata, manifest, slot);
        }
        if (metadata->workload == NULL) {
            metadata->workload =
                first_given(context, metadata->documents[slot], "workload spec.workload");
        }
    }
    read_zone(metadata);
    return true;
}

static const char *alias_paths(const Alias *aliases, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (same(aliases[i].name, name)) {
            return aliases[i].paths;
        }
    }
    return NULL;
}

/* A mapping at the top is a section, even if it has a column's name, as `cluster` may. */
static const Node *find_by_name(const Node *root, const char *name)
{
    const Node *top = node_member(root, pr_text_of(name));
    if (is_given(top) && top->kind != NODE_MAPPING) {
        return top;
    }
    for (const Node *section = node_first(root, ""); section != NULL; section = section->next) {
        const Node *member = node_member(section, pr_text_of(name));
        if (is_given(member)) {
            return member;
        }
    }
    return NULL;
}

static const Node *find(const Metadata *metadata, const char *name, const char **file)
{
    const char *paths = alias_paths(ALIASES, PR_COUNT(ALIASES), name);
    const Node *node = find_by_name(metadata->documents[0], name);
    *file = metadata->files[0];
    for (size_t slot = 0; node == NULL && slot < METADATA_DOCUMENTS; slot++) {
        node = first_given(metadata->context, metadata->documents[slot], paths);
        *file = metadata->files[slot];
    }
    return node;
}

static const char *text_of(Context *context, const Node *node)
{
    if (node == NULL || node->text != NULL) {
        return node != NULL ? node->text : NULL;
    }
    Names items = {0};
    bool is_flat = node->kind == NODE_LIST;
    for (const Node *item = node->child; is_flat && item != NULL; item = item->next) {
        is_flat = item->text != NULL;
        names_add(&items, item->text);
    }
    const char *text = is_flat ? names_join(context, items) : node_canonical(context, node);
    free(items.items);
    return text;
}

const char *metadata_text(const Metadata *metadata, const char *name)
{
    const char *file = NULL;
    return text_of(metadata->context, find(metadata, name, &file));
}

const char *metadata_workload_text(const Metadata *metadata, const char *name)
{
    Context *context = metadata->context;
    const char *aliases = alias_paths(WORKLOAD_ALIASES, PR_COUNT(WORKLOAD_ALIASES), name);
    const Node *node = first_given(context, metadata->workload, aliases);
    node = node != NULL ? node : first_given(context, metadata->workload, name);
    /* Equal digests must give equal rows, however a number was spelt. */
    return node != NULL && (node->kind == NODE_NUMBER || node->kind == NODE_FLAG)
               ? node_canonical(context, node)
               : text_of(context, node);
}

bool parse_moment(PrText text, const PrZone *zone, PrTime *time)
{
    /* Smaller numbers are more likely to count from the start of the run. */
    static const double EARLIEST_EPOCH = 1e8;
    double number = 0;
    return pr_parse_time(text, NULL, zone, time) ||
           (pr_parse_number(text, &number) && number >= EARLIEST_EPOCH &&
            pr_parse_time(text, "epoch", NULL, time));
}

bool metadata_value(const Metadata *metadata, const char *name, PrType type, PrValue *value)
{
    Context *context = metadata->context;
    const char *file = NULL;
    const Node *node = find(metadata, name, &file);
    *value = pr_null(type);
    if (node == NULL) {
        return true;
    }
    PrText text = pr_text_of(text_of(context, node));
    const char *expected = NULL;
    if (type == PR_TEXT) {
        *value = pr_text(text.data);
    } else if (type == PR_TIME) {
        expected = parse_moment(text, metadata->zone, &value->integer) ? NULL : "a time";
    } else if (type == PR_INT) {
        bool is_fit = pr_parse_integer(text, &value->integer) && value->integer >= 0;
        expected = is_fit ? NULL : "a whole number from 0 up";
    } else {
        bool is_fit =
            pr_parse_number(text, &value->real) && isfinite(value->real) && value->real >= 0;
        expected = is_fit ? NULL : "a number from 0 up";
    }
    const char *line =
        node->line > 0 ? pr_keep_format(context->source, ":%lld", (long long)node->line) : "";
    return expected == NULL || pr_fail(context->error, "%s%s: %s must be %s, not '%.60s'", file,
                                       line, name, expected, text.data);
}
