/* When each test's time changed, and which of the rises still hold. Passes from before the period
 * take part, since they show the last good level. */
#include "ghbalance/analyse/phases.h"

#include <fnmatch.h>
#include <stdlib.h>

/* The passes of one series, up to the period's end. */
typedef struct Course {
    Series *series;
    const Attempt **passes;
    Samples times;
    size_t accepted; /* how many of the first passes an `accept` line covers */
} Course;

static bool is_named(const Acceptance *acceptance, const char *test)
{
    return strcmp(acceptance->pattern, test) == 0 || fnmatch(acceptance->pattern, test, 0) == 0 ||
           fnmatch(acceptance->pattern, test_short_name(test), 0) == 0;
}

static bool covers(const Acceptance *acceptance, const Job *job)
{
    if (acceptance->commit == NULL) {
        return job->time <= acceptance->time;
    }
    return pr_text_starts(pr_text_of(job->run.commit), acceptance->commit);
}

static void find_acceptance(const Analysis *analysis, Course *course)
{
    const Thresholds *thresholds = analysis->thresholds;
    course->accepted = 0;
    for (size_t i = 0; i < thresholds->acceptance_count; i++) {
        const Acceptance *acceptance = &thresholds->acceptances[i];
        if (!is_named(acceptance, analysis->tests[course->series->test].name)) {
            continue;
        }
        course->series->is_accepted = true;
        for (size_t k = course->accepted; k < course->times.count; k++) {
            if (covers(acceptance, job_of_attempt(analysis, course->passes[k]))) {
                course->accepted = k + 1;
            }
        }
    }
}

static void collect(const Analysis *analysis, Course *course)
{
    const Series *series = course->series;
    PrTime end = pr_period(analysis->history->source)->end;
    course->times.count = 0;
    for (size_t i = 0; i < series->count; i++) {
        const Attempt *attempt = series->attempts[i];
        if (attempt_is_sample(attempt) && job_of_attempt(analysis, attempt)->time < end) {
            course->passes[course->times.count] = attempt;
            samples_add(&course->times, attempt->elapsed);
        }
    }
    find_acceptance(analysis, course);
}

static Step step_of(const Course *course, PrShift shift)
{
    return (Step){
        .kind = shift.kind,
        .series = course->series,
        .previous = course->passes[shift.index > 0 ? shift.index - 1 : 0],
        .first = course->passes[shift.index],
        .before = tidy_seconds(shift.before),
        .after = tidy_seconds(shift.after),
    };
}

/* Cuts from a rise what was accepted or has been undone. False if nothing is left. */
static bool holds(const Course *course, Threshold least, PrShift *shift)
{
    if (shift->index < course->accepted) {
        if (shift->kind == PR_SHIFT_STEP || shift->last < course->accepted) {
            return false;
        }
        shift->before += (shift->after - shift->before) *
                         (double)(course->accepted - shift->index) /
                         (double)(shift->last - shift->index);
        shift->index = course->accepted;
    }
    double rise = shift->after - shift->before;
    double left = shift->returned_to - shift->before;
    shift->after = shift->returned_to;
    return rise > 0 && (left >= rise / 2 || threshold_is_reached(least, left, shift->before));
}

/* `steps` has one for each shift. */
static void add_slowdown(Analysis *analysis, const Course *course, PrShiftKind kind,
                         const PrShift *shifts, Step *steps, size_t count)
{
    Threshold least = analysis->thresholds->slowdown;
    Step sum = {0};
    for (size_t i = 0; i < count; i++) {
        PrShift shift = shifts[i];
        if (shift.kind == kind && holds(course, least, &shift)) {
            sum = sum.series != NULL ? sum : step_of(course, shift);
            sum.after = tidy_seconds(shift.after);
            steps[i].is_slowdown = true;
        }
    }
    sum.is_slowdown = threshold_is_reached(least, sum.after - sum.before, sum.before);
    for (size_t i = 0; i < count; i++) {
        steps[i].is_slowdown &= steps[i].kind != kind || sum.is_slowdown;
    }
    if (sum.is_slowdown && course->series->passes.count > 0) {
        analysis->slowdowns =
            pr_array_append(analysis->slowdowns, analysis->slowdown_count, sizeof sum);
        analysis->slowdowns[analysis->slowdown_count++] = sum;
    }
}

static void search(Analysis *analysis, const Course *course)
{
    size_t count = 0;
    PrShift *shifts = pr_shifts(course->times.values, course->times.count, &count);
    for (size_t i = 0; i < count; i++) {
        analysis->steps = pr_array_append(analysis->steps, analysis->step_count, sizeof(Step));
        analysis->steps[analysis->step_count++] = step_of(course, shifts[i]);
    }
    if (count > 0) {
        Step *steps = analysis->steps + analysis->step_count - count;
        add_slowdown(analysis, course, PR_SHIFT_STEP, shifts, steps, count);
        add_slowdown(analysis, course, PR_SHIFT_CREEP, shifts, steps, count);
    }
    free(shifts);
}

void slowdowns_find(Analysis *analysis)
{
    Course course = {.passes =
                         pr_allocate(analysis->history->attempt_count + 1, sizeof(Attempt *))};
    for (size_t i = 0; i < analysis->series_count; i++) {
        course.series = &analysis->series[i];
        collect(analysis, &course);
        search(analysis, &course);
    }
    free(course.passes);
    free(course.times.values);
}
