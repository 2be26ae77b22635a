#include "slurm/read/text.h"

#include "slurm/read/last_row.h"
#include "slurm/read/record.h"

enum { MOST_LINES_BEFORE_HEADER = 20, MOST_LINES_IN_ROW = 200, ROWS_PROBED = 5 };

typedef struct FittedLine {
    PrText text;
    bool is_row; /* by itself, and without need of repair */
    Row row;
} FittedLine;

typedef struct FittedChunk {
    FittedLine *lines;
    size_t count;
    size_t capacity;
} FittedChunk;

typedef struct Reader {
    Accounting *accounting;
    Layout layout;
    Layout first_layout;   /* by which the workers fit every line, if it has separators */
    bool has_first_layout; /* that is the one in force */
    FittedChunk *chunks;   /* one for each worker */
    Fitting fitting;
    PrTime now;
    PrText head;      /* the start of the file */
    bool lacks_end;   /* the line in hand does */
    PrBuffer pending; /* lines that are no row yet */
    int64_t pending_line;
    int64_t pending_count;
    bool follows_row;
    bool is_cut;
    PrBuffer previous; /* the line before, if it was no row: it may be the names above a ruler */
    PrBuffer name;
} Reader;

static bool take_heading(Layout *layout, PrText previous, PrText line)
{
    return pr_text_starts(line, "-") ? layout_from_ruler(layout, previous, line)
                                     : layout_from_header(layout, line);
}

static PrText next_line(PrText *rest)
{
    PrText line = pr_text_cut(rest, '\n');
    while (pr_text_ends(line, "\r")) {
        line.size--;
    }
    return line;
}

/* Moves `head` past the heading, and sets `names` to its line of names. */
static bool find_heading(PrText *head, Layout *layout, PrText *names)
{
    *names = pr_text_of("");
    for (size_t i = 0; i < MOST_LINES_BEFORE_HEADER && head->size > 0; i++) {
        PrText line = next_line(head);
        bool is_found = !pr_text_starts(line, "#") && take_heading(layout, *names, line);
        *names = is_found && layout->separator == '\0' ? *names : line;
        if (is_found) {
            return true;
        }
    }
    return false;
}

/* Anyone's table may have a JobID, a Start and an End. */
static bool has_names_of_sacct(const Layout *layout, PrText names)
{
    size_t own = 0;
    size_t telling = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const FieldSpec *spec = layout->columns[i];
        bool is_own = spec != &OTHER_FIELD && pr_text_holds(names, spec->name);
        own += is_own;
        telling += is_own && (spec->field >= FIELD_LIMIT || spec->field == FIELD_PARTITION);
    }
    bool is_as_written = layout->separator == '|' || layout->separator == '\0';
    return is_as_written ? own >= 2 : telling > 0 || own >= 4;
}

