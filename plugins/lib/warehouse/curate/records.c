#include "lib/warehouse/curate/records.h"

#include <ctype.h>
#include <stdlib.h>

#define CURE "; correct the file, or rename it to have it stored unread"

enum { MAX_FIELDS = 256 };

typedef struct Reading {
    Context *context;
    const RecordFile *file;
    PrCsv *csv;
    Names header;
    Field fields[MAX_FIELDS];
    Record record;
    int64_t taken;
    const char *first_fault;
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

static const char *column_name(PrText text)
{
    char *name = pr_copy(pr_text_trim(text));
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
            keep_format(context, "%s:%lld: %s", file->path, (long long)line, fault);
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

static bool read_header(Reading *reading, const PrCsvRow *row)
{
    Context *context = reading->context;
    const char *place = keep_format(context, "%s:%lld", reading->file->path, (long long)row->line);
    if (row->count > MAX_FIELDS) {
        return fail(context, "%s: more than the limit of %d columns" CURE, place, MAX_FIELDS);
    }
    for (size_t i = 0; i < row->count; i++) {
        const char *name = column_name(row->cells[i]);
        if (name[0] != '\0' && names_have(reading->header, name)) {
            return fail(context, "%s: two columns are called '%s'" CURE, place, name);
        }
        names_add(&reading->header, name);
    }
    for (PrText rest = pr_text_of(reading->file->required); rest.size > 0;) {
        const char *name = keep(context, pr_text_trim(pr_text_cut(&rest, ',')));
        if (!names_have(reading->header, name)) {
            return fail(context, "%s: the header lacks the column '%s'" CURE, place, name);
        }
    }
    return true;
}

static bool read_csv_row(Reading *reading, const PrCsvRow *row)
{
    if (reading->header.count == 0) {
        return read_header(reading, row);
    }
    if (row->count != reading->header.count || row->open_quote) {
        return finish_record(reading, row->line,
                             keep_format(reading->context, "%s where the header has %zu",
                                         row->open_quote
                                             ? "an open quote"
                                             : counted(reading->context, row->count, "cell"),
                                         reading->header.count));
    }
    for (size_t i = 0; i < row->count; i++) {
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
    PrStream *stream =
        pr_stream_open(file->path, file->is_json ? PR_READ_TEXT : PR_READ_CSV, context->error);
    if (stream == NULL) {
        return false;
    }
    Reading reading = {context, .file = file};
    reading.record.fields = reading.fields;
    bool ok = true;
    PrLine line;
    PrChunk chunk;
    while (ok && (file->is_json ? pr_stream_next_line(stream, &line)
                                : pr_stream_next_chunk(stream, &chunk))) {
        ok = file->is_json ? read_json_line(&reading, &line) : read_csv_chunk(&reading, &chunk);
    }
    if (ok && pr_stream_is_cut(stream)) {
        warn(context, "%s is cut short; the rows before the cut are used", file->path);
    }
    ok = pr_stream_close(stream, ok ? context->error : NULL) && ok;
    pr_csv_destroy(reading.csv);
    free(reading.header.items);
    return ok && (reading.taken > 0 || reading.first_fault == NULL ||
                  fail(context, "%s, and no other row is usable" CURE, reading.first_fault));
}
