/* One result of a serving benchmark. */
#ifndef LIB_WAREHOUSE_CURATE_TRIAL_H
#define LIB_WAREHOUSE_CURATE_TRIAL_H

#include "lib/warehouse/curate/staging.h"
#include "lib/warehouse/lengths.h"

/* How far a result is from the benchmark itself. */
typedef enum Remove {
    REMOVE_NONE,     /* the tool wrote it */
    REMOVE_SUMMARY,  /* a script copied some figures of one trial */
    REMOVE_AGGREGATE /* a script combined several trials */
} Remove;

typedef struct Trial {
    const PrJson *json;
    const Artifact *file;
    Remove remove;
    const char *point; /* the model and load, without the concurrency. Interned */
    int64_t concurrency;
    Lengths lengths;
    bool has_failed; /* no request succeeded */
    double seconds;
    PrTime start; /* both are null if it has no date */
    PrTime end;
} Trial;

/* The figures of a trial's lists of requests; NaN without them. */
typedef struct RequestFigures {
    double count;
    double failed;
    double timely; /* successes within the latency objective */
    double mean_ms;
    double p50_ms;
    double p95_ms;
    double p99_ms;
    double deviation_ms;
} RequestFigures;

/* False if `json` is no serving result. It is borrowed. */
bool trial_read(const PrJson *json, const Artifact *file, const PrZone *zone, Trial *trial);
/* The first of `keys`, between blanks, that holds a number, perhaps as text; else NaN. */
double trial_number(const Trial *trial, const char *keys);
/* Adds slices for each request that the result lists. `slo_ms` may be NaN. */
bool trial_add_requests(Staging *staging, const Trial *trial, double slo_ms,
                        RequestFigures *figures);

#endif
