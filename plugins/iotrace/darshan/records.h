/* The records of the POSIX, MPI-IO and STDIO modules, in every version. */
#ifndef IOTRACE_DARSHAN_RECORDS_H
#define IOTRACE_DARSHAN_RECORDS_H

#include "iotrace/darshan/log.h"
#include "iotrace/model/layer.h"

enum { LARGEST_RECORD = 704 };

/* One file on one rank, or on all of them. */
typedef struct Record {
    Layer totals;
    bool is_stream; /* old POSIX records that are really STDIO's, and are left out */
    double read_extent;
    /* These mean something only in a shared record. */
    int64_t slowest_rank;
    double slowest_rank_bytes;
    double slowest_rank_time;
} Record;

typedef struct RecordLayout RecordLayout;

/* NULL for an unknown version. */
const RecordLayout *record_layout(LayerId layer, uint32_t version);
size_t record_size(const RecordLayout *layout);
Record record_decode(const RecordLayout *layout, const Log *log, const char *bytes);

#endif