PrClaim text_probe(PrText head)
{
    Layout layout = {0};
    PrText names;
    PrText rows = head;
    if (!find_heading(&rows, &layout, &names)) {
        return layout_guess(&layout, head) ? PR_CLAIM_LIKELY : PR_CLAIM_NO;
    }
    Fitting fitting = {.layout = &layout};
    bool has_job = pr_text_trim(rows).size == 0;
    for (size_t i = 0; i < ROWS_PROBED && !has_job; i++) {
        has_job = cells_fit(&fitting, next_line(&rows)) == FIT_WHOLE;
    }
    return has_job && has_names_of_sacct(&layout, names) ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

static void skip(const Reader *reader, int64_t line, int64_t count, const char *reason)
{
    pr_skip(reader->accounting->source, reader->accounting->file, line, count, "%s", reason);
}

/* The last cell of a row may have line breaks too. A row that was cut off has separators. */
static bool is_rest_of_last_cell(const Reader *reader)
{
    const Layout *layout = &reader->layout;
    PrText text = pr_buffer_text(&reader->pending);
    return reader->follows_row && layout->columns[layout->count - 1]->shape == SHAPE_FREE &&
           (layout->separator != '\0' ? memchr(text.data, layout->separator, text.size) == NULL
                                      : !pr_is_digit(text.data[0]));
}

static void drop_pending(Reader *reader)
{
    if (reader->pending_count > 0 && !is_rest_of_last_cell(reader)) {
        skip(reader, reader->pending_line, reader->pending_count, "it has too few cells");
    }
    reader->pending.size = 0;
    reader->pending_count = 0;
}

static bool has_doubled_quotes(const Fitting *fitting)
{
    return fitting->layout->has_quotes && pr_text_holds(fitting->record.text[FIELD_NAME], "\"\"");
}

static void undouble_quotes(Reader *reader, PrText *text)
{
    reader->name.size = 0;
    for (size_t i = 0; i < text->size; i++) {
        pr_append(&reader->name, (PrText){text->data + i, 1});
        i += pr_text_starts(pr_text_after(*text, i), "\"\"");
    }
    *text = pr_buffer_text(&reader->name);
}

/* False if the row is of no use without the cell that may have been cut. */
static bool settle_last_cell(Reader *reader, PrText row, int64_t line)
{
    const FieldSpec *doubt = last_row_drop_doubt(&reader->fitting, row, reader->head);
    if (doubt != NULL && record_id(&reader->fitting.record).size == 0) {
        skip(reader, line, 1, "the file ends without a line end, so this job's ID may be cut");
        return false;
    }
    if (doubt != NULL) {
        pr_note(reader->accounting->source, PR_WARNING, reader->accounting->file, line,
                "the file ends without a line end, so the end of %s may be cut and is not used",
                doubt->name);
    }
    return true;
}

static void add_row(Reader *reader, const Row *row, int64_t line)
{
    reader->accounting->line = line;
    accounting_add(reader->accounting, row);
    reader->follows_row = true;
}

static void take_row(Reader *reader, PrText row, int64_t line)
{
    if (reader->lacks_end && !settle_last_cell(reader, row, line)) {
        return;
    }
    if (has_doubled_quotes(&reader->fitting)) {
        undouble_quotes(reader, &reader->fitting.record.text[FIELD_NAME]);
    }
    Row read = record_row(&reader->fitting.record, reader->now);
    add_row(reader, &read, line);
}

/* A line break in a name or a command line spreads a row over several lines. */
static void take_part(Reader *reader, const PrLine *line)
{
    if (reader->pending_count++ == 0) {
        reader->pending_line = line->number;
    } else {
        pr_append_string(&reader->pending, "\n");
    }
    pr_append(&reader->pending, line->text);
    Fit fit = cells_fit(&reader->fitting, pr_buffer_text(&reader->pending));
    if (fit == FIT_WHOLE) {
        take_row(reader, pr_buffer_text(&reader->pending), reader->pending_line);
    } else if (fit == FIT_WRONG) {
        skip(reader, reader->pending_line, 1, reader->fitting.fault.message);
    }
    reader->pending_count = fit == FIT_SHORT ? reader->pending_count : 0;
    if (fit != FIT_SHORT || reader->pending_count == MOST_LINES_IN_ROW) {
        drop_pending(reader);
    }
}

static bool is_names_above_ruler(PrText line)
{
    return pr_text_holds(line, "JobID ") || pr_text_holds(line, "JobIDRaw ") ||
           pr_text_ends(line, " JobID");
}

static void take_line(Reader *reader, const PrLine *line)
{
    PrText text = line->text;
    reader->lacks_end = line->lacks_end;
    if (reader->layout.count > 0 && cells_fit(&reader->fitting, text) == FIT_WHOLE) {
        drop_pending(reader);
        take_row(reader, text, line->number);
        return;
    }
    /* Dumps are often appended to one file, each with its heading. */
    Layout layout;
    bool is_comment = pr_text_starts(text, "#") || pr_text_trim(text).size == 0;
    size_t cut_size = reader->layout.count > 0 ? appended_header_start(text) : 0;
    bool follows_cut = cut_size > 0 && layout_from_header(&layout, pr_text_after(text, cut_size));
    if (follows_cut ||
        (!is_comment && take_heading(&layout, pr_buffer_text(&reader->previous), text))) {
        drop_pending(reader);
        if (follows_cut) {
            skip(reader, line->number, 1, "it is cut off, and another dump starts in its line");
        }
        reader->layout = layout;
        reader->has_first_layout = layout_equal(&layout, &reader->first_layout);
        reader->follows_row = false;
        return;
    }
    reader->previous.size = 0;
    pr_append(&reader->previous, text);
    if (reader->layout.count > 0 && (reader->pending_count > 0 || !is_comment) &&
        !is_names_above_ruler(text)) {
        take_part(reader, line);
    }
}

static void tell_guess(const Reader *reader)
{
    const char *names[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < reader->layout.count; i++) {
        if (reader->layout.columns[i] != &OTHER_FIELD) {
            names[count++] = reader->layout.columns[i]->name;
        }
    }
    if (count < reader->layout.count) {
        pr_note(reader->accounting->source, PR_WARNING, reader->accounting->file, 0,
                "it has no header, and only %s could be told from the cells; set `columns` to "
                "what was given to sacct --format",
                pr_listed(names, count, count));
    }
}

static bool choose_layout(Reader *reader, PrText head, PrError *error)
{
    const char *file = reader->accounting->file;
    size_t count = 0;
    const char *const *format = pr_option_list(reader->accounting->source, "columns", &count);
    PrText rest = head;
    PrText names;
    if (find_heading(&rest, &reader->first_layout, &names) || pr_text_trim(head).size == 0) {
        return true;
    }
    if (count > 0) {
        return layout_from_format(&reader->layout, format, count, next_line(&head)) ||
               pr_fail(error, "`columns` must have JobID, and at most %d fields", MOST_COLUMNS);
    }
    if (!layout_guess(&reader->layout, head)) {
        return pr_fail(error,
                       "%s:1: no header of sacct with a JobID; if it was run with -n, set "
                       "`columns` to what was given to --format",
                       file);
    }
    tell_guess(reader);
    return true;
}

static void tell_cuts(const Reader *reader)
{
    const char *names[MOST_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i < reader->layout.count; i++) {
        Field field = reader->layout.columns[i]->field;
        if (reader->fitting.was_cut[field] && field != FIELD_OTHER && field != FIELD_STATE &&
            field != FIELD_NAME && field != FIELD_JOB_ID && field != FIELD_RAW_ID) {
            names[count++] = reader->layout.columns[i]->name;
        }
    }
    if (count > 0) {
        pr_note(reader->accounting->source, PR_WARNING, reader->accounting->file, 0,
                "sacct cut cells of %s to fit their columns, so amounts there are unknown and "
                "long names may run together; run it with -P",
                pr_listed(names, count, count));
    }
}

static bool fit_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    const Reader *reader = context;
    FittedChunk *fitted = &reader->chunks[worker];
    Fitting fitting = {.layout = &reader->first_layout, .clock = reader->fitting.clock};
    fitted->count = 0;
    for (PrText rest = chunk->text; rest.size > 0;) {
        fitted->lines = pr_array_reserve(fitted->lines, &fitted->capacity, fitted->count + 1,
                                         sizeof(FittedLine));
        FittedLine *line = &fitted->lines[fitted->count++];
        line->text = next_line(&rest);
        line->is_row = fitting.layout->separator != '\0' &&
                       cells_fit(&fitting, line->text) == FIT_WHOLE &&
                       !has_doubled_quotes(&fitting);
        if (line->is_row) {
            line->row = record_row(&fitting.record, reader->now);
        }
    }
    return true;
}

