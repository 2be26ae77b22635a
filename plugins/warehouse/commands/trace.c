/* warehouse trace: from a figure to its queries, their runs and the runs' raw files. */
#include "lib/warehouse/curate/receipt.h"
#include "lib/warehouse/query/spec.h"
#include "lib/warehouse/raw/raw.h"
#include "warehouse/commands/commands.h"
#include "warehouse/proof/origins.h"
#include "warehouse/publication/publication.h"

#include <stdlib.h>

/* `files` has "RUN/PATH" for those to show; NULL shows all. */
static bool trace_run(const Warehouse *warehouse, RunName run, const PrDict *files)
{
    Context *context = warehouse->context;
    Manifest manifest;
    Receipt expiry = {0};
    const char *place = store_place(warehouse->store, raw_key(warehouse, run.id, MANIFEST_NAME));
    bool ok =
        manifest_load(warehouse, run.id, &manifest) &&
        (same(manifest.run.digest, run.digest) ||
         pr_fail(context->error, "%s is missing, or is not the manifest %s that the report drew on",
                 place, run.digest)) &&
        receipt_load(warehouse, raw_key(warehouse, run.id, EXPIRED_NAME), run.id, &expiry);
    if (ok) {
        say(context, "  run %s, manifest %s%s", run.id, run.digest,
            expiry.exists ? "; its raw files have expired" : "");
    }
    for (size_t i = 0; ok && i < manifest.count; i++) {
        const Artifact *file = &manifest.files[i];
        if (files != NULL &&
            pr_dict_find(files, pr_text_of(pr_path_join(run.id, file->path))) == PR_NOT_FOUND) {
            continue;
        }
        say(context, "    %s  %s", file->hex,
            store_place(warehouse->store, artifact_key(warehouse, &manifest, i)));
    }
    receipt_release(&expiry);
    free(manifest.files);
    return ok;
}

static bool trace_query(const Warehouse *warehouse, const Drawn *drawn, const PrDict *files)
{
    Context *context = warehouse->context;
    QuerySpec spec;
    bool ok = spec_load(warehouse, drawn->digest, &spec);
    if (ok) {
        say(context, "query %s, for %s, over %s", drawn->digest, drawn->table,
            pr_counted((int64_t)drawn->run_count, "run"));
    }
    for (PrText rest = pr_text_of(spec.sql); ok && rest.size > 0;) {
        PrText line = pr_text_cut(&rest, '\n');
        say(context, "  | %.*s", (int)line.size - pr_text_ends(line, "\r"), line.data);
    }
    for (size_t i = 0; ok && i < spec.parameter_count; i++) {
        say(context, "  param %s", parameter_text(context, spec.parameters[i]));
    }
    for (size_t i = 0; ok && i < drawn->run_count; i++) {
        ok = trace_run(warehouse, drawn->runs[i].name, files);
    }
    spec_release(&spec);
    return ok;
}

/* A table that its plugin computed from several queries has none of its own, and gets them all.
 * The publication's tables are computed from its trials alone. */
static bool feeds(const Report *report, const Drawn *drawn, const char *table)
{
    const char *own = pr_intern_format("%s.", drawn->source);
    if (pr_text_starts(pr_text_of(table), own) &&
        words_have(POINTS_TABLE ", " CHANGES_TABLE, table + strlen(own))) {
        table = pr_intern_format("%s" TRIALS_TABLE, own);
    }
    for (size_t i = 0; i < report->count; i++) {
        if (same(report->queries[i].table, table)) {
            return same(drawn->table, table);
        }
    }
    return pr_text_starts(pr_text_of(table), own);
}

/* Adds the sources' tables behind every figure or table of that name. */
static bool find_figure(Context *context, const Report *report, const char *name, Names *tables)
{
    Names known = {0};
    for (const PrJson *figure = pr_json_first(report->root, "figures"); figure != NULL;
         figure = figure->next) {
        const char *id = pr_keep(context->source, pr_text_of(pr_json_text(figure, "id")));
        names_add(&known, id);
        if (!figure_is_called(id, name)) {
            continue;
        }
        say(context, "%s %s", pr_keep(context->source, pr_text_of(pr_json_text(figure, "kind"))),
            id);
        for (const PrJson *table = pr_json_first(figure, "reads"); table != NULL;
             table = table->next) {
            names_add(tables, table->text);
        }
    }
    for (size_t i = 0; i < report->count; i++) {
        const Drawn *drawn = &report->queries[i];
        names_add(&known, drawn->table);
        if (figure_is_called(drawn->table, name) || same(drawn->source, name) ||
            same(drawn->digest, name)) {
            names_add(tables, drawn->table);
        }
    }
    const char *choices = names_join(context, known);
    free(known.items);
    return tables->count > 0 ||
           pr_fail(context->error, "%s has no figure '%s'; it has %s", report->path, name, choices);
}

static bool trace_report(const Warehouse *warehouse, const Report *report, const char *figure)
{
    Context *context = warehouse->context;
    Names tables = {0};
    bool ok = figure == NULL || find_figure(context, report, figure, &tables);
    bool *is_behind = pr_allocate(report->count, sizeof *is_behind);
    size_t traced = 0;
    for (size_t i = 0; i < report->count; i++) {
        is_behind[i] = figure == NULL;
        for (size_t table = 0; table < tables.count; table++) {
            is_behind[i] |= feeds(report, &report->queries[i], tables.items[table]);
        }
        traced += is_behind[i];
    }
    PrDict *files = pr_dict_create();
    Precision precision = PRECISION_UNKNOWN;
    ok = ok &&
         (traced > 0 || pr_fail(context->error, "'%s' is not drawn from a warehouse", figure)) &&
         origins_find(warehouse, report, is_behind, figure, files, &precision);
    for (size_t i = 0; ok && i < report->count; i++) {
        ok = !is_behind[i] || trace_query(warehouse, &report->queries[i],
                                          precision != PRECISION_UNKNOWN ? files : NULL);
    }
    if (ok && precision != PRECISION_EXACT) {
        say(context, "Some of these files may play no part: %s",
            precision == PRECISION_ROUGH ? "there are too many to try them all"
                                         : "the figure cannot be made again to find out");
    }
    pr_dict_destroy(files);
    free(is_behind);
    free(tables.items);
    return ok;
}

bool command_trace(Context *context, Names arguments)
{
    Warehouse warehouse = {0};
    Report report;
    bool ok = report_read(context, arguments.items[0], &report) &&
              warehouse_open(context, NULL, OPEN_EXISTING, &warehouse) &&
              trace_report(&warehouse, &report, arguments.count > 1 ? arguments.items[1] : NULL);
    report_release(&report);
    warehouse_close(&warehouse);
    return ok;
}
