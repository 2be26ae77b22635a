/* The syntax of one line in Prometheus's text format, or in OpenMetrics. */
#ifndef PROMETHEUS_EXPOSITION_H
#define PROMETHEUS_EXPOSITION_H

#include "prometheus/series.h"

typedef struct SampleLine {
    PrText series; /* the name and the labels, as written */
    Point point;
} SampleLine;

/* These return why the text is not valid, or NULL if it is. */
const char *exposition_split(PrText line, SampleLine *sample);
/* Sets the metric and the labels of `name`. */
const char *exposition_name(PrText series, SeriesName *name);

/* How many bytes at the start of `text` can be a metric's name. */
size_t exposition_name_size(PrText text);
/* Removes and returns the next run of bytes that are not blank. */
PrText exposition_next_word(PrText *rest);

#endif
