/* Bytes that are written once and read later: the first in memory, the rest in a temporary file
 * that has no name. */
#ifndef TABLE_READ_SPOOL_H
#define TABLE_READ_SPOOL_H

#include <perfreport/kit.h>

#include <stdio.h>

/* Start from all zeros. */
typedef struct Spool {
    PrBuffer memory;
    FILE *file;
    size_t size;
    bool has_failed; /* there was no room for the file; nothing more is kept */
} Spool;

void spool_append(Spool *spool, const void *bytes, size_t size);
/* Reads what one or more calls appended. Any thread may call, once the writing is over. */
bool spool_read(const Spool *spool, size_t offset, void *bytes, size_t size, PrError *error);
void spool_release(Spool *spool);

#endif
