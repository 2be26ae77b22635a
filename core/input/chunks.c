/* Reading files in chunks on the workers.
 *
 * Items are taken one at a time, so taking does as little as it can. A small file is opened and
 * read by its worker. Of a large plain file, taking only finds where a chunk ends. Anything else
 * must be read in sequence, which overlaps with the parsing of earlier chunks. */
#include "input/stream.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/workers.h"
#include "text/byte_count.h"
#include "text/log.h"

enum {
    SMALL_FILE_CHUNK_SIZE = 4 << 20, /* so that a small compressed file is one chunk too */
    LINE_END_WINDOW = 1 << 10,
    LINE_END_WINDOW_LIMIT = 64 << 10,
};

typedef enum Task { TASK_SMALL_FILE, TASK_RANGE, TASK_PARSE, TASK_REPORT_FAULT } Task;

/* One worker's item. */
typedef struct Slot {
    Task task;
    PrChunk chunk;
    PrBuffer storage;
    int64_t line_count;
    int64_t range_start;
    int64_t range_end;
    PrStream *stream;
    bool owns_stream; /* the slot with a file's last chunk does */
} Slot;

typedef struct Driver {
    const PrChunkJob *job;
    Slot *slots;
    /* Used while taking. */
    size_t file;
    PrStream *stream; /* of that file, once it is open */
    int64_t offset;   /* of its next chunk, if that is read as a range; else 0 */
    /* Used while delivering. */
    int64_t next_line;
} Driver;

static bool call_step(const Driver *driver, PrChunkStep step, size_t worker, PrError *error)
{
    return step == NULL || step(driver->job->context, &driver->slots[worker].chunk, worker, error);
}

/* The offset just past the first LF from `offset` on, or the file's size; -1 past the limit. */
static int64_t find_line_end(const Unpacker *file, int64_t offset)
{
    char window[LINE_END_WINDOW_LIMIT];
    int64_t start = offset;
    for (size_t size = LINE_END_WINDOW; offset < file->size; size = sizeof window) {
        int64_t got = unpack_read_at(file, offset, window, size);
        if (got <= 0) {
            return offset + 1; /* reading the range will meet the same trouble */
        }
        const char *feed = memchr(window, '\n', (size_t)got);
        if (feed != NULL) {
            int64_t end = offset + (feed - window) + 1;
            return end < file->size ? end : file->size;
        }
        offset += got;
        if (offset - start > PR_LINE_LIMIT - CHUNK_SIZE) {
            return -1;
        }
    }
    return file->size;
}

static void take_in_sequence(Driver *driver, Slot *slot)
{
    bool ok = stream_take_chunk(driver->stream, CHUNK_SIZE, &slot->storage, &slot->chunk);
    slot->task = ok ? TASK_PARSE : TASK_REPORT_FAULT;
}

static void take_range(Driver *driver, Slot *slot)
{
    Unpacker *file = &driver->stream->file;
    int64_t end = find_line_end(file, driver->offset + CHUNK_SIZE);
    if (end < 0) {
        /* Reading in sequence finds out which line it is, and whether it is too long. */
        file->offset = driver->offset;
        driver->offset = 0;
        take_in_sequence(driver, slot);
        return;
    }
    slot->task = TASK_RANGE;
    slot->range_start = driver->offset;
    slot->range_end = end;
    slot->chunk.ends_file = end == file->size;
    driver->offset = end;
}

/* After the first chunk of a plain file, the rest can be read as ranges. */
static void switch_to_ranges(Driver *driver)
{
    PrStream *stream = driver->stream;
    if (stream_is_verbatim(stream) && stream->mode != PR_READ_CSV && stream->ready.size == 0) {
        driver->offset = stream->file.offset - (int64_t)stream->carried.size;
        buffer_clear(&stream->carried);
    }
}

static bool take_first_chunk(Driver *driver, size_t worker, PrError *error)
{
    const PrChunkJob *job = driver->job;
    Slot *slot = &driver->slots[worker];
    driver->offset = 0;
    driver->stream = input_open(job->files[driver->file].path, job->mode, error);
    if (driver->stream == NULL) {
        return false;
    }
    take_in_sequence(driver, slot);
    switch_to_ranges(driver);
    return slot->task == TASK_REPORT_FAULT || call_step(driver, job->begin, worker, error);
}

