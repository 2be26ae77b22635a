/* Reads the members of a zip archive. */
#ifndef GHBALANCE_READ_ZIP_H
#define GHBALANCE_READ_ZIP_H

#include "ghbalance/history.h"

typedef struct ZipMember {
    const char *name; /* interned */
    uint64_t offset;
    uint64_t stored_size;
    uint64_t size;
    uint32_t checksum;
    unsigned method;
    bool is_encrypted;
} ZipMember;

typedef struct Zip {
    const PrFile *file;
    int descriptor;
    ZipMember *members; /* without the folders */
    size_t count;
} Zip;

typedef bool (*ZipSink)(void *context, PrText bytes, PrError *error);

bool zip_recognises(PrText head);
bool zip_is_archive(const PrFile *file);

/* Close it even if this fails. */
bool zip_open(Zip *zip, const PrFile *file, PrError *error);
/* Passes the member's content to `sink`, in pieces. */
bool zip_read(const Zip *zip, const ZipMember *member, ZipSink sink, void *context, PrError *error);
void zip_close(Zip *zip);

#endif
