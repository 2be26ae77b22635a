#include "playbook/utilization.h"

static Figure mean_of_gpus(const Inquiry *inquiry, const char *name, double scale)
{
    const Signal *signal = inquiry_signal(inquiry, name);
    Figure figure = figure_of(signal, tracks_overall(inquiry, signal, RUN, BLEND_MEAN),
                              tracks_overall(inquiry, signal, BASELINE, BLEND_MEAN));
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        figure.value.values[slot] *= scale;
        figure.reference.values[slot] *= scale;
    }
    figure.verdict = verdict_at_least(inquiry_threshold(inquiry, "gpu_utilization"),
                                      figure.value.values[OVERALL]);
    return figure;
}

Figure utilization_figure(const Inquiry *inquiry)
{
    Figure busy = mean_of_gpus(inquiry, "gpu_utilization", 1);
    Figure active = mean_of_gpus(inquiry, "engine_activity", 100);
    return busy.verdict == NO_DATA && active.verdict != NO_DATA ? active : busy;
}
