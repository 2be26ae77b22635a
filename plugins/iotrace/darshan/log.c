#include "iotrace/darshan/log.h"

#include <stdlib.h>

enum {
    MAGIC = 6567223,
    PREAMBLE_SIZE = 16, /* the version and the magic number */
    COMPRESSION_OFFSET = 16,
    LARGEST_HEADER = 1328,
    JOB_METADATA_SIZE = 1024,
    JOB_TEXT_LIMIT = 1 << 20,
    MOST_RANKS = 1 << 26,
};

#define LATEST_SECOND INT64_C(9000000000)

typedef struct HeaderLayout {
    size_t size;
    size_t slot_count;
    size_t partial_flags; /* these are offsets; the modules' extents follow the names' */
    size_t names;
    size_t versions;
} HeaderLayout;

static const HeaderLayout SMALL_HEADER = {360, 16, 20, 24, 296};
static const HeaderLayout LARGE_HEADER = {LARGEST_HEADER, MOST_SLOTS, 24, 32, 1072};

static const char *const FORMAT_NAMES[] = {"3.00", "3.10", "3.20", "3.21", "3.41"};

/* In the order of their slots, from 1. A module that a format lacks takes no slot in it. */
static const struct {
    const char *name;
    Format since;
} MODULES[] = {
    {"POSIX", FORMAT_3_00},     {"MPI-IO", FORMAT_3_00},       {"H5F", FORMAT_3_00},
    {"H5D", FORMAT_3_20},       {"PNETCDF_FILE", FORMAT_3_00}, {"PNETCDF_VAR", FORMAT_3_41},
    {"BG/Q", FORMAT_3_00},      {"LUSTRE", FORMAT_3_00},       {"STDIO", FORMAT_3_00},
    {"DXT_POSIX", FORMAT_3_00}, {"DXT_MPIIO", FORMAT_3_00},    {"MDHIM", FORMAT_3_00},
    {"APXC", FORMAT_3_20},      {"APMPI", FORMAT_3_20},        {"HEATMAP", FORMAT_3_20},
    {"DFS", FORMAT_3_41},       {"DAOS", FORMAT_3_41},
};

static const char *module_in_slot(Format format, size_t slot)
{
    size_t number = 0;
    for (size_t i = 0; i < PR_COUNT(MODULES); i++) {
        if (MODULES[i].since <= format && ++number == slot) {
            return MODULES[i].name;
        }
    }
    return NULL;
}

static bool has_magic_in_order(const char *preamble, bool is_big_endian)
{
    return log_integer(&(Log){.is_big_endian = is_big_endian}, preamble, 1) == MAGIC;
}

bool log_has_magic(PrText head)
{
    return head.size >= PREAMBLE_SIZE &&
           (has_magic_in_order(head.data, false) || has_magic_in_order(head.data, true));
}

static bool take_format(const char *preamble, Log *log, PrError *error)
{
    log->is_big_endian = has_magic_in_order(preamble, true);
    PrText version = {preamble, strnlen(preamble, WORD_SIZE)};
    for (Format format = 0; format < PR_COUNT(FORMAT_NAMES); format++) {
        if (pr_text_is(version, FORMAT_NAMES[format])) {
            log->format = format;
            return true;
        }
    }
    return pr_fail(error, "%s: Darshan log format %s is not one of 3.00 to 3.41; %s",
                   log->file->name, pr_intern(version),
                   pr_text_starts(version, "2.") ? "read it with Darshan 2's own tools"
                                                 : "it may need a newer perfreport");
}

static Extent extent_at(const Log *log, const char *bytes, size_t index)
{
    return (Extent){(uint64_t)log_integer(log, bytes, 2 * index),
                    (uint64_t)log_integer(log, bytes, 2 * index + 1)};
}

static void take_slots(const char *header, const HeaderLayout *layout, Log *log)
{
    const char *flag_bytes = header + layout->partial_flags;
    uint64_t flags = layout == &LARGE_HEADER ? (uint64_t)log_integer(log, flag_bytes, 0)
                                             : log_half_word(log, flag_bytes);
    log->names = extent_at(log, header + layout->names, 0);
    for (size_t i = 0; i < layout->slot_count; i++) {
        Slot slot = {.number = i,
                     .module = module_in_slot(log->format, i),
                     .extent = extent_at(log, header + layout->names, i + 1),
                     .version =
                         log_half_word(log, header + layout->versions + i * sizeof(uint32_t)),
                     .is_partial = (flags >> i & 1) != 0};
        if (slot.extent.size > 0 || (slot.is_partial && slot.module != NULL)) {
            log->slots = pr_array_append(log->slots, log->slot_count, sizeof *log->slots);
            log->slots[log->slot_count++] = slot;
        }
    }
}

