#include "table/analyse/type_inference.h"

#include "table/analyse/versions.h"

/* Below this share of fitting cells, nobody expected the column to be anything but text. */
static const double EXPECTED_SHARE = 0.6;
/* Numbers under a name like "timestamp" are times if they all lie from 2001 to 2049. */
static const double EARLIEST_EPOCH_S = 1e9;
static const double LATEST_EPOCH_S = 2.5e9;
enum { EARLIEST_COMPACT_DATE = 19700101, LATEST_COMPACT_DATE = 21001231 };

/* Numbers under a name like "date" are a spreadsheet's days if they all lie from 1990 to 2049. */
enum { EARLIEST_DATE_SERIAL = 32874, LATEST_DATE_SERIAL = 54789, FEWEST_RISING_SERIALS = 4 };

/* A column with so many different numbers holds a measurement, unless it has one of these words. */
enum { MANY_VALUES = 12 };
static const char NAMING_WORDS[] = "job user uid account group name label tag key port pid seed "
                                   "run build branch ref ticket issue pr room rack zip";

static const char DURATION_WORDS[] =
    "elapsed etime duration runtime walltime cputime totalcpu timelimit";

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
    const FirstPass *found;
    const CellCounts *counts;
    PrColumn *column;
    Reading *reading;
} Candidate;

static Sighting numbers_of(const CellCounts *counts)
{
    return cell_counts_of(counts, SHAPE_INTEGER, SHAPE_NUMBER);
}

static Sighting times_of(const CellCounts *counts)
{
    return cell_counts_of(counts, SHAPE_TIME, SHAPE_EITHER_FIRST);
}

static Kind text_because(const Candidate *candidate, const Sighting *misfit, const char *problem,
                         Kind otherwise)
{
    const char *name = candidate->column->name;
    pr_note(candidate->found->settings->source, PR_WARNING, misfit->file, misfit->line,
            "column '%s' is kept as text, because '%s' %s; to read such cells "
            "as missing, set types = %s: %s",
            name, misfit->example.data, problem, name, kind_name(otherwise));
    return KIND_TEXT;
}

/* The format that makes times of this column's numbers, or NULL if they do not look like any. */
static const char *numeric_time_format(const Candidate *candidate)
{
    const CellCounts *counts = candidate->counts;
    const char *unit = candidate->reading->rules.heading.unit;
    bool is_declared = candidate->reading->rules.override.kind == KIND_TIME;
    if (!counts->has_range || counts->unit != NULL) {
        return NULL;
    }
    for (const EpochUnit *epoch = EPOCH_UNITS; epoch < EPOCH_UNITS + PR_COUNT(EPOCH_UNITS);
         epoch++) {
        bool is_recent = counts->min >= EARLIEST_EPOCH_S * epoch->per_second &&
                         counts->max <= LATEST_EPOCH_S * epoch->per_second;
        if (unit != NULL ? strcmp(unit, epoch->unit) == 0 && (is_recent || is_declared)
                         : is_recent) {
            return epoch->format;
        }
    }
    bool is_dated = is_declared || strcasestr(candidate->column->name, "date") != NULL ||
                    strcasecmp(candidate->column->name, "day") == 0;
    if (is_dated && counts->min >= EARLIEST_COMPACT_DATE && counts->max <= LATEST_COMPACT_DATE) {
        return "%Y%m%d";
    }
    return is_declared && counts->max >= EARLIEST_EPOCH_S ? "epoch" : NULL;
}

static bool holds_date_serials(const Candidate *candidate)
{
    const CellCounts *counts = candidate->counts;
    const CellRules *rules = &candidate->reading->rules;
    /* "time" is as often a measurement, so its numbers must also rise, by fractions of a day. */
    bool rises_as_clock = rules->heading.is_main_time && !counts->ever_falls &&
                          counts->shapes[SHAPE_NUMBER].count >= FEWEST_RISING_SERIALS;
    return (rules->heading.is_date || rules->override.kind == KIND_TIME || rises_as_clock) &&
           counts->has_range && counts->unit == NULL && rules->heading.unit == NULL &&
           counts->min >= EARLIEST_DATE_SERIAL && counts->max < LATEST_DATE_SERIAL;
}

/* The unit that the option or the heading gives, or NULL. */
static const char *stated_unit(const Reading *reading)
{
    const char *unit = reading->rules.override.unit;
    return unit == NULL ? reading->rules.heading.unit : unit[0] != '\0' ? unit : NULL;
}

