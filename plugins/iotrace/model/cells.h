/* Calls summed by file, process and period. Memory follows the number of such cells. */
#ifndef IOTRACE_MODEL_CELLS_H
#define IOTRACE_MODEL_CELLS_H

#include "iotrace/model/context.h"

typedef enum Direction { READ, WRITE, DIRECTION_COUNT } Direction;

/* Counts are doubles too: exact up to 2^53, and no input can make them overflow. Adding a Direction
 * to the first of a pair picks one of the two. Times are in seconds. */
typedef enum Measure {
    READS,
    WRITES,
    METADATA_CALLS,
    RANDOM_REQUESTS,
    BYTES_READ,
    BYTES_WRITTEN,
    TOTAL_TIME, /* the sum of the next three */
    READ_TIME,
    WRITE_TIME,
    METADATA_TIME,
    OPEN_TIME, /* these four are parts of METADATA_TIME, where the tracer tells */
    CLOSE_TIME,
    SEEK_TIME,
    STAT_TIME,
    SMALL_READ_TIME, /* the parts of READ_TIME and WRITE_TIME that large requests would save */
    SMALL_WRITE_TIME,
    EMPTY_READ_TIME, /* the part of READ_TIME that returned no data */
    RANDOM_TIME,     /* the part of reading and writing that went to random requests */
    MEASURE_COUNT,
    FIRST_TIME = TOTAL_TIME,
} Measure;

typedef struct Measures {
    double of[MEASURE_COUNT];
} Measures;

/* A call without a file, a counter without a time, or a record that all ranks share. */
#define NO_ID UINT32_MAX

typedef struct CellKey {
    uint32_t id[DIMENSION_COUNT];
} CellKey;

typedef struct Cell {
    CellKey key;
    Measures measures;
    double slowest_time;          /* without a process: the slowest rank's part of TOTAL_TIME... */
    double slowest_transfer_time; /* ...and the part of that which went to reading and writing */
} Cell;

/* Start from all zeros. */
typedef struct Cells {
    PrDict *keys;
    Cell *items;
    size_t count;
    size_t latest;
} Cells;

/* Creates the cell if need be. It may move at the next call. */
Cell *cells_look_up(Cells *cells, const CellKey *key);

/* The same, but quick for the cell that was found last. */
static inline Cell *cells_find(Cells *cells, const CellKey *key)
{
    for (size_t i = 0; i < DIMENSION_COUNT; i++) {
        if (cells->count == 0 || cells->items[cells->latest].key.id[i] != key->id[i]) {
            return cells_look_up(cells, key);
        }
    }
    return &cells->items[cells->latest];
}

/* Adds `cell` to the one with its key. */
void cells_merge(Cells *cells, const Cell *cell);
/* Frees the index, after which no cell can be found or added. */
void cells_seal(Cells *cells);
void cells_release(Cells *cells);

static inline double measures_requests(const Measures *measures)
{
    return measures->of[READS] + measures->of[WRITES];
}

static inline double measures_calls(const Measures *measures)
{
    return measures_requests(measures) + measures->of[METADATA_CALLS];
}

static inline double measures_bytes(const Measures *measures)
{
    return measures->of[BYTES_READ] + measures->of[BYTES_WRITTEN];
}

static inline void measures_add(Measures *sum, const Measures *part)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        sum->of[i] += part->of[i];
    }
}

#endif
