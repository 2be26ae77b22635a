/* Reading files, for the core and for plugins. The contracts are those of PrInputApi. */
#ifndef INPUT_INPUT_H
#define INPUT_INPUT_H

#include <perfreport/plugin.h>

extern const PrInputApi input_api;

PrStream *input_open(const char *path, PrReadMode mode, PrError *error);
bool input_close(PrStream *stream, PrError *error);
size_t input_read(PrStream *stream, void *bytes, size_t size);
bool input_next_line(PrStream *stream, PrLine *line);
bool input_next_chunk(PrStream *stream, PrChunk *chunk);
bool input_is_cut(const PrStream *stream);
bool input_read_file(const char *path, PrReadMode mode, size_t limit, PrBuffer *content,
                     PrError *error);
bool input_read_chunks(const PrChunkJob *job, PrError *error);

enum { INPUT_HEAD_SIZE = 64 << 10 };

/* Fills `sample` with up to INPUT_HEAD_SIZE bytes, which are kept in `storage` in place of what it
 * held. Fails only if nothing can be read: later damage is for the file's reader to report. */
bool input_read_head(const char *path, PrBuffer *storage, PrSample *sample, PrError *error);

#endif
