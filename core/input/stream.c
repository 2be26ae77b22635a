/* Opening a file, and reading it as bytes. */
#include "input/stream.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

enum { SNIFF_SIZE = 4 << 10, SNIFF_LIMIT = 1 << 20, DECODE_SIZE = 64 << 10 };

static bool needs_decoding(const PrStream *stream)
{
    return stream->decoder.converts || stream->decoder.lines_end_in_cr;
}

bool stream_is_verbatim(const PrStream *stream)
{
    return stream->file.packing == PACKING_NONE && !needs_decoding(stream);
}

static PrText read_undecoded(PrStream *stream, size_t size)
{
    buffer_clear(&stream->undecoded);
    char *room = buffer_room(&stream->undecoded, size);
    return (PrText){room, unpack_read(&stream->file, room, size)};
}

/* Whether the text so far settles how lines end: an LF does, unless CRs outnumber it. */
static bool shows_line_ends(PrText text)
{
    bool has_feed = memchr(text.data, '\n', text.size) != NULL;
    if (text.size >= INPUT_HEAD_SIZE) {
        return has_feed || memchr(text.data, '\r', text.size - 1) != NULL ||
               memchr(text.data, '\0', text.size) != NULL || text.size >= SNIFF_LIMIT;
    }
    return has_feed && !encoding_lines_end_in_cr(text);
}

/* Decodes the file's start, from which its encoding and line ends are learnt. Returns what
 * encoding_obstacle makes of it. */
static const char *start_text(PrStream *stream, const char *path)
{
    PrText bytes = read_undecoded(stream, SNIFF_SIZE);
    decoder_start(&stream->decoder, path, &bytes);
    decoder_append(&stream->decoder, bytes, &stream->decoded);
    while (bytes.size > 0 && !shows_line_ends(buffer_text(&stream->decoded))) {
        bytes = read_undecoded(stream, DECODE_SIZE);
        decoder_append(&stream->decoder, bytes, &stream->decoded);
    }
    stream->decoder.lines_end_in_cr = encoding_lines_end_in_cr(buffer_text(&stream->decoded));
    decoder_mend_line_ends(&stream->decoder, &stream->decoded);
    stream->ready = buffer_text(&stream->decoded);
    return encoding_obstacle(stream->ready);
}

static PrStream *open_bytes(const char *path, PrReadMode mode, PrError *error)
{
    PrStream *stream = mem_allocate(1, sizeof *stream);
    stream->mode = mode;
    if (!unpack_open(&stream->file, path, error)) {
        input_close(stream, NULL);
        return NULL;
    }
    return stream;
}

PrStream *input_open(const char *path, PrReadMode mode, PrError *error)
{
    PrStream *stream = open_bytes(path, mode, error);
    const char *obstacle =
        stream != NULL && mode != PR_READ_BINARY ? start_text(stream, path) : NULL;
    if (obstacle != NULL) {
        error_set(error, "cannot read %s: %s", stream->file.name, obstacle);
        input_close(stream, NULL);
        return NULL;
    }
    return stream;
}

bool input_close(PrStream *stream, PrError *error)
{
    if (stream == NULL) {
        return true;
    }
    bool ok = !stream->file.has_failed;
    if (!ok && error != NULL) {
        *error = stream->file.error;
    }
    unpack_close(&stream->file);
    decoder_release(&stream->decoder);
    buffer_release(&stream->undecoded);
    buffer_release(&stream->decoded);
    buffer_release(&stream->carried);
    buffer_release(&stream->chunk);
    free(stream);
    return ok;
}

bool input_is_cut(const PrStream *stream)
{
    return stream->file.is_cut;
}

/* False at the end. */
static bool decode_more(PrStream *stream)
{
    PrText bytes = read_undecoded(stream, DECODE_SIZE);
    buffer_clear(&stream->decoded);
    decoder_append(&stream->decoder, bytes, &stream->decoded);
    decoder_mend_line_ends(&stream->decoder, &stream->decoded);
    stream->ready = buffer_text(&stream->decoded);
    return bytes.size > 0 || stream->ready.size > 0;
}

size_t input_read(PrStream *stream, void *bytes, size_t size)
{
    char *out = bytes;
    size_t done = 0;
    while (done < size) {
        if (stream->ready.size > 0) {
            size_t count = size - done < stream->ready.size ? size - done : stream->ready.size;
            memcpy(out + done, stream->ready.data, count);
            stream->ready = pr_text_after(stream->ready, count);
            done += count;
        } else if (!needs_decoding(stream)) {
            return done + unpack_read(&stream->file, out + done, size - done);
        } else if (!decode_more(stream)) {
            break;
        }
    }
    return done;
}

/* How much to ask for at once, so that a small file gets a small buffer. */
static size_t step_size(const PrStream *stream)
{
    if (!stream_is_verbatim(stream)) {
        return CHUNK_SIZE;
    }
    return (size_t)(stream->file.size - stream->file.offset) + stream->ready.size + 1;
}

bool stream_append(PrStream *stream, PrBuffer *buffer, size_t size)
{
    while (size > 0) {
        size_t step = size < step_size(stream) ? size : step_size(stream);
        size_t got = input_read(stream, buffer_room(buffer, step + PR_CHUNK_PADDING), step);
        buffer_advance(buffer, got);
        if (got < step) {
            return false;
        }
        size -= step;
    }
    return true;
}

static bool fail_too_big(const PrStream *stream, size_t limit, PrError *error)
{
    enum { MEBIBYTE = 1 << 20 };
    bool is_round = limit >= MEBIBYTE && limit % MEBIBYTE == 0;
    return error_set(error, "%s: larger than the limit of %zu %s for such a file",
                     stream->file.name, is_round ? limit / MEBIBYTE : limit,
                     is_round ? "MiB" : "bytes");
}

static bool read_to_end(PrStream *stream, size_t limit, PrBuffer *content, PrError *error)
{
    if (stream_is_verbatim(stream) && step_size(stream) - 1 > limit) {
        return fail_too_big(stream, limit, error);
    }
    char extra = 0;
    if (stream_append(stream, content, limit) && input_read(stream, &extra, 1) == 1) {
        return fail_too_big(stream, limit, error);
    }
    if (input_is_cut(stream)) {
        return error_set(error, "%s: the file is cut short; fetch it again", stream->file.name);
    }
    return true;
}

bool input_read_file(const char *path, PrReadMode mode, size_t limit, PrBuffer *content,
                     PrError *error)
{
    PrStream *stream = input_open(path, mode, error);
    if (stream == NULL) {
        return false;
    }
    bool ok = read_to_end(stream, limit, content, error);
    return input_close(stream, error) && ok;
}

bool input_read_head(const char *path, PrBuffer *storage, PrSample *sample, PrError *error)
{
    PrStream *stream = open_bytes(path, PR_READ_TEXT, error);
    if (stream == NULL) {
        return false;
    }
    stream->file.counts_progress = false;
    start_text(stream, path);
    buffer_clear(storage);
    bool has_more = stream_append(stream, storage, INPUT_HEAD_SIZE);
    bool ok = input_close(stream, error);
    *sample = (PrSample){.path = path, .head = buffer_text(storage), .is_whole = ok && !has_more};
    return ok || storage->size > 0;
}