static bool take_chunk(void *context, const PrChunk *chunk, size_t worker, PrError *error)
{
    (void)error;
    Reader *reader = context;
    const FittedChunk *fitted = &reader->chunks[worker];
    for (size_t i = 0; i < fitted->count; i++) {
        const FittedLine *known = &fitted->lines[i];
        PrLine line = {known->text, chunk->first_line + (int64_t)i,
                       chunk->lacks_line_end && i + 1 == fitted->count};
        if (known->is_row && reader->has_first_layout && !line.lacks_end) {
            drop_pending(reader);
            add_row(reader, &known->row, line.number);
        } else {
            take_line(reader, &line);
        }
    }
    reader->is_cut = chunk->is_cut;
    return true;
}

bool text_read(Accounting *accounting, const PrFile *file, PrText head, PrError *error)
{
    Reader reader = {accounting, .now = pr_period(accounting->source)->now, .head = head};
    reader.fitting = (Fitting){
        .layout = &reader.layout,
        .clock = {pr_zone(accounting->source), pr_option_text(accounting->source, "time_format")}};
    if (!choose_layout(&reader, head, error)) {
        return false;
    }
    if (reader.layout.count > 0) {
        reader.first_layout = reader.layout;
        reader.has_first_layout = true;
    }
    reader.chunks = pr_allocate(pr_worker_count(), sizeof(FittedChunk));
    bool ok = pr_read_chunks(
        &(PrChunkJob){file, 1, PR_READ_TEXT, &reader, .parse = fit_chunk, .deliver = take_chunk},
        error);
    drop_pending(&reader);
    tell_cuts(&reader);
    if (reader.is_cut) {
        pr_note(accounting->source, PR_WARNING, file->name, 0,
                "it ends early; jobs may be missing");
    }
    for (size_t i = 0; i < pr_worker_count(); i++) {
        free(reader.chunks[i].lines);
    }
    free(reader.chunks);
    free(reader.pending.data);
    free(reader.previous.data);
    free(reader.name.data);
    return ok;
}
