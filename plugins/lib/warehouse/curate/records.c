#include "lib/warehouse/curate/records.h"

#include <ctype.h>
#include <stdlib.h>

#define CURE "; correct the file, or rename it to have it stored unread"

enum { FEWEST_CELLS_TO_COMPARE = 2 };

typedef struct Reading {
    Context *context;
    const RecordFile *file;
    PrCsv *csv;
    PrMatcher *matcher;
    Names header;
    Field fields[MAX_FIELDS];
    Record record;
    int64_t taken;
    const char *first_fault;
    int64_t last_cells; /* how many rows of CSV had one that was not empty */
    size_t shortest_last_cell;
} Reading;

PrText record_text(const Record *record, const char *name)
{
    for (size_t i = 0; i < record->count; i++) {
        if (strcmp(record->fields[i].name, name) == 0) {
            return record->fields[i].text;
        }
    }
    return pr_text_of("");
}

bool record_number(const Record *record, PrText text, double *number)
{
    return (pr_parse_number(text, number) ||
            (record->has_decimal_commas && pr_parse_local_number(text, ',', number))) &&
           isfinite(*number);
}

const char *column_name(PrText text)
{
    char *name = pr_copy(pr_text_trim(pr_text_without_bom(text)));
    for (char *c = name; *c != '\0'; c++) {
        *c = (char)(*c == ' ' ? '_' : tolower((unsigned char)*c));
    }
    const char *kept = pr_intern(pr_text_of(name));
    free(name);
    return kept;
}

static void add_field(Reading *reading, const char *name, PrText text)
{
    static const char *const NO_VALUE[] = {"", "NaN", "nan", "NA", "N/A", "null", "NULL", "None"};
    for (size_t i = 0; i < PR_COUNT(NO_VALUE); i++) {
        if (pr_text_is(text, NO_VALUE[i])) {
            return;
        }
    }
    if (name[0] != '\0') {
        reading->fields[reading->record.count++] = (Field){name, text};
    }
}

/* Hands over the fields added so far, unless there is a `fault` already. */
static bool finish_record(Reading *reading, int64_t line, const char *fault)
{
    Context *context = reading->context;
    const RecordFile *file = reading->file;
    reading->record.line = line;
    bool ok = fault != NULL || file->take(file->reader, &reading->record, &fault);
    reading->record.count = 0;
    reading->taken += fault == NULL;
    if (fault != NULL) {
        pr_skip(context->source, file->path, line, 1, "%s", fault);
    }
    if (fault != NULL && reading->first_fault == NULL) {
        reading->first_fault =
            pr_keep_format(context->source, "%s:%lld: %s", file->path, (long long)line, fault);
    }
    return ok;
}

static bool read_json_line(Reading *reading, const PrLine *line)
{
    if (pr_text_trim(line->text).size == 0) {
        return true;
    }
    PrError ignored;
    PrJson *object = pr_json_parse(line->text, NULL, &ignored);
    const char *fault = NULL;
    if (object == NULL || object->kind != PR_JSON_OBJECT || object->count > MAX_FIELDS) {
        fault = "the line is not one JSON object of up to 256 members";
    } else {
        for (const PrJson *member = object->child; member != NULL; member = member->next) {
            add_field(reading, column_name(pr_text_of(member->key)), pr_text_of(member->text));
        }
    }
    bool ok = finish_record(reading, line->number, fault);
    pr_json_release(object);
    return ok;
}

/* Most lines of a log are about something else. */
static bool read_log_line(Reading *reading, const PrLine *line)
{
    const PrPattern *pattern = reading->file->pattern;
    size_t offset = 0;
    PrMatch match = pr_matcher_find(reading->matcher, line->text, &offset, reading->context->error);
    if (match != PR_MATCH_FOUND) {
        return match == PR_MATCH_NONE;
    }
    for (size_t group = 1; group <= pr_pattern_group_count(pattern) && group <= MAX_FIELDS;
         group++) {
        add_field(reading, column_name(pr_text_of(pr_pattern_group_name(pattern, group))),
                  pr_text_trim(pr_matcher_group(reading->matcher, group)));
    }
    return finish_record(reading, line->number,
                         line->lacks_end ? "the last line has no line end, so it may be cut short"
                                         : NULL);
}

static bool read_line(Reading *reading, const PrLine *line)
{
    return reading->matcher != NULL ? read_log_line(reading, line) : read_json_line(reading, line);
}

static bool read_header(Reading *reading, const PrCsvRow *row)
{
    Context *context = reading->context;
    const char *place =
        pr_keep_format(context->source, "%s:%lld", reading->file->path, (long long)row->line);
    if (row->count > MAX_FIELDS) {
        return pr_fail(context->error, "%s: more than the limit of %d columns" CURE, place,
                       MAX_FIELDS);
    }
    for (size_t i = 0; i < row->count; i++) {
        const char *name = column_name(row->cells[i]);
        if (name[0] != '\0' && names_have(reading->header, name)) {
            return pr_fail(context->error, "%s: two columns are called '%s'" CURE, place, name);
        }
        names_add(&reading->header, name);
    }
    for (PrText rest = pr_text_of(reading->file->required); rest.size > 0;) {
        const char *name = pr_keep(context->source, pr_text_trim(pr_text_cut(&rest, ',')));
        if (!names_have(reading->header, name)) {
            return pr_fail(context->error, "%s: the header lacks the column '%s'" CURE, place,
                           name);
        }
    }
    return true;
}

