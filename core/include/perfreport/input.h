/* Reading files. Part of <perfreport/plugin.h>.
 *
 * gzip, zstd, xz, bzip2 and lz4 are recognised by content. A file that grows is read to the size it
 * had when it was opened. Any thread may call, and a stream belongs to one thread at a time. */
#ifndef PERFREPORT_INPUT_H
#define PERFREPORT_INPUT_H

#include "source.h"

/* This many bytes past the end of a chunk or line may be read. After a chunk they are zeros. */
#define PR_CHUNK_PADDING 64
/* A longer line, or quoted cell, is refused. */
#define PR_LINE_LIMIT (16 << 20)

typedef struct PrStream PrStream;

typedef enum PrReadMode {
    /* Text becomes UTF-8, from what a byte order mark or the source's `encoding` says. In a file
     * whose lines end in CR alone those become LF; CR LF is left as it is. Invalid bytes are passed
     * on, and the host fails the source if they reach a table. */
    PR_READ_TEXT,
    PR_READ_CSV,   /* the same, and no chunk ends inside a cell in double quotes */
    PR_READ_BINARY /* only decompressed */
} PrReadMode;

/* Whole lines of one file, usually about 256 KiB. Every file gives at least one chunk, which may
 * be empty. Where chunks end does not depend on the number of workers. */
typedef struct PrChunk {
    PrText text;
    size_t file;        /* index into the job's files */
    int64_t first_line; /* from 1. In a job, known only to `deliver`, and 0 before */
    bool starts_file;
    bool ends_file;
    bool lacks_line_end; /* the file's last line has no LF, so it may be half written */
    bool is_cut;         /* with ends_file: the compressed data stops early, or the file shrank */
} PrChunk;

/* The chunk is borrowed, and stays in place from `parse` until its `deliver` returns. `worker` is
 * as in PrStep. */
typedef bool (*PrChunkStep)(void *context, const PrChunk *chunk, size_t worker, PrError *error);

/* Any of the steps may be NULL. */
typedef struct PrChunkJob {
    const PrFile *files;
    size_t file_count;
    PrReadMode mode;
    void *context;
    /* Sees a file's first chunk before any chunk of that file is parsed: the place to read a
     * header into state kept per file. May run for several files at once. */
    PrChunkStep begin;
    PrChunkStep parse;   /* every chunk, on any worker */
    PrChunkStep deliver; /* every chunk, in order and one at a time */
} PrChunkJob;

typedef struct PrLine {
    PrText text;    /* without its line end; borrowed until the next call on the stream */
    int64_t number; /* from 1 */
    bool lacks_end; /* the last line, and perhaps half written */
} PrLine;

/* The strings last as long as the process. */
typedef struct PrEntry {
    const char *name;
    const char *path;
    int64_t size;
    bool is_folder;
} PrEntry;

/*  PrStream *stream = host->input->open(file->path, PR_READ_TEXT, error);
 *  if (stream == NULL) { return false; }
 *  PrLine line;
 *  while (host->input->next_line(stream, &line)) { ... }
 *  return host->input->close(stream, error);
 *
 * A stream is read with just one of read, next_line and next_chunk. A fault ends it as if the data
 * had run out, and `close` reports the fault. */
typedef struct PrInputApi {
    /* NULL on failure. */
    PrStream *(*open)(const char *path, PrReadMode mode, PrError *error);
    /* Releases the stream, which may be NULL. False if reading had failed. `error` may be NULL. */
    bool (*close)(PrStream *stream, PrError *error);
    /* The number of bytes stored, which is below `size` only at the end. */
    size_t (*read)(PrStream *stream, void *bytes, size_t size);
    /* False at the end. */
    bool (*next_line)(PrStream *stream, PrLine *line);
    /* False at the end. The text is borrowed until the next call. To give whole files to workers,
     * call this inside workers->run. */
    bool (*next_chunk)(PrStream *stream, PrChunk *chunk);
    /* At the end: whether the compressed data stopped early or the file shrank. That is no fault,
     * and all that could be read was delivered, but the user should be told. */
    bool (*is_cut)(const PrStream *stream);

    /* Appends the whole content to `content`, which the caller frees even on failure. Fails if the
     * file is cut or holds more than `limit` bytes. */
    bool (*read_file)(const char *path, PrReadMode mode, size_t limit, PrBuffer *content,
                      PrError *error);
    /* Runs the job on the workers. Stops at the first failure in input order. */
    bool (*read_chunks)(const PrChunkJob *job, PrError *error);

    /* The files that a path, folder or glob stands for, as source->files would list them. Release
     * the array with free(); its strings last as long as the process. */
    bool (*expand)(const char *pattern, PrFile **files, size_t *count, PrError *error);
    /* The files and folders directly in `folder`, in natural order, without those whose names start
     * with a dot. Release the array with free(). */
    bool (*list_folder)(const char *folder, PrEntry **entries, size_t *count, PrError *error);

    /* For files that source->files did not list: removes those whose content, decompressed, is all
     * or the start of another's. Returns how many are left. Since revision 2. */
    size_t (*drop_copies)(PrFile *files, size_t count);
} PrInputApi;

#endif
