/* A [chart] section, read and then matched to the columns of its table. */
#ifndef REDUCE_SPEC_H
#define REDUCE_SPEC_H

#include "config/options.h"
#include "reduce/reduction.h"
#include "table/schema.h"

extern const PrOption CHART_OPTIONS[];

/* Indexes into the schema. */
typedef struct ColumnList {
    size_t *items;
    size_t count;
} ColumnList;

/* A column to draw. */
typedef struct Measure {
    size_t column;
    const char *title; /* as written; or NULL */
} Measure;

/* Start with `options` and `zone`. Single columns are PR_NOT_FOUND when not given. */
typedef struct ChartSpec {
    const Options *options;
    const PrZone *zone;
    const Mark *mark;
    const Reduction *reduction;
    bool is_optional;

    Schema schema;
    ColumnList xs; /* candidates; none for a histogram, or a box without `x` */
    Measure *measures;
    size_t measure_count;
    size_t measures_left_out; /* by `y = *` */
    bool has_panel_each;      /* for each measure */
    ColumnList split;
    ColumnList facet;
    ColumnList color;
    ColumnList hover;
    ColumnList band; /* none, or low and high */
    size_t guide;
    size_t annotate;
    size_t unit_column;
} ChartSpec;

/* Checks what can be checked without the columns. */
bool spec_read(ChartSpec *spec, const Mark *const *marks, PrError *error);
bool spec_bind(ChartSpec *spec, const Schema *schema, PrError *error);
void spec_release(ChartSpec *spec);

const PrColumn *spec_measure_column(const ChartSpec *spec, size_t measure);
/* The axis that this column makes as x. */
AxisKind spec_axis_kind(const ChartSpec *spec, size_t column);

#endif
