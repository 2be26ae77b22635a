/* Reading the compressed regions of a Darshan log, a piece at a time. */
#ifndef IOTRACE_DARSHAN_REGION_H
#define IOTRACE_DARSHAN_REGION_H

#include <perfreport/kit.h>

typedef enum Compression { COMPRESSION_ZLIB, COMPRESSION_BZIP2, COMPRESSION_NONE } Compression;

/* In the file's bytes. */
typedef struct Extent {
    uint64_t offset;
    uint64_t size;
} Extent;

/* The first fault is written to the PrError given at the start. From then on every region seems
 * empty, so callers check region_has_failed once, at the end. */
typedef struct Region Region;

/* Never NULL. `file` and `error` must outlive it. */
Region *region_open(const PrFile *file, PrError *error);
void region_close(Region *region);

/* Moves to another region; moving backwards costs more. `name` is for messages, and is kept. */
void region_enter(Region *region, const char *name, Extent extent, Compression compression);
bool region_has_more(Region *region);
/* Stores up to `size` bytes, and returns how many. */
size_t region_read_some(Region *region, void *bytes, size_t size);
/* Fails unless there are `size` bytes. */
bool region_read(Region *region, void *bytes, size_t size);
/* Replaces the content of `text` with what comes before the next NUL, and passes that. */
bool region_read_string(Region *region, PrBuffer *text, size_t limit);

/* Records that the current region makes no sense. Returns false. */
bool region_fail(Region *region, const char *cause);
bool region_has_failed(const Region *region);

#endif
