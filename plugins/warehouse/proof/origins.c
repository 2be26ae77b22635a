#include "warehouse/proof/origins.h"

#include "lib/duckdb/duck.h"
#include "lib/warehouse/query/narrow.h"
#include "lib/warehouse/query/spec.h"
#include "lib/warehouse/query/statement.h"
#include "warehouse/proof/evidence.h"
#include "warehouse/proof/replay.h"

#include <stdio.h>
#include <stdlib.h>

enum { BUDGET = 200 };

/* The part that a file plays, in the order in which files are tried. */
typedef enum Part { PART_RESULT, PART_GPU_USE, PART_TELEMETRY, PART_METADATA, PART_COUNT } Part;

/* The columns of the outcome tables that a run's metadata goes into. */
static const char *const FROM_METADATA[TABLE_COUNT] = {
    [TABLE_SERVING] = "cost_per_request_usd cost_per_token_usd request_goodput",
    [TABLE_TRAINING] = "mfu_pct scaling_efficiency_pct"};

typedef struct Input {
    const Receipt *run;
    const char *path;
    Part part;
} Input;

/* A table file of the evidence, which is written anew for each choice of inputs. */
typedef struct Sieve {
    const Receipt *run;
    TableId table;
    const char *path;
    const char *whole;     /* where the original was moved */
    const char *statement; /* that wrote it last. Interned */
} Sieve;

typedef struct Tracer {
    Context *context;
    const Report *report;
    const char *figure;
    Evidence evidence;
    const char *config;
    Duck *duck;
    Names sql; /* of the report's queries */
    Sieve *sieves;
    size_t sieve_count;
    PrDict *names; /* "RUN/PATH", numbering `inputs` */
    Input *inputs;
    size_t count;
    Input next; /* all but the path of those being listed */
    bool has_failed;
} Tracer;

static bool is_named(const Tracer *tracer, const char *name)
{
    for (size_t i = 0; i < tracer->sql.count; i++) {
        if (statement_names(tracer->sql.items[i], name)) {
            return true;
        }
    }
    return false;
}

static const char *table_path(const Tracer *tracer, const Receipt *run, TableId table)
{
    const Warehouse *copy = &tracer->evidence.copy;
    const char *key = run_file_key(copy, table, run->run, run->finished_at);
    return names_have(run->files, key) &&
                   (table == TABLE_RUN || is_named(tracer, table_name(table)))
               ? store_place(copy->store, key)
               : NULL;
}

static bool take_inputs(void *argument, const char *table, const PrValue *const *values,
                        size_t count, PrError *error)
{
    (void)table;
    (void)error;
    Tracer *tracer = argument;
    for (size_t i = 0; i < count; i++) {
        tracer->next.path = values[0][i].text;
        const char *name = pr_path_join(tracer->next.run->run.id, tracer->next.path);
        if (pr_dict_add(tracer->names, pr_text_of(name)) == tracer->count) {
            tracer->inputs = pr_array_append(tracer->inputs, tracer->count, sizeof(Input));
            tracer->inputs[tracer->count++] = tracer->next;
        }
    }
    return true;
}

static bool list_inputs(Tracer *tracer, const Receipt *run, TableId table, Part part)
{
    const char *path = table_path(tracer, run, table);
    if (path == NULL) {
        return true;
    }
    PrBuffer sql = {0};
    pr_append_format(&sql, "SELECT DISTINCT unnest(string_split(%s, chr(10))) FROM read_parquet(",
                     part == PART_GPU_USE ? "telemetry_file" : "source_file");
    sql_add_path(&sql, path);
    pr_append_string(&sql, ") ORDER BY 1");
    tracer->next = (Input){run, .part = part};
    bool ok = duck_query(tracer->duck, &(DuckQuery){.sql = sql.data},
                         &(PrReceiver){tracer, .rows = take_inputs}, tracer->context->error);
    free(sql.data);
    return ok;
}

static bool add_sieve(Tracer *tracer, const Receipt *run, TableId table)
{
    Sieve sieve = {run, table, .path = table_path(tracer, run, table)};
    if (sieve.path == NULL) {
        return true;
    }
    sieve.whole = pr_keep_format(tracer->context->source, "%s/whole-%zu.parquet",
                                 tracer->context->scratch, tracer->sieve_count);
    tracer->sieves = pr_array_append(tracer->sieves, tracer->sieve_count, sizeof sieve);
    tracer->sieves[tracer->sieve_count++] = sieve;
    return rename(sieve.path, sieve.whole) == 0 ||
           pr_fail_errno(tracer->context->error, "move", sieve.path);
}

