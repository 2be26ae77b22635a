#include "lib/warehouse/curate/staging.h"

#include "lib/warehouse/curate/delegated.h"
#include "lib/warehouse/curate/events.h"
#include "lib/warehouse/curate/results.h"
#include "lib/warehouse/curate/telemetry_sources.h"

#include <stdlib.h>

enum { DEFAULT_WINDOW_S = 10, MAX_WINDOW_S = 86400 };

static const double MIN_WINDOW_S = 0.001;

static const unsigned char OUTCOMES[] = {
#include "plugins/lib/warehouse/curate/outcomes.sql.inc"
};

/* The one row of `run`, which the formulas read. */
static const PrColumn RUN_COLUMNS[] = {
    {.name = "finished_at", .type = PR_TIME},
    {.name = "cost_per_hour_usd"},
    {.name = "latency_slo_ms"},
    {.name = "flops_per_token"},
    {.name = "peak_flops_per_rank"},
    {.name = "single_rank_tokens_per_second"},
};

Columns staged_columns(const Warehouse *warehouse, TableId table)
{
    Columns all = warehouse->tables[table];
    size_t keys = warehouse->contract.run_keys.count;
    return table_is_per_run(table) ? (Columns){all.items + keys, all.count - keys - 1} : all;
}

Slice slice_of(double value)
{
    return (Slice){PR_NULL_INT,         PR_NULL_INT,       .concurrency_point = PR_NULL_INT,
                   .step = PR_NULL_INT, .sample_count = 1, .min = value,
                   .mean = value,       .max = value,      .last = value,
                   .increase = NAN};
}

bool staging_add_slice(Staging *staging, const Slice *slice, PrError *error)
{
    const PrValue head[] = {pr_int(slice->start), pr_int(slice->end), pr_text(slice->source),
                            pr_text(slice->scope)};
    const PrValue tail[] = {pr_text(slice->workload_point),
                            pr_int(slice->concurrency_point),
                            pr_int(slice->step),
                            pr_text(slice->labels),
                            pr_text(slice->metric),
                            pr_text(slice->unit),
                            pr_int(slice->sample_count),
                            pr_real(slice->min),
                            pr_real(slice->mean),
                            pr_real(slice->max),
                            pr_real(slice->last),
                            pr_real(slice->increase),
                            pr_text(slice->file)};
    memcpy(staging->slice_row, head, sizeof head);
    PrValue *next = staging->slice_row + PR_COUNT(head);
    for (size_t i = 0; i < staging->warehouse->contract.row_keys.count; i++) {
        *next++ = pr_text(slice->keys != NULL && slice->keys[i] != NULL ? slice->keys[i]
                                                                        : staging->own_keys[i]);
    }
    memcpy(next, tail, sizeof tail);
    return duck_append(staging->slices, staging->slice_row, error);
}

void staging_see_time(Staging *staging, PrTime time)
{
    if (time != PR_NULL_INT && (staging->earliest == PR_NULL_INT || time < staging->earliest)) {
        staging->earliest = time;
    }
    if (time > staging->latest) {
        staging->latest = time;
    }
}

static int compare_naturally(const void *a, const void *b)
{
    return strverscmp((*(const Artifact *const *)a)->path, (*(const Artifact *const *)b)->path);
}

const Artifact **staging_natural_order(const Staging *staging)
{
    const Manifest *manifest = staging->manifest;
    const Artifact **files = pr_allocate(manifest->count, sizeof(Artifact *));
    for (size_t i = 0; i < manifest->count; i++) {
        files[i] = &manifest->files[i];
    }
    qsort(files, manifest->count, sizeof(Artifact *), compare_naturally);
    return files;
}

Readers staging_readers(const Staging *staging)
{
    Readers readers = {0};
    for (size_t i = 0; i < staging->manifest->count; i++) {
        if (staging->yields[i].rows > 0) {
            readers = readers_common(readers, staging->manifest->files[i].readers);
        }
    }
    return readers;
}

const char *file_list(Names paths)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < paths.count; i++) {
        pr_append_format(&text, "%s%s", i > 0 ? "\n" : "", paths.items[i]);
    }
    return paths.count > 0 ? pr_buffer_intern(&text) : NULL;
}

void labels_add(PrBuffer *labels, const char *name, PrText value)
{
    pr_append_format(labels, "%s%s=", labels->size > 0 ? "," : "", name);
    pr_append_quoted(labels, value, PR_QUOTE_JSON);
}

bool staging_open(const Warehouse *warehouse, Staging *staging)
{
    Context *context = warehouse->context;
    *staging = (Staging){warehouse, context, .earliest = PR_NULL_INT, .latest = PR_NULL_INT,
                         .latest_result = PR_NULL_INT};
    staging->duck = duck_open(NULL, context->error);
    /* One thread adds in one order, so every writer makes the same bytes of the same run. */
    bool ok = staging->duck != NULL && duck_run(staging->duck, "SET threads = 1", context->error);
    for (TableId table = 0; ok && table < TABLE_COUNT; table++) {
        Columns columns = staged_columns(warehouse, table);
        DuckAppender *appender = duck_appender_open(staging->duck, table_name(table), columns.items,
                                                    columns.count, context->error);
        ok = appender != NULL;
        if (table == TABLE_TELEMETRY) {
            staging->slices = appender;
            staging->slice_row = pr_allocate(columns.count, sizeof(PrValue));
        } else {
            duck_appender_close(appender);
        }
    }
    return ok;
}

