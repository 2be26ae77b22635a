#include "input/unpack.h"

#include "base/error.h"
#include "base/memory.h"
#include "input/libarchive.h"
#include "input/spool.h"
#include "text/log.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum {
    BLOCK_SIZE = 64 << 10,
    OTHER_BLOCK_SIZE = 4 << 10, /* libarchive does not say how much of a block it has used */
    MAGIC_SIZE = 10,
    GZIP_FIRST_BYTE = 0x1F,
    INFLATE_STEP_SIZE = 1 << 30, /* ISA-L counts in 32 bits */
    /* Logs and traces shrink 5 to 100 times. Far beyond that is filler, which would cost minutes.
     */
    EXPANSION_FREE_SIZE = 256 << 20,
    EXPANSION_LIMIT = 500,
    EXPANSION_WINDOW = 4 << 20,
};

static Packing packing_of(const unsigned char *magic)
{
    uint32_t word = magic[0] | magic[1] << 8 | magic[2] << 16 | (uint32_t)magic[3] << 24;
    if (memcmp(magic, "\x1F\x8B\x08", 3) == 0) {
        return PACKING_GZIP;
    }
    if (word == ZSTD_MAGICNUMBER ||
        (word & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START) {
        return PACKING_ZSTD;
    }
    bool is_bzip2 = memcmp(magic, "BZh", 3) == 0 && memcmp(magic + 4, "1AY&SY", 6) == 0;
    bool is_xz = memcmp(magic, "\3757zXZ\0", 6) == 0;
    bool is_lz4 = memcmp(magic, "\x04\x22\x4D\x18", 4) == 0;
    return is_bzip2 || is_xz || is_lz4 ? PACKING_OTHER : PACKING_NONE;
}

static bool start_decoder(Unpacker *unpacker, PrError *error)
{
    unpacker->block = mem_resize(NULL, BLOCK_SIZE, 1);
    if (unpacker->packing == PACKING_OTHER) {
        unpacker->other = libarchive_reader(error);
        return unpacker->other != NULL;
    }
    if (unpacker->packing == PACKING_GZIP) {
        unpacker->gzip = mem_resize(NULL, 1, sizeof *unpacker->gzip);
        return true;
    }
    unpacker->zstd = ZSTD_createDCtx();
    if (unpacker->zstd == NULL) {
        mem_exhausted();
    }
    return true;
}

/* Takes over the name, and the descriptor, which is negative if opening has failed. */
static bool start(Unpacker *unpacker, int descriptor, char *name, PrError *error)
{
    *unpacker = (Unpacker){.name = name, .descriptor = descriptor, .counts_progress = true};
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        return error_errno(error, "open", name);
    }
    if (!S_ISREG(status.st_mode)) {
        return error_set(error, "cannot read %s: it is %s, not a file", name,
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or device");
    }
    unpacker->size = status.st_size;
    unsigned char magic[MAGIC_SIZE] = {0};
    if (unpack_read_at(unpacker, 0, (char *)magic, sizeof magic) < 0) {
        return error_errno(error, "read", name);
    }
    unpacker->packing = packing_of(magic);
    return unpacker->packing == PACKING_NONE || start_decoder(unpacker, error);
}

bool unpack_open(Unpacker *unpacker, const char *path, PrError *error)
{
    char *name = mem_copy(pr_text_of(spool_display_name(path)));
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    return start(unpacker, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK), name, error);
}

void unpack_close(Unpacker *unpacker)
{
    if (unpacker->descriptor >= 0) {
        close(unpacker->descriptor);
    }
    if (unpacker->other != NULL) {
        libarchive.read_free(unpacker->other);
    }
    ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker->gzip);
    free(unpacker->block);
    free(unpacker->name);
}

int64_t unpack_read_at(const Unpacker *unpacker, int64_t offset, char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(unpacker->descriptor, bytes + done, size - done, offset + (off_t)done);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            return -1;
        }
        done += got > 0 ? (size_t)got : 0;
    }
    return (int64_t)done;
}

static size_t read_stored(Unpacker *unpacker, char *bytes, size_t size)
{
    size_t left = (size_t)(unpacker->size - unpacker->offset);
    size_t wanted = size < left ? size : left;
    int64_t got = unpack_read_at(unpacker, unpacker->offset, bytes, wanted);
    if (got < 0) {
        unpacker->has_failed = true;
        error_errno(&unpacker->error, "read", unpacker->name);
        return 0;
    }
    unpacker->offset += got;
    if ((size_t)got < wanted) {
        unpacker->is_cut = true;
        unpacker->size = unpacker->offset;
    }
    if (unpacker->counts_progress) {
        progress_add_bytes(got);
    }
    return (size_t)got;
}

