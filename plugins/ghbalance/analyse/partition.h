/* Splits work among shards so that the heaviest is as light as possible. */
#ifndef GHBALANCE_ANALYSE_PARTITION_H
#define GHBALANCE_ANALYSE_PARTITION_H

#include <perfreport/kit.h>

/* `weights` are in descending order and not negative; there is at least one shard. Sets each
 * item's shard, and returns the heaviest shard's weight. That is never more than longest-first
 * greedy gives. The search beyond greedy does a fixed amount of work, and always the same. */
int64_t partition(const int64_t *weights, size_t count, size_t shard_count, size_t *shards);

#endif
