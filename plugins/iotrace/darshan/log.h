/* What a Darshan log says about itself: its header and its job. */
#ifndef IOTRACE_DARSHAN_LOG_H
#define IOTRACE_DARSHAN_LOG_H

#include "iotrace/darshan/region.h"

#include <endian.h>

enum { MOST_SLOTS = 64, WORD_SIZE = 8 };

typedef enum Format { FORMAT_3_00, FORMAT_3_10, FORMAT_3_20, FORMAT_3_21, FORMAT_3_41 } Format;

typedef struct Slot {
    size_t number;
    const char *module; /* NULL if we know of none in this slot */
    Extent extent;      /* of size 0 if the log lacks the module */
    uint32_t version;
    bool is_partial;
} Slot;

typedef struct Log {
    const PrFile *file;
    Format format;
    bool is_big_endian;
    Compression compression;
    Extent names;
    Slot *slots; /* those in use, by their number */
    size_t slot_count;

    int64_t user;
    int64_t job;
    int64_t ranks;
    PrTime start;
    double runtime;
    char *text; /* the command line, then a line for each mount */
} Log;

/* Whether `head` starts a Darshan log of any version. */
bool log_has_magic(PrText head);

/* Call log_release whether or not this succeeds. `file` must outlive the log. */
bool log_load(const PrFile *file, Log *log, PrError *error);
void log_release(Log *log);

/* Word number `index` of a record, in the log's byte order. */
static inline int64_t log_integer(const Log *log, const void *record, size_t index)
{
    uint64_t word;
    memcpy(&word, (const char *)record + index * WORD_SIZE, WORD_SIZE);
    return (int64_t)(log->is_big_endian ? be64toh(word) : le64toh(word));
}

/* The same for a double. What is no time of any real job gives 0. */
static inline double log_real(const Log *log, const void *record, size_t index)
{
    int64_t word = log_integer(log, record, index);
    double real;
    memcpy(&real, &word, WORD_SIZE);
    return fabs(real) < 1e18 ? real : 0;
}

static inline uint32_t log_half_word(const Log *log, const void *bytes)
{
    uint32_t half;
    memcpy(&half, bytes, sizeof half);
    return log->is_big_endian ? be32toh(half) : le32toh(half);
}

#endif
