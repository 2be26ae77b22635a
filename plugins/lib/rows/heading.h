/* What a column's name says about it. */
#ifndef LIB_ROWS_HEADING_H
#define LIB_ROWS_HEADING_H

#include <perfreport/kit.h>

/* Text is interned. */
typedef struct Heading {
    const char *label; /* the name without its unit; NULL if it has none */
    const char *unit;  /* from "power [W]", "size (MiB)" or "latency_ms"; or NULL */
    bool is_time;      /* "timestamp", "created_at": a number in it may count from 1970 */
    bool is_main_time; /* "time", "date" and the like, with no other word */
    bool is_date;      /* "date", "start_date": a number in it may be a spreadsheet's day */
    bool is_utc;       /* "time_utc", "Date (GMT)": its times are in no other zone */
    bool is_measure;   /* "latency", "gpu_temp": it holds numbers, whatever else got in */
    bool is_outcome;   /* "status", "exit_code": "FAILED" is one of its values */
    bool is_software;  /* "python", "cuda": 3.10 in it is a version */
    bool is_clock;     /* may hold the time of day that belongs to a date beside it */
    bool is_code;      /* "job_id", "version": 3.10 is not 3.1 */
    bool is_member;    /* "gpu", "rank": a whole number in it names one of several things */
    bool is_memory;    /* "MaxRSS": 4G is a size in bytes */
    bool is_step;      /* "step", "epoch": it counts the rows off */
    bool is_setting;   /* "threads", "batch_size": a benchmark may have varied it */
    bool is_unnamed;   /* a first column without a name, as pandas writes its index */
} Heading;

Heading heading_read(const char *name);

#endif
