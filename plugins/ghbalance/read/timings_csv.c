#include "ghbalance/read/timings_csv.h"

#include "ghbalance/read/results.h"

#include <ctype.h>
#include <stdlib.h>

typedef enum Heading {
    HEADING_TEST,
    HEADING_ELAPSED,
    HEADING_ESTIMATE,
    HEADING_OUTCOME,
    HEADING_STATUS,
    HEADING_PROJECT,
    HEADING_CLASS,
    HEADING_FILE,
    /* Rows that agree from here to HEADING_TIME belong to one job. */
    HEADING_RUN,
    HEADING_JOB_ID,
    HEADING_JOB,
    HEADING_SUITE,
    HEADING_SHARD,
    HEADING_TIME,
    HEADING_WORKFLOW,
    HEADING_COMMIT,
    HEADING_URL,
    HEADING_CREATED,
    HEADING_STARTED,
    HEADING_COMPLETED,
    HEADING_COUNT
} Heading;

static const char *const SPELLINGS[HEADING_COUNT] = {
    [HEADING_TEST] = "test file filename",
    [HEADING_ELAPSED] = "elapsed",
    [HEADING_ESTIMATE] = "estimate estimated estimated_time",
    [HEADING_OUTCOME] = "outcome result",
    [HEADING_STATUS] = "status",
    [HEADING_PROJECT] = "project",
    [HEADING_CLASS] = "classname class",
    [HEADING_FILE] = "file filename",
    [HEADING_RUN] = "run run_id",
    [HEADING_JOB_ID] = "job_id",
    [HEADING_JOB] = "job job_name",
    [HEADING_SUITE] = "suite",
    [HEADING_SHARD] = "shard",
    [HEADING_TIME] = "time",
    [HEADING_WORKFLOW] = "workflow",
    [HEADING_COMMIT] = "commit",
    [HEADING_URL] = "url job_url",
    [HEADING_CREATED] = "job_created_at",
    [HEADING_STARTED] = "job_started_at",
    [HEADING_COMPLETED] = "job_completed_at",
};

/* The header may follow a title, within this much of the start. */
enum { HEADER_REACH = 2048 };

typedef struct Header {
    char separator;
    int64_t line;
    size_t width;
    size_t columns[HEADING_COUNT]; /* PR_NOT_FOUND for those absent */
} Header;

typedef struct Table {
    History *history;
    Names *names;
    const PrFile *file;
    Header header;
    PrDict *job_keys;
    size_t *jobs; /* by key's number; PR_NOT_FOUND for one that is not wanted */
    PrBuffer key;
    const char *first_run; /* its name, or else its time */
    const char *last_run;
    size_t last_width;      /* of the row above */
    int64_t unended_line;   /* the last, if it lacks its line end; else 0 */
    size_t shortest_ending; /* of the rows' last cells so far, empty ones aside */
} Table;

static bool is_spelled(PrText cell, PrText spelling)
{
    cell = pr_text_without_bom(cell);
    for (size_t i = 0; i < cell.size && cell.size == spelling.size; i++) {
        int letter = cell.data[i] == ' ' ? '_' : tolower((unsigned char)cell.data[i]);
        if (letter != spelling.data[i]) {
            return false;
        }
    }
    return cell.size == spelling.size;
}

static size_t find_column(const PrCsvRow *row, Heading heading)
{
    for (PrText rest = pr_text_of(SPELLINGS[heading]); rest.size > 0;) {
        PrText spelling = pr_text_cut(&rest, ' ');
        for (size_t i = 0; i < row->count; i++) {
            if (is_spelled(row->cells[i], spelling)) {
                return i;
            }
        }
    }
    return PR_NOT_FOUND;
}

static bool take_header(const PrCsvRow *row, Header *header)
{
    if (find_column(row, HEADING_ELAPSED) == PR_NOT_FOUND) {
        return false;
    }
    for (Heading heading = 0; heading < HEADING_COUNT; heading++) {
        header->columns[heading] = find_column(row, heading);
    }
    header->line = row->line;
    header->width = row->count;
    return header->columns[HEADING_TEST] != PR_NOT_FOUND;
}

