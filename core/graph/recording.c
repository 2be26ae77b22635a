#include "graph/recording.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/memory.h"
#include "input/spool.h"

#include <fcntl.h>
#include <unistd.h>

struct Recording {
    Node *end;
    Schema schema;
    int file;     /* -1 until there are rows */
    size_t *ends; /* for each batch, how many rows there are up to its end */
    size_t batch_count;
    PrValue *values; /* a batch, column after column */
    const PrValue **columns;
};

static bool take_schema(void *context, const Schema *schema, PrError *error)
{
    (void)error;
    Recording *recording = context;
    schema_add_all(&recording->schema, schema);
    recording->values = mem_allocate(schema->count * BATCH_ROWS, sizeof(PrValue));
    recording->columns = mem_allocate(schema->count, sizeof(PrValue *));
    return true;
}

static int open_nameless_file(void)
{
    char *path = spool_template();
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0) {
        unlink(path);
    }
    free(path);
    return file;
}

static size_t rows_before(const Recording *recording, size_t index)
{
    return index > 0 ? recording->ends[index - 1] : 0;
}

static bool take_batch(void *context, const Batch *batch, PrError *error)
{
    Recording *recording = context;
    size_t width = recording->schema.count;
    for (size_t i = 0; i < width; i++) {
        memcpy(recording->values + i * batch->rows, batch->columns[i],
               batch->rows * sizeof(PrValue));
    }
    recording->file = recording->file >= 0 ? recording->file : open_nameless_file();
    PrText bytes = {(const char *)recording->values, width * batch->rows * sizeof(PrValue)};
    if (recording->file < 0 || !write_whole(recording->file, bytes)) {
        return spool_fail_to_keep("a source's rows", error);
    }
    size_t index = recording->batch_count++;
    recording->ends = mem_append(recording->ends, index, sizeof(size_t));
    recording->ends[index] = rows_before(recording, index) + batch->rows;
    return true;
}

Recording *recording_start(Graph *graph, Node *node)
{
    Recording *recording = mem_allocate(1, sizeof *recording);
    recording->file = -1;
    recording->end =
        graph_add_tap(graph, node, (Tap){recording, take_schema, take_batch}, (Tolerance){0});
    return recording;
}

void recording_destroy(Recording *recording)
{
    if (recording == NULL) {
        return;
    }
    if (recording->file >= 0) {
        close(recording->file);
    }
    schema_release(&recording->schema);
    free(recording->ends);
    free(recording->values);
    free(recording->columns);
    free(recording);
}

NodeState recording_state(const Recording *recording)
{
    return node_state(recording->end);
}

const char *recording_failure(const Recording *recording)
{
    bool is_own = false;
    return node_failure(recording->end, &is_own);
}

const Schema *recording_schema(const Recording *recording)
{
    return &recording->schema;
}

size_t recording_batch_count(const Recording *recording)
{
    return recording->batch_count;
}

bool recording_read(Recording *recording, size_t index, Batch *batch, PrError *error)
{
    size_t row_size = recording->schema.count * sizeof(PrValue);
    size_t first = rows_before(recording, index);
    *batch = (Batch){recording->columns, recording->ends[index] - first};
    for (size_t i = 0; i < recording->schema.count; i++) {
        recording->columns[i] = recording->values + i * batch->rows;
    }
    size_t size = batch->rows * row_size;
    return pread(recording->file, recording->values, size, (off_t)(first * row_size)) ==
               (ssize_t)size ||
           error_errno(error, "read", "the temporary copy of a source's rows");
}

void recording_keep(Recording *recording, const bool *keeps, Batch *batch)
{
    size_t kept = 0;
    for (size_t i = 0; i < recording->schema.count; i++) {
        PrValue *values = recording->values + i * batch->rows;
        kept = 0;
        for (size_t row = 0; row < batch->rows; row++) {
            values[kept] = values[row];
            kept += keeps[row];
        }
    }
    batch->rows = kept;
}
