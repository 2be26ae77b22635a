/* warehouse trace: from a figure to its queries, their runs and the runs' raw files. */
#include "lib/warehouse/curate/receipt.h"
#include "lib/warehouse/query/spec.h"
#include "lib/warehouse/raw/raw.h"
#include "warehouse/commands/commands.h"
#include "warehouse/proof/report.h"

#include <stdlib.h>

static bool trace_run(const Warehouse *warehouse, RunName run)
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
        say(context, "    %s  %s", file->hex,
            store_place(warehouse->store, artifact_key(warehouse, &manifest, i)));
    }
    receipt_release(&expiry);
    free(manifest.files);
    return ok;
}

static bool trace_query(const Warehouse *warehouse, const Drawn *drawn)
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
        ok = trace_run(warehouse, drawn->runs[i]);
    }
    spec_release(&spec);
    return ok;
}

/* A table that its plugin computed from several queries has none of its own, and gets them all. */
static bool feeds(const Report *report, const Drawn *drawn, const char *table)
{
    for (size_t i = 0; i < report->count; i++) {
        if (same(report->queries[i].table, table)) {
            return same(drawn->table, table);
        }
    }
    size_t length = strlen(drawn->source);
    return table != NULL && strncmp(table, drawn->source, length) == 0 && table[length] == '.';
}

/* "train.busy" may be given as "busy". */
static bool is_called(Context *context, const char *id, const char *name)
{
    return same(id, name) ||
           pr_text_ends(pr_text_of(id), pr_keep_format(context->source, ".%s", name));
}

/* Adds the sources' tables behind every figure or table of that name. */
static bool find_figure(Context *context, const Report *report, const char *name, Names *tables)
{
    Names known = {0};
    for (const PrJson *figure = pr_json_first(report->root, "figures"); figure != NULL;
         figure = figure->next) {
        const char *id = pr_keep(context->source, pr_text_of(pr_json_text(figure, "id")));
        names_add(&known, id);
        if (!is_called(context, id, name)) {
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
        if (is_called(context, drawn->table, name) || same(drawn->source, name) ||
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
    size_t traced = 0;
    for (size_t i = 0; ok && i < report->count; i++) {
        bool is_behind = figure == NULL;
        for (size_t table = 0; table < tables.count; table++) {
            is_behind |= feeds(report, &report->queries[i], tables.items[table]);
        }
        ok = !is_behind || trace_query(warehouse, &report->queries[i]);
        traced += is_behind;
    }
    free(tables.items);
    return ok &&
           (traced > 0 || pr_fail(context->error, "'%s' is not drawn from a warehouse", figure));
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
