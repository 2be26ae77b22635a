#include "table/plan.h"

#include <stdlib.h>

/* Below this share of fitting cells, nobody expected the column to be anything but text. */
static const double EXPECTED_SHARE = 0.6;
/* Numbers under a name like "timestamp" are times if they all lie from 2001 to 2049. */
static const double EARLIEST_EPOCH_S = 1e9;
static const double LATEST_EPOCH_S = 2.5e9;
enum { EARLIEST_COMPACT_DATE = 19700101, LATEST_COMPACT_DATE = 21001231, MOST_NAMES_LISTED = 24 };

static const PrType TYPES[] = {
    [KIND_UNKNOWN] = PR_TEXT,  [KIND_TEXT] = PR_TEXT, [KIND_INTEGER] = PR_INT,
    [KIND_NUMBER] = PR_REAL,   [KIND_FLAG] = PR_BOOL, [KIND_TIME] = PR_TIME,
    [KIND_DURATION] = PR_REAL, [KIND_SIZE] = PR_REAL,
};

typedef struct EpochUnit {
    const char *unit;
    double per_second;
    const char *format;
} EpochUnit;

static const EpochUnit EPOCH_UNITS[] = {
    {"s", 1, "epoch_s"},
    {"ms", 1e3, "epoch_ms"},
    {"us", 1e6, "epoch_us"},
    {"ns", 1e9, "epoch_ns"},
};

/* One column while it is being decided. */
typedef struct Candidate {
    const Census *census;
    const Evidence *evidence;
    PrColumn *column;
    Reading *reading;
} Candidate;

static Sighting numbers_of(const Evidence *evidence)
{
    return evidence_of(evidence, SHAPE_INTEGER, SHAPE_NUMBER);
}

static Sighting times_of(const Evidence *evidence)
{
    return evidence_of(evidence, SHAPE_TIME, SHAPE_EITHER_FIRST);
}

static Kind text_because(const Candidate *candidate, const Sighting *misfit, const char *problem,
                         Kind otherwise)
{
    const char *name = candidate->column->name;
    pr_note(candidate->census->settings->source, PR_WARNING, misfit->file, misfit->line,
            "column '%s' is kept as text, because '%s' %s; to read such cells "
            "as missing, set types = %s: %s",
            name, misfit->example.data, problem, name, kind_name(otherwise));
    return KIND_TEXT;
}

/* The format that makes times of this column's numbers, or NULL if they do not look like any. */
static const char *numeric_time_format(const Candidate *candidate)
{
    const Evidence *evidence = candidate->evidence;
    const char *unit = candidate->reading->rules.heading.unit;
    bool is_declared = candidate->reading->rules.override.kind == KIND_TIME;
    if (!evidence->has_range || evidence->unit != NULL) {
        return NULL;
    }
    for (const EpochUnit *epoch = EPOCH_UNITS; epoch < EPOCH_UNITS + PR_COUNT(EPOCH_UNITS);
         epoch++) {
        bool is_recent = evidence->min >= EARLIEST_EPOCH_S * epoch->per_second &&
                         evidence->max <= LATEST_EPOCH_S * epoch->per_second;
        if (unit != NULL ? strcmp(unit, epoch->unit) == 0 && (is_recent || is_declared)
                         : is_recent) {
            return epoch->format;
        }
    }
    bool is_dated = is_declared || strcasestr(candidate->column->name, "date") != NULL ||
                    strcasecmp(candidate->column->name, "day") == 0;
    if (is_dated && evidence->min >= EARLIEST_COMPACT_DATE &&
        evidence->max <= LATEST_COMPACT_DATE) {
        return "%Y%m%d";
    }
    return is_declared && evidence->max >= EARLIEST_EPOCH_S ? "epoch" : NULL;
}

/* The unit that the option or the heading gives, or NULL. */
static const char *stated_unit(const Reading *reading)
{
    const char *unit = reading->rules.override.unit;
    return unit == NULL ? reading->rules.heading.unit : unit[0] != '\0' ? unit : NULL;
}

static Kind infer_numbers(const Candidate *candidate)
{
    const Evidence *evidence = candidate->evidence;
    const Heading *heading = &candidate->reading->rules.heading;
    bool is_whole = evidence->shapes[SHAPE_NUMBER].count == 0;
    if (heading->is_time && numeric_time_format(candidate) != NULL) {
        return KIND_TIME;
    }
    if (heading->is_code && (!is_whole || evidence->unit != NULL)) {
        return KIND_TEXT;
    }
    const char *stated = stated_unit(candidate->reading);
    const Unit *known = stated != NULL ? unit_spelled(pr_text_of(stated)) : NULL;
    if (evidence->unit != NULL && stated != NULL &&
        (known == NULL || !units_convert(evidence->unit, known))) {
        return text_because(candidate, &evidence->with_unit, "is not in the column's unit",
                            KIND_NUMBER);
    }
    if (evidence->foreign_unit.count > 0) {
        return text_because(candidate, &evidence->foreign_unit, "is in another kind of unit",
                            KIND_NUMBER);
    }
    bool lacks_some_units =
        evidence->unit != NULL && stated == NULL && evidence->without_unit.count > 0;
    if (lacks_some_units && strcmp(evidence->unit->name, "B") != 0) {
        return text_because(candidate, &evidence->without_unit,
                            "has no unit, unlike others; give it one with 'units', or",
                            KIND_NUMBER);
    }
    bool needs_converting = evidence->has_several_units ||
                            (known != NULL && evidence->unit != NULL && known != evidence->unit);
    return is_whole && !needs_converting ? KIND_INTEGER : KIND_NUMBER;
}

