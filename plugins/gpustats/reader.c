/* Workers turn chunks into blocks, each guessing which header is in force at its start. Blocks are
 * then taken in order, and one that was made on a wrong guess is made again. */
#include "reader.h"

#include "clock.h"
#include "remarks.h"

#include <stdlib.h>

/* What carries over from one block of a file to the next. */
typedef struct Progress {
    Layout layout;
    ClockState clock;
    Roll roll;
    Remarks remarks;
} Progress;

typedef struct Reader {
    const Options *options;
    const Logs *logs;
    Roster *roster;
    PrTable *samples;
    Block *blocks; /* one for each worker */
    Progress progress;
} Reader;

static bool parse_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    const Reader *reader = context;
    const Log *log = &reader->logs->items[chunk->file];
    Block *block = &reader->blocks[worker];
    const Layout *likeliest = block->log == log ? &block->sorter.layout : &log->layout;
    block_parse(block, log, chunk->starts_file ? &reader->options->columns : likeliest,
                chunk->text);
    return true;
}

static void add_samples(const Reader *reader, const Block *block)
{
    const PrValue *columns[SAMPLE_FIELDS];
    size_t count = 0;
    for (Field field = 0; field < SAMPLE_FIELDS; field++) {
        if (block->wanted->has[field]) {
            columns[count++] = block->columns[field];
        }
    }
    pr_add_batch(reader->samples, columns, block->row_count);
}

static bool deliver_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    Reader *reader = context;
    Block *block = &reader->blocks[worker];
    Progress *progress = &reader->progress;
    if (chunk->starts_file) {
        *progress = (Progress){.clock = {.latest = PR_NULL_INT}};
    } else if (!layout_equal(&block->first_layout, &progress->layout)) {
        block_parse(block, block->log, &progress->layout, chunk->text);
    }
    progress->layout = block->sorter.layout;
    clock_settle(&progress->clock, block);
    if (!roster_assign(reader->roster, &progress->roll, block, chunk->first_line, error)) {
        return false;
    }
    steps_follow(block, chunk->first_line, &progress->remarks.disorder);
    tally_readings(block);
    add_samples(reader, block);
    remarks_add_block(&progress->remarks, reader->roster, block, chunk->first_line);
    if (chunk->ends_file) {
        progress->remarks.is_cut = chunk->is_cut;
        remarks_end_file(&progress->remarks, reader->options, block->log, &progress->roll);
    }
    return true;
}

static PrTable *open_samples(const Options *options, const FieldSet *wanted)
{
    PrColumn columns[SAMPLE_FIELDS];
    size_t count = 0;
    for (Field field = 0; field < SAMPLE_FIELDS; field++) {
        if (wanted->has[field]) {
            columns[count++] = SAMPLE_COLUMNS[field];
        }
    }
    return pr_table_open(options->source, "samples", columns, count);
}

bool read_samples(const Options *options, const Logs *logs, Roster *roster, PrError *error)
{
    size_t worker_count = pr_worker_count();
    Reader reader = {.options = options,
                     .logs = logs,
                     .roster = roster,
                     .samples = open_samples(options, &logs->columns),
                     .blocks = pr_allocate(worker_count, sizeof(Block))};
    for (size_t i = 0; i < worker_count; i++) {
        block_prepare(&reader.blocks[i], options, &logs->columns);
    }
    PrFile *files = pr_allocate(logs->count, sizeof *files);
    for (size_t i = 0; i < logs->count; i++) {
        files[i] = logs->items[i].file;
    }
    PrChunkJob job = {.files = files,
                      .file_count = logs->count,
                      .mode = PR_READ_TEXT,
                      .context = &reader,
                      .parse = parse_chunk,
                      .deliver = deliver_chunk};
    bool ok = pr_read_chunks(&job, error);
    for (size_t i = 0; i < worker_count; i++) {
        block_release(&reader.blocks[i]);
    }
    free(reader.blocks);
    free(files);
    return ok;
}
