#include "report/blocks/events_file.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "input/input.h"
#include "input/splitter.h"
#include "text/log.h"
#include "text/text.h"
#include "time/scan.h"

enum { MOST_EVENTS = 100000, MOST_BYTES = 16 << 20 };

static const char *const TEXT_NAMES[] = {"text",   "event", "what",  "description", "message",
                                         "change", "label", "title", "note"};

bool events_add(EventList *list, PrTime time, const char *text, PrError *error)
{
    if (list->count == MOST_EVENTS) {
        return error_set(error, "more events than the limit of %d", MOST_EVENTS);
    }
    list->items = mem_append(list->items, list->count, sizeof(Event));
    list->items[list->count++] = (Event){time, .text = log_redact(text)};
    return true;
}

static size_t likeliest_text(const Schema *schema)
{
    for (size_t n = 0; n < PR_COUNT(TEXT_NAMES); n++) {
        for (size_t i = 0; i < schema->count; i++) {
            if (strcasecmp(schema->columns[i].name, TEXT_NAMES[n]) == 0) {
                return i;
            }
        }
    }
    for (size_t i = 0; i < schema->count; i++) {
        if (schema->columns[i].type == PR_TEXT) {
            return i;
        }
    }
    return PR_NOT_FOUND;
}

static bool choose_column(const Schema *schema, const Options *options, const char *key,
                          size_t *column, PrError *error)
{
    const char *name = options_text(options, key);
    bool ok = name != NULL ? schema_require(schema, name, column, error)
                           : *column != PR_NOT_FOUND ||
                                 error_set(error, "no column holds the %s of the events", key);
    return ok || error_locate(error, options_place(options, key));
}

bool events_choose_columns(const Schema *schema, const Options *options, size_t *time, size_t *text,
                           PrError *error)
{
    *time = schema_time_column(schema);
    *text = likeliest_text(schema);
    return choose_column(schema, options, "time", time, error) &&
           choose_column(schema, options, "text", text, error) &&
           (schema->columns[*time].type == PR_TIME ||
            error_at(error, options_place(options, "time"), "'%s' holds no times",
                     schema->columns[*time].name));
}

typedef struct EventReader {
    EventList *list;
    const Options *options;
    Schema header; /* types are known once `is_bound` */
    size_t titles; /* rows before it */
    bool is_bound;
    size_t time;
    size_t text;
} EventReader;

/* Gives the header the types of this row, and returns whether one of them is a time. */
static bool find_times(EventReader *reader, const PrCsvRow *row)
{
    bool has_time = false;
    for (size_t i = 0; i < row->count && i < reader->header.count; i++) {
        PrTime time = 0;
        bool is_time = scan_time(row->cells[i], reader->list->zone, &time);
        reader->header.columns[i].type = is_time ? PR_TIME : PR_TEXT;
        has_time = has_time || is_time;
    }
    return has_time;
}

static bool refuse_time(PrText cell, PrError *error)
{
    return error_set(error, "'%s' is not a time; write one as 2026-03-02 14:00", intern(cell));
}

static bool read_event(EventReader *reader, const PrCsvRow *row, PrError *error)
{
    if (row->count > reader->header.count) {
        return error_set(error,
                         "the row has %zu cells, and the first has %zu; put quotes around a text "
                         "that holds the separator",
                         row->count, reader->header.count);
    }
    if (!reader->is_bound && !find_times(reader, row)) {
        return error_set(error, "the row has no time; write one as 2026-03-02 14:00");
    }
    if (!reader->is_bound && !events_choose_columns(&reader->header, reader->options, &reader->time,
                                                    &reader->text, error)) {
        return false;
    }
    reader->is_bound = true;
    PrText when = reader->time < row->count ? row->cells[reader->time] : pr_text_of("");
    PrTime time = 0;
    if (!scan_time(when, reader->list->zone, &time)) {
        return refuse_time(when, error);
    }
    if (reader->text >= row->count || row->cells[reader->text].size == 0) {
        return error_set(error, "the event has no text");
    }
    return events_add(reader->list, time, intern(row->cells[reader->text]), error);
}

static size_t count_filled(const PrCsvRow *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        count += row->cells[i].size > 0;
    }
    return count;
}

/* A cell such as 03/04/2026, which is no heading though it cannot be read as a time. */
static const PrText *find_bad_date(const PrCsvRow *row)
{
    for (size_t i = 0; i < row->count; i++) {
        if (row->cells[i].size > 0 && pr_is_digit(row->cells[i].data[0])) {
            return &row->cells[i];
        }
    }
    return NULL;
}

/* It is a header unless it holds a time. One that has a single cell is a title. */
static bool read_first_row(EventReader *reader, const PrCsvRow *row, PrError *error)
{
    for (size_t i = 0; i < row->count; i++) {
        schema_add(&reader->header, &(PrColumn){.name = intern(row->cells[i]), .type = PR_TEXT});
    }
    if (find_times(reader, row)) {
        return read_event(reader, row, error);
    }
    const PrText *date = find_bad_date(row);
    if (count_filled(row) == 1 && date == NULL) {
        reader->header.count = 0;
        reader->titles++;
    }
    return date == NULL || refuse_time(*date, error);
}

static bool read_row(EventReader *reader, const PrCsvRow *row, PrError *error)
{
    if (!utf8_is_clean(row->text)) {
        return error_set(error, "the text is not UTF-8; save the file as that, or read it as a "
                                "[source] with 'encoding'");
    }
    if (count_filled(row) == 0 || pr_text_starts(row->text, "#")) {
        return true;
    }
    if (row->open_quote || row->count > SCHEMA_MAX_COLUMNS) {
        return error_set(error, "%s",
                         row->open_quote ? "a quote is never closed"
                                         : "the row has too many cells");
    }
    return (reader->header.count == 0 ? read_first_row : read_event)(reader, row, error);
}

static bool read_rows(EventReader *reader, PrCsv *csv, const char *path, PrError *error)
{
    const PrCsvRow *rows = NULL;
    for (size_t count; (count = csv_api.next(csv, &rows)) > 0;) {
        for (const PrCsvRow *row = rows; row < rows + count; row++) {
            if (!read_row(reader, row, error)) {
                return error_set(error, "%s:%lld: %s", path, (long long)row->line, error->message);
            }
        }
    }
    return true;
}

bool events_read_file(EventList *list, const char *path, const Options *options, PrError *error)
{
    PrBuffer content = {0};
    EventReader reader = {list, .options = options};
    bool ok = input_api.read_file(path, PR_READ_TEXT, MOST_BYTES, &content, error);
    if (ok) {
        char separator = csv_api.guess_separator(buffer_text(&content));
        PrCsv *csv =
            csv_api.create((char)(separator != '\0' ? separator : ','), PR_CSV_QUOTES_SPAN_LINES);
        csv_api.start(csv, buffer_text(&content), 1);
        ok = read_rows(&reader, csv, path, error);
        csv_api.destroy(csv);
        ok = ok && (reader.header.count > 0 || reader.titles == 0 ||
                    error_set(error, "%s: no row has both a time and a text", path));
    }
    schema_release(&reader.header);
    buffer_release(&content);
    return ok;
}
