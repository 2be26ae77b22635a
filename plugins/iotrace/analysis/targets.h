/* How fast each Lustre OST (object storage target) served the files that lie wholly on it. */
#ifndef IOTRACE_ANALYSIS_TARGETS_H
#define IOTRACE_ANALYSIS_TARGETS_H

#include "iotrace/analysis/groups.h"

typedef struct Target {
    int64_t number;
    const char *name; /* "OST 14", interned */
    double files;
    double bytes;
    double time;
    double longest; /* of one file */
    bool is_slow;
} Target;

/* The slowest first. Release `items` with free(). */
typedef struct Targets {
    Target *items;
    size_t count;
    double usual_speed; /* the median */
} Targets;

/* None if there are too few to compare. `files` groups the run's cells by file. */
Targets targets_measure(const Groups *files);

static inline double target_speed(const Target *target)
{
    return target->bytes / target->time;
}

#endif