static void fail_damaged(Unpacker *unpacker, const char *cause)
{
    unpacker->has_failed = true;
    error_set(&unpacker->error, "%s: the compressed data is damaged (%s); fetch the file again",
              unpacker->name, cause);
}

/* Tapes and preallocated files leave zeros after the last member. */
static bool start_gzip_member(Unpacker *unpacker)
{
    while (unpacker->unused.size > 0 && unpacker->unused.data[0] == '\0') {
        unpacker->unused = pr_text_after(unpacker->unused, 1);
    }
    if (unpacker->unused.size == 0) {
        return false;
    }
    if (unpacker->unused.data[0] != GZIP_FIRST_BYTE) {
        fail_damaged(unpacker, "other bytes follow it");
        return false;
    }
    isal_inflate_init(unpacker->gzip);
    unpacker->gzip->crc_flag = ISAL_GZIP;
    unpacker->inside_member = true;
    return true;
}

static size_t inflate_some(Unpacker *unpacker, char *bytes, size_t size)
{
    if (!unpacker->inside_member && !start_gzip_member(unpacker)) {
        return 0;
    }
    struct inflate_state *gzip = unpacker->gzip;
    gzip->next_in = (uint8_t *)unpacker->unused.data;
    gzip->avail_in = (uint32_t)unpacker->unused.size;
    gzip->next_out = (uint8_t *)bytes;
    gzip->avail_out = size < INFLATE_STEP_SIZE ? (uint32_t)size : INFLATE_STEP_SIZE;
    int status = isal_inflate(gzip);
    if (status < 0) {
        fail_damaged(unpacker, status == ISAL_INCORRECT_CHECKSUM ? "wrong checksum" : "bad block");
        return 0;
    }
    unpacker->unused = (PrText){(const char *)gzip->next_in, gzip->avail_in};
    unpacker->inside_member = gzip->block_state != ISAL_BLOCK_FINISH;
    return (size_t)((char *)gzip->next_out - bytes);
}

static size_t unzstd_some(Unpacker *unpacker, char *bytes, size_t size)
{
    if (!unpacker->inside_member && unpacker->unused.size == 0) {
        return 0;
    }
    ZSTD_inBuffer in = {unpacker->unused.data, unpacker->unused.size, 0};
    ZSTD_outBuffer out = {bytes, size, 0};
    size_t status = ZSTD_decompressStream(unpacker->zstd, &out, &in);
    if (ZSTD_isError(status)) {
        fail_damaged(unpacker, ZSTD_getErrorName(status));
        return 0;
    }
    unpacker->unused = pr_text_after(unpacker->unused, in.pos);
    unpacker->inside_member = status != 0;
    return out.pos;
}

static la_ssize_t feed_other(struct archive *other, void *context, const void **bytes)
{
    (void)other;
    Unpacker *unpacker = context;
    *bytes = unpacker->block;
    size_t got = read_stored(unpacker, unpacker->block, OTHER_BLOCK_SIZE);
    unpacker->is_starved = got == 0;
    return (la_ssize_t)got;
}

static bool start_other(Unpacker *unpacker)
{
    struct archive *other = unpacker->other;
    struct archive_entry *entry = NULL;
    unpacker->inside_member = true;
    libarchive.read_support_filter_bzip2(other);
    libarchive.read_support_filter_lz4(other);
    libarchive.read_support_filter_xz(other);
    libarchive.read_support_format_raw(other);
    libarchive.read_support_format_empty(other);
    return libarchive.read_open(other, unpacker, NULL, feed_other, NULL) == ARCHIVE_OK &&
           libarchive.read_next_header(other, &entry) >= ARCHIVE_OK;
}

/* A failure after the input has run out means that the file is cut short. libarchive then gives
 * nothing of the last 64 KiB, so a small file counts as damaged. */
