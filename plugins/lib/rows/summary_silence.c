/* Findings about a host or another series whose rows stop while those of the others go on. */
#include "lib/rows/series.h"

#include <stdlib.h>

#define RULE "log-stopped"

/* Keys whose values come and go in a healthy log, so that a series goes on across them. */
static const char PASSING_WORDS[] = "status state phase stage level severity result outcome event "
                                    "type kind code error message user " CIRCUMSTANCE_WORDS;
/* Keys of series that have a natural end. */
static const char FINITE_WORDS[] = "job jobid run experiment trial seed pid pod session";

enum {
    MOST_WATCHED = 100000,
    FEWEST_MOMENTS = 4,
    MISSED_AT_RANDOM = 20 /* so many usual gaps make a silence, if rows come unevenly */
};

/* Logs are never fetched at quite the same moment. */
static const double LEAST_SILENCE_S = 600;

/* When one series had rows. Gaps are those by which its span grew, so none is underrated. */
typedef struct Pulse {
    const PrEntity *about;
    const char *name;
    PrTime first;
    PrTime last;
    double longest_gap_s;
    size_t moments;
} Pulse;

typedef struct Silence {
    Subject subject; /* whose keys are those that tell series apart here */
    SeriesIndex *index;
    Pulse *pulses;
    size_t count;
} Silence;

static double seconds_between(PrTime from, PrTime to)
{
    return ((double)to - (double)from) / (double)PR_SECOND;
}

/* A fleet has more hosts than a key may have values, and they are then watched alone. False if no
 * key is left, or the series are meant to end. */
static bool choose_keys(Subject *subject)
{
    PrColumn *columns =
        pr_arena_allocate(pr_arena(subject->source), subject->column_count, sizeof *columns);
    size_t fleet = PR_NOT_FOUND;
    bool has_host = false;
    bool is_finite = false;
    size_t key_count = 0;
    for (size_t i = 0; i < subject->column_count; i++) {
        const PrColumn *column = &subject->columns[i];
        bool is_host = column->type != PR_REAL && column_ends_in(column, HOST_WORDS);
        has_host |= is_host && column->role == PR_ROLE_KEY;
        fleet = is_host && column->type == PR_TEXT ? i : fleet;
        is_finite |= column->type != PR_REAL &&
                     (column->role == PR_ROLE_KEY || column->type == PR_TEXT) &&
                     pr_name_has_word(column->name, FINITE_WORDS);
    }
    for (size_t i = 0; i < subject->column_count; i++) {
        columns[i] = subject->columns[i];
        bool is_key = columns[i].role == PR_ROLE_KEY && columns[i].type != PR_BOOL &&
                      !column_ends_in(&columns[i], PASSING_WORDS);
        is_key = !has_host && fleet != PR_NOT_FOUND ? i == fleet : is_key;
        if (columns[i].role != PR_ROLE_TIME) {
            columns[i].role = is_key ? PR_ROLE_KEY : PR_ROLE_VALUE;
        }
        key_count += is_key;
    }
    subject->columns = columns;
    return key_count > 0 && !is_finite;
}

static void *open_silence(const Subject *given)
{
    Subject subject = *given;
    size_t x = subject.outline.x;
    if (x == PR_NOT_FOUND || subject.columns[x].role != PR_ROLE_TIME || !choose_keys(&subject)) {
        return NULL;
    }
    Silence *silence = pr_allocate(1, sizeof *silence);
    silence->subject = subject;
    silence->index = series_create(&silence->subject, PR_NOT_FOUND);
    return silence;
}

static void beat(Pulse *pulse, PrTime time)
{
    if (time > pulse->last || time < pulse->first) {
        double gap = fmax(seconds_between(pulse->last, time), seconds_between(time, pulse->first));
        pulse->longest_gap_s = fmax(pulse->longest_gap_s, gap);
        pulse->moments++;
        *(time > pulse->last ? &pulse->last : &pulse->first) = time;
    }
}