static Kind infer_kind(const Candidate *candidate)
{
    const Evidence *evidence = candidate->evidence;
    const Reading *reading = candidate->reading;
    double present = (double)evidence_of(evidence, SHAPE_INTEGER, SHAPE_TEXT).count;
    double numbers = (double)numbers_of(evidence).count;
    double times = (double)times_of(evidence).count;
    if (present == 0) {
        bool is_measured = stated_unit(reading) != NULL || reading->rules.heading.is_memory;
        return is_measured || evidence->shapes[SHAPE_NO_VALUE].count > 0 ? KIND_NUMBER : KIND_TEXT;
    }
    if (numbers == present) {
        return infer_numbers(candidate);
    }
    if (times == present || (double)evidence->shapes[SHAPE_FLAG].count == present) {
        return times == present ? KIND_TIME : KIND_FLAG;
    }
    Sighting misfit = evidence->shapes[SHAPE_TEXT];
    sighting_add(&misfit, &evidence->shapes[SHAPE_FLAG]);
    Sighting other = times > numbers ? numbers_of(evidence) : times_of(evidence);
    sighting_add(&misfit, &other);
    if (misfit.count == 0 || reading->rules.heading.is_code ||
        fmax(numbers, times) < EXPECTED_SHARE * present) {
        return KIND_TEXT;
    }
    return times > numbers ? text_because(candidate, &misfit, "is no time", KIND_TIME)
                           : text_because(candidate, &misfit, "is no number", KIND_NUMBER);
}

/* A column that cannot tell follows the others. */
static Sighting order_sightings(const Candidate *candidate, Shape order, bool in_all_columns)
{
    Sighting all = candidate->evidence->shapes[order];
    for (size_t i = 0; in_all_columns && i < candidate->census->count; i++) {
        sighting_add(&all, &candidate->census->columns[i].evidence.shapes[order]);
    }
    return all;
}

static bool settle_date_order(const Candidate *candidate, PrError *error)
{
    const Sighting *unclear = &candidate->evidence->shapes[SHAPE_EITHER_FIRST];
    bool tells = evidence_of(candidate->evidence, SHAPE_DAY_FIRST, SHAPE_MONTH_FIRST).count > 0;
    Sighting day = order_sightings(candidate, SHAPE_DAY_FIRST, !tells);
    Sighting month = order_sightings(candidate, SHAPE_MONTH_FIRST, !tells);
    if (unclear->count == 0) {
        return true;
    }
    if ((day.count > 0) != (month.count > 0)) {
        candidate->reading->rules.time_format = day.count > 0 ? "day-first" : "month-first";
        return true;
    }
    if (day.count > 0) {
        return pr_fail(
            error,
            "%s: '%s' has two readings, since '%s' at %s has the day first and '%s' at %s the "
            "month; "
            "write the dates one way, or set time_format = day-first or month-first",
            sighting_place(unclear), unclear->example.data, day.example.data, sighting_place(&day),
            month.example.data, sighting_place(&month));
    }
    return pr_fail(
        error,
        "%s: '%s' in column '%s' may have the day or the month first, and no other date tells; "
        "set time_format = day-first or time_format = month-first",
        sighting_place(unclear), unclear->example.data, candidate->column->name);
}

static bool plan_times(const Candidate *candidate, PrError *error)
{
    CellRules *rules = &candidate->reading->rules;
    const Evidence *evidence = candidate->evidence;
    if (times_of(evidence).count > 0) {
        return settle_date_order(candidate, error);
    }
    rules->time_format = numeric_time_format(candidate);
    Sighting misfit = evidence_of(evidence, SHAPE_INTEGER, SHAPE_TEXT);
    return misfit.count == 0 || rules->time_format != NULL ||
           pr_fail(error,
                   "%s: '%s' in column '%s' is no time that can be read; give its layout in "
                   "'time_format', such as %%d.%%m.%%y %%H:%%M or epoch_s",
                   sighting_place(&misfit), misfit.example.data, candidate->column->name);
}