static bool find_header(PrText head, Header *header)
{
    bool found = false;
    head.size = head.size < HEADER_REACH ? head.size : HEADER_REACH;
    if (!pr_text_holds(head, "lapsed") && !pr_text_holds(head, "LAPSED")) {
        return false;
    }
    for (const char *separator = ",;\t|"; *separator != '\0' && !found; separator++) {
        PrCsv *csv = pr_csv_create(*separator, PR_CSV_QUOTES_IN_LINE);
        const PrCsvRow *rows = NULL;
        pr_csv_start(csv, head, 1);
        size_t count = pr_csv_next(csv, &rows);
        for (size_t i = 0; i < count && !found; i++) {
            found = take_header(&rows[i], header);
        }
        header->separator = *separator;
        pr_csv_destroy(csv);
    }
    return found;
}

PrClaim timings_csv_claim(PrText head)
{
    Header header;
    if (!find_header(head, &header)) {
        return PR_CLAIM_NO;
    }
    bool has_jobs = header.columns[HEADING_JOB] != PR_NOT_FOUND ||
                    header.columns[HEADING_SHARD] != PR_NOT_FOUND;
    return has_jobs ? PR_CLAIM_LIKELY : PR_CLAIM_GENERIC;
}

static PrText cell(const Table *table, const PrCsvRow *row, Heading heading)
{
    size_t column = table->header.columns[heading];
    return column < row->count ? row->cells[column] : pr_text_of("");
}

static const char *text_cell(const Table *table, const PrCsvRow *row, Heading heading)
{
    PrText text = cell(table, row, heading);
    return text.size > 0 ? pr_intern(text) : NULL;
}

static bool read_times(const Table *table, const PrCsvRow *row, Job *job, PrError *error)
{
    const Heading headings[] = {HEADING_TIME, HEADING_CREATED, HEADING_STARTED, HEADING_COMPLETED};
    PrTime *times[] = {&job->run.created, &job->created, &job->started, &job->completed};
    for (size_t i = 0; i < PR_COUNT(headings); i++) {
        PrText text = cell(table, row, headings[i]);
        *times[i] = time_or_null(text, pr_zone(table->history->source));
        if (text.size > 0 && *times[i] == PR_NULL_INT) {
            return pr_fail(
                error, "%s:%lld: '%.*s' is no time, or has two readings; write 2026-03-02 08:15",
                table->file->name, (long long)row->line, (int)text.size, text.data);
        }
    }
    return true;
}

static bool add_job(Table *table, const PrCsvRow *row, size_t *index, PrError *error)
{
    Job job = job_unknown();
    job.run.key = text_cell(table, row, HEADING_RUN);
    job.run.key = job.run.key != NULL ? job.run.key : pr_intern_string(table->file->name);
    job.run.workflow = text_cell(table, row, HEADING_WORKFLOW);
    job.run.commit = text_cell(table, row, HEADING_COMMIT);
    job.suite = text_cell(table, row, HEADING_SUITE);
    job.url = text_cell(table, row, HEADING_URL);
    job.name = text_cell(table, row, HEADING_JOB);
    if (job.name == NULL) {
        job.name = job.suite != NULL ? job.suite : pr_intern_string("tests");
    }
    pr_parse_integer(cell(table, row, HEADING_JOB_ID), &job.id);
    pr_parse_integer(cell(table, row, HEADING_SHARD), &job.shard);
    if (!read_times(table, row, &job, error)) {
        return false;
    }
    bool has_run = cell(table, row, HEADING_RUN).size > 0;
    table->last_run = pr_intern(cell(table, row, has_run ? HEADING_RUN : HEADING_TIME));
    table->first_run = table->first_run != NULL ? table->first_run : table->last_run;
    if (has_run || job.id != PR_NULL_INT || job.run.created != PR_NULL_INT) {
        job.identity = pr_intern(pr_buffer_text(&table->key));
    }
    bool is_wanted = names_want_workflow(table->names, job.run.workflow) &&
                     names_want_job(table->names, job.name);
    *index = is_wanted ? history_add_job(table->history, &job) : PR_NOT_FOUND;
    return true;
}

