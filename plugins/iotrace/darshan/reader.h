/* The state of reading one log into a run, shared by the readers of its modules. */
#ifndef IOTRACE_DARSHAN_READER_H
#define IOTRACE_DARSHAN_READER_H

#include "iotrace/darshan/log.h"
#include "iotrace/model/run.h"

/* Every record starts with its name's id and its rank. */
enum { RECORD_ID, RECORD_RANK, RECORD_HEAD_WORDS };

/* A record that sums up all ranks. */
enum { SHARED_RANK = -1 };

typedef struct LogReader {
    Run *run;
    const Log *log;
    Region *region;
    int64_t first_rank; /* the logs of a job number their ranks on from each other */
    double delay;       /* seconds from the run's start to this log's */
    bool has_heat_map;

    PrDict *name_ids; /* numbers `named_files` */
    uint32_t *named_files;
    PrDict *posix_names; /* of the files that POSIX or STDIO moved data in, without their folders */

    /* POSIX by its counters and by DXT. For each file, one of the two reaches the run. */
    Cells counted;
    Cells traced;
    double shared_time[LAYER_COUNT]; /* the slowest rank's, summed over shared records */
} LogReader;

/* Enters and reads the log's names. */
void reader_take_names(LogReader *reader);
/* The file that a record is about. One without a name goes by its id. */
uint32_t reader_file(LogReader *reader, const void *record);
/* Fails the region, and returns false, if the record's rank is none of the job's. */
bool reader_check_rank(LogReader *reader, const void *record);
/* The process of a checked record, or NO_ID if all ranks share it. */
uint32_t reader_process(LogReader *reader, const void *record);
/* The row of a checked record in the run's `transfers`, or NO_ID. */
uint32_t reader_row(const LogReader *reader, const void *record);

/* Each of these reads the current region. They return false, having read nothing, for a version
 * that they do not know. */
bool counters_read(LogReader *reader, const char *module, uint32_t version);
bool dxt_read(LogReader *reader, LayerId layer, uint32_t version);
bool heat_map_read(LogReader *reader, uint32_t version);
bool lustre_read(LogReader *reader, uint32_t version);

/* Adds `counted` and `traced` to the run. */
void dxt_merge(LogReader *reader);

#endif
