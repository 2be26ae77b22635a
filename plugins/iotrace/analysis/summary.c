#include "iotrace/analysis/summary.h"

void summary_add(Summary *sum, const Summary *part)
{
    sum->tracer = part->tracer;
    sum->start = sum->jobs == 0 || part->start < sum->start ? part->start : sum->start;
    sum->jobs += part->jobs;
    sum->runtime += part->runtime;
    sum->processes += part->processes;
    sum->nodes += part->nodes;
    sum->apps += part->apps;
    sum->files += part->files;
    sum->shared_files += part->shared_files;
    sum->periods += part->periods;
    sum->traced_calls += part->traced_calls;
    sum->io_time += part->io_time;
    sum->compute_time += part->compute_time;
    measures_add(&sum->slowest, &part->slowest);
    sum->process_time += part->process_time;
    sum->process_io_time += part->process_io_time;
    for (size_t layer = 0; layer < LAYER_COUNT; layer++) {
        layer_merge(&sum->layers[layer], &part->layers[layer]);
    }
    sum->is_partial |= part->is_partial;
}