static bool survey(Tracer *tracer)
{
    static const struct {
        TableId table;
        Part part;
    } LISTS[] = {{TABLE_SERVING, PART_RESULT},      {TABLE_TRAINING, PART_RESULT},
                 {TABLE_SERVING, PART_GPU_USE},     {TABLE_TRAINING, PART_GPU_USE},
                 {TABLE_TELEMETRY, PART_TELEMETRY}, {TABLE_RUN, PART_METADATA}};
    const Evidence *evidence = &tracer->evidence;
    bool ok = true;
    for (const Receipt *run = evidence->receipts; run < evidence->receipts + evidence->count;
         run++) {
        for (size_t i = 0; ok && i < PR_COUNT(LISTS); i++) {
            ok = list_inputs(tracer, run, LISTS[i].table, LISTS[i].part);
        }
        for (TableId table = TABLE_SERVING; ok && table <= TABLE_TELEMETRY; table++) {
            ok = add_sieve(tracer, run, table);
        }
    }
    return ok;
}

/* Keeps the rows of the chosen files, and in them the figures that only chosen files go into. */
static const char *sieve_statement(const Tracer *tracer, const Sieve *sieve, const bool *chosen)
{
    PrBuffer sql = {0};
    bool has_metadata = true;
    pr_append_string(&sql, "COPY (SELECT t.*");
    PrBuffer files = {0};
    for (size_t i = 0; i < tracer->count; i++) {
        const Input *input = &tracer->inputs[i];
        if (input->run == sieve->run && chosen[i]) {
            sql_add_text(&files, input->path);
            pr_append_string(&files, ", ");
        }
        has_metadata &= input->run != sieve->run || input->part != PART_METADATA || chosen[i];
    }
    if (sieve->table != TABLE_TELEMETRY) {
        pr_append_string(
            &sql, " REPLACE (if(list_has_all(chosen, string_split(telemetry_file, chr(10))), "
                  "gpu_utilization_pct, NULL) AS gpu_utilization_pct");
        for (PrText rest = pr_text_of(has_metadata ? "" : FROM_METADATA[sieve->table]);
             rest.size > 0;) {
            pr_append_format(&sql, ", NULL::DOUBLE AS %s", pr_intern(pr_text_cut(&rest, ' ')));
        }
        pr_append_string(&sql, ")");
    }
    pr_append_string(&sql, " FROM read_parquet(");
    sql_add_path(&sql, sieve->whole);
    pr_append_format(&sql,
                     ") AS t, (SELECT [%s''] AS chosen) WHERE list_has_any(chosen, "
                     "string_split(source_file, chr(10)))) TO ",
                     pr_buffer_text(&files).data);
    sql_add_text(&sql, sieve->path);
    free(files.data);
    return pr_buffer_intern(&sql);
}

static uint64_t fingerprint_json(const PrJson *json)
{
    if (json == NULL) {
        return 0;
    }
    uint64_t fingerprint = json->kind == PR_JSON_NUMBER ? fingerprint_number(0, json->number)
                                                        : fingerprint_text(0, json->text);
    for (const PrJson *item = json->child; item != NULL; item = item->next) {
        fingerprint = same(json->key, "rows")
                          ? fingerprint + fingerprint_json(item)
                          : fingerprint_bits(fingerprint, fingerprint_json(item));
    }
    return fingerprint;
}

/* Of the figures called `name`, or of all if that is NULL. *count is how many there are. */
static uint64_t fingerprint_figures(const PrJson *replay, const char *name, size_t *count)
{
    static const char *const PLACES[][3] = {{"tiles", "id", "value"},
                                            {"tiles", "id", "previous"},
                                            {"charts", "id", "rows"},
                                            {"tables", "name", "rows"},
                                            {"findings", "id", "message"}};
    uint64_t sum = 0;
    for (size_t i = 0; i < PR_COUNT(PLACES); i++) {
        for (const PrJson *item = pr_json_first(replay, PLACES[i][0]); item != NULL;
             item = item->next) {
            const char *id = pr_json_text(item, PLACES[i][1]);
            if (name == NULL || figure_is_called(id, name) || figure_is_called(name, id)) {
                sum += fingerprint_json(pr_json_member(item, PLACES[i][2]));
                ++*count;
            }
        }
    }
    return sum;
}

