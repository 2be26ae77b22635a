#include "late_headers.h"

#include "ascii.h"

#include <stdio.h>

enum { SMALL_SOURCE_BYTES = 32 << 20, FEW_LOGS = 64, TAIL_BYTES = 8 << 10 };

typedef struct Search {
    HeaderSearch kind;
    Logs *logs;
} Search;

HeaderSearch choose_header_search(const Options *options, const Logs *logs)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < logs->count; i++) {
        bytes += logs->items[i].file.size;
    }
    if (options->scan_all_headers || bytes <= SMALL_SOURCE_BYTES) {
        return SEARCH_ALL;
    }
    bool shows_samples = options->sample_demand != PR_DEMAND_NONE || logs->count <= FEW_LOGS;
    return shows_samples ? SEARCH_CHANGED : SEARCH_NONE;
}

/* The number of cells in the last whole line of `tail`, or 0. */
static size_t last_width(PrText tail, char separator)
{
    size_t width = 0;
    PrCsv *csv = pr_csv_create(separator, PR_CSV_QUOTES_IN_LINE);
    pr_csv_start(csv, tail, 0);
    const PrCsvRow *rows;
    for (size_t count; (count = pr_csv_next(csv, &rows)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            width = rows[i].lacks_newline ? width : rows[i].count;
        }
    }
    pr_csv_destroy(csv);
    return width;
}

/* False too where the end cannot be looked at, as in a compressed file. */
static bool ends_as_it_began(const Log *log)
{
    FILE *file = fopen(log->file.path, "rbe");
    if (file == NULL) {
        return false;
    }
    char bytes[TAIL_BYTES + PR_CHUNK_PADDING] = "";
    long start = log->file.size > TAIL_BYTES ? log->file.size - TAIL_BYTES : 0;
    size_t size = fseek(file, start, SEEK_SET) == 0 ? fread(bytes, 1, TAIL_BYTES, file) : 0;
    fclose(file);
    return memchr(bytes, '\0', size) == NULL &&
           last_width((PrText){bytes, size}, log->separator) == log->layout->width;
}

/* No cell of a header starts with a digit, and some cell of nearly every sample does. */
static bool may_be_header(PrText line, char separator)
{
    bool starts_cell = true;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (starts_cell && pr_is_digit(c)) {
            return false;
        }
        starts_cell = c == separator || (starts_cell && (c == ' ' || c == '"'));
    }
    return line.size > 0;
}

static void add_header(Log *log, PrCsv *csv, PrText line)
{
    const PrCsvRow *row;
    Layout layout;
    pr_csv_start(csv, line, 0);
    if (pr_csv_next(csv, &row) > 0 && layout_from_header(row, log->separator, &layout)) {
        layout_add_fields(&layout, &log->fields);
    }
}

static void search_stream(Log *log, PrStream *stream)
{
    PrCsv *csv = pr_csv_create(log->separator, PR_CSV_QUOTES_IN_LINE);
    PrDict *seen = pr_dict_create();
    for (PrLine line; pr_stream_next_line(stream, &line) && !line.lacks_end;) {
        size_t known = pr_dict_count(seen);
        if (may_be_header(line.text, log->separator) && pr_dict_add(seen, line.text) == known) {
            add_header(log, csv, line.text);
        }
    }
    pr_dict_destroy(seen);
    pr_csv_destroy(csv);
}

static bool search_log(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Search *search = context;
    Log *log = &search->logs->items[item];
    if (log->is_passed_over || log->is_surveyed_whole ||
        (search->kind == SEARCH_CHANGED && ends_as_it_began(log))) {
        return true;
    }
    PrStream *stream = pr_stream_open(log->file.path, PR_READ_TEXT, error);
    if (stream != NULL) {
        search_stream(log, stream);
    }
    return stream != NULL && pr_stream_close(stream, error);
}

bool find_late_headers(const Options *options, HeaderSearch search, Logs *logs, PrError *error)
{
    bool is_overruled = options->columns.width > 0 && !options->scan_all_headers;
    return search == SEARCH_NONE || is_overruled ||
           pr_workers_run(logs->count, search_log, NULL, &(Search){search, logs}, error);
}
