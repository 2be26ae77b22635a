/* Scanned columns in few bytes, for the wait until their types are known. The layout lasts for
 * one run only. */
#ifndef TABLE_ANALYSE_PACKED_H
#define TABLE_ANALYSE_PACKED_H

#include "table/analyse/scan.h"

/* Start from all zeros, and release `bytes` with free(). It is read in the order written. */
typedef struct Packed {
    char *bytes;
    size_t capacity;
    size_t at;
} Packed;

/* Start from all zeros. It keeps its memory from one column to the next. */
typedef struct Unpacked {
    Form form;
    size_t count;
    PrValue *values;
    size_t value_capacity;
    PrValue *rows; /* of each cell, if there are fewer cells than rows */
    size_t row_capacity;
    PrText *words; /* borrowed from the Packed */
    size_t word_count;
    size_t word_capacity;
} Unpacked;

/* Makes room for `size` more bytes, moves past them, and returns where they are. */
void *packed_take(Packed *packed, size_t size);

void pack_lines(Packed *packed, const Block *block);
void pack_column(Packed *packed, const Block *block, size_t column, const Scanned *scanned);

void unpack_lines(Packed *packed, size_t row_count, PrValue *lines);
void unpack_column(Packed *packed, size_t row_count, Unpacked *column);
void unpacked_release(Unpacked *column);

#endif
