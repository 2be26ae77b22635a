/* Sorting runs into groups that can be compared, and naming those. */
#ifndef HFBENCH_GROUPS_H
#define HFBENCH_GROUPS_H

#include "hfbench/options.h"

/* The text is interned, and comes from the group's newest run. */
typedef struct Group {
    const Run *newest;
    const char *model;
    const char *gpu;     /* may be NULL */
    const char *variant; /* what sets it apart from others of that model and GPU; may be NULL */
} Group;

typedef struct Groups {
    Group *items;
    size_t count;
    size_t *of_run; /* an index into `items` for each run of the history */
} Groups;

/* The history must be sorted, and stay as it is. */
Groups groups_find(const Options *options, const History *history);
void groups_release(Groups *groups);

/* By model, GPU and variant, with numbers in names taken as numbers. */
int group_compare(const Group *a, const Group *b);
/* "MODEL | GPU | VARIANT", as far as those are known. Interned. */
const char *group_title(const Group *group);
/* "MODEL on GPU (VARIANT)", for a sentence. Interned. */
const char *group_phrase(const Group *group);

#endif
