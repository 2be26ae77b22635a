#include "late_headers.h"

#include "ascii.h"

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
    Log *log = &((Logs *)context)->items[item];
    if (log->is_passed_over || log->is_surveyed_whole) {
        return true;
    }
    PrStream *stream = pr_stream_open(log->file.path, PR_READ_TEXT, error);
    if (stream != NULL) {
        search_stream(log, stream);
    }
    return stream != NULL && pr_stream_close(stream, error);
}

bool find_late_headers(Logs *logs, PrError *error)
{
    return pr_workers_run(logs->count, search_log, NULL, logs, error);
}
