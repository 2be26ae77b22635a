#include "playbook/utilization.h"

static Figure mean_of_gpus(const Comparison *comparison, const char *name, double scale)
{
    const Signal *signal = comparison_signal(comparison, name);
    Figure figure = figure_of(signal, tracks_overall(comparison, signal, RUN, BLEND_MEAN),
                              tracks_overall(comparison, signal, BASELINE, BLEND_MEAN));
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        figure.value.values[slot] *= scale;
        figure.reference.values[slot] *= scale;
    }
    figure.verdict = verdict_at_least(comparison_threshold(comparison, "gpu_utilization"),
                                      figure.value.values[OVERALL]);
    return figure;
}

Figure utilization_figure(const Comparison *comparison)
{
    Figure busy = mean_of_gpus(comparison, "gpu_utilization", 1);
    Figure active = mean_of_gpus(comparison, "engine_activity", 100);
    return busy.verdict == NO_DATA && active.verdict != NO_DATA ? active : busy;
}
