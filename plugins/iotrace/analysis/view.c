#include "iotrace/analysis/view.h"

#define RADIANS_PER_DEGREE (M_PI / 180)
#define DEGREES_PER_SEVERITY 10
/* A lone row has slope 1, and must count at 45 degrees although tan() gives a little less. */
#define SLOPE_TOLERANCE 1e-9

typedef struct Load {
    double calls;
    double time;
} Load;

Measures view_measure(Selection selection)
{
    return selection.run->context->views[BY_PROCESS] ? selection_slowest(selection)
                                                     : selection_sum(selection);
}

static double steepest_slope(double threshold)
{
    return threshold > 0 ? tan(threshold * RADIANS_PER_DEGREE) + SLOPE_TOLERANCE : INFINITY;
}

View view_make(Selection selection, const Keys *keys)
{
    const Context *context = selection.run->context;
    View view = {.groups = groups_make(selection, keys),
                 .is_flagged = pr_allocate(keys->count + 1, sizeof(bool))};
    Load *loads = pr_allocate(keys->count, sizeof *loads);
    Load total = {0};
    for (uint32_t key = 0; key < keys->count; key++) {
        Measures measures = view_measure(groups_get(&view.groups, key));
        loads[key] = (Load){measures_calls(&measures), measures.of[TOTAL_TIME]};
        total.calls += loads[key].calls;
        total.time += loads[key].time;
    }
    double steepest = steepest_slope(context->threshold);
    for (uint32_t key = 0; key < keys->count; key++) {
        double time = loads[key].time;
        double slope =
            share_of(share_of(loads[key].calls, total.calls), share_of(time, total.time));
        if (slope <= steepest) {
            view.is_flagged[key] = true;
            view.bottlenecks =
                pr_array_append(view.bottlenecks, view.bottleneck_count, sizeof(Bottleneck));
            view.bottlenecks[view.bottleneck_count++] =
                (Bottleneck){key, slope, time * fmax(0, 1 - slope)};
        }
    }
    free(loads);
    return view;
}

void view_release(View *view)
{
    groups_release(&view->groups);
    free(view->bottlenecks);
    free(view->is_flagged);
}

const char *slope_severity(double slope)
{
    static const char *const NAMES[] = {"critical", "very high", "high",    "medium",
                                        "low",      "very low",  "trivial", "none"};
    double degrees = atan(slope) / RADIANS_PER_DEGREE;
    size_t level = 0;
    while (level + 1 < PR_COUNT(NAMES) && degrees > (double)(level + 1) * DEGREES_PER_SEVERITY) {
        level++;
    }
    return NAMES[level];
}