static WorkTaken take(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    Driver *driver = context;
    Slot *slot = &driver->slots[worker];
    if (driver->file == driver->job->file_count) {
        return WORK_NONE_LEFT;
    }
    slot->chunk = (PrChunk){.file = driver->file};
    if (driver->stream != NULL && driver->offset > 0) {
        take_range(driver, slot);
    } else if (driver->stream != NULL) {
        take_in_sequence(driver, slot);
    } else if (driver->job->files[driver->file].size <= CHUNK_SIZE) {
        slot->task = TASK_SMALL_FILE;
    } else if (!take_first_chunk(driver, worker, error)) {
        return WORK_FAILED;
    }
    slot->stream = driver->stream;
    slot->owns_stream =
        slot->task == TASK_SMALL_FILE || slot->task == TASK_REPORT_FAULT || slot->chunk.ends_file;
    if (slot->owns_stream) {
        driver->stream = NULL;
        driver->file++;
    }
    return WORK_TAKEN;
}

static bool read_range(Slot *slot, PrError *error)
{
    const Unpacker *file = &slot->stream->file;
    size_t size = (size_t)(slot->range_end - slot->range_start);
    buffer_clear(&slot->storage);
    char *room = buffer_room(&slot->storage, size + PR_CHUNK_PADDING);
    int64_t got = unpack_read_at(file, slot->range_start, room, size);
    if (got < 0) {
        return error_errno(error, "read", file->name);
    }
    progress_add_bytes(got);
    buffer_advance(&slot->storage, (size_t)got);
    chunk_set_text(&slot->chunk, &slot->storage);
    slot->chunk.is_cut = slot->chunk.ends_file && (size_t)got < size;
    return true;
}

static void read_small_file_chunk(Slot *slot)
{
    slot->chunk.first_line = 0;
    bool ok = stream_take_chunk(slot->stream, SMALL_FILE_CHUNK_SIZE, &slot->storage, &slot->chunk);
    slot->task = ok ? TASK_SMALL_FILE : TASK_REPORT_FAULT;
}

static bool start_small_file(Driver *driver, size_t worker, PrError *error)
{
    const PrChunkJob *job = driver->job;
    Slot *slot = &driver->slots[worker];
    slot->stream = input_open(job->files[slot->chunk.file].path, job->mode, error);
    if (slot->stream == NULL) {
        return false;
    }
    read_small_file_chunk(slot);
    return slot->task == TASK_REPORT_FAULT || call_step(driver, job->begin, worker, error);
}

static bool parse_chunk(Driver *driver, size_t worker, PrError *error)
{
    Slot *slot = &driver->slots[worker];
    if (slot->task == TASK_REPORT_FAULT) {
        return true;
    }
    slot->line_count = text_count_lines(slot->chunk.text);
    return call_step(driver, driver->job->parse, worker, error);
}

static bool work(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    Driver *driver = context;
    Slot *slot = &driver->slots[worker];
    if (slot->task == TASK_SMALL_FILE && !start_small_file(driver, worker, error)) {
        return false;
    }
    if (slot->task == TASK_RANGE && !read_range(slot, error)) {
        return false;
    }
    return parse_chunk(driver, worker, error);
}

static bool deliver_chunk(Driver *driver, size_t worker, PrError *error)
{
    Slot *slot = &driver->slots[worker];
    if (slot->chunk.starts_file) {
        driver->next_line = 1;
    }
    if (slot->task == TASK_REPORT_FAULT) {
        stream_locate_fault(slot->stream, driver->next_line);
        *error = slot->stream->file.error;
        return false;
    }
    slot->chunk.first_line = driver->next_line;
    driver->next_line += slot->line_count;
    return call_step(driver, driver->job->deliver, worker, error);
}

static void release_stream(Slot *slot)
{
    if (slot->owns_stream) {
        input_close(slot->stream, NULL);
    }
    slot->stream = NULL;
}

static bool deliver(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    Driver *driver = context;
    Slot *slot = &driver->slots[worker];
    bool ok = deliver_chunk(driver, worker, error);
    /* A small file may have grown, or be very well compressed. */
    while (ok && slot->task == TASK_SMALL_FILE && !slot->chunk.ends_file) {
        read_small_file_chunk(slot);
        ok = parse_chunk(driver, worker, error) && deliver_chunk(driver, worker, error);
    }
    release_stream(slot);
    return ok;
}

bool input_read_chunks(const PrChunkJob *job, PrError *error)
{
    size_t slot_count = workers_count();
    Driver driver = {.job = job, .slots = mem_allocate(slot_count, sizeof *driver.slots)};
    bool ok = workers_stream(take, work, deliver, &driver, error);
    for (size_t i = 0; i < slot_count; i++) {
        release_stream(&driver.slots[i]);
        buffer_release(&driver.slots[i].storage);
    }
    input_close(driver.stream, NULL);
    free(driver.slots);
    return ok;
}
