/* Cutting a stream into chunks of whole lines, and those into lines. */
#include "input/stream.h"

#include "base/buffer.h"
#include "base/error.h"
#include "text/byte_count.h"

/* The size of the part of `text` that ends with its last LF. */
static size_t whole_lines_size(const char *text, size_t size)
{
    const char *feed = memrchr(text, '\n', size);
    return feed != NULL ? (size_t)(feed - text) + 1 : 0;
}

/* A quote anywhere but at the start of a cell, as in 5" disk, is an ordinary character. */
static bool opens_cell(const char *start, const char *quote)
{
    while (quote > start && quote[-1] == ' ') {
        quote--;
    }
    return quote == start || (quote[-1] != '\0' && strchr(",;\t|\n", quote[-1]) != NULL);
}

/* Where the quoted cell whose content starts at `at` ends, or NULL if not before `end`. */
static const char *after_quoted_cell(const char *at, const char *end)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) != NULL && at + 1 < end) {
        if (at[1] != '"') {
            return at + 1;
        }
        at += 2;
    }
    return NULL;
}

/* The size of the part of `text` that ends with its last LF outside quotes. */
static size_t whole_records_size(PrText text)
{
    const char *end = text.data + text.size;
    size_t size = 0;
    for (const char *at = text.data; at != NULL;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        size_t lines = whole_lines_size(at, (size_t)((quote != NULL ? quote : end) - at));
        size = lines > 0 ? (size_t)(at - text.data) + lines : size;
        if (quote == NULL) {
            break;
        }
        at = opens_cell(text.data, quote) ? after_quoted_cell(quote + 1, end) : quote + 1;
    }
    return size;
}

static size_t chunk_size_within(const PrStream *stream, PrText text)
{
    return stream->mode == PR_READ_CSV ? whole_records_size(text)
                                       : whole_lines_size(text.data, text.size);
}

void stream_refuse_line(PrStream *stream)
{
    stream->file.has_failed = true;
    stream->is_overlong = true;
}

void stream_locate_fault(PrStream *stream, int64_t line)
{
    if (stream->is_overlong) {
        error_at(&stream->file.error, (Place){stream->file.name, line},
                 "a line is longer than the limit of %d MiB; %s", PR_LINE_LIMIT >> 20,
                 stream->mode == PR_READ_CSV ? "look for a quote that is never closed"
                                             : "check that this is the right kind of file");
    }
}

void chunk_set_text(PrChunk *chunk, PrBuffer *storage)
{
    memset(buffer_room(storage, PR_CHUNK_PADDING), 0, PR_CHUNK_PADDING);
    chunk->text = buffer_text(storage);
    chunk->lacks_line_end = storage->size > 0 && storage->data[storage->size - 1] != '\n';
}

/* Reads on, in doubling steps, until `storage` holds a whole line. False if the file ends first. */
static bool fill_chunk(PrStream *stream, size_t size, PrBuffer *storage)
{
    while (stream_append(stream, storage, size)) {
        size_t whole = chunk_size_within(stream, buffer_text(storage));
        if (whole > 0) {
            buffer_append(&stream->carried, pr_text_after(buffer_text(storage), whole));
            storage->size = whole;
            return true;
        }
        if (storage->size > PR_LINE_LIMIT) {
            stream_refuse_line(stream);
            break;
        }
        size_t allowed = PR_LINE_LIMIT + 1 - storage->size;
        size = storage->size < allowed ? storage->size : allowed;
    }
    return false;
}

bool stream_take_chunk(PrStream *stream, size_t size, PrBuffer *storage, PrChunk *chunk)
{
    buffer_clear(storage);
    buffer_append(storage, buffer_text(&stream->carried));
    buffer_clear(&stream->carried);
    stream->has_given_last_chunk = !fill_chunk(stream, size, storage);
    chunk->starts_file = !stream->has_given_chunk;
    chunk->ends_file = stream->has_given_last_chunk;
    chunk->is_cut = chunk->ends_file && stream->file.is_cut;
    chunk_set_text(chunk, storage);
    stream->has_given_chunk = true;
    return !stream->file.has_failed;
}

/* Reads into the padding, which holds no LF. */
bool input_next_chunk(PrStream *stream, PrChunk *chunk)
{
    if (stream->has_given_last_chunk) {
        return false;
    }
    *chunk = (PrChunk){.first_line = stream->lines_given + 1};
    if (!stream_take_chunk(stream, CHUNK_SIZE, &stream->chunk, chunk)) {
        stream_locate_fault(stream, chunk->first_line);
        return false;
    }
    stream->lines_given += text_count_lines(chunk->text);
    return true;
}

bool input_next_line(PrStream *stream, PrLine *line)
{
    while (stream->unread_lines.size == 0) {
        PrChunk chunk;
        if (!input_next_chunk(stream, &chunk)) {
            return false;
        }
        stream->unread_lines = chunk.text;
    }
    size_t unread = stream->unread_lines.size;
    line->text = pr_text_cut(&stream->unread_lines, '\n');
    line->lacks_end = line->text.size == unread;
    line->number = ++stream->line_number;
    while (line->text.size > 0 && line->text.data[line->text.size - 1] == '\r') {
        line->text.size--;
    }
    return true;
}
