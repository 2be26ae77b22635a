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

static bool check_recipe(Context *context, const Report *report)
{
    if (recipe_setting(report, "each") != NULL) {
        return pr_fail(context->error,
                       "%s is one team's share of a report; verify the whole report", report->path);
    }
    return pr_json_first(report->root, "recipe") != NULL ||
           pr_json_integer(report->root, "format_version") == 1 ||
           pr_fail(context->error, "%s has lost its recipe, so its figures cannot be recomputed",
                   report->path);
}

/* Says what was not verified. Returns whether there is any such thing. */
static bool name_gaps(Context *context, const Report *report, const Tally *tally)
{
    bool has_recipe = pr_json_first(report->root, "recipe") != NULL;
    if (tally->unchecked.count > 0) {
        pr_note(context->source, PR_WARNING, NULL, 0, "not verified, %s: %s",
                has_recipe ? "as the warehouse alone does not give them"
                           : "as a report of version 1 does not say how they were made",
                pr_listed(tally->unchecked.items, tally->unchecked.count, MOST_NAMED));
    }
    if (tally->lacks_page_one) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "not verified: the verdict and page one, which also depend on another source, the "
                "history, events, a mute, a fault in reading or another release's wording");
    }
    return tally->unchecked.count > 0 || tally->lacks_page_one;
}

const char *report_recompute(const Warehouse *warehouse, const Report *report)
{
    Context *context = warehouse->context;
    Evidence evidence = {0};
    Tally tally = {0};
    bool is_from_tables = false;
    bool is_gathered =
        check_recipe(context, report) && evidence_gather(warehouse, report, false, &evidence);
    bool ok = is_gathered && replay_and_compare(&evidence, report, &tally);
    const char *outdated = evidence.outdated;
    if (is_gathered && !ok && outdated != NULL) {
        evidence_close(&evidence);
        ok = evidence_gather(warehouse, report, true, &evidence) &&
             replay_and_compare(&evidence, report, &tally);
        is_from_tables = true;
        if (ok) {
            pr_note(context->source, PR_WARNING, NULL, 0,
                    "an earlier release made the tables of %s, and this one reads its raw files "
                    "otherwise; run `warehouse rebuild` and write the report anew",
                    outdated);
        }
    }
    evidence_close(&evidence);
    bool is_partial = ok && (name_gaps(context, report, &tally) || is_from_tables);
    if (is_partial && !pr_option_flag(context->source, "partial")) {
        ok = pr_fail(context->error,
                     "%s is not verified: no difference was found, but the raw files do not give "
                     "all of it. Write it anew from the warehouse alone, or pass --partial",
                     report->path);
    }
    free(tally.unchecked.items);
    return ok ? pr_keep_format(context->source, "Recomputed %s, %s and %s from %s%s",
                               pr_counted((int64_t)tally.tiles, "tile"),
                               pr_counted((int64_t)tally.charts, "chart"),
                               pr_counted((int64_t)tally.tables, "table"),
                               is_from_tables ? "the stored tables" : "the raw files",
                               tally.lacks_page_one ? "; the verdict and page one were not checked"
                                                    : ", and the verdict and page one")
              : NULL;
}
