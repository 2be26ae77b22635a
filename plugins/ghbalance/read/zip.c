#include "ghbalance/read/zip.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#define LOCAL_MARK "PK\3\4"
#define ENTRY_MARK "PK\1\2"
#define END_MARK "PK\5\6"

/* Where the fields lie in each record, and its size before any names. */
enum { LOCAL_NAME_SIZE = 26, LOCAL_EXTRA_SIZE = 28, LOCAL_SIZE = 30 };
enum { END_DIRECTORY_SIZE = 12, END_DIRECTORY_OFFSET = 16, END_SIZE = 22 };
enum {
    ENTRY_FLAGS = 8,
    ENTRY_METHOD = 10,
    ENTRY_CHECKSUM = 16,
    ENTRY_STORED_SIZE = 20,
    ENTRY_FULL_SIZE = 24,
    ENTRY_NAME_SIZE = 28,
    ENTRY_EXTRA_SIZE = 30,
    ENTRY_COMMENT_SIZE = 32,
    ENTRY_OFFSET = 42,
    ENTRY_SIZE = 46
};
enum { METHOD_STORED = 0, METHOD_DEFLATED = 8, FLAG_ENCRYPTED = 1, EXTRA_ZIP64 = 1 };
enum { MARK_SIZE = 4, LONGEST_COMMENT = 0xFFFF, PIECE_SIZE = 128 * 1024 };

bool zip_recognises(PrText head)
{
    return pr_text_starts(head, LOCAL_MARK) || pr_text_starts(head, END_MARK);
}

bool zip_is_archive(const PrFile *file)
{
    char head[MARK_SIZE] = {0};
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool has_head = read(descriptor, head, sizeof head) == MARK_SIZE;
    close(descriptor);
    return has_head && zip_recognises((PrText){head, sizeof head});
}

static uint64_t little_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | (unsigned char)bytes[size];
    }
    return value;
}

static bool damaged(const Zip *zip, PrError *error)
{
    return pr_fail(error, "%s: the zip archive is damaged or cut short; download it again",
                   zip->file->name);
}

static bool read_at(const Zip *zip, uint64_t offset, void *bytes, size_t size, PrError *error)
{
    return (offset <= (uint64_t)zip->file->size &&
            pread(zip->descriptor, bytes, size, (off_t)offset) == (ssize_t)size) ||
           damaged(zip, error);
}

/* A field that reads all ones has its real value in the Zip64 extra record. */
static void widen_fields(ZipMember *member, PrText extra)
{
    uint64_t *fields[] = {&member->size, &member->stored_size, &member->offset};
    while (extra.size >= 4 && little_endian(extra.data + 2, 2) <= extra.size - 4) {
        PrText values = {extra.data + 4, little_endian(extra.data + 2, 2)};
        bool is_zip64 = little_endian(extra.data, 2) == EXTRA_ZIP64;
        extra = pr_text_after(extra, 4 + values.size);
        for (size_t i = 0; is_zip64 && i < PR_COUNT(fields); i++) {
            if (*fields[i] == UINT32_MAX && values.size >= sizeof(uint64_t)) {
                *fields[i] = little_endian(values.data, sizeof(uint64_t));
                values = pr_text_after(values, sizeof(uint64_t));
            }
        }
    }
}

static bool take_entry(PrText *directory, ZipMember *member)
{
    const char *entry = directory->data;
    if (directory->size < ENTRY_SIZE || !pr_text_starts(*directory, ENTRY_MARK)) {
        return false;
    }
    size_t name_size = little_endian(entry + ENTRY_NAME_SIZE, 2);
    size_t extra_size = little_endian(entry + ENTRY_EXTRA_SIZE, 2);
    size_t size =
        ENTRY_SIZE + name_size + extra_size + little_endian(entry + ENTRY_COMMENT_SIZE, 2);
    if (size > directory->size) {
        return false;
    }
    *member = (ZipMember){
        .name = pr_intern((PrText){entry + ENTRY_SIZE, name_size}),
        .offset = little_endian(entry + ENTRY_OFFSET, 4),
        .stored_size = little_endian(entry + ENTRY_STORED_SIZE, 4),
        .size = little_endian(entry + ENTRY_FULL_SIZE, 4),
        .checksum = little_endian(entry + ENTRY_CHECKSUM, 4),
        .method = little_endian(entry + ENTRY_METHOD, 2),
        .is_encrypted = little_endian(entry + ENTRY_FLAGS, 2) & FLAG_ENCRYPTED,
    };
    widen_fields(member, (PrText){entry + ENTRY_SIZE + name_size, extra_size});
    *directory = pr_text_after(*directory, size);
    return true;
}

static bool list_members(Zip *zip, PrText directory, PrError *error)
{
    /* Members that share their bytes could make a small archive endless. */
    uint64_t unclaimed = (uint64_t)zip->file->size;
    while (directory.size > 0) {
        ZipMember member;
        if (!take_entry(&directory, &member) || member.stored_size > unclaimed) {
            return damaged(zip, error);
        }
        unclaimed -= member.stored_size;
        if (!pr_text_ends(pr_text_of(member.name), "/")) {
            zip->members = pr_array_append(zip->members, zip->count, sizeof member);
            zip->members[zip->count++] = member;
        }
    }
    return true;
}

