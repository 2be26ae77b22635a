/* Workers turn chunks into blocks, each guessing which header is in force at its start. Blocks are
 * then taken in order, and one that was made on a wrong guess is made again. */
#include "reader.h"

#include "clock.h"
#include "gpustats/analyse/memory_errors.h"
#include "gpustats/analyse/overlaps.h"
#include "gpustats/analyse/readings.h"
#include "remarks.h"

/* What carries over from one block of a file to the next. */
typedef struct Progress {
    Layout layout;
    ClockState clock;
    Roll roll;
    Remarks remarks;
} Progress;

typedef struct Reader {
    Cluster *cluster;
    Logs *logs;
    SampleTables *tables;
    Log **read;    /* the logs that are not passed over */
    Log *next;     /* the first that has not had its turn */
    Block *blocks; /* one for each worker */
    Progress progress;
} Reader;

static bool parse_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    const Reader *reader = context;
    const Log *log = reader->read[chunk->file];
    Block *block = &reader->blocks[worker];
    const Layout *likeliest = block->log == log ? &block->sorter.layout : log->layout;
    block_parse(block, log, chunk->starts_file ? log->opening : likeliest, chunk->text);
    return true;
}

/* Logs that are passed over take their turns too, so that the report is as if they were read. */
static void recall_logs_before(Reader *reader, const Log *end)
{
    for (; reader->next < end; reader->next++) {
        Log *log = reader->next;
        if (log->is_passed_over) {
            overlaps_judge(reader->cluster, log);
            roster_end_log(reader->cluster, log);
            memory_errors_recall(log);
            remarks_recall(reader->cluster->options, log);
            samples_count(reader->tables, log->rows, log->span);
        }
    }
}

static void start_file(Reader *reader, Log *log)
{
    recall_logs_before(reader, log);
    overlaps_judge(reader->cluster, log);
    log->span = EMPTY_SPAN;
    reader->progress =
        (Progress){.clock = {.latest = PR_NULL_INT}, .roll = {.log = log}, .remarks = {.log = log}};
}

static void use_block(Reader *reader, Block *block, int64_t first_line)
{
    const Options *options = reader->cluster->options;
    Remarks *remarks = &reader->progress.remarks;
    remarks_add_block(remarks, block, first_line);
    if (!log_matters(block->log, options, block->span)) {
        steps_pass_over(block);
        memory_errors_add(block);
        samples_count(reader->tables, (int64_t)block->row_count, block->span);
        return;
    }
    steps_follow(reader->cluster, block, first_line, &remarks->disorder);
    readings_add(reader->cluster, block, first_line);
    memory_errors_add(block);
    samples_add(reader->tables, block);
}

static bool deliver_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    Reader *reader = context;
    Block *block = &reader->blocks[worker];
    Progress *progress = &reader->progress;
    if (chunk->starts_file) {
        start_file(reader, reader->read[chunk->file]);
    } else if (!layout_equal(&block->first_layout, &progress->layout)) {
        block_parse(block, block->log, &progress->layout, chunk->text);
    }
    progress->layout = block->sorter.layout;
    clock_settle(&progress->clock, block);
    if (!roster_assign(reader->cluster, &progress->roll, block, chunk->first_line, error)) {
        return false;
    }
    use_block(reader, block, chunk->first_line);
    if (chunk->ends_file) {
        progress->remarks.is_cut = chunk->is_cut;
        remarks_end_file(&progress->remarks, reader->cluster->options, &progress->roll);
        roster_end_log(reader->cluster, progress->roll.log);
    }
    return true;
}

bool read_logs(Cluster *cluster, Logs *logs, SampleTables *tables, PrError *error)
{
    Reader reader = {.cluster = cluster,
                     .logs = logs,
                     .tables = tables,
                     .read = pr_allocate(logs->count, sizeof(Log *)),
                     .next = logs->items,
                     .blocks = pr_allocate(pr_worker_count(), sizeof(Block))};
    FieldSet fields = logs->columns;
    fields.has[FIELD_ENERGY] = true;
    fields.has[FIELD_WEIGHT] = true;
    for (size_t i = 0; i < pr_worker_count(); i++) {
        block_prepare(&reader.blocks[i], cluster->options, &fields, true);
    }
    PrFile *files = pr_allocate(logs->count, sizeof *files);
    PrChunkJob job = {.files = files,
                      .mode = PR_READ_TEXT,
                      .context = &reader,
                      .parse = parse_chunk,
                      .deliver = deliver_chunk};
    for (size_t i = 0; i < logs->count; i++) {
        if (!logs->items[i].is_passed_over) {
            reader.read[job.file_count] = &logs->items[i];
            files[job.file_count++] = logs->items[i].file;
        }
    }
    bool ok = pr_read_chunks(&job, error);
    if (ok) {
        recall_logs_before(&reader, logs->items + logs->count);
    }
    for (size_t i = 0; i < pr_worker_count(); i++) {
        block_release(&reader.blocks[i]);
    }
    free(reader.blocks);
    free(reader.read);
    free(files);
    return ok;
}
