#include "ghbalance/export/export.h"
#include "ghbalance/json_text.h"

#include <stdlib.h>

enum { PLAN_VERSION = 1 };

/* Shard by shard, and longest first within each. */
static int compare_placements(const void *left, const void *right)
{
    const Placement *a = *(const Placement *const *)left;
    const Placement *b = *(const Placement *const *)right;
    return a->planned != b->planned ? COMPARE(a->planned, b->planned) : COMPARE(a, b);
}

static void write_shards(JsonText *json, const Analysis *analysis, const Plan *plan)
{
    const Placement **order = pr_allocate(plan->count, sizeof(Placement *));
    for (size_t i = 0; i < plan->count; i++) {
        order[i] = &plan->placements[i];
    }
    qsort(order, plan->count, sizeof(Placement *), compare_placements);
    const Placement **next = order;
    json_open(json, "shards", '[');
    for (size_t i = 0; i < plan->shard_count; i++) {
        const ShardLoad *load = &plan->loads[i];
        json_open(json, NULL, '{');
        json_integer(json, "shard", load->number);
        json_number(json, "seconds", load->planned);
        json_open(json, "tests", '[');
        for (size_t k = 0; k < load->tests; k++, next++) {
            json_string(json, NULL, analysis->tests[(*next)->series->test].name);
        }
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
    free(order);
}

static void write_plan(JsonText *json, const Analysis *analysis)
{
    json_integer(json, "version", PLAN_VERSION);
    json_open(json, "suites", '[');
    for (size_t i = 0; i < analysis->suite_count; i++) {
        const Plan *plan = &analysis->suites[i].plan;
        if (plan->shard_count == 0) {
            continue;
        }
        json_open(json, NULL, '{');
        json_string(json, "suite", analysis->suites[i].name);
        json_number(json, "current_seconds", plan->current);
        json_number(json, "planned_seconds", plan->planned);
        json_number(json, "saving_seconds", plan_saving(plan));
        json_number(json, "one_fewer_seconds", plan->one_fewer);
        json_number(json, "one_more_seconds", plan->one_more);
        write_shards(json, analysis, plan);
        json_close(json, '}');
    }
    json_close(json, ']');
}

/* The layout has no place for a suite, so a test that runs in several gets its longest time. */
static void write_durations(JsonText *json, const Analysis *analysis)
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
            json_number(json, analysis->tests[i].name, longest[i]->weight);
        }
    }
    free(longest);
}

static bool write_file(const Analysis *analysis, const char *option,
                       void (*write_members)(JsonText *, const Analysis *), PrError *error)
{
    const char *path = pr_option_text(analysis->history->source, option);
    if (path == NULL) {
        return true;
    }
    JsonText json = {0};
    json_open(&json, NULL, '{');
    write_members(&json, analysis);
    json_close(&json, '}');
    pr_append(&json.buffer, pr_text_of("\n"));
    bool ok = pr_write_file(path, pr_text_of(json.buffer.data), PR_WRITE_FAST, error);
    free(json.buffer.data);
    return ok;
}

bool export_plan(const Analysis *analysis, PrError *error)
{
    return write_file(analysis, "plan_output", write_plan, error) &&
           write_file(analysis, "durations_output", write_durations, error);
}
