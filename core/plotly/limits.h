/* The most that a figure may hold. */
#ifndef PLOTLY_LIMITS_H
#define PLOTLY_LIMITS_H

enum {
    FIG_MAX_FILE_BYTES = 256 << 20,
    FIG_MAX_JSON_VALUES = 12000000, /* written out in lists; each costs a hundred bytes to parse */
    FIG_MAX_VALUES = 50000000,      /* in typed arrays, bins, grids and stacks */
    FIG_MAX_MEMBERS = 5000,         /* of one object */
    FIG_MAX_TRACES = 10000,
    FIG_MAX_AXES = 1000,
    FIG_MAX_ITEMS = 20000, /* annotations, shapes, slices, cells of a table */
    FIG_MAX_BINS = 1000000,
    FIG_MAX_SIDE = 32767
};

#endif
