/* The bytes of a text or a file, as they are, in parts; and their digests. */
#ifndef LIB_WAREHOUSE_STORE_CONTENT_H
#define LIB_WAREHOUSE_STORE_CONTENT_H

#include "lib/warehouse/context.h"
#include "lib/warehouse/store/readers.h"

#define DIGEST_PREFIX "sha256:"

enum { HEX_LENGTH = 64, CONTENT_PART = 1 << 20 };

typedef struct Content {
    Context *context;
    int64_t size;
    int64_t left;    /* 0 after the last part */
    const char *hex; /* the SHA-256 that a file must have, or NULL; at its end, what it has */
    const char *text;
    const char *path;
    int descriptor;
    PrDigest *digest;
    char *buffer;
    size_t capacity;
    Readers readers; /* of the copy; a bucket has its own policy instead */
} Content;

Content content_of_bytes(Context *context, PrText bytes);
/* Close it either way. */
bool content_open(Context *context, const char *path, const char *hex, Content *content);
/* The next `most` bytes or the rest, borrowed until the next call. Call it at least once, and until
 * `left` is 0. It fails instead of giving the last part of a file that has another digest. */
bool content_next(Content *content, size_t most, PrText *part);
void content_close(Content *content);

/* SHA-256 in hexadecimal. `size` may be NULL. */
const char *hash_file(Context *context, const char *path, int64_t *size);
const char *hash_text(Context *context, const char *text);
/* The same after DIGEST_PREFIX. */
const char *digest_text(Context *context, const char *text);
/* Closes the digest. */
const char *keep_hex(Context *context, PrDigest *digest);
bool is_hex(PrText text);
bool is_digest(const char *text);

#endif