static Kind infer_numbers(const Candidate *candidate)
{
    const CellCounts *counts = candidate->counts;
    const Heading *heading = &candidate->reading->rules.heading;
    bool is_whole = counts->shapes[SHAPE_NUMBER].count == 0;
    if ((heading->is_time && numeric_time_format(candidate) != NULL) ||
        holds_date_serials(candidate)) {
        return KIND_TIME;
    }
    if (heading->is_code && (!is_whole || counts->unit != NULL)) {
        return KIND_TEXT;
    }
    const char *stated = stated_unit(candidate->reading);
    if (stated == NULL && holds_versions(heading, counts)) {
        Sighting first = numbers_of(counts);
        pr_note(candidate->found->settings->source, PR_INFO, first.file, first.line,
                "column '%s' was read as versions, which are text; if it holds numbers, set "
                "types = %s: number",
                candidate->column->name, candidate->column->name);
        return KIND_TEXT;
    }
    const PrUnit *known = unit_or_rate(candidate->found->settings->rates, pr_text_of(stated));
    if (counts->unit != NULL && stated != NULL &&
        (known == NULL || !pr_units_convert(counts->unit, known))) {
        return text_because(candidate, &counts->with_unit, "is not in the column's unit",
                            KIND_NUMBER);
    }
    if (counts->foreign_unit.count > 0) {
        return text_because(candidate, &counts->foreign_unit, "is in another kind of unit",
                            KIND_NUMBER);
    }
    bool lacks_some_units =
        counts->unit != NULL && stated == NULL && counts->without_unit.count > 0;
    if (lacks_some_units && strcmp(counts->unit->name, "B") != 0) {
        return text_because(candidate, &counts->without_unit,
                            "has no unit, unlike others; give it one with 'units', or",
                            KIND_NUMBER);
    }
    bool needs_converting = counts->has_several_units ||
                            (known != NULL && counts->unit != NULL && known != counts->unit);
    return is_whole && !needs_converting ? KIND_INTEGER : KIND_NUMBER;
}

/* Among identifiers or settings, as in "1, 2, 4, auto", a word is one more value. */
static bool is_measured(const Candidate *candidate)
{
    const Heading *heading = &candidate->reading->rules.heading;
    return !heading->is_code && !heading->is_member &&
           (heading->is_measure || stated_unit(candidate->reading) != NULL ||
            candidate->counts->unit != NULL);
}

/* Settings are few, and identifiers are mostly named so. A "word" with digits may be one too. */
static bool varies_as_measure(const Candidate *candidate, const Sighting *word)
{
    const CellCounts *counts = candidate->counts;
    const char *name = candidate->column->name;
    const Heading *heading = &candidate->reading->rules.heading;
    bool is_named_otherwise = heading->is_member || heading->is_outcome || heading->is_software ||
                              heading->is_setting || pr_name_has_word(name, NAMING_WORDS);
    return !is_named_otherwise && word->count > 0 &&
           strpbrk(word->example.data, "0123456789") == NULL &&
           (pr_better_of_name(name) != PR_BETTER_NEITHER ||
            (counts->distinct != NULL && pr_dict_count(counts->distinct) >= MANY_VALUES));
}

/* ps and Slurm leave out hours that are zero, so "05:30" beside "1:02:03" is minutes and seconds.
 */
static bool leaves_out_hours(const Candidate *candidate)
{
    const CellCounts *counts = candidate->counts;
    const Sighting *misfits = &counts->shapes[SHAPE_TEXT];
    CellRules rules = candidate->reading->rules;
    rules.override.kind = KIND_DURATION;
    Quantity unused;
    return pr_name_has_word(candidate->column->name, DURATION_WORDS) &&
           counts->with_unit.count > 0 && counts->without_unit.count == 0 &&
           strchr(counts->with_unit.example.data, ':') != NULL && misfits->count > 0 &&
           shape_is_number(cell_quantity(&rules, misfits->example, &unused));
}

/* For a column with some numbers or times, and something else. */
static Kind infer_mixed(const Candidate *candidate, double present)
{
    const CellCounts *counts = candidate->counts;
    const Heading *heading = &candidate->reading->rules.heading;
    bool is_timed = times_of(counts).count > numbers_of(counts).count;
    double fitting = (double)(is_timed ? times_of(counts) : numbers_of(counts)).count;
    double failures = (double)counts->shapes[SHAPE_FAILURE].count;
    Sighting misfit = counts->shapes[SHAPE_TEXT];
    sighting_add(&misfit, &counts->shapes[SHAPE_FLAG]);
    Sighting other = is_timed ? numbers_of(counts) : times_of(counts);
    sighting_add(&misfit, &other);
    if (heading->is_code || fitting < EXPECTED_SHARE * (present - failures)) {
        return KIND_TEXT;
    }
    bool has_only_failures = fitting + failures == present && !heading->is_outcome;
    if (is_timed) {
        return has_only_failures || heading->is_time || misfit.count == 0
                   ? KIND_TIME
                   : text_because(candidate, &misfit, "is no time", KIND_TIME);
    }
    bool is_measure = is_measured(candidate) || varies_as_measure(candidate, &misfit);
    if (has_only_failures || (is_measure && counts->shapes[SHAPE_CODE].count == 0)) {
        return infer_numbers(candidate);
    }
    return misfit.count > 0 ? text_because(candidate, &misfit, "is no number", KIND_NUMBER)
                            : KIND_TEXT;
}

