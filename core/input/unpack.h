/* The bytes of one file, decompressed if they are gzip or zstd. */
#ifndef INPUT_UNPACK_H
#define INPUT_UNPACK_H

#include <perfreport/types.h>

typedef enum Packing { PACKING_NONE, PACKING_GZIP, PACKING_ZSTD } Packing;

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
    bool inside_member; /* of a gzip member or zstd frame */
    int64_t produced;

    bool has_ended;
    bool is_cut;
    bool has_failed;
    PrError error; /* if it has failed */
} Unpacker;

/* Call unpack_close whether or not this succeeds. */
bool unpack_open(Unpacker *unpacker, const char *path, PrError *error);
void unpack_close(Unpacker *unpacker);

/* Stores `size` bytes, or fewer at the end or on a failure, and returns how many. */
size_t unpack_read(Unpacker *unpacker, char *bytes, size_t size);

/* Reads stored bytes without moving on, so several threads may call at once. Returns how many,
 * which is below `size` only at the file's end; or -1 with errno set. */
int64_t unpack_read_at(const Unpacker *unpacker, int64_t offset, char *bytes, size_t size);

#endif
