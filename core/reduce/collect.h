/* Sorting a chart's rows into tracks, each held in the form that its mark needs. */
#ifndef REDUCE_COLLECT_H
#define REDUCE_COLLECT_H

#include "reduce/cloud.h"
#include "reduce/recorder.h"
#include "reduce/spec.h"
#include "table/table.h"

typedef struct Values {
    double *items;
    size_t count;
    size_t capacity;
} Values;

typedef struct Split Split;

/* The rows with one value of the split, facet, color and unit columns. */
typedef struct Track {
    Split *split;
    PrValue *keys; /* of those columns, in that order */
    size_t facet;  /* numbered within the split, by first sight */
    size_t color;
    const char *unit;
    Tally *totals;       /* for each measure; complete after collection_finish */
    Reducer reducer;     /* the measures, then the band, then the guide */
    Recorder *recorder;  /* NULL unless the chart has use for detail */
    TrackDetail *detail; /* what that made, once a series has asked */
    Cloud *clouds;       /* for each measure */
    Values *values;      /* for each category, then measure */
    size_t value_list_count;
    Rule *annotations;
    size_t annotation_count;
    struct Track *successor; /* whose row came next last time */
} Track;

/* The tracks of one chart. */
struct Split {
    size_t x_column; /* PR_NOT_FOUND until a row has an x, or if the mark has none */
    AxisKind x_kind;
    Grid grid;
    PrDict *facets;
    PrDict *colors;
    PrDict *categories; /* keys are PrValue */
    PrDict *states;     /* keys are their names */
    Track **tracks;
    size_t track_count;
    size_t rows_without_x;
};

typedef struct WeightedSum {
    double sum;
    double weight;
} WeightedSum;

typedef struct Collection {
    const ChartSpec *spec;

    ColumnList keys;
    ColumnList inputs; /* what each of a reducer's tallies reads */
    Table *notes;      /* the hover columns; a note is a row's number here */
    Split **splits;
    size_t split_count;
    Track **loose_tracks; /* with annotations but no values; after collection_finish */
    size_t loose_track_count;
    bool has_tallies;
    bool has_specks;
    bool has_avx2;
    Recording recording;
    WeightedSum *weighted; /* for each measure whose title gives its mean, if rows have a weight */

    PrDict *split_numbers;
    PrDict *track_numbers;
    Track **tracks;
    Track *latest;
    PrValue *key;
    double *factors;         /* for each input, to the unit that it is drawn in */
    const PrValue **numbers; /* for each input, the batch as reals */
    PrValue *converted;
} Collection;

/* The spec is bound, and borrowed. */
Collection *collection_create(const ChartSpec *spec);
/* Accepts NULL. */
void collection_destroy(Collection *collection);

/* Fails past a limit. */
bool collection_push(Collection *collection, const Batch *batch, PrError *error);
void collection_finish(Collection *collection);

/* The values of some columns as a label: "H100 · fp8". Interned. */
const char *key_label(const ChartSpec *spec, const ColumnList *columns, const PrValue *values);
/* The label of a split's category. */
const char *category_label(const ChartSpec *spec, const Split *split, size_t category);

#endif
