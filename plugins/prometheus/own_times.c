#include "prometheus/own_times.h"

#include <stdlib.h>

/* No server repeats a sample for so long, so a greater age is no answer to the question. */
enum { OLDEST_SECONDS = 7 * 86400 };
/* A sample that comes within so many intervals was late, and not missed. */
static const double LATEST_SAMPLE = 1.5;

static PrTime usual_interval(const Series *series)
{
    double *gaps = pr_allocate(series->point_count, sizeof *gaps);
    size_t count = 0;
    for (size_t i = 1; i < series->point_count; i++) {
        double gap = series->points[i].value - series->points[i - 1].value;
        if (gap > 0 && gap < OLDEST_SECONDS) {
            gaps[count++] = gap;
        }
    }
    double seconds = count > 0 ? pr_quantile(gaps, count, 0.5) : 0;
    free(gaps);
    return llround(seconds * 1000) * PR_MILLISECOND;
}

OwnTimes own_times_of(const Collection *answer, const char *label_text, PrTime step)
{
    const Series *series =
        answer != NULL && answer->count > 0
            ? collection_look_up(answer, pr_intern_string(OWN_TIMES_METRIC), label_text)
            : NULL;
    if (series == NULL) {
        return (OwnTimes){0};
    }
    return (OwnTimes){series->points, series->point_count, .step = step,
                      .interval = step > 0 ? usual_interval(series) : 0};
}

static bool is_followed_soon(const OwnTimes *times)
{
    double taken = times->points[times->next].value;
    double latest = taken + LATEST_SAMPLE * (double)times->interval / PR_SECOND;
    for (size_t i = times->next + 1;
         i < times->count && (double)times->points[i - 1].time / PR_SECOND < latest; i++) {
        if (times->points[i].value != taken) {
            return times->points[i].value < latest;
        }
    }
    return false;
}

PrTime own_times_place(OwnTimes *times, PrTime shown)
{
    while (times->next < times->count && times->points[times->next].time < shown) {
        times->next++;
    }
    if (times->next == times->count || times->points[times->next].time != shown) {
        return shown;
    }
    double age_ms = round(((double)shown / PR_SECOND - times->points[times->next].value) * 1000);
    if (!(age_ms >= 0 && age_ms / 1000 < OLDEST_SECONDS)) {
        return shown;
    }
    PrTime age = (PrTime)age_ms * PR_MILLISECOND;
    if (times->step == 0) {
        return shown - age;
    }
    return age < times->step || age < times->interval || is_followed_soon(times) ? shown
                                                                                 : PR_NULL_INT;
}
