/* Sorting runs into groups that can be compared, and naming those. */
#ifndef HFBENCH_GROUPS_H
#define HFBENCH_GROUPS_H

#include "hfbench/options.h"

/* The text is interned, and comes from the group's newest run. */
typedef struct Group {
    const Run *newest;
    const char *model;
    const char *gpu;         /* may be NULL */
    const char *variant;     /* what sets it apart from others of that model and GPU; may be NULL */
    const Run *last_on_main; /* up to the period's end; may be NULL */
    bool is_retired;         /* another cohort has succeeded it, or it stopped long ago */
    size_t first_series;     /* set when those are found */
    size_t series_count;
} Group;

typedef struct Groups {
    Group *items;
    size_t count;
    size_t *of_run;   /* an index into `items` for each run of the history */
    PrTime last_time; /* of the newest run on the main branch, or PR_NULL_INT */
} Groups;

/* The history must be sorted, and stay as it is. */
Groups groups_find(const Options *options, History *history);
void groups_release(Groups *groups);

/* By model, GPU and variant, with numbers in names taken as numbers. */
int group_compare(const Group *a, const Group *b);
/* "MODEL | GPU | VARIANT", as far as those are known. Interned. */
const char *group_title(const Group *group);
/* "MODEL on GPU (VARIANT)", for a sentence. Interned. */
const char *group_phrase(const Group *group);

#endif