/* All that can be wrong with the metadata is found here, before the run is stored for good. */
static bool read_settings(Staging *staging, PrValue *run)
{
    const Metadata *metadata = &staging->metadata;
    PrValue window;
    PrValue started;
    bool ok = metadata_value(metadata, "gpu_count", PR_INT, &(PrValue){0}) &&
              metadata_value(metadata, "window_seconds", PR_REAL, &window) &&
              metadata_value(metadata, "started_at", PR_TIME, &started);
    for (size_t i = 0; ok && i < PR_COUNT(RUN_COLUMNS); i++) {
        ok = metadata_value(metadata, RUN_COLUMNS[i].name, RUN_COLUMNS[i].type, &run[i]);
    }
    if (!ok) {
        return false;
    }
    if (window.real < MIN_WINDOW_S || window.real > MAX_WINDOW_S) {
        return pr_fail(staging->context->error, "%s: window_seconds must be from %g to %d",
                       metadata->files[0], MIN_WINDOW_S, MAX_WINDOW_S);
    }
    staging->window = llround((isnan(window.real) ? DEFAULT_WINDOW_S : window.real) * PR_SECOND);
    staging->started_at = started.integer;
    staging->finished_at = run[0].integer;
    Names keys = staging->warehouse->contract.row_keys;
    staging->own_keys = pr_allocate(keys.count, sizeof(char *));
    for (size_t i = 0; i < keys.count; i++) {
        staging->own_keys[i] = metadata_text(metadata, keys.items[i]);
    }
    return staging->finished_at == PR_NULL_INT || staging->started_at <= staging->finished_at ||
           pr_fail(staging->context->error, "%s: finished_at is before started_at",
                   metadata->files[0]);
}

/* Beside a log or anything else without a date, an old result is more likely a baseline than the
 * run itself. */
static bool has_only_results(const Staging *staging)
{
    for (size_t i = 0; i < staging->manifest->count; i++) {
        if (!same(staging->yields[i].kind, "hfbench") &&
            !same(staging->manifest->files[i].class, "manifests")) {
            return false;
        }
    }
    return true;
}

static bool derive_outcomes(Staging *staging, PrValue *run)
{
    PrError *error = staging->context->error;
    if (has_only_results(staging)) {
        staging_see_time(staging, staging->latest_result);
    }
    if (staging->finished_at == PR_NULL_INT) {
        staging->finished_at =
            staging->latest > staging->started_at ? staging->latest : staging->started_at;
    }
    if (staging->started_at == PR_NULL_INT && staging->earliest <= staging->finished_at) {
        staging->started_at = staging->earliest;
    }
    run[0] = pr_int(staging->finished_at);
    DuckAppender *appender =
        duck_appender_open(staging->duck, "run", RUN_COLUMNS, PR_COUNT(RUN_COLUMNS), error);
    bool ok = appender != NULL && duck_append(appender, run, error) &&
              duck_appender_flush(appender, error) && duck_appender_flush(staging->slices, error);
    duck_appender_close(appender);
    return ok && duck_run(staging->duck, (const char *)OUTCOMES, error);
}

/* The raw store keeps requests.csv beside requests.csv.gz, but the tables take their rows once. */
static void survey_files(Staging *staging)
{
    PrSource *source = staging->context->source;
    const Manifest *manifest = staging->manifest;
    PrFile *files = pr_allocate(manifest->count, sizeof *files);
    for (size_t i = 0; i < manifest->count; i++) {
        const Artifact *file = &manifest->files[i];
        files[i] = (PrFile){file->local, file->path, .size = file->size};
    }
    size_t distinct = pr_drop_copies(files, manifest->count);
    staging->yields = pr_allocate(manifest->count, sizeof(Yield));
    for (size_t i = 0, kept = 0; i < manifest->count; i++) {
        const Artifact *file = &manifest->files[i];
        if (kept < distinct && files[kept].name == file->path) {
            kept++;
            staging->yields[i].plugin =
                same(file->class, "manifests") ? NULL : pr_claimant(source, file->local);
        } else {
            staging->yields[i] = (Yield){.kind = "copy", .excuse = "it repeats another file"};
            pr_note(source, PR_WARNING, NULL, 0,
                    "%s repeats another file of the run, so it is stored but not read", file->path);
        }
    }
    free(files);
}

/* Each reader takes the files that those before it have left. */
bool staging_fill(const Warehouse *warehouse, const Manifest *manifest, Staging *staging)
{
    PrValue run[PR_COUNT(RUN_COLUMNS)];
    if (!staging_open(warehouse, staging)) {
        return false;
    }
    staging->manifest = manifest;
    staging->discrepancies = checksums_compare(warehouse->context, manifest);
    survey_files(staging);
    return metadata_read(warehouse->context, manifest, &staging->metadata) &&
           read_settings(staging, run) && events_read(staging) && results_read(staging) &&
           delegated_read(staging) && derive_outcomes(staging, run) && events_add_waits(staging) &&
           telemetry_sources_check(staging);
}

void staging_close(Staging *staging)
{
    duck_appender_close(staging->slices);
    duck_close(staging->duck);
    forest_release(&staging->metadata.forest);
    free(staging->slice_row);
    free(staging->own_keys);
    free(staging->yields);
    free(staging->discrepancies.absent.items);
}