static bool find_directory(const Zip *zip, uint64_t *offset, size_t *size, PrError *error)
{
    char tail[END_SIZE + LONGEST_COMMENT] = {0};
    size_t file_size = (size_t)zip->file->size;
    size_t tail_size = file_size < sizeof tail ? file_size : sizeof tail;
    if (!read_at(zip, file_size - tail_size, tail, tail_size, error)) {
        return false;
    }
    for (size_t end = tail_size; end >= END_SIZE; end--) {
        const char *record = tail + end - END_SIZE;
        if (memcmp(record, END_MARK, MARK_SIZE) == 0) {
            *offset = little_endian(record + END_DIRECTORY_OFFSET, 4);
            *size = little_endian(record + END_DIRECTORY_SIZE, 4);
            if (*offset == UINT32_MAX) {
                return pr_fail(error, "%s: the archive is over the limit of 4 GiB; unpack it first",
                               zip->file->name);
            }
            return *offset + *size <= file_size || damaged(zip, error);
        }
    }
    return damaged(zip, error);
}

bool zip_open(Zip *zip, const PrFile *file, PrError *error)
{
    *zip = (Zip){.file = file, .descriptor = open(file->path, O_RDONLY | O_CLOEXEC)};
    uint64_t offset = 0;
    size_t size = 0;
    if (zip->descriptor < 0) {
        return pr_fail(error, "cannot open %s: %s", file->name, strerror(errno));
    }
    if (!find_directory(zip, &offset, &size, error)) {
        return false;
    }
    char *directory = pr_allocate(size + 1, 1);
    bool ok = read_at(zip, offset, directory, size, error) &&
              list_members(zip, (PrText){directory, size}, error);
    free(directory);
    return ok;
}

void zip_close(Zip *zip)
{
    if (zip->descriptor >= 0) {
        close(zip->descriptor);
    }
    free(zip->members);
}

typedef struct Extraction {
    const Zip *zip;
    ZipSink sink;
    void *context;
    z_stream inflater;
    uLong checksum;
    uint64_t left; /* of the size that the directory promises */
    Bytef stored[PIECE_SIZE];
    Bytef inflated[PIECE_SIZE];
} Extraction;

static bool pass_on(Extraction *extraction, const Bytef *bytes, size_t size, PrError *error)
{
    if (size > extraction->left) {
        return damaged(extraction->zip, error);
    }
    extraction->left -= size;
    extraction->checksum = crc32(extraction->checksum, bytes, (uInt)size);
    return size == 0 ||
           extraction->sink(extraction->context, (PrText){(const char *)bytes, size}, error);
}

static bool inflate_piece(Extraction *extraction, size_t size, PrError *error)
{
    z_stream *inflater = &extraction->inflater;
    inflater->next_in = extraction->stored;
    inflater->avail_in = (uInt)size;
    do {
        inflater->next_out = extraction->inflated;
        inflater->avail_out = PIECE_SIZE;
        int status = inflate(inflater, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
            return damaged(extraction->zip, error);
        }
        if (!pass_on(extraction, extraction->inflated, PIECE_SIZE - inflater->avail_out, error)) {
            return false;
        }
    } while (inflater->avail_out == 0);
    return true;
}

static bool extract(Extraction *extraction, const ZipMember *member, PrError *error)
{
    const Zip *zip = extraction->zip;
    char header[LOCAL_SIZE] = {0};
    if (!read_at(zip, member->offset, header, sizeof header, error)) {
        return false;
    }
    uint64_t start = member->offset + LOCAL_SIZE + little_endian(header + LOCAL_NAME_SIZE, 2) +
                     little_endian(header + LOCAL_EXTRA_SIZE, 2);
    for (uint64_t done = 0; done < member->stored_size; done += PIECE_SIZE) {
        uint64_t left = member->stored_size - done;
        size_t size = left < PIECE_SIZE ? left : PIECE_SIZE;
        if (!read_at(zip, start + done, extraction->stored, size, error) ||
            !(member->method == METHOD_STORED ? pass_on(extraction, extraction->stored, size, error)
                                              : inflate_piece(extraction, size, error))) {
            return false;
        }
    }
    return (extraction->left == 0 && extraction->checksum == member->checksum) ||
           damaged(zip, error);
}

bool zip_read(const Zip *zip, const ZipMember *member, ZipSink sink, void *context, PrError *error)
{
    if (member->is_encrypted ||
        (member->method != METHOD_STORED && member->method != METHOD_DEFLATED)) {
        return pr_fail(
            error, "%s: %s is encrypted, or packed by a method other than deflate; unpack it first",
            zip->file->name, member->name);
    }
    Extraction *extraction = pr_allocate(1, sizeof *extraction);
    extraction->zip = zip;
    extraction->sink = sink;
    extraction->context = context;
    extraction->left = member->size;
    bool ok = inflateInit2(&extraction->inflater, -MAX_WBITS) == Z_OK
                  ? extract(extraction, member, error)
                  : pr_fail(error, "%s: out of memory", zip->file->name);
    inflateEnd(&extraction->inflater);
    free(extraction);
    return ok;
}
