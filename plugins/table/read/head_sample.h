/* The first rows of delimited text in outline, and the separator that suits them. */
#ifndef TABLE_READ_HEAD_SAMPLE_H
#define TABLE_READ_HEAD_SAMPLE_H

#include "table/read/input.h"

enum { SAMPLE_ROWS = 200 };

/* What matters about a row when looking for the header. */
typedef struct Sketch {
    int64_t line;
    size_t count;
    size_t used;   /* cells up to the last that is not empty */
    size_t filled; /* cells that are not empty */
    size_t values; /* numbers and times */
    size_t integers;
    /* A bit for each of the first columns. */
    uint64_t value_cells;
    uint64_t time_cells;
    uint64_t word_cells; /* neither values, nor empty, nor saying that there is no value */
    uint64_t unit_cells; /* words that are a known unit, or a rate */
    uint64_t bracketed_cells;
    bool starts_empty;
    bool is_comment;
    bool is_before_gap;
    bool has_names; /* its cells are short, and none looks like code */
} Sketch;

typedef struct Sample {
    Sketch rows[SAMPLE_ROWS]; /* without empty rows and rulers */
    size_t count;
    size_t usual_count; /* of cells */
    size_t width;       /* how many of those are ever used */
} Sample;

/* Fills the sample, and returns the separator. */
char head_sample_take(const Settings *settings, PrText head, Sample *sample);

PrText without_brackets(PrText cell);
/* Whether the row is only a line drawn with dashes or the like. */
bool row_is_ruler(const PrCsvRow *row);
PrCsv *splitter_for(const Settings *settings, char separator);

#endif