static Kind infer_kind(const Candidate *candidate)
{
    const CellCounts *counts = candidate->counts;
    double present = (double)cell_counts_of(counts, SHAPE_INTEGER, SHAPE_TEXT).count;
    double numbers = (double)numbers_of(counts).count;
    double times = (double)times_of(counts).count;
    if (present == 0) {
        bool is_number = is_measured(candidate) || counts->shapes[SHAPE_NO_VALUE].count > 0;
        return is_number ? KIND_NUMBER : KIND_TEXT;
    }
    if ((double)counts->shapes[SHAPE_FAILURE].count == present && is_measured(candidate)) {
        return KIND_NUMBER;
    }
    if (numbers == present) {
        return infer_numbers(candidate);
    }
    if (times == present || (double)counts->shapes[SHAPE_FLAG].count == present) {
        return times == present ? KIND_TIME : KIND_FLAG;
    }
    if (leaves_out_hours(candidate)) {
        candidate->reading->rules.override.kind = KIND_DURATION;
        return KIND_DURATION;
    }
    return numbers + times > 0 ? infer_mixed(candidate, present) : KIND_TEXT;
}

/* A column that cannot tell follows the others. */
static Sighting order_sightings(const Candidate *candidate, Shape order, bool in_all_columns)
{
    Sighting all = candidate->counts->shapes[order];
    for (size_t i = 0; in_all_columns && i < candidate->found->count; i++) {
        sighting_add(&all, &candidate->found->columns[i].counts.shapes[order]);
    }
    return all;
}

static bool settle_date_order(const Candidate *candidate, PrError *error)
{
    const Sighting *unclear = &candidate->counts->shapes[SHAPE_EITHER_FIRST];
    bool tells = cell_counts_of(candidate->counts, SHAPE_DAY_FIRST, SHAPE_MONTH_FIRST).count > 0;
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
    const CellCounts *counts = candidate->counts;
    if (times_of(counts).count > 0) {
        return settle_date_order(candidate, error);
    }
    rules->time_format = numeric_time_format(candidate);
    candidate->reading->has_date_serials = holds_date_serials(candidate);
    if (candidate->reading->has_date_serials && rules->override.kind == KIND_UNKNOWN) {
        Sighting first = numbers_of(counts);
        pr_note(candidate->found->settings->source, PR_INFO, first.file, first.line,
                "'%s' was read as a spreadsheet's date; if it is none, set types = %s: number",
                first.example.data, candidate->column->name);
    }
    for (size_t i = 0; i < PR_COUNT(EPOCH_UNITS); i++) {
        if (rules->time_format == EPOCH_UNITS[i].format) {
            candidate->reading->epoch_unit = PR_SECOND / (PrTime)EPOCH_UNITS[i].per_second;
        }
    }
    Sighting misfit = cell_counts_of(counts, SHAPE_INTEGER, SHAPE_TEXT);
    return misfit.count == 0 || rules->time_format != NULL ||
           candidate->reading->has_date_serials ||
           pr_fail(error,
                   "%s: '%s' in column '%s' is no time that can be read; give its layout in "
                   "'time_format', such as %%d.%%m.%%y %%H:%%M or epoch_s",
                   sighting_place(&misfit), misfit.example.data, candidate->column->name);
}

static void plan_unit(const Candidate *candidate)
{
    Reading *reading = candidate->reading;
    const CellCounts *counts = candidate->counts;
    const char *name = stated_unit(reading);
    if (name == NULL && (reading->kind == KIND_DURATION || reading->kind == KIND_SIZE)) {
        name = reading->kind == KIND_DURATION ? "s" : "B";
    } else if (name == NULL && counts->unit != NULL) {
        bool has_base = counts->has_several_units && counts->unit->dimension != PR_DIMENSION_OTHER;
        name = (has_base ? pr_unit_base(counts->unit) : counts->unit)->name;
    }
    const PrUnit *known = pr_unit(pr_text_of(name));
    reading->unit = unit_or_rate(candidate->found->settings->rates, pr_text_of(name));
    candidate->column->unit = known != NULL ? known->name : name;
    candidate->column->label = reading->rules.heading.label;
}

bool infer_column(const FirstPass *found, size_t index, PrColumn *column, Reading *reading,
                  PrError *error)
{
    const Candidate *candidate =
        &(Candidate){found, &found->columns[index].counts, column, reading};
    column->name = found->columns[index].name;
    reading->rules = cell_rules(candidate->found->settings, candidate->column->name);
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
