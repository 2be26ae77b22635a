#include "slurm/review/unattributed.h"

typedef struct Unattributed {
    const char *job;
    const char *node;
    Use use;
} Unattributed;

const PrColumn UNATTRIBUTED_COLUMNS[UNATTRIBUTED_COLUMN_COUNT] = {
    {"job", PR_TEXT, "Job", .role = PR_ROLE_KEY},
    {"node", PR_TEXT, "Node", .role = PR_ROLE_KEY},
    {"reason", PR_TEXT, .label = "Reason"},
    {"gpu_hours", PR_REAL, .label = "GPU-hours"},
    {"idle_gpu_hours", PR_REAL, "Idle GPU-hours", .better = PR_BETTER_LOWER},
    {"utilization_mean", PR_REAL, "GPU use", "%", .better = PR_BETTER_HIGHER},
};

void unattributed_add(Ledger *ledger, const char *job, const char *node, Use use)
{
    const char *key[] = {job, node};
    size_t count = pr_dict_count(ledger->unattributed_keys);
    size_t number = pr_dict_add(ledger->unattributed_keys, (PrText){(const char *)key, sizeof key});
    if (number == count) {
        ledger->unattributed = pr_array_append(ledger->unattributed, count, sizeof(Unattributed));
        ledger->unattributed[number] = (Unattributed){.job = job, .node = node};
    }
    use_add(&ledger->unattributed[number].use, &use, 1);
}

static const char *reason_for(PrSource *source, const Unattributed *item)
{
    if (item->job != NULL) {
        return pr_text_ends(pr_text_of(item->job), "?") ? "Several jobs had this number"
                                                        : "Not among these jobs";
    }
    if (item->node == NULL) {
        return "The log names no job or node";
    }
    size_t count = 0;
    pr_related(source, (PrEntity){"node", item->node}, "job", 0, 0, &count);
    return count > 0 ? "No one job held all its GPUs" : "No job ran on this node";
}

void unattributed_write(const Ledger *ledger, const PrTableSpec *table)
{
    PrRow *row = pr_row_open(ledger->source, table);
    double hours = 0;
    for (size_t i = 0; i < pr_dict_count(ledger->unattributed_keys); i++) {
        const Unattributed *item = &ledger->unattributed[i];
        hours += item->use.measured;
        pr_row_text(row, "job", item->job);
        pr_row_text(row, "node", item->node);
        pr_row_text(row, "reason", reason_for(ledger->source, item));
        pr_row_number(row, "gpu_hours", item->use.measured);
        pr_row_number(row, "idle_gpu_hours", use_idle(&item->use));
        pr_row_number(row, "utilization_mean", use_utilization(&item->use));
        pr_row_end(row);
    }
    if (hours >= 1) {
        pr_note(ledger->source, PR_INFO, NULL, 0,
                "%s GPU-hours in the logs are unattributed: they belong to none of these jobs",
                pr_figure(round(hours), NULL));
    }
}