static void plan_unit(const Candidate *candidate)
{
    Reading *reading = candidate->reading;
    const Evidence *evidence = candidate->evidence;
    const char *name = stated_unit(reading);
    if (name == NULL && (reading->kind == KIND_DURATION || reading->kind == KIND_SIZE)) {
        name = reading->kind == KIND_DURATION ? "s" : "B";
    } else if (name == NULL && evidence->unit != NULL) {
        name = (evidence->has_several_units ? unit_base(evidence->unit) : evidence->unit)->name;
    }
    reading->unit = name != NULL ? unit_spelled(pr_text_of(name)) : NULL;
    candidate->column->unit = reading->unit != NULL ? reading->unit->name : name;
    candidate->column->label = reading->rules.heading.label;
}

static bool plan_column(const Candidate *candidate, PrError *error)
{
    Reading *reading = candidate->reading;
    reading->rules = cell_rules(candidate->census->settings, candidate->column->name);
    reading->kind = reading->rules.override.kind;
    if (reading->kind == KIND_UNKNOWN) {
        reading->kind = infer_kind(candidate);
    }
    PrType type = candidate->column->type = TYPES[reading->kind];
    if (type == PR_REAL || type == PR_INT) {
        plan_unit(candidate);
    }
    return type != PR_TIME || plan_times(candidate, error);
}

static bool refuse_unknown_column(const Census *census, const Override *override, PrError *error)
{
    PrBuffer names = {0};
    for (size_t i = 0; i < census->count && i < MOST_NAMES_LISTED; i++) {
        pr_append_format(&names, "%s%s", i > 0 ? ", " : "", census->columns[i].name);
    }
    pr_fail(error, "%s: there is no column '%s'; the input has %s%s", override->option,
            override->column, names.data, census->count > MOST_NAMES_LISTED ? " and more" : "");
    free(names.data);
    return false;
}

/* A stray name in `types` or `units` is only a warning: a config may serve files with fewer
 * columns. */
static bool check_overrides(const Census *census, PrError *error)
{
    const Settings *settings = census->settings;
    for (size_t i = 0; i < settings->override_count; i++) {
        const Override *override = &settings->overrides[i];
        size_t column = census_find(census, override->column);
        if (column != PR_NOT_FOUND && census->columns[column].name == override->column) {
            continue;
        }
        refuse_unknown_column(census, override, error);
        if (override->column == settings->time_column ||
            override->column == settings->clock_column) {
            return false;
        }
        pr_note(settings->source, PR_WARNING, NULL, 0, "%s", error->message);
        error->message[0] = '\0';
    }
    return true;
}

static bool holds_time_of_day(const Census *census, const Plan *plan, size_t column)
{
    const CellRules *rules = &plan->readings[column].rules;
    Sighting cells = evidence_of(&census->columns[column].evidence, SHAPE_INTEGER, SHAPE_TEXT);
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
static void pair_date_with_clock(const Census *census, Plan *plan)
{
    const Settings *settings = census->settings;
    size_t date = 0;
    while (date < plan->count && plan->columns[date].role != PR_ROLE_TIME) {
        date++;
    }
    if (date == plan->count || settings->time_column != NULL ||
        census->columns[date].evidence.has_time_of_day ||
        census->columns[date].evidence.has_range ||
        (settings->time_format != NULL && strchr(settings->time_format, '%') != NULL)) {
        return;
    }
    for (size_t clock = 0; clock < plan->count; clock++) {
        if (holds_time_of_day(census, plan, clock)) {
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

static void plan_roles(const Census *census, Plan *plan)
{
    const Settings *settings = census->settings;
    for (size_t i = 0; i < plan->count; i++) {
        const Evidence *evidence = &census->columns[i].evidence;
        plan->traits[i] = (Traits){
            .distinct = evidence->distinct != NULL ? (int64_t)pr_dict_count(evidence->distinct) : 0,
            .is_ascending = evidence->has_range && !evidence->ever_falls,
        };
    }
    roles_choose_time(plan->columns, plan->count, settings->time_column);
    if (!settings->has_keys) {
        roles_choose_keys(plan->columns, plan->traits, plan->count, census->rows);
    }
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->readings[i].rules.override.is_key && plan->columns[i].role != PR_ROLE_TIME) {
            plan->columns[i].role = PR_ROLE_KEY;
        }
    }
}

bool plan_make(const Census *census, Plan *plan, PrError *error)
{
    *plan = (Plan){
        .columns = pr_allocate(census->count, sizeof(PrColumn)),
        .readings = pr_allocate(census->count, sizeof(Reading)),
        .traits = pr_allocate(census->count, sizeof(Traits)),
        .count = census->count,
        .date_column = PR_NOT_FOUND,
        .clock_column = PR_NOT_FOUND,
    };
    if (!check_overrides(census, error)) {
        return false;
    }
    for (size_t i = 0; i < plan->count; i++) {
        plan->columns[i].name = census->columns[i].name;
        Candidate candidate = {census, &census->columns[i].evidence, &plan->columns[i],
                               &plan->readings[i]};
        if (!plan_column(&candidate, error)) {
            return false;
        }
    }
    plan_roles(census, plan);
    pair_date_with_clock(census, plan);
    return true;
}

void plan_release(Plan *plan)
{
    free(plan->columns);
    free(plan->readings);
    free(plan->traits);
}
