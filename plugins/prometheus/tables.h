/* The plugin's tables. Each call writes one, from series that are in time order. */
#ifndef PROMETHEUS_TABLES_H
#define PROMETHEUS_TABLES_H

#include "prometheus/series.h"

extern const PrTableSpec PROMETHEUS_TABLES[];

bool tables_write_samples(const Collection *collection, PrError *error);
void tables_write_series(const Collection *collection);
void tables_write_histograms(const Collection *collection);
void tables_write_trends(const Collection *collection);
/* These two also report a finding for each row. */
void tables_write_faults(const Collection *collection);
void tables_write_silences(const Collection *collection);

/* `name` is one of PROMETHEUS_TABLES. */
const PrTableSpec *table_spec(const char *name);
/* "node17 GPU 3". Either may be NULL. */
const char *place_name(const char *node, const char *gpu);

/* The title that perfreport knows for the metric, or else its name. */
const char *series_title(const Series *series);
/* A few words that tell it from the other series of its metric. Interned. */
const char *series_short_name(const Series *series, const char *left_out);

#endif
