#include "splitting.h"

#include "base/buffer.h"
#include "input/splitter.h"

#include "unit.h"

#include <csv.h>

static void show_cell(void *data, size_t size, void *shown)
{
    buffer_add(shown, "[");
    buffer_append(shown, (PrText){data, size});
    buffer_add(shown, "]");
}

static void show_row_end(int terminator, void *shown)
{
    (void)terminator;
    buffer_add(shown, "\n");
}

static int is_blank(unsigned char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static int is_line_end(unsigned char c)
{
    return c == '\n';
}

PrBuffer split_by_libcsv(PrText text, char separator)
{
    PrBuffer shown = {0};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_blank);
    csv_set_term_func(&parser, is_line_end);
    csv_parse(&parser, text.data, text.size, show_cell, show_row_end, &shown);
    csv_fini(&parser, show_cell, show_row_end, &shown);
    csv_free(&parser);
    return shown;
}

PrBuffer split(PrText text, char separator, PrCsvQuotes quotes, bool shows_places)
{
    PrBuffer shown = {0};
    PrCsv *csv = splitter_create(separator, quotes);
    splitter_start(csv, text, 1);
    const PrCsvRow *rows;
    for (size_t count; (count = splitter_next(csv, &rows)) > 0;) {
        for (const PrCsvRow *row = rows; row < rows + count; row++) {
            for (size_t i = 0; i < row->count; i++) {
                show_cell((void *)row->cells[i].data, row->cells[i].size, &shown);
            }
            if (shows_places) {
                buffer_format(&shown, "%d+%zu%s%s", (int)row->line, row->text.size,
                              row->open_quote ? " open" : "", row->lacks_newline ? " cut" : "");
            }
            show_row_end('\n', &shown);
        }
    }
    splitter_destroy(csv);
    return shown;
}

void assert_same_and_release(PrBuffer a, PrBuffer b)
{
    assert_string_equal(buffer_text(&a).data, buffer_text(&b).data);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(buffer_text(&a).data, buffer_text(&b).data, a.size);
    buffer_release(&a);
    buffer_release(&b);
}
