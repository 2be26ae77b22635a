#include "ghbalance/export/export.h"

#include <stdlib.h>

enum { PLAN_VERSION = 1 };

/* Shard by shard, and longest first within each. */
static int compare_placements(const void *left, const void *right)
{
    const Placement *a = *(const Placement *const *)left;
    const Placement *b = *(const Placement *const *)right;
    return a->planned != b->planned ? COMPARE(a->planned, b->planned) : COMPARE(a, b);
}

static void write_shards(PrJsonWriter *json, const Analysis *analysis, const Plan *plan)
{
    const Placement **order = pr_allocate(plan->count, sizeof(Placement *));
    for (size_t i = 0; i < plan->count; i++) {
        order[i] = &plan->placements[i];
    }
    qsort(order, plan->count, sizeof(Placement *), compare_placements);
    const Placement **next = order;
    pr_json_open(json, "shards", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < plan->shard_count; i++) {
        const ShardLoad *load = &plan->loads[i];
        pr_json_open(json, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_integer(json, "shard", load->number);
        pr_json_put_number(json, "seconds", load->planned);
        pr_json_open(json, "tests", '[', PR_JSON_LINE_EACH);
        for (size_t k = 0; k < load->tests; k++, next++) {
            pr_json_put_text(json, NULL, analysis->tests[(*next)->series->test].name);
        }
        pr_json_close(json, ']');
        pr_json_close(json, '}');
    }
    pr_json_close(json, ']');
    free(order);
}

static void write_plan(PrJsonWriter *json, const Analysis *analysis)
{
    pr_json_put_integer(json, "version", PLAN_VERSION);
    pr_json_open(json, "suites", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Plan *plan = &analysis->suites[i].plan;
        if (plan->shard_count == 0) {
            continue;
        }
        pr_json_open(json, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_text(json, "suite", analysis->suites[i].name);
        pr_json_put_number(json, "current_seconds", plan->current);
        pr_json_put_number(json, "planned_seconds", plan->planned);
        pr_json_put_number(json, "saving_seconds", plan_saving(plan));
        pr_json_put_number(json, "one_fewer_seconds", plan->one_fewer);
        pr_json_put_number(json, "one_more_seconds", plan->one_more);
        write_shards(json, analysis, plan);
        pr_json_close(json, '}');
    }
    pr_json_close(json, ']');
}

/* The layout has no place for a suite, so a test that runs in several gets its longest time. */
static void write_durations(PrJsonWriter *json, const Analysis *analysis)
{
    const Series **longest = pr_allocate(analysis->test_count + 1, sizeof(Series *));
    for (size_t i = 0; i < analysis->series_count; i++) {
        const Series *series = &analysis->series[i];
        const Series **known = &longest[series->test];
        if (!isnan(series->weight) && (*known == NULL || series->weight > (*known)->weight)) {
            *known = series;
        }
    }
    for (size_t i = 0; i < analysis->test_count; i++) {
        if (longest[i] != NULL) {
            pr_json_put_number(json, analysis->tests[i].name, longest[i]->weight);
        }
    }
    free(longest);
}

static bool write_file(const Analysis *analysis, const char *option,
                       void (*write_members)(PrJsonWriter *, const Analysis *), PrError *error)
{
    const char *path = pr_option_text(analysis->history->source, option);
    if (path == NULL) {
        return true;
    }
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
    write_members(&json, analysis);
    pr_json_close(&json, '}');
    pr_append_string(&json.text, "\n");
    bool ok = pr_write_file(path, pr_text_of(json.text.data), PR_WRITE_FAST, error);
    free(json.text.data);
    return ok;
}

bool export_plan(const Analysis *analysis, PrError *error)
{
    return write_file(analysis, "plan_output", write_plan, error) &&
           write_file(analysis, "durations_output", write_durations, error);
}
