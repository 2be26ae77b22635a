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
    const Mark *mark;
    const Reduction *reduction;
    bool is_on_second_axis;
    const char *unit; /* as it is drawn */
    double factor;    /* from the column's unit to that */
} Measure;

/* Start with `options`, `zone` and `marks`. Single columns are PR_NOT_FOUND when not given. */
typedef struct ChartSpec {
    const Options *options;
    const PrZone *zone;
    const Mark *const *marks;
    const Mark *mark; /* the chart's `type` */
    const Reduction *reduction;
    bool is_zoomable; /* some format can show more than the bins */
    bool is_optional;
    bool has_error_bars;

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
    ColumnList band; /* or the error: none, one that goes either way, or low and high */
    size_t guide;
    size_t weight;
    size_t annotate;
    size_t unit_column;
} ChartSpec;

/* Checks what can be checked without the columns. */
bool spec_read(ChartSpec *spec, PrError *error);
bool spec_bind(ChartSpec *spec, const Schema *schema, PrError *error);
void spec_release(ChartSpec *spec);

/* Whether the column has a part other than being drawn. */
bool spec_uses(const ChartSpec *spec, size_t column);
bool spec_require_number(const ChartSpec *spec, size_t column, PrError *error);
/* Says that the error lies at the line `key`. Returns false. */
bool spec_locate(const ChartSpec *spec, const char *key, PrError *error);

const PrColumn *spec_measure_column(const ChartSpec *spec, size_t measure);
/* What a band, error or guide column is multiplied by, to be in the unit of the first measure. */
double spec_companion_factor(const ChartSpec *spec, size_t column);
/* The axis that this column makes as x. */
AxisKind spec_axis_kind(const ChartSpec *spec, size_t column);

#endif
