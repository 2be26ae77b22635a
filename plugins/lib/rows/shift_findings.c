#include "lib/rows/shift_findings.h"

#include "lib/rows/profile.h"

#include <fnmatch.h>

enum { PERCENT = 100, STEP_IN_NOISES = 4, MOST_SHIFTS_IF_STEADY = 4, WARM_UP_PERCENT = 15 };

/* A column that only grows, and started below this share of its end, counts something. */
static const double COUNTER_START = 0.1;

/* A move by this share of its level asks for a look, even if nobody knows which way is worse. */
static const double LARGE_CHANGE = 0.25;

static const char *const RULES[] = {[PR_SHIFT_STEP] = "regression", [PR_SHIFT_CREEP] = "creep"};

/* In a log, these follow the load and say nothing of its health. */
static bool follows_load(const PrColumn *column)
{
    return pr_name_has_word(column->name, "power energy free available remaining requests");
}

static PrBetter better_of(const Searched *searched)
{
    const PrColumn *column = searched->column;
    return column->better != PR_BETTER_NEITHER || follows_load(column)
               ? column->better
               : pr_better_of_name(column->name);
}

static bool is_worse(const Searched *searched, const PrShift *shift)
{
    PrBetter better = better_of(searched);
    return better != PR_BETTER_NEITHER &&
           (shift->after > shift->before) == (better == PR_BETTER_LOWER);
}

static bool is_large(const Searched *searched, double before, double after)
{
    double least = pr_option_number(searched->subject->source, "min_change_percent") / PERCENT;
    return after != before && fabs(after - before) >= least * fabs(before);
}

static bool is_counter(const Course *course)
{
    size_t rises = 0;
    while (rises + 1 < course->count && course->means[rises + 1] > course->means[rises]) {
        rises++;
    }
    return rises + 1 == course->count &&
           fabs(course->means[0]) < COUNTER_START * course->means[rises];
}

bool shift_is_noteworthy(const Searched *searched, const PrShift *shift)
{
    bool is_clear = shift->kind == PR_SHIFT_CREEP || better_of(searched) != PR_BETTER_NEITHER ||
                    fabs(shift->after - shift->before) >= STEP_IN_NOISES * shift->noise;
    return is_clear && is_large(searched, shift->before, shift->after) &&
           !is_counter(searched->course);
}

static const PrColumn *x_column(const Searched *searched)
{
    return &searched->subject->columns[searched->subject->outline.x];
}

static const char *word_place(const Searched *searched, size_t index)
{
    PrSource *source = searched->subject->source;
    const PrColumn *column = x_column(searched);
    PrValue x = searched->course->starts[index];
    if (column->type != PR_TIME) {
        return pr_keep_format(source, "%s %s", column_title(column),
                              pr_figure(value_as_number(column->type, x), column->unit));
    }
    const PrZone *zone = pr_zone(source);
    bool is_midnight = (x.integer + pr_zone_offset(zone, x.integer)) % PR_DAY == 0;
    PrBuffer text = {0};
    pr_append_time(&text, x.integer, zone, is_midnight ? "%Y-%m-%d" : "%Y-%m-%d %H:%M");
    return pr_keep_buffer(source, &text);
}

const char *shift_sentence(const Searched *searched, const PrShift *shift)
{
    static const char *const VERBS[][2] = {
        [PR_SHIFT_STEP] = {"fell", "rose"}, [PR_SHIFT_CREEP] = {"crept down", "crept up"}};
    const PrColumn *column = searched->column;
    PrBuffer text = {0};
    pr_append_string(&text, column_title(column));
    if (searched->series != NULL) {
        pr_append_format(&text, " of %s", searched->series);
    }
    pr_append_format(&text, " %s from %s to %s", VERBS[shift->kind][shift->after > shift->before],
                     pr_figure(shift->before, column->unit), pr_figure(shift->after, column->unit));
    if (shift->kind == PR_SHIFT_STEP) {
        pr_append_format(&text, " around %s", word_place(searched, shift->index));
    } else {
        pr_append_format(&text, " between %s and %s", word_place(searched, shift->index),
                         word_place(searched, shift->last));
    }
    return pr_keep_buffer(searched->subject->source, &text);
}

/* The x that an `accept` line names, if it is for this column; else NaN. */
static double accepted_x(const Searched *searched, const char *line)
{
    PrSource *source = searched->subject->source;
    PrText pattern = pr_text_of(line);
    PrText place = pr_text_trim(pr_text_cut(&pattern, ','));
    pattern = pr_text_trim(pattern);
    if (pattern.size > 0 && fnmatch(pr_keep(source, pattern), searched->column->name, 0) != 0) {
        return NAN;
    }
    PrTime time = 0;
    double number = NAN;
    if (x_column(searched)->type != PR_TIME ? pr_parse_number(place, &number)
                                            : pr_parse_time(place, NULL, pr_zone(source), &time)) {
        return isnan(number) ? value_as_number(PR_TIME, pr_int(time)) : number;
    }
    pr_could_not_examine(source, NULL, searched->about,
                         pr_keep_format(source, "accept = %s does not start with a value of %s.",
                                        line, x_column(searched)->name));
    return NAN;
}

