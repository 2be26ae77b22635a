#include "warehouse/proof/recompute.h"

#include "warehouse/proof/compare.h"
#include "warehouse/proof/evidence.h"
#include "warehouse/proof/replay.h"

#include <stdlib.h>

enum { MOST_NAMED = 10 };

/* Without a recipe, only the rows of a warehouse source can be made again. */
static bool can_replay(const Report *report)
{
    bool can = pr_json_first(report->root, "recipe") != NULL;
    for (size_t i = 0; i < report->count; i++) {
        can |= same(report->queries[i].plugin, "warehouse");
    }
    return can;
}

/* A cluster cannot reach the evidence, so it reads the stored tables, which must equal it. */
static bool replay_and_compare(const Evidence *evidence, const Report *report, Tally *tally)
{
    const Warehouse *warehouse = evidence->original;
    Context *context = warehouse->context;
    bool is_remote = same(option(context, "engine"), "trino");
    if (is_remote && evidence->differing != NULL) {
        return pr_fail(context->error,
                       "Trino would read %s, which is not what the raw files give; run `warehouse "
                       "rebuild`, or verify with DuckDB",
                       store_place(warehouse->store, evidence->differing));
    }
    if (!can_replay(report)) {
        return compare_reports(context, report, NULL, tally);
    }
    const char *root = (is_remote ? warehouse : &evidence->copy)->store->root;
    const char *config = replay_prepare(warehouse, report, root, is_remote);
    PrJson *replay = config != NULL ? replay_run(context, report, config) : NULL;
    bool ok = replay != NULL && compare_reports(context, report, replay, tally);
    pr_json_release(replay);
    return ok;
}

/* A report that calls itself version 1 but has page one has only been relabelled. */
static bool is_version_1(const Report *report)
{
    return pr_json_integer(report->root, "format_version") == 1 &&
           pr_json_member(report->root, "page_one") == NULL;
}

static bool check_recipe(Context *context, const Report *report)
{
    if (recipe_setting(report, "each") != NULL) {
        return pr_fail(context->error,
                       "%s is one team's share of a report; verify the whole report", report->path);
    }
    return pr_json_first(report->root, "recipe") != NULL || is_version_1(report) ||
           pr_fail(context->error, "%s has lost its recipe, so its figures cannot be recomputed",
                   report->path);
}

/* What was not verified, and why; NULL if all was. `outdated` is a run whose stored tables stood in
 * for its raw files, or NULL. */
static const char *name_gaps(Context *context, const Report *report, const Tally *tally,
                             const char *outdated)
{
    PrBuffer gaps = {0};
    if (tally->unchecked.count > 0) {
        pr_append_format(&gaps, "; %s (%s)",
                         pr_listed(tally->unchecked.items, tally->unchecked.count, MOST_NAMED),
                         is_version_1(report) ? "a report of version 1 has no recipe"
                                              : "not from the warehouse alone");
    }
    if (tally->why_not_page_one != NULL) {
        pr_append_format(&gaps, "; the verdict and page one (%s)", tally->why_not_page_one);
    }
    if (outdated != NULL) {
        pr_append_format(&gaps,
                         "; that the tables of %s follow from its raw files (an earlier release "
                         "read them otherwise: run `warehouse rebuild` and write the report anew)",
                         outdated);
    }
    const char *text = pr_keep_buffer(context->source, &gaps);
    return text[0] != '\0' ? text + strlen("; ") : NULL;
}

bool report_recompute(const Warehouse *warehouse, const Report *report, Proof *proof)
{
    Context *context = warehouse->context;
    Evidence evidence = {0};
    Tally tally = {0};
    bool is_gathered =
        check_recipe(context, report) && evidence_gather(warehouse, report, false, &evidence);
    bool ok = is_gathered && replay_and_compare(&evidence, report, &tally);
    const char *outdated = is_gathered && !ok ? evidence.outdated : NULL;
    if (outdated != NULL) {
        evidence_close(&evidence);
        ok = evidence_gather(warehouse, report, true, &evidence) &&
             replay_and_compare(&evidence, report, &tally);
    }
    evidence_close(&evidence);
    const char *summary =
        is_version_1(report) ? ", and the verdict" : ", and the verdict and page one";
    proof->recomputed = pr_keep_format(context->source, "Recomputed %s, %s and %s from %s%s",
                                       pr_counted((int64_t)tally.tiles, "tile"),
                                       pr_counted((int64_t)tally.charts, "chart"),
                                       pr_counted((int64_t)tally.tables, "table"),
                                       outdated != NULL ? "the stored tables" : "the raw files",
                                       tally.why_not_page_one == NULL ? summary : "");
    proof->gaps = name_gaps(context, report, &tally, outdated);
    free(tally.unchecked.items);
    return ok;
}
