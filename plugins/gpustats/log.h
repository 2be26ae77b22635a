/* What is known of a file before its rows are read. */
#ifndef GPUSTATS_LOG_H
#define GPUSTATS_LOG_H

#include "options.h"

/* Where a row's time comes from. */
typedef enum Clock {
    CLOCK_NONE,
    CLOCK_STAMP,       /* a cell with a date and time, or one with each */
    CLOCK_DATE_LINES,  /* a line such as `date` prints, before each sweep */
    CLOCK_TIME_OF_DAY, /* a cell without a date */
    CLOCK_ELAPSED      /* a cell that counts seconds */
} Clock;

enum { LARGEST_SWEEP = 16 /* GPUs in one machine */ };

/* nvidia-smi stamps each row as it asks that GPU, which may take this long. */
#define SLOWEST_ROW (500 * PR_MILLISECOND)

/* How rows without an id fall into sweeps, which hold one row for each GPU. */
typedef struct Sweeps {
    size_t size;     /* the usual number of rows */
    bool at_headers; /* each starts with a header or a date line */
    PrTime pause;    /* or after a longer step in time than this, unless it is 0 */
} Sweeps;

/* What all last cells had in common, by which one that was cut short can be told. */
typedef struct RowEnding {
    size_t width; /* of the rows seen; 0 if there were none */
    size_t fewest_bytes;
    size_t fewest_decimals;
    bool always_has_unit;
} RowEnding;

typedef struct Log {
    PrFile file;
    const char *node; /* interned; NULL when there is only one */
    char separator;
    char decimal_mark;
    Layout layout;         /* of the last sample seen */
    FieldSet fields;       /* of every header seen */
    FieldSet doubtful_ids; /* absent from some header, or empty */
    FieldSet empty_ids;    /* without a value in any row seen */
    bool header_overruled; /* by the `columns` option */
    Clock clock;
    const char *time_format;
    PrTime interval; /* between samples of one GPU at the start; 0 if unknown */
    bool is_newest_first;
    Sweeps sweeps;
    RowEnding ending;
} Log;

/* Whether its samples can be placed on the calendar. */
static inline bool log_is_dated(const Log *log, const Options *options)
{
    return log->clock == CLOCK_STAMP || log->clock == CLOCK_DATE_LINES ||
           (options->start != PR_NULL_INT && (log->clock != CLOCK_NONE || options->interval > 0));
}

/* 0 if either is null, or they lie centuries apart. */
static inline PrTime time_between(PrTime earlier, PrTime later)
{
    PrTime span;
    bool is_known = earlier != PR_NULL_INT && later != PR_NULL_INT &&
                    !__builtin_sub_overflow(later, earlier, &span);
    return is_known ? span : 0;
}

/* Null if `time` is, or if the sum is out of range. */
static inline PrTime time_after(PrTime time, PrTime span)
{
    PrTime sum;
    return time == PR_NULL_INT || __builtin_add_overflow(time, span, &sum) ? PR_NULL_INT : sum;
}

#endif
