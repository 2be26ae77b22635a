/* Opening each of thousands of logs only to learn their plugin would take longer than a nightly
 * report. So of many files whose names differ only in numbers, a few are asked about. If one plugin
 * is sure of those, it gets the others too, and tells of any that it cannot read. */
#ifndef PLAN_SAMPLED_CLAIMS_H
#define PLAN_SAMPLED_CLAIMS_H

#include "host/probe.h"

enum { SAMPLE_SIZE = 8, FEWEST_SAMPLED = 256 };

/* Where the `number`th of an even sample lies among `count` items. */
static inline size_t sample_place(size_t number, size_t count)
{
    return number * (count - 1) / (SAMPLE_SIZE - 1);
}

/* The plugin that is sure of all of these, or NULL. */
const Plugin *claims_agree(const Claim *claims, size_t count);

/* Like probe_files. */
Claim *claims_by_sample(const Plugin *plugins, size_t plugin_count, const PrFile *files,
                        size_t count);

#endif