/* A file without its last line end may be whole. Its last number is taken to be cut only if it is
 * shorter than every one above it. */
static bool last_cell_is_cut(Reading *reading, const PrCsvRow *row)
{
    size_t size = row->cells[row->count - 1].size;
    bool is_shortest = size > 0 && (reading->last_cells == 0 || size < reading->shortest_last_cell);
    bool is_cut = is_shortest && reading->last_cells >= FEWEST_CELLS_TO_COMPARE;
    reading->last_cells += size > 0;
    reading->shortest_last_cell = is_shortest ? size : reading->shortest_last_cell;
    if (!row->lacks_newline || !pr_is_digit(row->text.data[row->text.size - 1])) {
        return false;
    }
    pr_note(reading->context->source, PR_WARNING, NULL, 0,
            "%s:%lld has no line end, so its last number may be cut short; it was %s",
            reading->file->path, (long long)row->line, is_cut ? "left out" : "kept");
    return is_cut;
}

/* Files that were joined keep their headers. Such a row has no number or time, and names at least
 * half of the columns so far or of its own. */
static bool is_later_header(const Reading *reading, const PrCsvRow *row)
{
    for (size_t i = 0; i < row->count; i++) {
        PrText cell = row->cells[i];
        if (cell.size > 0 && pr_is_digit(cell.data[0]) && pr_is_digit(cell.data[cell.size - 1])) {
            return false;
        }
    }
    size_t known = 0;
    for (size_t i = 0; i < row->count && i < MAX_FIELDS; i++) {
        known += row->cells[i].size > 0 && names_have(reading->header, column_name(row->cells[i]));
    }
    return known > 1 && (2 * known >= reading->header.count || 2 * known >= row->count);
}

static bool read_csv_row(Reading *reading, const PrCsvRow *row)
{
    if (reading->header.count == 0 || is_later_header(reading, row)) {
        reading->header.count = 0;
        reading->last_cells = 0;
        return read_header(reading, row);
    }
    if (row->count != reading->header.count || row->open_quote) {
        return finish_record(reading, row->line,
                             pr_keep_format(reading->context->source, "%s where the header has %zu",
                                            row->open_quote
                                                ? "an open quote"
                                                : pr_counted((int64_t)row->count, "cell"),
                                            reading->header.count));
    }
    size_t whole = row->count - last_cell_is_cut(reading, row);
    for (size_t i = 0; i < whole; i++) {
        add_field(reading, reading->header.items[i], row->cells[i]);
    }
    return finish_record(reading, row->line, NULL);
}

static bool read_csv_chunk(Reading *reading, const PrChunk *chunk)
{
    if (reading->csv == NULL) {
        PrText rest = chunk->text;
        char separator = pr_csv_guess_separator(pr_text_cut(&rest, '\n'));
        reading->csv = pr_csv_create(separator != '\0' ? separator : ',', PR_CSV_QUOTES_SPAN_LINES);
        reading->record.has_decimal_commas = separator == ';';
    }
    pr_csv_start(reading->csv, chunk->text, chunk->first_line);
    const PrCsvRow *rows = NULL;
    for (size_t count; (count = pr_csv_next(reading->csv, &rows)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            if (!read_csv_row(reading, &rows[i])) {
                return false;
            }
        }
    }
    return true;
}

bool records_read(Context *context, const RecordFile *file)
{
    bool is_lines = file->is_json || file->pattern != NULL;
    PrStream *stream =
        pr_stream_open(file->path, is_lines ? PR_READ_TEXT : PR_READ_CSV, context->error);
    if (stream == NULL) {
        return false;
    }
    Reading reading = {context, .file = file};
    reading.record.fields = reading.fields;
    reading.matcher = file->pattern != NULL ? pr_matcher_create(file->pattern) : NULL;
    bool ok = true;
    PrLine line;
    PrChunk chunk;
    while (ok &&
           (is_lines ? pr_stream_next_line(stream, &line) : pr_stream_next_chunk(stream, &chunk))) {
        ok = is_lines ? read_line(&reading, &line) : read_csv_chunk(&reading, &chunk);
    }
    if (ok && pr_stream_is_cut(stream)) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "%s is cut short; the rows before the cut are used", file->path);
    }
    ok = pr_stream_close(stream, ok ? context->error : NULL) && ok;
    pr_csv_destroy(reading.csv);
    pr_matcher_destroy(reading.matcher);
    free(reading.header.items);
    return ok &&
           (reading.taken > 0 || reading.first_fault == NULL ||
            pr_fail(context->error, "%s, and no other row is usable" CURE, reading.first_fault));
}
