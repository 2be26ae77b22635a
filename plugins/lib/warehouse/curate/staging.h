/* One run's rows, in DuckDB tables that have the curated ones' names but no run keys. */
#ifndef LIB_WAREHOUSE_CURATE_STAGING_H
#define LIB_WAREHOUSE_CURATE_STAGING_H

#include "lib/duckdb/duck.h"
#include "lib/warehouse/curate/metadata.h"
#include "lib/warehouse/raw/checksums.h"

/* A row of telemetry_slice_fact. */
typedef struct Slice {
    PrTime start;
    PrTime end;
    const char *source;
    const char *scope;
    const char **keys; /* one for each of the contract's row keys; NULL takes the run's own */
    const char *workload_point;
    int64_t concurrency_point;
    int64_t step;
    const char *labels;
    const char *metric;
    const char *unit;
    int64_t sample_count;
    double min;
    double mean;
    double max;
    double last;
    double increase;
    const char *file; /* within the run */
} Slice;

/* What became of one of the run's files. */
typedef struct Yield {
    const char *plugin; /* that claims it, or NULL */
    const char *kind;   /* what it was read as; NULL if nothing has read it */
    int64_t rows;       /* requests, steps, events, results or samples */
    const char *excuse; /* why it gave none, if that is known */
} Yield;

typedef struct Staging {
    const Warehouse *warehouse;
    Context *context;
    const Manifest *manifest;
    Yield *yields; /* for each of its files */
    Discrepancies discrepancies;
    Metadata metadata;
    Duck *duck;
    DuckAppender *slices;
    PrValue *slice_row;
    const char **own_keys; /* the metadata's value of each row key */
    PrTime window;
    PrTime started_at; /* these two are null if neither the metadata nor the rows say */
    PrTime finished_at;
    PrTime earliest; /* of the rows so far */
    PrTime latest;
    PrTime latest_result;          /* of other benchmarks' results, which may be a baseline's */
    const char *missing_telemetry; /* the contract's sources that gave nothing, or NULL */
    const char *gpu_model;         /* the first that a log names */
} Staging;

/* Reads the run's files, which must be local. It touches no store. Close it either way. */
bool staging_fill(const Warehouse *warehouse, const Manifest *manifest, Staging *staging);
/* Only the empty tables. */
bool staging_open(const Warehouse *warehouse, Staging *staging);
void staging_close(Staging *staging);

/* The columns of a staged table, borrowed from the warehouse. */
Columns staged_columns(const Warehouse *warehouse, TableId table);
/* A slice of one sample, with all else null. */
Slice slice_of(double value);
bool staging_add_slice(Staging *staging, const Slice *slice, PrError *error);
/* Counts a moment towards the run's span. It may be null. */
void staging_see_time(Staging *staging, PrTime time);
/* The run's files, scrape-2 before scrape-10. Release the array with free(). */
const Artifact **staging_natural_order(const Staging *staging);
/* Those who may read every file that gave rows. */
Readers staging_readers(const Staging *staging);
/* A value for source_file: a path on each line. Interned; NULL if there are none. */
const char *file_list(Names paths);
/* Adds name="value" to labels in Prometheus's form. */
void labels_add(PrBuffer *labels, const char *name, PrText value);

#endif