static uint64_t unpacked_size(const PrFile *file)
{
    PrError ignored;
    PrStream *stream = pr_stream_open(file->path, PR_READ_BINARY, &ignored);
    char block[LARGEST_HEADER];
    uint64_t size = 0;
    size_t got = 0;
    while (stream != NULL && (got = pr_stream_read(stream, block, sizeof block)) > 0) {
        size += got;
    }
    pr_stream_close(stream, NULL);
    return size;
}

/* The job's data has no entry in the header: it runs up to whatever comes next. */
static uint64_t job_end(const Log *log)
{
    uint64_t end = log->names.offset;
    for (size_t i = 0; end == 0 && i < log->slot_count; i++) {
        end = log->slots[i].extent.offset;
    }
    return end != 0 ? end : unpacked_size(log->file);
}

static bool is_date(int64_t seconds, int64_t nanoseconds)
{
    return seconds >= 0 && seconds < LATEST_SECOND && nanoseconds >= 0 && nanoseconds < PR_SECOND;
}

static bool take_job_numbers(Region *region, Log *log)
{
    enum { MOST_WORDS = 7 };
    bool is_precise = log->format == FORMAT_3_41;
    char words[MOST_WORDS * WORD_SIZE];
    if (!region_read(region, words, (is_precise ? MOST_WORDS : MOST_WORDS - 2) * WORD_SIZE)) {
        return false;
    }
    size_t next = 0;
    log->user = log_integer(log, words, next++);
    int64_t start = log_integer(log, words, next++);
    int64_t start_nanoseconds = is_precise ? log_integer(log, words, next++) : 0;
    int64_t end = log_integer(log, words, next++);
    int64_t end_nanoseconds = is_precise ? log_integer(log, words, next++) : 0;
    log->ranks = log_integer(log, words, next++);
    log->job = log_integer(log, words, next);
    if (!is_date(start, start_nanoseconds) || !is_date(end, end_nanoseconds) || end < start) {
        return region_fail(region, "the start or end time is impossible");
    }
    if (log->ranks < 1 || log->ranks > MOST_RANKS) {
        return region_fail(region, "the number of ranks is not between 1 and 67,108,864");
    }
    log->start = start * PR_SECOND + start_nanoseconds;
    /* Whole seconds count both the first and the last. */
    double rest =
        is_precise ? (double)(end_nanoseconds - start_nanoseconds) / (double)PR_SECOND : 1;
    log->runtime = fmax(0, (double)(end - start) + rest);
    return true;
}

static bool take_job(Region *region, Log *log)
{
    char block[JOB_METADATA_SIZE];
    if (!take_job_numbers(region, log) || !region_read(region, block, sizeof block)) {
        return false;
    }
    PrBuffer text = {0};
    size_t got = 0;
    while (text.size < JOB_TEXT_LIMIT &&
           (got = region_read_some(region, block, sizeof block)) > 0) {
        pr_append(&text, (PrText){block, got});
    }
    log->text = pr_copy(pr_text_of(text.data != NULL ? text.data : ""));
    free(text.data);
    return !region_has_failed(region);
}

static bool read_header(Region *region, Log *log, PrError *error)
{
    char header[LARGEST_HEADER];
    region_enter(region, "header", (Extent){0, PREAMBLE_SIZE}, COMPRESSION_NONE);
    if (!region_read(region, header, PREAMBLE_SIZE) || !take_format(header, log, error)) {
        return false;
    }
    const HeaderLayout *layout = log->format == FORMAT_3_41 ? &LARGE_HEADER : &SMALL_HEADER;
    Extent rest = {PREAMBLE_SIZE, layout->size - PREAMBLE_SIZE};
    region_enter(region, "header", rest, COMPRESSION_NONE);
    if (!region_read(region, header + PREAMBLE_SIZE, rest.size)) {
        return false;
    }
    uint32_t compression = (unsigned char)header[COMPRESSION_OFFSET];
    if (compression > COMPRESSION_NONE) {
        return region_fail(region, "the kind of compression is unknown");
    }
    log->compression = (Compression)compression;
    take_slots(header, layout, log);
    uint64_t end = job_end(log);
    if (end <= layout->size) {
        return region_fail(region, "there is no room for the job's description");
    }
    region_enter(region, "job", (Extent){layout->size, end - layout->size}, log->compression);
    return true;
}

bool log_load(const PrFile *file, Log *log, PrError *error)
{
    *log = (Log){.file = file};
    Region *region = region_open(file, error);
    bool ok = read_header(region, log, error) && take_job(region, log);
    region_close(region);
    return ok;
}

void log_release(Log *log)
{
    free(log->slots);
    free(log->text);
}
