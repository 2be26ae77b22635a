#include "playbook/kubernetes.h"

#include "playbook/labels.h"
#include "playbook/telemetry.h"

static PrText pod_in_window(const PrValue *slice)
{
    PrText space = label_value(slice[SLICE_LABELS].text, "namespace");
    PrText pod = label_value(slice[SLICE_LABELS].text, "pod");
    return pr_text_of(pr_intern_format("%s/%.*s/%.*s/%g", slice[SLICE_RUN].text, (int)space.size,
                                       space.data, (int)pod.size, pod.data, slice[SLICE_BIN].real));
}

void kubernetes_drop_finished_pods(Comparison *comparison)
{
    Rows *slices = &comparison->slices;
    const char *phases = comparison_signal(comparison, "pod_phase")->metrics;
    const char *requests = comparison_signal(comparison, "gpus_requested")->metrics;
    PrDict *finished = pr_dict_create();
    for (size_t i = 0; i < slices->count; i++) {
        const PrValue *slice = rows_at(slices, i);
        PrText phase = label_value(slice[SLICE_LABELS].text, "phase");
        if (metric_is_listed(slice[SLICE_METRIC].text, phases) &&
            (pr_text_is(phase, "Succeeded") || pr_text_is(phase, "Failed")) &&
            slice[SLICE_TOTAL].real > slice[SLICE_SAMPLES].real / 2) {
            pr_dict_add(finished, pod_in_window(slice));
        }
    }
    for (size_t i = 0; pr_dict_count(finished) > 0 && i < slices->count; i++) {
        PrValue *slice = slices->cells + i * slices->width;
        if (metric_is_listed(slice[SLICE_METRIC].text, requests) &&
            pr_dict_find(finished, pod_in_window(slice)) != PR_NOT_FOUND) {
            slice[SLICE_TOTAL].real = 0;
        }
    }
    pr_dict_destroy(finished);
}

/* "0/5 nodes are available: 1 node(s) had untolerated taint {...}, 4 Insufficient nvidia.com/gpu.
 * preemption: ..." Without the number of GPU nodes, the commoner kind of reason decides. */
static bool is_refusal_by_rule(PrText message, const char *rule_words, size_t gpu_nodes)
{
    const char *tail = memmem(message.data, message.size, "preemption:", strlen("preemption:"));
    message.size = tail != NULL ? (size_t)(tail - message.data) : message.size;
    if (pr_text_holds(message, "available:")) {
        pr_text_cut(&message, ':');
    }
    double by_rule = 0;
    double full = 0;
    while (message.size > 0) {
        PrText reason = pr_text_trim(pr_text_cut(&message, ','));
        PrText words = reason;
        double nodes = 0;
        nodes = pr_parse_number(pr_text_cut(&words, ' '), &nodes) ? nodes : 1;
        if (text_holds_any(reason, "Insufficient|Too many pods")) {
            full = fmax(full, nodes); /* a node is counted for each thing that it lacks */
        } else if (text_holds_any(reason, rule_words) &&
                   !text_holds_any(reason, "/control-plane|/master|node.kubernetes.io/")) {
            by_rule += nodes;
        }
    }
    return by_rule > 0 && full < (gpu_nodes > 0 ? (double)gpu_nodes : by_rule);
}

void kubernetes_keep_refusals_by_rule(Comparison *comparison)
{
    Rows *slices = &comparison->slices;
    const Signal *refusals = comparison_signal(comparison, "placement_events");
    for (Role role = RUN; role <= BASELINE; role++) {
        Tracks nodes =
            tracks_read(comparison, comparison_signal(comparison, "gpus_allocatable"), role);
        size_t gpu_nodes = 0;
        for (size_t i = 0; i < nodes.count; i++) {
            gpu_nodes += nodes.items[i].values[OVERALL] > 0;
        }
        free(nodes.items);
        for (size_t i = 0; i < slices->count; i++) {
            PrValue *slice = slices->cells + i * slices->width;
            PrText message = label_value(slice[SLICE_LABELS].text, "message");
            if (row_is_of(comparison, slice, role) && message.size > 0 &&
                metric_is_listed(slice[SLICE_METRIC].text, refusals->metrics) &&
                !is_refusal_by_rule(message, refusals->having, gpu_nodes)) {
                slice[SLICE_LABELS].text = NULL;
            }
        }
    }
}