static bool find_job(Table *table, const PrCsvRow *row, size_t *index, PrError *error)
{
    /* Where runs are named, each row may have a time of its own. */
    Heading last = cell(table, row, HEADING_RUN).size > 0 ? HEADING_SHARD : HEADING_TIME;
    table->key.size = 0;
    for (Heading heading = HEADING_RUN; heading <= last; heading++) {
        pr_append(&table->key, cell(table, row, heading));
        pr_append(&table->key, pr_text_of("\n"));
    }
    size_t known = pr_dict_count(table->job_keys);
    size_t number = pr_dict_add(table->job_keys, (PrText){table->key.data, table->key.size});
    if (number == known) {
        table->jobs = pr_array_append(table->jobs, known, sizeof *table->jobs);
        if (!add_job(table, row, &table->jobs[number], error)) {
            return false;
        }
    }
    *index = table->jobs[number];
    return true;
}

/* A cell without a value leaves *seconds alone. */
static bool read_seconds(const Table *table, PrText text, double *seconds)
{
    if (pr_text_holds(text, ",")) {
        char mark = table->header.separator == ';' ? ',' : '.';
        return pr_parse_local_number(text, mark, seconds) && is_duration(*seconds);
    }
    return text.size == 0 || parse_seconds(text, seconds) ||
           pr_word_is_among(text, "n/a #n/a na nan null none -");
}

/* Plenty of whole tables lack their last line end, so a time is doubted only if it is shorter than
 * all above it. After a decimal point, a cut takes too little to matter. */
static bool ends_in_cut_time(const Table *table, const PrCsvRow *row)
{
    const Header *header = &table->header;
    PrText last = row->cells[row->count - 1];
    bool is_time = row->count == header->columns[HEADING_ELAPSED] + 1 ||
                   row->count == header->columns[HEADING_ESTIMATE] + 1;
    return is_time && last.size > 0 && last.size < table->shortest_ending &&
           !pr_text_holds(last, header->separator == ';' ? "," : ".");
}

static bool read_outcome(const Table *table, const PrCsvRow *row, Outcome *outcome)
{
    /* A status may also be something else, such as an exit code, so only known words count. */
    PrText status = cell(table, row, HEADING_STATUS);
    if (status.size > 1) {
        outcome_parse(status, outcome);
    }
    PrText word = cell(table, row, HEADING_OUTCOME);
    return word.size == 0 || outcome_parse(word, outcome);
}

/* Returns what is wrong with the row, or NULL. Takes off a last cell that may be cut short. */
static const char *read_attempt(const Table *table, PrCsvRow *row, Attempt *attempt)
{
    const Header *header = &table->header;
    *attempt = (Attempt){.elapsed = NAN, .estimate = NAN};
    bool has_outcome = read_outcome(table, row, &attempt->outcome);
    bool is_unended = row->line == table->unended_line;
    bool lacks_cells = is_unended && row->count < header->width && row->count < table->last_width;
    if (lacks_cells && !attempt_went_wrong(attempt)) {
        return "the last line has no line end and lacks cells, so it may be cut short";
    }
    if (row->open_quote || (row->count <= header->columns[HEADING_ELAPSED] && !lacks_cells) ||
        (row->count > header->width && row->cells[row->count - 1].size > 0)) {
        return "the row's cells do not match the header";
    }
    row->count -= lacks_cells || (is_unended && ends_in_cut_time(table, row));
    attempt->written = text_cell(table, row, HEADING_TEST);
    attempt->origins[ORIGIN_PROJECT] = text_cell(table, row, HEADING_PROJECT);
    attempt->origins[ORIGIN_SUITE] = text_cell(table, row, HEADING_CLASS);
    if (header->columns[HEADING_FILE] != header->columns[HEADING_TEST]) {
        attempt->origins[ORIGIN_FILE] = text_cell(table, row, HEADING_FILE);
    }
    if (attempt->written == NULL) {
        return "no test is named";
    }
    if (pr_word_is_among(cell(table, row, HEADING_TEST), "total total: totals") &&
        cell(table, row, HEADING_OUTCOME).size + cell(table, row, HEADING_STATUS).size == 0) {
        return "it is a row of totals";
    }
    if (!read_seconds(table, cell(table, row, HEADING_ELAPSED), &attempt->elapsed) ||
        !read_seconds(table, cell(table, row, HEADING_ESTIMATE), &attempt->estimate)) {
        return "expected a number of seconds";
    }
    return has_outcome ? NULL : "expected the outcome passed, failed, skipped or timeout";
}