/* The first index of the course from the latest acceptance on, or PR_NOT_FOUND. */
static size_t accepted_index(const Searched *searched)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(searched->subject->source, "accept", &count);
    double x = NAN;
    for (size_t i = 0; i < count; i++) {
        x = fmax(x, accepted_x(searched, lines[i]));
    }
    size_t index = 0;
    while (index + 1 < searched->course->count &&
           value_as_number(x_column(searched)->type, searched->course->starts[index]) < x) {
        index++;
    }
    return isnan(x) ? PR_NOT_FOUND : index;
}

/* Cuts off what was accepted. False if nothing is left. */
static bool remains(PrShift *shift, size_t accepted)
{
    if (accepted == PR_NOT_FOUND || accepted < shift->index) {
        return true;
    }
    if (shift->kind == PR_SHIFT_STEP || accepted >= shift->last) {
        return false;
    }
    shift->before += (shift->after - shift->before) * (double)(accepted - shift->index) /
                     (double)(shift->last - shift->index);
    shift->index = accepted;
    return true;
}

static bool is_undone(const Searched *searched, const PrShift *shift)
{
    double left = (shift->returned_to - shift->before) / (shift->after - shift->before);
    return left <= 0 || (left < 0.5 && !is_large(searched, shift->before, shift->returned_to));
}

/* The shifts of one kind that are for the worse and still hold, as one. False if there are none. */
static bool sum_open(const Searched *searched, PrShiftKind kind, size_t accepted, PrShift *sum)
{
    bool has_any = false;
    for (size_t i = 0; i < searched->shift_count; i++) {
        PrShift shift = searched->shifts[i];
        if (shift.kind == kind && is_worse(searched, &shift) && remains(&shift, accepted) &&
            !is_undone(searched, &shift)) {
            *sum = has_any ? *sum : shift;
            sum->after = shift.returned_to;
            sum->last = shift.last;
            has_any = true;
        }
    }
    return has_any && shift_is_noteworthy(searched, sum);
}

/* `fact` has what sets this finding apart. */
static void report(const Searched *searched, const PrShift *shift, PrFact fact)
{
    PrSource *source = searched->subject->source;
    const Course *course = searched->course;
    PrCoincidence coincidences[MOST_CIRCUMSTANCES + 1] = {0};
    if (shift->kind == PR_SHIFT_STEP) {
        track_coincidences(searched->track, course, shift->index, coincidences);
    }
    PrTime times[TRACK_SLICES] = {0};
    bool has_times = x_column(searched)->type == PR_TIME;
    for (size_t i = 0; has_times && i < course->count; i++) {
        times[i] = course->starts[i].integer;
    }
    double size = fabs(shift->after - shift->before);
    PrFigures figures = {shift->after, shift->before, searched->column->unit};
    fact.says.subject = column_title(searched->column);
    fact.says.message = pr_keep_format(source, "The %s.", shift_sentence(searched, shift));
    fact.says.chart = searched->chart;
    fact.says.weight = size / fmax(size, fmax(fabs(shift->before), fabs(shift->after)));
    fact.about = searched->about;
    fact.start = times[shift->index];
    fact.end = has_times ? course->end.integer : 0;
    fact.figures = &figures;
    bool is_harm = !fact.has_ended && is_worse(searched, shift);
    fact.impact.share = !is_harm ? 0 : fmin(size / fabs(shift->before), 1);
    fact.coincidences = coincidences;
    if (fact.says.advice != NULL && coincidences->field != NULL) {
        fact.says.advice =
            pr_keep_format(source, "See whether it goes back with %s %s. %s", coincidences->field,
                           coincidences->before, fact.says.advice);
    }
    fact.evidence = (PrEvidence){column_title(searched->column), searched->column->unit,
                                 has_times ? times : NULL, course->means, course->count};
    pr_report(source, &fact);
}

static bool is_in_period(const Searched *searched, PrValue x)
{
    const Subject *subject = searched->subject;
    return subject->time != subject->outline.x || x.integer >= subject->period->start;
}

static const char *advice_to_accept(const Searched *searched)
{
    size_t last = searched->course->count - 1;
    PrType type = x_column(searched)->type;
    PrBuffer text = {0};
    pr_append_string(&text, "If this is intended, set accept = ");
    if (type == PR_TIME) {
        pr_append_string(&text, word_place(searched, last));
    } else {
        pr_append_number(&text, value_as_number(type, searched->course->starts[last]));
    }
    pr_append_format(&text, ", %s.", searched->column->name);
    return pr_keep_buffer(searched->subject->source, &text);
}

