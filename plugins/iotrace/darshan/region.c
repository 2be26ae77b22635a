#include "iotrace/darshan/region.h"

#include <bzlib.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    BLOCK_SIZE = 32 << 10,
    /* zlib cannot expand further than this, and real logs in bzip2 stay far below it. */
    EXPANSION_LIMIT = 1100,
    EXPANSION_FREE_SIZE = 64 << 20,
};

struct Region {
    const PrFile *file;
    PrError *error;
    bool has_failed;
    PrStream *stream;
    uint64_t offset; /* of the stream */

    const char *name;
    Extent extent;
    Compression compression;
    uint64_t produced;
    bool inside_stream; /* a region is many compressed streams, back to back */
    bool has_zlib;
    z_stream zlib;
    bool has_bzip2;
    bz_stream bzip2;

    PrText unused; /* of `stored` */
    PrText ready;  /* of `decoded` */
    char stored[BLOCK_SIZE];
    char decoded[BLOCK_SIZE];
};

Region *region_open(const PrFile *file, PrError *error)
{
    Region *region = pr_allocate(1, sizeof *region);
    region->file = file;
    region->error = error;
    return region;
}

static void end_bzip2(Region *region)
{
    if (region->has_bzip2) {
        BZ2_bzDecompressEnd(&region->bzip2);
    }
    region->has_bzip2 = false;
}

void region_close(Region *region)
{
    if (region->has_zlib) {
        inflateEnd(&region->zlib);
    }
    end_bzip2(region);
    pr_stream_close(region->stream, NULL);
    free(region);
}

bool region_fail(Region *region, const char *cause)
{
    if (!region->has_failed) {
        pr_fail(region->error, "%s: this Darshan log is damaged: in the %s data, %s",
                region->file->name, region->name, cause);
    }
    region->has_failed = true;
    return false;
}

bool region_has_failed(const Region *region)
{
    return region->has_failed;
}

/* Fills `stored` from the file, without passing `end`. */
static size_t read_stored(Region *region, uint64_t end)
{
    size_t wanted = end - region->offset < BLOCK_SIZE ? (size_t)(end - region->offset) : BLOCK_SIZE;
    size_t got = pr_stream_read(region->stream, region->stored, wanted);
    region->offset += got;
    if (got < wanted) {
        if (pr_stream_close(region->stream, region->error)) {
            pr_fail(region->error,
                    "%s: this Darshan log is cut short at byte %llu, before the "
                    "end of its %s data; copy it again",
                    region->file->name, (unsigned long long)region->offset, region->name);
        }
        region->stream = NULL;
        region->has_failed = true;
    }
    return got;
}

void region_enter(Region *region, const char *name, Extent extent, Compression compression)
{
    region->name = name;
    region->extent = extent;
    region->compression = compression;
    region->produced = 0;
    region->inside_stream = false;
    region->unused = region->ready = (PrText){region->stored, 0};
    if (extent.size > UINT64_MAX - extent.offset) {
        region_fail(region, "the length is impossible");
    }
    if (!region->has_failed && (region->stream == NULL || extent.offset < region->offset)) {
        pr_stream_close(region->stream, NULL);
        region->stream = pr_stream_open(region->file->path, PR_READ_BINARY, region->error);
        region->offset = 0;
        region->has_failed = region->stream == NULL;
    }
    while (!region->has_failed && region->offset < extent.offset) {
        read_stored(region, extent.offset);
    }
}

static bool step_zlib(Region *region)
{
    z_stream *zlib = &region->zlib;
    if (!region->inside_stream) {
        if ((region->has_zlib ? inflateReset(zlib) : inflateInit(zlib)) != Z_OK) {
            return false;
        }
        region->has_zlib = true;
    }
    zlib->next_in = (Bytef *)region->unused.data;
    zlib->avail_in = (uInt)region->unused.size;
    zlib->next_out = (Bytef *)region->decoded;
    zlib->avail_out = BLOCK_SIZE;
    int status = inflate(zlib, Z_NO_FLUSH);
    region->unused = (PrText){(const char *)zlib->next_in, zlib->avail_in};
    region->ready = (PrText){region->decoded, BLOCK_SIZE - zlib->avail_out};
    region->inside_stream = status != Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
}

static bool step_bzip2(Region *region)
{
    bz_stream *bzip2 = &region->bzip2;
    if (!region->inside_stream) {
        end_bzip2(region);
        if (BZ2_bzDecompressInit(bzip2, 0, 0) != BZ_OK) {
            return false;
        }
        region->has_bzip2 = true;
    }
    bzip2->next_in = (char *)region->unused.data;
    bzip2->avail_in = (unsigned)region->unused.size;
    bzip2->next_out = region->decoded;
    bzip2->avail_out = BLOCK_SIZE;
    int status = BZ2_bzDecompress(bzip2);
    region->unused = (PrText){bzip2->next_in, bzip2->avail_in};
    region->ready = (PrText){region->decoded, BLOCK_SIZE - bzip2->avail_out};
    region->inside_stream = status != BZ_STREAM_END;
    return status == BZ_OK || status == BZ_STREAM_END;
}

/* False at the region's end. */
static bool decode_more(Region *region)
{
    if (region->unused.size == 0) {
        region->unused.data = region->stored;
        region->unused.size = read_stored(region, region->extent.offset + region->extent.size);
    }
    bool is_starved = region->unused.size == 0;
    if (region->has_failed || (is_starved && !region->inside_stream)) {
        return false;
    }
    if (region->compression == COMPRESSION_NONE) {
        region->ready = region->unused;
        region->unused.size = 0;
        return true;
    }
    if (!(region->compression == COMPRESSION_ZLIB ? step_zlib(region) : step_bzip2(region))) {
        return region_fail(region, "the compressed bytes are corrupt");
    }
    if (is_starved && region->ready.size == 0 && region->inside_stream) {
        return region_fail(region, "the compressed bytes stop early");
    }
    region->produced += region->ready.size;
    if (region->produced > EXPANSION_FREE_SIZE &&
        region->produced / EXPANSION_LIMIT > region->offset - region->extent.offset) {
        return region_fail(region, "the bytes expand past the limit of 1100 times their size");
    }
    return true;
}

bool region_has_more(Region *region)
{
    while (!region->has_failed && region->ready.size == 0) {
        if (!decode_more(region)) {
            return false;
        }
    }
    return !region->has_failed;
}

size_t region_read_some(Region *region, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size && region_has_more(region)) {
        size_t count = size - done < region->ready.size ? size - done : region->ready.size;
        memcpy((char *)bytes + done, region->ready.data, count);
        region->ready = pr_text_after(region->ready, count);
        done += count;
    }
    return done;
}

bool region_read(Region *region, void *bytes, size_t size)
{
    return region_read_some(region, bytes, size) == size ||
           region_fail(region, "a record stops early");
}

bool region_read_string(Region *region, PrBuffer *text, size_t limit)
{
    text->size = 0;
    while (text->size <= limit && region_has_more(region)) {
        size_t available = region->ready.size;
        PrText part = pr_text_cut(&region->ready, '\0');
        pr_append(text, part);
        if (part.size < available) {
            return true;
        }
    }
    return region_fail(region, "a name has no end");
}
