/* The records of the modules that keep counters, in every version. */
#ifndef IOTRACE_DARSHAN_RECORDS_H
#define IOTRACE_DARSHAN_RECORDS_H

#include "iotrace/darshan/log.h"
#include "iotrace/model/layer.h"

enum { LARGEST_RECORD = 1120 };

/* One file on one rank, or on all of them. */
typedef struct Record {
    LayerId layer;
    Layer totals;
    const char *file_id; /* within the record's bytes; NULL for a dataset that names no file */
    bool has_overflowed; /* a count was negative, and is taken as zero */
    bool is_stream;      /* old POSIX records that are really STDIO's, and are left out */
    double read_extent;
    /* These mean something only in a shared record. */
    int64_t slowest_rank;
    double slowest_rank_bytes;
    double slowest_rank_time; /* NaN if the module does not keep it */
} Record;

typedef struct RecordLayout RecordLayout;

/* NULL for an unknown module or version. */
const RecordLayout *record_layout(const char *module, uint32_t version);
size_t record_size(const RecordLayout *layout);
Record record_decode(const RecordLayout *layout, const Log *log, const char *bytes);

#endif
