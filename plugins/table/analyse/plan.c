#include "table/analyse/plan.h"

enum { MOST_NAMES_LISTED = 24 };

static bool refuse_unknown_column(const FirstPass *found, const Override *override, PrError *error)
{
    PrBuffer names = {0};
    for (size_t i = 0; i < found->count && i < MOST_NAMES_LISTED; i++) {
        pr_append_format(&names, "%s%s", i > 0 ? ", " : "", found->columns[i].name);
    }
    pr_fail(error, "%s: there is no column '%s'; the input has %s%s", override->option,
            override->column, names.data, found->count > MOST_NAMES_LISTED ? " and more" : "");
    free(names.data);
    return false;
}

/* A stray name in `types` or `units` is only a warning: a config may serve files with fewer
 * columns. */
static bool check_overrides(const FirstPass *found, PrError *error)
{
    const Settings *settings = found->settings;
    for (size_t i = 0; i < settings->override_count; i++) {
        const Override *override = &settings->overrides[i];
        size_t column = first_pass_find(found, override->column);
        if (column != PR_NOT_FOUND && found->columns[column].name == override->column) {
            continue;
        }
        refuse_unknown_column(found, override, error);
        if (override->column == settings->time_column ||
            override->column == settings->clock_column) {
            return false;
        }
        pr_note(settings->source, PR_WARNING, NULL, 0, "%s", error->message);
        error->message[0] = '\0';
    }
    return true;
}

static bool holds_time_of_day(const FirstPass *found, const Plan *plan, size_t column)
{
    const CellRules *rules = &plan->readings[column].rules;
    Sighting cells = cell_counts_of(&found->columns[column].counts, SHAPE_INTEGER, SHAPE_TEXT);
    if (!rules->heading.is_clock || rules->override.column != NULL || cells.count == 0 ||
        strchr(cells.example.data, ':') == NULL) {
        return false;
    }
    PrTime time;
    char *joined = pr_format("2000-01-01 %s", cells.example.data);
    bool fits = pr_parse_time(pr_text_of(joined), NULL, NULL, &time);
    free(joined);
    return fits;
}

/* Columns "date" and "time" make one time, unless the options say how to read either. */
static void pair_date_with_clock(const FirstPass *found, Plan *plan)
{
    const Settings *settings = found->settings;
    size_t date = 0;
    while (date < plan->count && plan->columns[date].role != PR_ROLE_TIME) {
        date++;
    }
    if (date == plan->count || settings->time_column != NULL ||
        found->columns[date].counts.has_time_of_day || found->columns[date].counts.has_range ||
        (settings->time_format != NULL && strchr(settings->time_format, '%') != NULL)) {
        return;
    }
    for (size_t clock = 0; clock < plan->count; clock++) {
        if (holds_time_of_day(found, plan, clock)) {
            plan->date_column = date;
            plan->clock_column = clock;
            plan->readings[clock].kind = KIND_TEXT;
            plan->traits[date].distinct *= plan->traits[clock].distinct;
            plan->traits[clock].distinct = MOST_SERIES + 1;
            plan->columns[clock] = (PrColumn){.name = plan->columns[clock].name, .type = PR_TEXT};
            pr_note(settings->source, PR_INFO, NULL, 0,
                    "column '%s' was added to '%s' as its time of day; set "
                    "time = %s to keep them apart",
                    plan->columns[clock].name, plan->columns[date].name, plan->columns[date].name);
            return;
        }
    }
}

static void plan_roles(const FirstPass *found, Plan *plan)
{
    const Settings *settings = found->settings;
    for (size_t i = 0; i < plan->count; i++) {
        const CellCounts *counts = &found->columns[i].counts;
        plan->traits[i] = (Traits){
            .distinct = counts->distinct != NULL ? (int64_t)pr_dict_count(counts->distinct) : 0,
            .is_ascending = counts->has_range && !counts->ever_falls,
        };
    }
    roles_choose_time(plan->columns, plan->count, settings->time_column);
    if (!settings->has_keys) {
        roles_choose_keys(plan->columns, plan->traits, plan->count, found->rows);
    }
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->readings[i].rules.override.is_key && plan->columns[i].role != PR_ROLE_TIME) {
            plan->columns[i].role = PR_ROLE_KEY;
        }
    }
}

bool plan_make(const FirstPass *found, Plan *plan, PrError *error)
{
    *plan = (Plan){
        .columns = pr_allocate(found->count, sizeof(PrColumn)),
        .readings = pr_allocate(found->count, sizeof(Reading)),
        .traits = pr_allocate(found->count, sizeof(Traits)),
        .count = found->count,
        .date_column = PR_NOT_FOUND,
        .clock_column = PR_NOT_FOUND,
    };
    if (!check_overrides(found, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->count; i++) {
        if (!infer_column(found, i, &plan->columns[i], &plan->readings[i], error)) {
            return false;
        }
    }
    plan_roles(found, plan);
    pair_date_with_clock(found, plan);
    return true;
}

void plan_release(Plan *plan)
{
    free(plan->columns);
    free(plan->readings);
    free(plan->traits);
}
