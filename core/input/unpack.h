/* The bytes of one file, decompressed if they are compressed. */
#ifndef INPUT_UNPACK_H
#define INPUT_UNPACK_H

#include <perfreport/types.h>

/* Logs are mostly gzip or zstd, which have readers of their own, as ISA-L is faster than
 * libarchive's zlib. PACKING_OTHER is xz, bzip2 or lz4, through libarchive. */
typedef enum Packing { PACKING_NONE, PACKING_GZIP, PACKING_ZSTD, PACKING_OTHER } Packing;

typedef struct Unpacker {
    char *name; /* for messages */
    int descriptor;
    int64_t size;   /* on disk, when it was opened */
    int64_t offset; /* of the next byte to take from disk */
    bool counts_progress;

    Packing packing;
    char *block;   /* compressed bytes... */
    PrText unused; /* ...and the part of them not yet decompressed */
    struct inflate_state *gzip;
    struct ZSTD_DCtx_s *zstd;
    struct archive *other;
    bool inside_member; /* of a gzip member or zstd frame */
    bool is_starved;    /* the last block taken was empty */
    int64_t produced;
    int64_t window_produced; /* `produced`, and the bytes used, when their ratio was last taken */
    int64_t window_used;
    bool has_looked_ahead;

    bool has_ended;
    bool is_cut;
    bool has_failed;
    PrError error; /* if it has failed */
} Unpacker;

/* Call unpack_close whether or not this succeeds. The struct must not move in between. */
bool unpack_open(Unpacker *unpacker, const char *path, PrError *error);
void unpack_close(Unpacker *unpacker);

/* Stores `size` bytes, or fewer at the end or on a failure, and returns how many. */
size_t unpack_read(Unpacker *unpacker, char *bytes, size_t size);

/* The first `size` bytes of a file, or as many as can be read. Returns how many. */
size_t unpack_peek(const char *path, char *bytes, size_t size);

/* Fails if `stored` bytes of the file `name` may not expand to `produced` bytes. */
bool unpack_allows(const char *name, int64_t stored, int64_t produced, PrError *error);

/* Reads stored bytes without moving on, so several threads may call at once. Returns how many,
 * which is below `size` only at the file's end; or -1 with errno set. */
int64_t unpack_read_at(const Unpacker *unpacker, int64_t offset, char *bytes, size_t size);

#endif
