#include "base/buffer.h"
#include "plotly/colors.h"
#include "plotly/number_format.h"
#include "plotly/read/style.h"
#include "plotly/traces/types.h"
#include "text/text.h"

static Item item_or_last(Array array, size_t index)
{
    return array_item(array, index < array.count ? index : array.count - 1);
}

/* A style is one value, one for each column, or a list of rows for each; the last repeats. */
static Item cell_item(Attrs attrs, const char *key, size_t column, size_t row)
{
    Array array = attr_array(attrs, key);
    if (array.count == 0) {
        return attr_item(attrs, key);
    }
    column = column < array.count ? column : array.count - 1;
    bool has_rows = array.rows != NULL && array.rows[column].count > 0;
    return has_rows ? item_or_last(array.rows[column], row) : array_item(array, column);
}

static Color cell_color(Item item, Color fallback)
{
    Color color;
    return fig_color_parse(item.text, &color) ? color : fallback;
}

static Array column_values(Attrs attrs, size_t column)
{
    Array values = attr_array(attrs, "values");
    if (column >= values.count) {
        return (Array){0};
    }
    if (values.rows != NULL && values.rows[column].numbers != NULL) {
        return values.rows[column];
    }
    return (Array){1, values.numbers + column,
                   .texts = values.texts != NULL ? values.texts + column : NULL};
}

static const char *cell_text(Attrs attrs, Item value, size_t column, size_t row)
{
    Reading *reading = attrs.reading;
    const char *format = cell_item(attrs, "format", column, row).text;
    const char *prefix = cell_item(attrs, "prefix", column, row).text;
    const char *suffix = cell_item(attrs, "suffix", column, row).text;
    PrBuffer text = {0};
    buffer_append(&text, pr_text_of(prefix));
    if (format != NULL && format[0] != '\0' && !isnan(value.number)) {
        fig_number_format(&text, value.number, format, reading->separators);
    } else {
        buffer_append(&text, pr_text_of(item_text(reading, value)));
    }
    buffer_append(&text, pr_text_of(suffix));
    return reading_keep(reading, &text);
}

static FigCell read_cell(Attrs attrs, size_t column, size_t row)
{
    Item value = array_item(column_values(attrs, column), row);
    const char *align = cell_item(attrs, "align", column, row).text;
    const char *family = cell_item(attrs, "font.family", column, row).text;
    double size = cell_item(attrs, "font.size", column, row).number;
    double line_width = cell_item(attrs, "line.width", column, row).number;
    FigFont font = read_font(attrs, "font", attrs.reading->font);
    font.family = family != NULL ? family : font.family;
    font.size = size >= 1 && size <= FIG_MAX_FONT_SIZE ? size : font.size;
    font.color = cell_color(cell_item(attrs, "font.color", column, row), font.color);
    return (FigCell){
        .text = cell_text(attrs, value, column, row),
        .wraps = value.text != NULL && strpbrk(value.text, " <&>") != NULL,
        .font = font,
        .align = text_equal(align, "left")    ? 0
                 : text_equal(align, "right") ? 1
                                              : 0.5,
        .fill = cell_color(cell_item(attrs, "fill.color", column, row), FIG_WHITE),
        .line = {cell_color(cell_item(attrs, "line.color", column, row),
                            fig_color_of_hex(0x808080)),
                 .width = line_width >= 0 ? fmin(line_width, 100) : 1},
    };
}

static size_t count_rows(Attrs attrs)
{
    size_t rows = 0;
    for (size_t i = 0; i < attr_array(attrs, "values").count; i++) {
        rows = column_values(attrs, i).count > rows ? column_values(attrs, i).count : rows;
    }
    return rows;
}

/* Where "columnorder" puts a column: after all that have a lower number. */
static size_t column_place(Array order, size_t count, size_t column)
{
    FigNumbers numbers = {INFINITY, order.numbers, order.count};
    size_t place = 0;
    for (size_t i = 0; i < count; i++) {
        double other = fig_number(&numbers, i);
        place += other < fig_number(&numbers, column) ||
                 (other == fig_number(&numbers, column) && i < column);
    }
    return place;
}

void read_table(Draft *draft)
{
    /* No picture has room for more, and it says so when rows are cut off. */
    enum { MOST_ROWS = 2000, MOST_COLUMNS = 200 };
    FigTable *table = &draft->trace->table;
    Attrs header = attrs_in(draft->attrs, "header");
    Attrs cells = attrs_in(draft->attrs, "cells");
    size_t headings = attr_array(header, "values").count;
    size_t columns =
        attr_array(cells, "values").count > headings ? attr_array(cells, "values").count : headings;
    table->header_rows = count_rows(header) > 0 ? count_rows(header) : 1;
    table->row_count = (size_t)fmin((double)(table->header_rows + count_rows(cells)), MOST_ROWS);
    table->header_height = headings > 0 ? attr_size(header, "height", 28) : 16;
    table->row_height = attr_size(cells, "height", 20);
    if (!reading_allows(draft->reading, columns, MOST_COLUMNS, "columns in a table") ||
        !reading_spend(draft->reading, 10 * columns * table->row_count)) {
        return;
    }
    table->column_count = columns;
    table->cells =
        reading_allocate(draft->reading, columns * table->row_count, sizeof *table->cells);
    table->widths = reading_allocate(draft->reading, columns, sizeof *table->widths);
    double total = 0;
    for (size_t column = 0; column < columns; column++) {
        size_t place = column_place(attr_array(draft->attrs, "columnorder"), columns, column);
        double width = cell_item(draft->attrs, "columnwidth", column, 0).number;
        total += table->widths[place] = width > 0 && width < 1e9 ? width : 1;
        for (size_t row = 0; row < table->row_count; row++) {
            bool in_header = row < table->header_rows;
            table->cells[row * columns + place] = read_cell(
                in_header ? header : cells, column, in_header ? row : row - table->header_rows);
        }
    }
    for (size_t column = 0; column < columns; column++) {
        table->widths[column] /= total;
    }
}
