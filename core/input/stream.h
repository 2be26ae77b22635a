/* The inside of a PrStream, shared by the files that implement input.h. */
#ifndef INPUT_STREAM_H
#define INPUT_STREAM_H

#include "input/encoding.h"
#include "input/input.h"
#include "input/unpack.h"

enum { CHUNK_SIZE = 256 << 10 };

struct PrStream {
    Unpacker file; /* also holds the stream's fault, if there is one */
    PrReadMode mode;
    Decoder decoder;
    PrBuffer undecoded;
    PrBuffer decoded;
    PrText ready; /* the part of `decoded` not yet read */

    PrBuffer carried; /* read, but past the end of the last chunk */
    bool has_given_chunk;
    bool has_given_last_chunk;
    bool is_overlong; /* the fault is a line past the limit, and awaits the line's number */

    PrBuffer chunk; /* for next_chunk and next_line */
    int64_t lines_given;
    PrText unread_lines;
    int64_t line_number;
};

/* Appends up to `size` bytes, and returns whether there were that many. */
bool stream_append(PrStream *stream, PrBuffer *buffer, size_t size);

/* Whether what is read equals the bytes on disk, so that parts can be read in any order. */
bool stream_is_verbatim(const PrStream *stream);

/* Replaces the content of `storage` with the next `size` bytes or so, in whole lines, and
 * describes them in `chunk`, apart from `file` and `first_line`. False after a fault. */
bool stream_take_chunk(PrStream *stream, size_t size, PrBuffer *storage, PrChunk *chunk);

/* Pads the content of `storage`, and makes it the chunk's text. */
void chunk_set_text(PrChunk *chunk, PrBuffer *storage);

/* Records that the next line is too long. */
void stream_refuse_line(PrStream *stream);
/* Completes the message of a fault, given the number of the first line that was not delivered. */
void stream_locate_fault(PrStream *stream, int64_t line);

#endif
