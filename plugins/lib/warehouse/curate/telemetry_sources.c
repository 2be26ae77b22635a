#include "lib/warehouse/curate/telemetry_sources.h"

#include <fnmatch.h>
#include <stdlib.h>

/* What shows that a source is there: patterns for "KIND/METRIC", as a file was read and as the
 * telemetry table has it. */
static const struct {
    const char *name;
    const char *signs;
} SOURCES[] = {
    {"model_server_metrics", "*/vllm[:_]* */sglang[:_]* */nv_inference_* */tgi_* */trtllm_*"},
    {"request_traces", "requests/*"},
    {"queue_time", "requests/queue_ms */*queue_time* */*queue_duration*"},
    {"dcgm-exporter", "*/dcgm_*"},
    {"nvlink-exporter", "*/*nvlink*"},
    {"node-pci-exporter", "*/*pci_* */*pcidevice* */*pcie_link*"},
    {"ping-exporter", "*/ping_* */probe_icmp*"},
    {"node-problem-detector", "*/problem_gauge */problem_counter*"},
    {"kubernetes_events", "kubernetes_events/* scheduler_events/"},
    {"kueue", "*/kueue_*"},
    {"slinky", "sacct/* */slurm_*"},
};

static bool take_signs(void *signs, const char *table, const PrValue *const *values, size_t count,
                       PrError *error)
{
    (void)table;
    (void)error;
    for (size_t i = 0; i < count; i++) {
        names_add(signs, values[0][i].text);
    }
    return true;
}

static bool any_matches(Names signs, const char *pattern)
{
    for (size_t i = 0; i < signs.count; i++) {
        if (fnmatch(pattern, signs.items[i], FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

/* Any source is also shown by a metric or a file that bears its name. */
static bool is_present(Context *context, Names signs, const char *name)
{
    for (size_t i = 0; i < PR_COUNT(SOURCES); i++) {
        PrText patterns = pr_text_of(same(SOURCES[i].name, name) ? SOURCES[i].signs : "");
        while (patterns.size > 0) {
            if (any_matches(signs, pr_intern(pr_text_cut(&patterns, ' ')))) {
                return true;
            }
        }
    }
    PrBuffer pattern = {0};
    pr_append_string(&pattern, "*/*");
    for (const char *c = name; *c != '\0'; c++) {
        pr_append_format(&pattern, strchr("-_", *c) != NULL ? "[-_]" : "\\%c", *c);
    }
    pr_append_string(&pattern, "*");
    return any_matches(signs, pr_keep_buffer(context->source, &pattern));
}

bool telemetry_sources_check(Staging *staging)
{
    Context *context = staging->context;
    Names signs = {0};
    DuckQuery query = {.sql =
                           "SELECT DISTINCT concat(source, '/', metric) FROM telemetry_slice_fact"};
    bool ok = duck_query(staging->duck, &query, &(PrReceiver){&signs, .rows = take_signs},
                         context->error);
    for (size_t i = 0; i < staging->manifest->count; i++) {
        const Yield *yield = &staging->yields[i];
        const Artifact *file = &staging->manifest->files[i];
        if (yield->rows > 0) {
            names_add(&signs, pr_keep_format(context->source, "%s/", yield->kind));
        }
        if (file->size > 0) {
            names_add(&signs, pr_keep_format(context->source, "/%s", file->path));
        }
    }
    Names wanted = staging->warehouse->contract.telemetry_sources;
    Names missing = {0};
    for (size_t i = 0; i < wanted.count; i++) {
        if (!is_present(context, signs, wanted.items[i])) {
            names_add(&missing, wanted.items[i]);
        }
    }
    staging->missing_telemetry = missing.count > 0 ? names_join(context, missing) : NULL;
    free(missing.items);
    free(signs.items);
    return ok;
}
