/* The kinds of time that the checks ask about, and the files that bear most of each. */
#ifndef IOTRACE_ANALYSIS_COSTS_H
#define IOTRACE_ANALYSIS_COSTS_H

#include "iotrace/analysis/groups.h"

/* Adding a Direction to the first of a pair picks one of the two. */
typedef enum Cost {
    COST_METADATA,
    COST_SMALL_READS,
    COST_SMALL_WRITES,
    COST_LARGE_READS,
    COST_LARGE_WRITES,
    COST_EMPTY_READS,
    COST_RANDOM, /* the others do not overlap; this is a part of them */
    COST_COUNT,
} Cost;

double cost_of(const Measures *measures, Cost cost);

/* The group on which the slowest process bears most of a cost. All zeros if none bears any. */
typedef struct Leader {
    uint32_t key;
    uint32_t file; /* one of its files */
    double cost;
    Measures measures;
} Leader;

typedef struct Leaders {
    Leader of[COST_COUNT];
} Leaders;

/* `groups` are of files or patterns. */
Leaders leaders_find(const Groups *groups);

#endif
