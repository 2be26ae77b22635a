#include "table/read/pass.h"

#include "table/read/formats.h"

#include <stdlib.h>

/* A document's tree takes many times its size; JSON Lines has no limit. */
enum { LARGEST_DOCUMENT = 256 << 20 };

typedef struct Worker {
    Block block;
    PrBuffer content; /* of a JSON document */
} Worker;

/* What is said once about a file, when it ends. */
typedef struct FileOddities {
    Oddity padded;
    Oddity unmatched;
} FileOddities;

typedef struct Runner {
    const Settings *settings;
    const Pass *pass;
    Worker *workers;
    Input *inputs; /* of the present run of files in one format */
    FileOddities oddities;
    PrColumn *parquet_columns;
    size_t parquet_column_count;
} Runner;

static void work_on(Runner *runner, size_t worker)
{
    const Settings *settings = runner->settings;
    Block *block = &runner->workers[worker].block;
    if (settings->file_column != NULL) {
        block_add_constant(block, settings->file_column, block->input->short_name);
    }
    if (settings->clock_column != NULL) {
        block_join(block, pr_dict_find(block->names, pr_text_of(settings->time_column)),
                   pr_dict_find(block->names, pr_text_of(settings->clock_column)));
    }
    if (block->fault.count == 0) {
        runner->pass->work(runner->pass->context, block, worker);
    }
}

static void add_oddity(Oddity *total, const Block *block, const Oddity *part)
{
    if (total->count == 0) {
        total->line = block_line(block, part->line);
    }
    total->count += part->count;
}

static void report_file(Runner *runner, const Input *input)
{
    PrSource *source = runner->settings->source;
    const FileOddities *seen = &runner->oddities;
    const char *name = input->file->name;
    if (input->name_count > 0 && input->header_line == 0 &&
        runner->settings->header_line == HEADER_DETECTED) {
        pr_note(source, PR_WARNING, name, input->data_line,
                "this looks like data, not column names, so the columns are column1 and so on; "
                "set header = none to agree, or header = %lld",
                (long long)input->data_line);
    }
    if (input->title_line > 0) {
        pr_note(source, PR_INFO, name, input->title_line,
                "what stands above line %lld was taken for a title; 'header' can name another line",
                (long long)(input->header_line > 0 ? input->header_line : input->data_line));
    }
    if (seen->padded.count > 0) {
        pr_note(source, PR_WARNING, name, seen->padded.line,
                "a row has fewer cells than there are columns, and the rest count as missing "
                "(%lld in this file)",
                (long long)seen->padded.count);
    }
    if (seen->unmatched.count > 0) {
        pr_note(source, PR_INFO, name, seen->unmatched.line,
                "a line does not match the pattern (%lld in this file)",
                (long long)seen->unmatched.count);
    }
    runner->oddities = (FileOddities){0};
}

static void report_block(Runner *runner, const Block *block)
{
    for (const Oddity *skip = block->skips; skip < block->skips + block->skip_count; skip++) {
        pr_skip(runner->settings->source, block->input->file->name, block_line(block, skip->line),
                skip->count, "%s", skip->message);
    }
    if (block->maybe_cut.count > 0) {
        pr_note(runner->settings->source, PR_WARNING, block->input->file->name,
                block_line(block, block->maybe_cut.line),
                "the line's last value is small and may be cut short; nothing else says so, "
                "so it was kept");
    }
    if (block->cut.count > 0) {
        pr_note(runner->settings->source, PR_WARNING, block->input->file->name,
                block_line(block, block->cut.line), "%s (%s)", block->cut.message,
                pr_counted(block->cut.count, "such cell"));
    }
    add_oddity(&runner->oddities.padded, block, &block->padded);
    add_oddity(&runner->oddities.unmatched, block, &block->unmatched);
    if (block->ends_file) {
        report_file(runner, block->input);
    }
}

static bool deliver_block(Runner *runner, size_t worker, int64_t first_line, PrError *error)
{
    Block *block = &runner->workers[worker].block;
    block->first_line = first_line;
    if (block->fault.count > 0) {
        const char *name = block->input->file->name;
        int64_t line = block_line(block, block->fault.line);
        return line > 0 ? pr_fail(error, "%s:%lld: %s", name, (long long)line, block->fault.message)
                        : pr_fail(error, "%s: %s", name, block->fault.message);
    }
    if (runner->pass->reports) {
        report_block(runner, block);
    }
    return runner->pass->deliver(runner->pass->context, block, worker, error);
}

static void split_text(Runner *runner, const PrChunk *chunk, size_t worker)
{
    static void (*const splitters[])(Block *, PrText) = {
        [FORMAT_CSV] = delimited_split,
        [FORMAT_JSON] = json_document_split,
        [FORMAT_JSON_LINES] = json_lines_split,
        [FORMAT_LOG] = log_split,
    };
    Worker *mine = &runner->workers[worker];
    Block *block = &mine->block;
    block_start(block, &runner->inputs[chunk->file]);
    block->starts_file = chunk->starts_file;
    block->ends_file = chunk->ends_file;
    PrText text = chunk->text;
    if (chunk->is_cut && chunk->lacks_line_end) {
        const char *end = text.size > 0 ? memrchr(text.data, '\n', text.size) : NULL;
        text.size = end != NULL ? (size_t)(end - text.data) + 1 : 0;
    }
    splitters[block->input->format](block, text);
    work_on(runner, worker);
}

static bool parse_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    split_text(context, chunk, worker);
    return true;
}

static bool deliver_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    Runner *runner = context;
    if (chunk->is_cut && runner->pass->reports) {
        pr_note(runner->settings->source, PR_WARNING, runner->inputs[chunk->file].file->name, 0,
                "the file is cut short, and was read up to its last whole line");
    }
    runner->inputs[chunk->file].lacks_line_end = chunk->lacks_line_end && !chunk->is_cut;
    return deliver_block(runner, worker, chunk->first_line, error);
}