static PrJson *replay_over(Tracer *tracer, const bool *chosen)
{
    for (Sieve *sieve = tracer->sieves; sieve < tracer->sieves + tracer->sieve_count; sieve++) {
        const char *statement = sieve_statement(tracer, sieve, chosen);
        tracer->has_failed =
            tracer->has_failed || (statement != sieve->statement &&
                                   !duck_run(tracer->duck, statement, tracer->context->error));
        sieve->statement = statement;
    }
    return tracer->has_failed ? NULL : replay_run(tracer->context, tracer->report, tracer->config);
}

static uint64_t run_over(void *argument, const bool *chosen)
{
    Tracer *tracer = argument;
    PrJson *replay = replay_over(tracer, chosen);
    uint64_t fingerprint = fingerprint_figures(replay, tracer->figure, &(size_t){0});
    pr_json_release(replay);
    return fingerprint;
}

/* The run table and the dimensions are not sieved, so their files count if a query names them. */
static bool reads_metadata(const Tracer *tracer)
{
    bool reads = is_named(tracer, table_name(TABLE_RUN)) || is_named(tracer, "benchmark_case_id");
    for (TableId table = TABLE_SOFTWARE; table < TABLE_COUNT; table++) {
        reads |= is_named(tracer, table_name(table));
    }
    return reads;
}

static bool search(Tracer *tracer, PrDict *files, Precision *precision)
{
    bool *counts = pr_allocate(tracer->count, sizeof *counts);
    memset(counts, true, tracer->count * sizeof *counts);
    PrJson *replay = replay_over(tracer, counts);
    if (replay != NULL) {
        size_t found = 0;
        fingerprint_figures(replay, tracer->figure, &found);
        tracer->figure = found > 0 ? tracer->figure : NULL;
        Experiment experiment = {
            tracer, run_over, tracer->count, 0, fingerprint_figures(replay, tracer->figure, &found),
            BUDGET};
        *precision = narrow(experiment, counts) ? PRECISION_EXACT : PRECISION_ROUGH;
    }
    for (size_t i = 0; i < tracer->count; i++) {
        if (counts[i] || (tracer->inputs[i].part == PART_METADATA && reads_metadata(tracer))) {
            pr_dict_add(files, pr_dict_key(tracer->names, i));
        }
    }
    pr_json_release(replay);
    free(counts);
    return replay != NULL && !tracer->has_failed;
}

static bool load_queries(Tracer *tracer, const Warehouse *warehouse, const bool *is_behind)
{
    bool ok = true;
    for (size_t i = 0; ok && i < tracer->report->count; i++) {
        QuerySpec spec;
        ok = spec_load(warehouse, tracer->report->queries[i].digest, &spec);
        if (is_behind[i]) {
            names_add(&tracer->sql, spec.sql);
        }
        spec_release(&spec);
    }
    return ok;
}

static bool can_replay(const Report *report, const bool *is_behind)
{
    bool can = true;
    for (size_t i = 0; i < report->count; i++) {
        can &= !is_behind[i] || same(report->queries[i].plugin, "warehouse");
    }
    return can || pr_json_first(report->root, "recipe") != NULL;
}

bool origins_find(const Warehouse *warehouse, const Report *report, const bool *is_behind,
                  const char *figure, PrDict *files, Precision *precision)
{
    Context *context = warehouse->context;
    *precision = PRECISION_UNKNOWN;
    if (!can_replay(report, is_behind)) {
        return true;
    }
    Tracer tracer = {context, report, figure, .names = pr_dict_create()};
    bool ok = load_queries(&tracer, warehouse, is_behind) &&
              evidence_gather(warehouse, report, false, &tracer.evidence);
    tracer.config =
        ok ? replay_prepare(warehouse, report, tracer.evidence.copy.store->root, false) : NULL;
    tracer.duck = tracer.config != NULL ? duck_open(NULL, context->error) : NULL;
    ok = tracer.duck != NULL && survey(&tracer);
    if (ok && !search(&tracer, files, precision)) {
        pr_note(context->source, PR_WARNING, NULL, 0, "%s", context->error->message);
        *precision = PRECISION_UNKNOWN;
    }
    ok = ok || tracer.evidence.expired != NULL;
    duck_close(tracer.duck);
    evidence_close(&tracer.evidence);
    pr_dict_destroy(tracer.names);
    free(tracer.inputs);
    free(tracer.sieves);
    free(tracer.sql.items);
    return ok;
}