static bool is_blank_row(const PrCsvRow *row)
{
    size_t size = 0;
    for (size_t i = 0; i < row->count; i++) {
        size += row->cells[i].size;
    }
    return size == 0;
}

/* Tables that were joined into one file keep their headers, and may differ in their columns. */
static bool take_later_header(Table *table, const PrCsvRow *row)
{
    Header later = table->header;
    if (!take_header(row, &later)) {
        return false;
    }
    table->header = later;
    table->shortest_ending = 0;
    table->last_width = SIZE_MAX;
    return true;
}

static bool take_row(Table *table, const PrCsvRow *row, PrError *error)
{
    History *history = table->history;
    Attempt attempt;
    size_t job = PR_NOT_FOUND;
    if (row->line <= table->header.line || is_blank_row(row)) {
        return true;
    }
    PrCsvRow whole_cells = *row;
    const char *fault = read_attempt(table, &whole_cells, &attempt);
    if (isnan(attempt.elapsed) && take_later_header(table, row)) {
        return true;
    }
    if (fault != NULL) {
        pr_skip(history->source, table->file->name, row->line, 1, "%s", fault);
        return true;
    }
    if (whole_cells.count < row->count) {
        pr_note(history->source, PR_WARNING, table->file->name, row->line, CUT_LINE_REMARK);
    }
    table->last_width = row->count;
    size_t ending = row->cells[row->count - 1].size;
    if (ending > 0 && (table->shortest_ending == 0 || ending < table->shortest_ending)) {
        table->shortest_ending = ending;
    }
    if (!find_job(table, &whole_cells, &job, error)) {
        return false;
    }
    if (job != PR_NOT_FOUND) {
        history_add_attempt(history, job, attempt);
    }
    return true;
}

static bool take_chunk(Table *table, const PrChunk *chunk, PrError *error)
{
    if (chunk->starts_file && !find_header(chunk->text, &table->header)) {
        return pr_fail(error, "%s changed while it was read", table->file->name);
    }
    PrCsv *csv = pr_csv_create(table->header.separator, PR_CSV_QUOTES_SPAN_LINES);
    const PrCsvRow *rows = NULL;
    bool ok = true;
    if (chunk->lacks_line_end) {
        table->unended_line = chunk->first_line + pr_count_lines(chunk->text);
    }
    pr_csv_start(csv, chunk->text, chunk->first_line);
    for (size_t count; ok && (count = pr_csv_next(csv, &rows)) > 0;) {
        for (size_t i = 0; ok && i < count; i++) {
            ok = take_row(table, &rows[i], error);
        }
    }
    pr_csv_destroy(csv);
    if (chunk->is_cut) {
        pr_note(table->history->source, PR_WARNING, table->file->name, 0,
                "the file is cut short, so its last tests are missing");
    }
    return ok;
}

static void mark_jobs(const Table *table, size_t first)
{
    History *history = table->history;
    if (first == history->job_count) {
        return;
    }
    const char *extent = pr_intern_format("%s\n%s", table->first_run, table->last_run);
    for (size_t i = first; i < history->job_count; i++) {
        history->jobs[i].table = table->file->name;
        history->jobs[i].extent = extent;
    }
}

bool timings_csv_read(History *history, Names *names, const PrFile *file, PrError *error)
{
    PrStream *stream = pr_stream_open(file->path, PR_READ_CSV, error);
    if (stream == NULL) {
        return false;
    }
    Table table = {history, names, file, .job_keys = pr_dict_create(), .last_width = SIZE_MAX};
    size_t first_job = history->job_count;
    PrChunk chunk;
    bool ok = true;
    while (ok && pr_stream_next_chunk(stream, &chunk)) {
        ok = take_chunk(&table, &chunk, error);
    }
    mark_jobs(&table, first_job);
    pr_dict_destroy(table.job_keys);
    free(table.jobs);
    free(table.key.data);
    return pr_stream_close(stream, ok ? error : NULL) && ok;
}
