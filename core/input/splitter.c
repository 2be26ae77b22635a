/* The text is split a window at a time, small enough to stay in the processor's cache with its
 * cells. A window whose quotes matter goes through libcsv; the others need only their delimiters.
 */
#include "input/splitter.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "input/delimiters.h"
#include "input/stray_quotes.h"
#include "text/byte_count.h"

#include <csv.h>

enum { WINDOW_BYTES = 16 << 10, LIBCSV_GROWTH_BYTES = 64 << 10 };

struct PrCsv {
    char separator;
    PrCsvQuotes quotes;
    DelimiterFinder finder;
    struct csv_parser parser;

    PrText rest; /* not yet split */
    int64_t line;

    uint32_t *offsets;
    size_t offset_capacity;
    PrText *cells;
    size_t cell_count;
    size_t cell_capacity;
    PrCsvRow *rows;
    size_t row_count;
    size_t row_capacity;
    PrBuffer unquoted; /* the cells that libcsv gave, end to end */
    bool row_ended;
    const char *stray_end; /* up to here, a quote that its line does not close is text */
    size_t usual_count;    /* of cells in the last row that had one line; 0 before any */
};

static int is_blank_for_libcsv(unsigned char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static int is_line_end_for_libcsv(unsigned char c)
{
    return c == '\n';
}

PrCsv *splitter_create(char separator, PrCsvQuotes quotes)
{
    PrCsv *csv = mem_allocate(1, sizeof *csv);
    csv->separator = separator;
    csv->quotes = quotes;
    csv->finder = delimiters_choose_finder();
    csv_init(&csv->parser, 0);
    csv_set_delim(&csv->parser, (unsigned char)separator);
    csv_set_space_func(&csv->parser, is_blank_for_libcsv);
    csv_set_term_func(&csv->parser, is_line_end_for_libcsv);
    csv_set_blk_size(&csv->parser, LIBCSV_GROWTH_BYTES);
    return csv;
}

void splitter_destroy(PrCsv *csv)
{
    if (csv == NULL) {
        return;
    }
    csv_free(&csv->parser);
    buffer_release(&csv->unquoted);
    free(csv->offsets);
    free(csv->cells);
    free(csv->rows);
    free(csv);
}

void splitter_start(PrCsv *csv, PrText text, int64_t first_line)
{
    csv->rest = text;
    csv->line = first_line;
    csv->usual_count = 0;
    csv->stray_end = NULL;
}

static inline void add_cell(PrCsv *csv, PrText cell)
{
    if (csv->cell_count == csv->cell_capacity) {
        csv->cells = mem_reserve(csv->cells, &csv->cell_capacity, csv->cell_count + 1, sizeof cell);
    }
    csv->cells[csv->cell_count++] = cell;
}

/* Its `cells` are set once the array has stopped moving. */
static inline PrCsvRow *add_row(PrCsv *csv, size_t count, PrText text, int64_t line)
{
    if (csv->row_count == csv->row_capacity) {
        csv->rows =
            mem_reserve(csv->rows, &csv->row_capacity, csv->row_count + 1, sizeof *csv->rows);
    }
    PrCsvRow *row = &csv->rows[csv->row_count++];
    *row = (PrCsvRow){.count = count, .text = text, .line = line};
    return row;
}

static inline PrText trimmed(const char *start, const char *end)
{
    if (start < end && *start == ' ') {
        start++;
    }
    PrText cell = {start, (size_t)(end - start)};
    bool is_trim = start < end && (unsigned char)start[0] > ' ' && (unsigned char)end[-1] > ' ';
    return is_trim ? cell : pr_text_trim(cell);
}

/* Ends the row made of the last `count` cells, unless it is a blank line. */
static inline void end_plain_row(PrCsv *csv, size_t count, const char *start, const char *end)
{
    if (count > 1 || csv->cells[csv->cell_count - 1].size > 0) {
        add_row(csv, count, (PrText){start, (size_t)(end - start)}, csv->line);
    } else {
        csv->cell_count--;
    }
    csv->line++;
}

static void cut_cells(PrCsv *csv, PrText window, size_t count)
{
    const uint32_t *offset = csv->offsets;
    const uint32_t *last = offset + count - 1;
    while (offset <= last) {
        const char *row_start = window.data + (offset == csv->offsets ? 0 : offset[-1] + 1);
        PrText *first = csv->cells + csv->cell_count;
        PrText *cell = first;
        const char *end = window.data + *offset;
        *cell++ = trimmed(row_start, end);
        while (offset++ < last && *end != '\n') {
            const char *start = end + 1;
            end = window.data + *offset;
            *cell++ = trimmed(start, end);
        }
        csv->cell_count += (size_t)(cell - first);
        end_plain_row(csv, (size_t)(cell - first), row_start, end);
    }
}

/* The same in a third of the instructions, for a tidy window. False, with nothing added, unless its
 * lines all have the same number of cells, and more than a blank line has. */
static bool cut_even_rows(PrCsv *csv, PrText window, Delimiters found)
{
    size_t width = found.count / found.line_count;
    if (width == 1 || found.count % found.line_count != 0) {
        return false;
    }
    csv->finder.cut(window.data, found, csv->offsets, csv->cells);
    csv->rows = mem_reserve(csv->rows, &csv->row_capacity, found.line_count, sizeof *csv->rows);
    const uint32_t *offsets = csv->offsets;
    PrText *cells = csv->cells;
    PrCsvRow *rows = csv->rows;
    int64_t line = csv->line;
    size_t start = 0;
    for (size_t i = 0; i < found.line_count; i++, offsets += width, cells += width) {
        size_t end = offsets[width - 1];
        if (window.data[end] != '\n' || window.data[start] == ' ') {
            return false;
        }
        cells[0] = (PrText){window.data + start, offsets[0] - start};
        rows[i] = (PrCsvRow){cells, width, {window.data + start, end - start}, .line = line++};
        start = end + 1;
    }
    csv->cell_count = found.count;
    csv->row_count = found.line_count;
    csv->line = line;
    return true;
}

/* Into empty `cells` and `rows`. */
static void split_plain(PrCsv *csv, PrText window, Delimiters found)
{
    if (window.data[window.size - 1] != '\n') {
        csv->offsets[found.count++] = (uint32_t)window.size;
    }
    csv->cells = mem_reserve(csv->cells, &csv->cell_capacity, found.count + DELIMITERS_SLACK,
                             sizeof *csv->cells);
    if (!found.is_tidy || !cut_even_rows(csv, window, found)) {
        cut_cells(csv, window, found.count);
    }
    csv->rest = pr_text_after(csv->rest, window.size);
}

static void split_words(PrCsv *csv, PrText window)
{
    csv->rest = pr_text_after(csv->rest, window.size);
    for (; window.size > 0; csv->line++) {
        PrText line = pr_text_cut(&window, '\n');
        size_t first = csv->cell_count;
        for (size_t start = 0; start < line.size; start++) {
            size_t end = start;
            while (end < line.size && !pr_is_blank(line.data[end])) {
                end++;
            }
            if (end > start) {
                add_cell(csv, (PrText){line.data + start, end - start});
                start = end;
            }
        }
        if (csv->cell_count > first) {
            add_row(csv, csv->cell_count - first, line, csv->line);
        }
    }
}

static void on_cell(void *data, size_t size, void *context)
{
    PrCsv *csv = context;
    buffer_append(&csv->unquoted, (PrText){data, size});
    add_cell(csv, (PrText){NULL, size});
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    ((PrCsv *)context)->row_ended = true;
}

static void feed_line(PrCsv *csv, PrText line)
{
    if (csv_parse(&csv->parser, line.data, line.size, on_cell, on_row_end, csv) != line.size ||
        csv_parse(&csv->parser, "\n", 1, on_cell, on_row_end, csv) != 1) {
        mem_exhausted();
    }
    csv->line++;
}

static void close_open_cell(PrCsv *csv)
{
    csv_fini(&csv->parser, on_cell, on_row_end, csv);
    /* The cell took in the LF that should have ended the row. */
    csv->cells[csv->cell_count - 1].size--;
    csv->unquoted.size--;
}

static void split_literally(PrCsv *csv, PrText line)
{
    for (bool is_last = false; !is_last;) {
        is_last = line.size == 0 || memchr(line.data, csv->separator, line.size) == NULL;
        PrText cell = pr_text_trim(pr_text_cut(&line, csv->separator));
        buffer_append(&csv->unquoted, cell);
        add_cell(csv, (PrText){NULL, cell.size});
    }
}

/* libcsv does not count lines, so it is given one at a time. */
static void split_quoted_row(PrCsv *csv)
{
    size_t first = csv->cell_count;
    int64_t first_line = csv->line;
    size_t first_byte = csv->unquoted.size;
    PrText start = csv->rest;
    PrText text = pr_text_cut(&csv->rest, '\n');
    bool is_astray = csv->stray_end != NULL && text.data < csv->stray_end;
    csv->row_ended = false;
    feed_line(csv, text);
    if (!csv->row_ended && pr_text_trim(text).size == 0) {
        return;
    }
    while (!csv->row_ended && csv->quotes == PR_CSV_QUOTES_SPAN_LINES && !is_astray &&
           csv->rest.size > 0) {
        PrText line = pr_text_cut(&csv->rest, '\n');
        text.size += 1 + line.size;
        feed_line(csv, line);
    }
    bool open_quote = !csv->row_ended;
    if (open_quote) {
        close_open_cell(csv);
    }
    bool has_one_line = csv->line == first_line + 1;
    if (!has_one_line && !open_quote &&
        quotes_are_stray(text, csv->rest, csv->separator, csv->usual_count)) {
        csv->cell_count = first;
        csv->unquoted.size = first_byte;
        csv->stray_end = text.data + text.size;
        csv->rest = start;
        csv->line = first_line;
        return;
    }
    if (open_quote && is_astray) {
        csv->cell_count = first;
        csv->unquoted.size = first_byte;
        split_literally(csv, text);
    }
    csv->usual_count = has_one_line ? csv->cell_count - first : csv->usual_count;
    add_row(csv, csv->cell_count - first, text, first_line)->open_quote = open_quote && !is_astray;
}

static void split_quoted(PrCsv *csv, PrText window)
{
    size_t after_window = csv->rest.size - window.size;
    buffer_clear(&csv->unquoted);
    while (csv->rest.size > after_window) {
        split_quoted_row(csv);
    }
    const char *data = buffer_text(&csv->unquoted).data;
    for (size_t i = 0; i < csv->cell_count; i++) {
        csv->cells[i].data = data;
        data += csv->cells[i].size;
    }
}

/* Most quotes only wrap a cell, and then splitting at every delimiter is right, at a third of the
 * cost. If any quote does more, this leaves the window unsplit. */
static bool split_simply_quoted(PrCsv *csv, PrText window, Delimiters found)
{
    PrText rest = csv->rest;
    int64_t line = csv->line;
    int64_t quotes = text_count_byte(window, '"');
    split_plain(csv, window, found);
    for (PrText *cell = csv->cells; cell < csv->cells + csv->cell_count; cell++) {
        if (cell->size >= 2 && cell->data[0] == '"' && cell->data[cell->size - 1] == '"') {
            *cell = (PrText){cell->data + 1, cell->size - 2};
            quotes -= 2;
        }
    }
    if (quotes > 0) {
        csv->rest = rest;
        csv->line = line;
        csv->cell_count = csv->row_count = 0;
    }
    return quotes == 0;
}

static PrText next_window(PrText rest)
{
    if (rest.size <= WINDOW_BYTES) {
        return rest;
    }
    const char *end = memchr(rest.data + WINDOW_BYTES, '\n', rest.size - WINDOW_BYTES);
    return end != NULL ? (PrText){rest.data, (size_t)(end - rest.data) + 1} : rest;
}

static void split_window(PrCsv *csv)
{
    PrText window = next_window(csv->rest);
    if (csv->separator == PR_CSV_BLANKS) {
        split_words(csv, window);
        return;
    }
    if (window.size >= UINT32_MAX) {
        split_quoted(csv, window);
        return;
    }
    csv->offsets = mem_reserve(csv->offsets, &csv->offset_capacity, window.size + DELIMITERS_SLACK,
                               sizeof *csv->offsets);
    Delimiters found = csv->finder.find(window, csv->separator, csv->offsets);
    if (found.is_plain || csv->quotes == PR_CSV_NO_QUOTES ||
        memchr(window.data, '"', window.size) == NULL) {
        split_plain(csv, window, found);
    } else if (!split_simply_quoted(csv, window, found)) {
        split_quoted(csv, window);
        return;
    }
    csv->usual_count = csv->row_count > 0 ? csv->rows[csv->row_count - 1].count : 0;
}

static void finish_rows(PrCsv *csv, const char *text_end)
{
    PrCsvRow *last = &csv->rows[csv->row_count - 1];
    last->lacks_newline = last->text.data + last->text.size == text_end;
    const PrText *cells = csv->cells;
    for (PrCsvRow *row = csv->rows; row <= last && row->cells == NULL; row++) {
        row->cells = cells;
        cells += row->count;
    }
}

size_t splitter_next(PrCsv *csv, const PrCsvRow **rows)
{
    csv->cell_count = 0;
    csv->row_count = 0;
    if (csv->rest.size == 0) {
        return 0;
    }
    const char *text_end = csv->rest.data + csv->rest.size;
    while (csv->row_count == 0 && csv->rest.size > 0) {
        split_window(csv);
    }
    if (csv->row_count > 0) {
        finish_rows(csv, text_end);
    }
    *rows = csv->rows;
    return csv->row_count;
}

const PrCsvApi csv_api = {
    .create = splitter_create,
    .destroy = splitter_destroy,
    .start = splitter_start,
    .next = splitter_next,
    .guess_separator = splitter_guess_separator,
};
