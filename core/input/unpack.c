#include "input/unpack.h"

#include "base/error.h"
#include "base/memory.h"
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
    MAGIC_SIZE = 4,
    GZIP_FIRST_BYTE = 0x1F,
    INFLATE_STEP_SIZE = 1 << 30, /* ISA-L counts in 32 bits */
    /* Logs and traces shrink 5 to 100 times. Far beyond that is filler, which would cost minutes.
     */
    EXPANSION_FREE_SIZE = 256 << 20,
    EXPANSION_LIMIT = 500,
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
    return PACKING_NONE;
}

static void start_decoder(Unpacker *unpacker)
{
    unpacker->block = mem_resize(NULL, BLOCK_SIZE, 1);
    if (unpacker->packing == PACKING_GZIP) {
        unpacker->gzip = mem_resize(NULL, 1, sizeof *unpacker->gzip);
        return;
    }
    unpacker->zstd = ZSTD_createDCtx();
    if (unpacker->zstd == NULL) {
        mem_exhausted();
    }
}

bool unpack_open(Unpacker *unpacker, const char *path, PrError *error)
{
    char *name = mem_copy(pr_text_of(spool_display_name(path)));
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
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
    if (unpacker->packing != PACKING_NONE) {
        start_decoder(unpacker);
    }
    return true;
}

void unpack_close(Unpacker *unpacker)
{
    if (unpacker->descriptor >= 0) {
        close(unpacker->descriptor);
    }
    ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker->gzip);
    free(unpacker->block);
    free(unpacker->name);
}

/* As pread. On AMD's Zen 3 the kernel copies four times slower to an address that lies 1 to 31
 * bytes further into its page than the source does, and that is where malloc puts every large
 * block. Reading to a later address and moving the bytes back costs far less. */
static ssize_t read_some(int descriptor, char *bytes, size_t size, off_t offset)
{
    enum { PAGE = 4096, HARMLESS_SKEW = 32, LEAST_SIZE = 4 * PAGE };
    size_t skew = ((uintptr_t)bytes - (uintptr_t)offset) % PAGE;
    if (skew == 0 || skew >= HARMLESS_SKEW || size < LEAST_SIZE) {
        return pread(descriptor, bytes, size, offset);
    }
    ssize_t got = pread(descriptor, bytes + HARMLESS_SKEW, size - HARMLESS_SKEW, offset);
    if (got > 0) {
        memmove(bytes, bytes + HARMLESS_SKEW, (size_t)got);
    }
    return got;
}

int64_t unpack_read_at(const Unpacker *unpacker, int64_t offset, char *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        ssize_t got =
            read_some(unpacker->descriptor, bytes + done, size - done, offset + (off_t)done);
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

static void check_expansion(Unpacker *unpacker)
{
    if (unpacker->produced > EXPANSION_FREE_SIZE &&
        unpacker->produced / EXPANSION_LIMIT > unpacker->offset) {
        unpacker->has_failed = true;
        error_set(&unpacker->error,
                  "%s: expands past the limit of %d times its size; if that is as it should be, "
                  "decompress it first",
                  unpacker->name, EXPANSION_LIMIT);
    }
}

static size_t decompress_some(Unpacker *unpacker, char *bytes, size_t size)
{
    if (unpacker->unused.size == 0) {
        size_t got = read_stored(unpacker, unpacker->block, BLOCK_SIZE);
        unpacker->unused = (PrText){unpacker->block, got};
    }
    /* A decoder may hold output back, so the end comes only when it yields none from no input. */
    bool is_starved = unpacker->unused.size == 0;
    size_t produced = unpacker->packing == PACKING_GZIP ? inflate_some(unpacker, bytes, size)
                                                        : unzstd_some(unpacker, bytes, size);
    if (is_starved && produced == 0) {
        unpacker->has_ended = true;
        unpacker->is_cut |= unpacker->inside_member;
    }
    unpacker->produced += (int64_t)produced;
    check_expansion(unpacker);
    return produced;
}

size_t unpack_read(Unpacker *unpacker, char *bytes, size_t size)
{
    if (unpacker->packing == PACKING_NONE) {
        return unpacker->has_failed ? 0 : read_stored(unpacker, bytes, size);
    }
    size_t done = 0;
    while (done < size && !unpacker->has_ended && !unpacker->has_failed) {
        done += decompress_some(unpacker, bytes + done, size - done);
    }
    return done;
}
