/* One file: how it is written, whose it is, and an outline of what it holds. */
#ifndef GPUSTATS_READ_LOG_H
#define GPUSTATS_READ_LOG_H

#include "gpustats/options.h"

/* Where a row's time comes from. */
typedef enum Clock {
    CLOCK_NONE,
    CLOCK_STAMP,       /* a cell with a date and time, or one with each */
    CLOCK_DATE_LINES,  /* a line such as `date` prints, before each sweep */
    CLOCK_TIME_OF_DAY, /* a cell without a date */
    CLOCK_ELAPSED      /* a cell that counts seconds */
} Clock;

/* GPUs in one machine. More than the usual must show by the times of their rows. */
enum { LARGEST_USUAL_SWEEP = 16, LARGEST_SWEEP = 128 };

/* nvidia-smi stamps each row as it asks that GPU, which may take this long. */
#define SLOWEST_ROW (500 * PR_MILLISECOND)

/* How rows without an id fall into sweeps, which hold one row for each GPU. */
typedef struct Sweeps {
    size_t size;     /* the usual number of rows */
    bool at_headers; /* each starts with a header or a date line */
    PrTime pause;    /* or after a longer step in time than this, unless it is 0 */
} Sweeps;

typedef enum RowOrder { OLDEST_FIRST, NEWEST_FIRST, UNORDERED } RowOrder;

/* From `first` to `last`, both included. Both are PR_NULL_INT while it holds no time. */
typedef struct Span {
    PrTime first;
    PrTime last;
} Span;

#define EMPTY_SPAN ((Span){PR_NULL_INT, PR_NULL_INT})

/* Something that happened `count` times. The rest describes one of them. */
typedef struct Sighting {
    int64_t count;
    PrTime time; /* PR_NULL_INT in a log without dates */
    const struct Log *log;
    int64_t line;
} Sighting;

/* A GPU as rows name it. The text is interned, and NULL where the rows have none. */
typedef struct GpuId {
    Field field; /* which gave `id`; NO_FIELD if the GPU is known only by its place in the sweep */
    bool is_partitioned; /* by MIG */
    const char *id;
    const char *node;
    const char *index;
    const char *model;
} GpuId;

/* A counter's value at a time. The count is NaN if there has been none. */
typedef struct ErrorCount {
    double count;
    PrTime time;
} ErrorCount;

/* A GPU as one log has it. */
typedef struct Member {
    GpuId id;
    Span span;
    ErrorCount memory_errors; /* its newest */
    PrTime run_end;           /* its last sample before the logger was last started anew */
    PrTime last_passed_over;  /* its last sample that lay too far from the period to matter */
    size_t place;             /* in the sweep, if that is all that names it */
    const struct Log *log;
    struct Gpu *gpu;
    struct Track *track;      /* NULL until one of its samples matters */
    struct Member *successor; /* whose row usually comes next */
} Member;

/* A line of the data-health section. */
typedef struct Remark {
    PrSeverity severity;
    int64_t line;
    int64_t skipped_rows;
    const char *message;
} Remark;

/* Its arrays lie in the arenas of Logs. */
typedef struct Log {
    PrFile file;
    uint64_t stamp;         /* pr_file_stamp */
    const char *job;        /* interned, or NULL */
    const char *node;       /* the same; for rows that do not name their own */
    const char *run;        /* the same: what tells its GPUs from other logs' where no node does */
    const char *gpu_number; /* the same: from the path of a log of one GPU; it overrules the rows */
    const char *suffix;     /* the same: of its GPUs' names, which another log has for others */

    /* From the survey. */
    char separator;
    char decimal_mark;
    const Layout *opening; /* in force before the first header */
    const Layout *layout;  /* of the last sample seen */
    FieldSet fields;       /* of every header seen */
    FieldSet doubtful_ids; /* absent from some header, or empty */
    FieldSet empty_ids;    /* without a value in any row seen */
    bool header_overruled; /* by the `columns` option */
    bool is_surveyed_whole;
    bool needs_others; /* another file gave it its header, or the order of day and month */
    Clock clock;
    const char *time_format;
    PrTime interval;   /* between samples of one GPU at the start; 0 if unknown */
    PrTime first_step; /* what its first samples stand for */
    RowOrder order;
    Sweeps sweeps;
    Span surveyed;
    GpuId *first_gpus;
    size_t first_gpu_count;

    /* From reading it, or from the cache. */
    bool is_in_cache;
    bool is_passed_over; /* the cache shows that the report needs none of its samples */
    int64_t rows;
    Span span;
    Member **members;
    size_t member_count;
    Remark *remarks; /* those that hold whatever the period; only the first few are kept */
    size_t remark_count;

    /* Within the period, and the first of each. */
    Sighting driver_faults;
    const char *driver_message;
    Sighting uneven_sweeps;
} Log;

enum { MOST_KEPT_REMARKS = 16 };

static inline void span_add(Span *span, PrTime time)
{
    if (time > span->last && span->last != PR_NULL_INT) {
        span->last = time;
    } else if (time != PR_NULL_INT) {
        span->first = span->first == PR_NULL_INT || time < span->first ? time : span->first;
        span->last = time > span->last ? time : span->last;
    }
}

static inline void span_merge(Span *span, Span other)
{
    span_add(span, other.first);
    span_add(span, other.last);
}

/* The longest pause that is no gap, between samples that usually come at this interval. */
PrTime longest_pause(const Options *options, PrTime interval);
/* Whether samples of this log from that span can bear on the report. Those of the period and the
 * one before it do, and so do their neighbours. */
bool log_matters(const Log *log, const Options *options, Span span);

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

static inline double seconds_of(PrTime span)
{
    return (double)span / PR_SECOND;
}

/* Null if `time` is, or if the sum is out of range. */
static inline PrTime time_after(PrTime time, PrTime span)
{
    PrTime sum;
    return time == PR_NULL_INT || __builtin_add_overflow(time, span, &sum) ? PR_NULL_INT : sum;
}

#endif