static void add_to_silence(void *state, const PrValue *const *values, size_t row_count)
{
    Silence *silence = state;
    const Subject *subject = &silence->subject;
    const PrValue *times = values[subject->outline.x];
    for (size_t row = 0; row < row_count && silence->count < MOST_WATCHED; row++) {
        PrTime time = times[row].integer;
        if (time == PR_NULL_INT || (subject->period->is_set && time >= subject->period->end)) {
            continue;
        }
        size_t series = series_of_row(silence->index, values, row);
        if (series == silence->count) {
            silence->pulses = pr_array_append(silence->pulses, silence->count++, sizeof(Pulse));
            silence->pulses[series] = (Pulse){series_entities(subject, values, row),
                                              series_name(silence->index, series),
                                              time,
                                              time,
                                              0,
                                              1};
        }
        beat(&silence->pulses[series], time);
    }
}

/* Whether so long without a row is unlike the series. */
static bool is_silence(const Pulse *pulse, double quiet_s)
{
    double length_s = seconds_between(pulse->first, pulse->last);
    if (pulse->moments < FEWEST_MOMENTS || quiet_s < fmin(LEAST_SILENCE_S, length_s / 4)) {
        return false;
    }
    double usual_s = length_s / (double)(pulse->moments - 1);
    if (pulse->longest_gap_s <= 1.25 * usual_s) {
        return quiet_s > 1.5 * pulse->longest_gap_s;
    }
    return quiet_s > 1.5 * pulse->longest_gap_s &&
           (quiet_s > MISSED_AT_RANDOM * usual_s ||
            (pulse->moments >= MISSED_AT_RANDOM && quiet_s > 4 * pulse->longest_gap_s));
}

static void report_silence(PrSource *source, const Pulse *pulse, PrTime others_end)
{
    double quiet_s = round(seconds_between(pulse->last, others_end));
    PrBuffer message = {0};
    pr_append_format(&message, "The rows of %s stop on ", pulse->name);
    pr_append_time(&message, pulse->last, pr_zone(source), "%a %-d %b at %H:%M");
    pr_append_format(&message, ". The others go on for %s more.", pr_figure(quiet_s, "s"));
    pr_report(source,
              &(PrFact){.says = {PR_WARNING, RULE, pulse->name, pr_keep_buffer(source, &message),
                                 "Check that it and its logger are running. If it was "
                                 "retired, mute this finding.",
                                 "series", .weight = 0.9},
                        .trouble = "stopped logging",
                        .about = pulse->about,
                        .start = pulse->last,
                        .end = others_end,
                        .figures = &(PrFigures){quiet_s, NAN, "s"}});
}

static int compare_firsts(const void *a, const void *b)
{
    PrTime first = ((const Pulse *)a)->first;
    PrTime second = ((const Pulse *)b)->first;
    return first != second ? (first > second) - (first < second)
                           : strcmp(((const Pulse *)a)->name, ((const Pulse *)b)->name);
}

/* How many of the sorted pulses began before `time`. */
static size_t count_begun(const Silence *silence, PrTime time)
{
    size_t low = 0;
    for (size_t high = silence->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (silence->pulses[middle].first < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Only series that ran beside it count as going on. Those that began later took its place. */
static void judge(Silence *silence)
{
    const Subject *subject = &silence->subject;
    qsort(silence->pulses, silence->count, sizeof(Pulse), compare_firsts);
    PrTime *ends = pr_allocate(silence->count + 1, sizeof *ends); /* the latest of the first N */
    ends[0] = PR_NULL_INT;
    for (size_t i = 0; i < silence->count; i++) {
        ends[i + 1] = silence->pulses[i].last > ends[i] ? silence->pulses[i].last : ends[i];
    }
    for (const Pulse *pulse = silence->pulses; pulse < silence->pulses + silence->count; pulse++) {
        PrTime others_end = ends[count_begun(silence, pulse->last)];
        if (others_end > pulse->last &&
            is_silence(pulse, seconds_between(pulse->last, others_end))) {
            report_silence(subject->source, pulse, others_end);
        } else if (!subject->period->is_set || pulse->last >= subject->period->start) {
            pr_examined(subject->source, RULE, pulse->about);
        }
    }
    free(ends);
}

static void close_silence(void *state)
{
    Silence *silence = state;
    if (silence->count > 0 && silence->count < MOST_WATCHED) {
        judge(silence);
    }
    series_destroy(silence->index);
    free(silence->pulses);
    free(silence);
}

const Summary SILENCE_SUMMARY = {"findings", open_silence, add_to_silence, close_silence};
