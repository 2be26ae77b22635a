/* The plugin's options, and what else the host says about a source. */
#ifndef GPUSTATS_OPTIONS_H
#define GPUSTATS_OPTIONS_H

#include "layout.h"

typedef struct Options {
    PrSource *source;
    const PrZone *zone;
    const char *time_format; /* may be NULL */
    Layout columns;          /* all zeros unless given */
    size_t gpu_count;        /* 0 unless given, as are the next two */
    PrTime interval;
    PrTime max_gap;
    PrTime start; /* PR_NULL_INT unless given */
    bool one_node;
    bool scan_all_headers;
} Options;

extern const PrOption GPUSTATS_OPTIONS[];

bool options_read(PrSource *source, Options *options, PrError *error);

#endif