static bool read_lines(Runner *runner, size_t count, PrError *error)
{
    bool has_quotes = runner->inputs->format == FORMAT_CSV && !runner->settings->ignores_quotes;
    PrChunkJob job = {
        .files = runner->inputs->file,
        .file_count = count,
        .mode = has_quotes ? PR_READ_CSV : PR_READ_TEXT,
        .context = runner,
        .parse = parse_chunk,
        .deliver = deliver_chunk,
    };
    return pr_read_chunks(&job, error);
}

static bool parse_document(void *context, size_t item, size_t worker, PrError *error)
{
    Runner *runner = context;
    PrBuffer *content = &runner->workers[worker].content;
    content->size = 0;
    if (!pr_read_file(runner->inputs[item].file->path, PR_READ_TEXT, LARGEST_DOCUMENT, content,
                      error)) {
        return false;
    }
    PrChunk whole = {.text = {content->data, content->size},
                     .file = item,
                     .starts_file = true,
                     .ends_file = true};
    split_text(runner, &whole, worker);
    return true;
}

static bool deliver_document(void *context, size_t item, size_t worker, PrError *error)
{
    (void)item;
    return deliver_block(context, worker, 1, error);
}

static bool open_parquet(void *context, const char *table, const PrColumn *columns, size_t count,
                         PrError *error)
{
    (void)error;
    Runner *runner = context;
    if (strcmp(table, "rows") == 0) {
        runner->parquet_columns = pr_allocate(count, sizeof *columns);
        runner->parquet_column_count = count;
        for (size_t i = 0; i < count; i++) {
            runner->parquet_columns[i] =
                (PrColumn){.name = pr_intern(pr_text_of(columns[i].name)), .type = columns[i].type};
        }
    }
    return true;
}

/* As text, so that the same inference and options apply as to any other file. */
static PrText parquet_cell(Runner *runner, PrType type, PrValue value)
{
    PrBuffer *text = &runner->workers[0].content;
    text->size = 0;
    if (pr_is_null(type, value)) {
        return pr_text_of("");
    }
    switch (type) {
    case PR_TEXT:
        pr_append_string(text, value.text);
        break;
    case PR_BOOL:
        pr_append_string(text, value.integer != 0 ? "true" : "false");
        break;
    case PR_INT:
        pr_append_format(text, "%lld", (long long)value.integer);
        break;
    case PR_REAL:
        pr_append_number(text, value.real);
        break;
    case PR_TIME:
        pr_append_time(text, value.integer, NULL, NULL);
        break;
    }
    return block_keep(&runner->workers[0].block, (PrText){text->data, text->size});
}

/* No rows end the file. */
static bool deliver_parquet(Runner *runner, const PrValue *const *values, size_t row_count,
                            PrError *error)
{
    Block *block = &runner->workers[0].block;
    block_start(block, runner->inputs);
    block->ends_file = row_count == 0;
    for (size_t i = 0; i < runner->parquet_column_count; i++) {
        block_column(block, pr_text_of(runner->parquet_columns[i].name));
    }
    for (size_t row = 0; row < row_count; row++) {
        block_add_row(block, 0);
        for (size_t i = 0; i < runner->parquet_column_count; i++) {
            block_put(block, i,
                      parquet_cell(runner, runner->parquet_columns[i].type, values[i][row]));
        }
    }
    work_on(runner, 0);
    return deliver_block(runner, 0, 0, error);
}

static bool take_parquet_rows(void *context, const char *table, const PrValue *const *values,
                              size_t row_count, PrError *error)
{
    return strcmp(table, "rows") != 0 || row_count == 0 ||
           deliver_parquet(context, values, row_count, error);
}

static bool read_parquet(Runner *runner, PrError *error)
{
    PrReceiver receiver = {runner, open_parquet, take_parquet_rows};
    static const char *const AS_STORED[] = {"time", "none", NULL};
    bool ok = pr_read_with(runner->settings->source, "parquet", runner->inputs->file->path,
                           AS_STORED, &receiver, error) &&
              deliver_parquet(runner, NULL, 0, error);
    free(runner->parquet_columns);
    runner->parquet_columns = NULL;
    runner->parquet_column_count = 0;
    return ok;
}

static bool read_alike(Runner *runner, size_t count, PrError *error)
{
    switch (runner->inputs->format) {
    case FORMAT_PARQUET:
        return read_parquet(runner, error);
    case FORMAT_JSON:
        return pr_workers_run(count, parse_document, deliver_document, runner, error);
    default:
        return read_lines(runner, count, error);
    }
}

bool pass_run(const Settings *settings, Input *inputs, size_t count, const Pass *pass,
              PrError *error)
{
    size_t worker_count = pr_worker_count();
    Runner runner = {.settings = settings, .pass = pass, .inputs = inputs};
    runner.workers = pr_allocate(worker_count, sizeof(Worker));
    for (size_t i = 0; i < worker_count; i++) {
        runner.workers[i].block.settings = settings;
    }
    bool ok = true;
    while (ok && runner.inputs < inputs + count) {
        Format format = runner.inputs->format;
        size_t alike = 1;
        while (format != FORMAT_PARQUET && runner.inputs + alike < inputs + count &&
               runner.inputs[alike].format == format) {
            alike++;
        }
        ok = read_alike(&runner, alike, error);
        runner.inputs += alike;
    }
    for (size_t i = 0; i < worker_count; i++) {
        block_release(&runner.workers[i].block);
        free(runner.workers[i].content.data);
    }
    free(runner.workers);
    return ok;
}
