#include "warehouse/proof/report.h"

#include "lib/warehouse/query/spec.h"

#include <stdlib.h>

enum { REPORT_LIMIT = 1 << 30, REPORT_VERSION = 2 };

/* A query's input runs follow its digest. */
static bool add_fact(Context *context, const PrJson *source, const PrJson *fact, Report *report)
{
    const char *key = pr_json_text(fact, "key");
    PrText value = pr_text_of(pr_json_text(fact, "value"));
    if (same(key, PROVENANCE_QUERY)) {
        const char *name = pr_keep(context->source, pr_text_of(pr_json_text(source, "name")));
        Drawn drawn = {
            name, pr_json_text(source, "plugin"),
            pr_keep_format(context->source, "%s.%s", name,
                           pr_keep(context->source, pr_text_of(pr_json_text(fact, "table")))),
            .digest = pr_keep(context->source, value)};
        report->queries = pr_array_append(report->queries, report->count, sizeof drawn);
        report->queries[report->count++] = drawn;
    } else if (words_have(PROVENANCE_RUN ", " PROVENANCE_PRUNED_RUN, key) && report->count > 0) {
        Drawn *drawn = &report->queries[report->count - 1];
        RunName run = {.id = pr_keep(context->source, pr_text_cut(&value, ' '))};
        run.digest = pr_keep(context->source, value);
        if (!is_run_id(run.id) || !is_digest(run.digest)) {
            return pr_fail(context->error, "%s: '%.140s' is not a run and its digest", report->path,
                           run.id);
        }
        drawn->runs = pr_array_append(drawn->runs, drawn->run_count, sizeof(InputRun));
        drawn->runs[drawn->run_count++] = (InputRun){run, same(key, PROVENANCE_PRUNED_RUN)};
    }
    return true;
}

bool report_read(Context *context, const char *path, Report *report)
{
    *report = (Report){.path = path};
    PrBuffer text = {0};
    if (pr_read_file(path, PR_READ_TEXT, REPORT_LIMIT, &text, context->error)) {
        report->root = pr_json_parse((PrText){text.data, text.size}, path, context->error);
        int64_t version = pr_json_integer(report->root, "format_version");
        if (pr_json_member(report->root, "sources") == NULL || version < 1 ||
            version > REPORT_VERSION) {
            pr_fail(context->error,
                    "%s is not a JSON report of version 1 to %d; `formats = json` writes one", path,
                    REPORT_VERSION);
            pr_json_release(report->root);
            report->root = NULL;
        }
    }
    free(text.data);
    for (const PrJson *source = pr_json_first(report->root, "sources"); source != NULL;
         source = source->next) {
        for (const PrJson *fact = pr_json_first(source, "provenance"); fact != NULL;
             fact = fact->next) {
            if (!add_fact(context, source, fact, report)) {
                return false;
            }
        }
    }
    return report->root != NULL &&
           (report->count > 0 ||
            pr_fail(context->error, "%s draws nothing from a warehouse", path));
}

Names drawn_run_ids(const Drawn *drawn)
{
    Names ids = {0};
    for (size_t i = 0; i < drawn->run_count; i++) {
        if (!drawn->runs[i].was_pruned) {
            names_add(&ids, drawn->runs[i].name.id);
        }
    }
    return ids;
}

bool report_has_query(const Report *report, PrText source)
{
    for (size_t i = 0; i < report->count; i++) {
        if (pr_text_is(source, report->queries[i].source)) {
            return true;
        }
    }
    return false;
}

bool figure_is_called(const char *id, const char *name)
{
    return name != NULL &&
           (same(id, name) || pr_text_ends(pr_text_of(id), pr_intern_format(".%s", name)));
}

void report_release(Report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        free(report->queries[i].runs);
    }
    free(report->queries);
    pr_json_release(report->root);
}