/* True if there is a finding. */
static bool judge(const Searched *searched, PrShiftKind kind, size_t accepted)
{
    PrSource *source = searched->subject->source;
    const Course *course = searched->course;
    PrShift sum;
    if (sum_open(searched, kind, accepted, &sum)) {
        const char *advice = advice_to_accept(searched);
        report(searched, &sum,
               (PrFact){.says = {PR_WARNING, RULES[kind], .advice = advice},
                        .trouble =
                            kind == PR_SHIFT_STEP ? "got worse" : "got worse little by little"});
        return true;
    }
    if (accepted != PR_NOT_FOUND) {
        pr_examined(source, RULES[kind], searched->about);
    } else if (is_in_period(searched, course->end)) {
        pr_measured(source, RULES[kind], searched->about, course->means[course->count - 1]);
    }
    return false;
}

static bool is_warm_up(const Course *course, const PrShift *shift)
{
    size_t end = shift->kind == PR_SHIFT_STEP ? shift->index : shift->last;
    return end * PERCENT < course->count * WARM_UP_PERCENT;
}

/* The shifts since the level was last at its first, or accepted, value, as one. False unless they
 * took it far. A level that keeps moving, as a load does, has no such value. */
static bool sum_large_change(const Searched *searched, size_t accepted, PrShift *sum)
{
    size_t count = 0;
    bool is_away = false;
    for (size_t i = 0; i < searched->shift_count; i++) {
        PrShift shift = searched->shifts[i];
        if (shift_is_noteworthy(searched, &shift) && remains(&shift, accepted) &&
            !is_warm_up(searched->course, &shift)) {
            *sum = is_away ? *sum : shift;
            sum->after = shift.after;
            sum->last = shift.last;
            is_away = is_large(searched, sum->before, sum->after);
            count++;
        }
    }
    return is_away && count <= MOST_SHIFTS_IF_STEADY &&
           fabs(sum->after - sum->before) >= LARGE_CHANGE * fabs(sum->before);
}

/* For a measure without a better direction. Along steps or settings it is expected to move. */
static bool judge_undirected(const Searched *searched, size_t accepted)
{
    PrSource *source = searched->subject->source;
    if (better_of(searched) != PR_BETTER_NEITHER || x_column(searched)->type != PR_TIME ||
        follows_load(searched->column) ||
        pr_name_has_word(searched->column->name, "load traffic users sessions connections")) {
        return false;
    }
    PrShift sum;
    if (!sum_large_change(searched, accepted, &sum)) {
        if (is_in_period(searched, searched->course->end)) {
            pr_examined(source, "change", searched->about);
        }
        return false;
    }
    const char *advice =
        pr_keep_format(source, "Its name does not say whether higher or lower is better. %s",
                       advice_to_accept(searched));
    report(searched, &sum,
           (PrFact){.says = {PR_WARNING, "change", .advice = advice}, .trouble = "changed a lot"});
    return true;
}

/* Of the shifts in the period that ask nothing of the reader, the largest is news. */
static void tell_largest(const Searched *searched)
{
    const PrShift *largest = NULL;
    for (size_t i = 0; i < searched->shift_count; i++) {
        const PrShift *shift = &searched->shifts[i];
        size_t reached = shift->kind == PR_SHIFT_STEP ? shift->index : shift->last;
        if (shift_is_noteworthy(searched, shift) &&
            is_in_period(searched, searched->course->starts[reached]) &&
            (largest == NULL ||
             fabs(shift->after - shift->before) > fabs(largest->after - largest->before))) {
            largest = shift;
        }
    }
    if (largest != NULL) {
        bool is_good = better_of(searched) != PR_BETTER_NEITHER && !is_worse(searched, largest) &&
                       !is_undone(searched, largest);
        report(searched, largest,
               (PrFact){.says.id = is_good ? "improvement" : "change",
                        .trouble = is_good ? "got better" : "changed",
                        .has_ended = true,
                        .is_good_news = is_good});
    }
}

static bool judge_both(const Searched *searched, size_t accepted)
{
    bool has_step = judge(searched, PR_SHIFT_STEP, accepted);
    bool has_creep = judge(searched, PR_SHIFT_CREEP, accepted);
    return has_step || has_creep;
}

bool shifts_report_harm(const Searched *searched)
{
    return judge_both(searched, accepted_index(searched));
}

bool shifts_report(const Searched *searched)
{
    size_t accepted = accepted_index(searched);
    bool has_harm = judge_both(searched, accepted);
    if (!has_harm && !judge_undirected(searched, accepted)) {
        tell_largest(searched);
    }
    return has_harm;
}