static size_t decompress_other(Unpacker *unpacker, char *bytes, size_t size)
{
    la_ssize_t got = -1;
    if (unpacker->inside_member || start_other(unpacker)) {
        got = libarchive.read_data(unpacker->other, bytes, size < BLOCK_SIZE ? size : BLOCK_SIZE);
    }
    unpacker->has_ended = got <= 0;
    if (got < 0 && unpacker->is_starved && unpacker->produced > 0) {
        unpacker->is_cut = true;
    } else if (got < 0 && !unpacker->has_failed) {
        fail_damaged(unpacker, libarchive_cause(unpacker->other));
    }
    return got > 0 ? (size_t)got : 0;
}

static size_t decompress_block(Unpacker *unpacker, char *bytes, size_t size)
{
    if (unpacker->unused.size == 0) {
        size_t got = read_stored(unpacker, unpacker->block, BLOCK_SIZE);
        unpacker->unused = (PrText){unpacker->block, got};
    }
    /* A decoder may hold output back, so the end comes only when it yields none from no input. */
    unpacker->is_starved = unpacker->unused.size == 0;
    size_t produced = unpacker->packing == PACKING_GZIP ? inflate_some(unpacker, bytes, size)
                                                        : unzstd_some(unpacker, bytes, size);
    if (unpacker->is_starved && produced == 0) {
        unpacker->has_ended = true;
        unpacker->is_cut |= unpacker->inside_member;
    }
    return produced;
}

bool unpack_allows(const char *name, int64_t stored, int64_t produced, PrError *error)
{
    return produced <= EXPANSION_FREE_SIZE || produced / EXPANSION_LIMIT <= stored ||
           error_set(error,
                     "%s: expands past the limit of %d times its size; if that is as it should "
                     "be, decompress it first",
                     name, EXPANSION_LIMIT);
}

static size_t decompress_some(Unpacker *unpacker, char *bytes, size_t size)
{
    size_t produced = unpacker->packing == PACKING_OTHER ? decompress_other(unpacker, bytes, size)
                                                         : decompress_block(unpacker, bytes, size);
    unpacker->produced += (int64_t)produced;
    unpacker->has_failed |=
        !unpack_allows(unpacker->name, unpacker->offset, unpacker->produced, &unpacker->error);
    return produced;
}

/* Decompressing is far faster than parsing. So the whole file is tried first, with its content
 * thrown away, and one that passes the limit is refused before its reader has spent long on it. */
static void look_ahead(Unpacker *unpacker)
{
    Unpacker scout;
    char *scrap = mem_resize(NULL, BLOCK_SIZE, 1);
    char *name = mem_copy(pr_text_of(unpacker->name));
    if (start(&scout, fcntl(unpacker->descriptor, F_DUPFD_CLOEXEC, 0), name, &scout.error)) {
        scout.counts_progress = false;
        while (scout.packing != PACKING_NONE && !scout.has_ended && !scout.has_failed) {
            decompress_some(&scout, scrap, BLOCK_SIZE);
        }
        unpacker->has_failed |=
            !unpack_allows(name, scout.offset, scout.produced, &unpacker->error);
    }
    unpacker->has_looked_ahead = true;
    unpack_close(&scout);
    free(scrap);
}

static void watch_expansion(Unpacker *unpacker)
{
    int64_t produced = unpacker->produced - unpacker->window_produced;
    int64_t used = unpacker->offset - (int64_t)unpacker->unused.size;
    if (produced < EXPANSION_WINDOW || unpacker->has_looked_ahead) {
        return;
    }
    if (produced / EXPANSION_LIMIT > used - unpacker->window_used) {
        look_ahead(unpacker);
    }
    unpacker->window_produced = unpacker->produced;
    unpacker->window_used = used;
}

size_t unpack_read(Unpacker *unpacker, char *bytes, size_t size)
{
    if (unpacker->packing == PACKING_NONE) {
        return unpacker->has_failed ? 0 : read_stored(unpacker, bytes, size);
    }
    size_t done = 0;
    while (done < size && !unpacker->has_ended && !unpacker->has_failed) {
        done += decompress_some(unpacker, bytes + done, size - done);
        watch_expansion(unpacker);
    }
    return done;
}

size_t unpack_peek(const char *path, char *bytes, size_t size)
{
    Unpacker unpacker;
    size_t got = 0;
    if (unpack_open(&unpacker, path, &unpacker.error)) {
        unpacker.counts_progress = false;
        got = unpack_read(&unpacker, bytes, size);
    }
    unpack_close(&unpacker);
    return got;
}
