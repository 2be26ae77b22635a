#include "slurm/read/cells.h"

enum { SHOWN_BYTES = 40 };

/* Where the quoted cell at the start of `rest` ends; 0 if it is no such cell, and SIZE_MAX if its
 * quote stays open. */
static size_t quoted_size(PrText rest, char separator)
{
    for (size_t i = 1; i < rest.size; i++) {
        if (rest.data[i] != '"') {
            continue;
        }
        if (i + 1 == rest.size || rest.data[i + 1] == separator) {
            return i + 1;
        }
        if (rest.data[++i] != '"') {
            return 0;
        }
    }
    return SIZE_MAX;
}

size_t cells_split(const Layout *layout, PrText row, PrText *cells)
{
    for (size_t count = 1;; count++) {
        bool may_be_quoted = layout->has_quotes && pr_text_starts(row, "\"");
        size_t size = may_be_quoted ? quoted_size(row, layout->separator) : 0;
        if (size == SIZE_MAX) {
            return 0;
        }
        while (size < row.size && row.data[size] != layout->separator) {
            size++;
        }
        if (count <= MOST_CELLS) {
            cells[count - 1] = (PrText){row.data, size};
        }
        if (size == row.size) {
            return count;
        }
        row = pr_text_after(row, size + 1);
    }
}

PrText cell_content(const Layout *layout, PrText cell)
{
    cell = pr_text_trim(cell);
    if (layout->has_quotes && cell.size >= 2 && pr_text_starts(cell, "\"") &&
        pr_text_ends(cell, "\"")) {
        return (PrText){cell.data + 1, cell.size - 2};
    }
    return cell;
}

PrText cell_at(const Layout *layout, PrText row, size_t column)
{
    size_t start = column > 0 ? layout->ends[column - 1] + 1 : 0;
    size_t end = layout->ends[column] < row.size ? layout->ends[column] : row.size;
    return start < end ? pr_text_trim((PrText){row.data + start, end - start}) : pr_text_of("");
}

static bool take_cell(Fitting *fitting, size_t column, PrText text)
{
    const FieldSpec *spec = fitting->layout->columns[column];
    fitting->record.text[spec->field] = text;
    return value_parse(spec->shape, text, fitting->clock, &fitting->record.value[spec->field]);
}

static Fit refuse_cell(Fitting *fitting, size_t column, PrText text)
{
    const FieldSpec *spec = fitting->layout->columns[column];
    pr_fail(&fitting->fault, "%s is \"%.*s\", which is not %s", spec->name,
            (int)(text.size < SHOWN_BYTES ? text.size : SHOWN_BYTES), text.data,
            shape_name(spec->shape));
    return FIT_WRONG;
}

/* Cells stand at the right of their columns, so a line that ends inside one was broken there. */
static bool is_broken_off(const Layout *layout, PrText row)
{
    size_t last = layout->count - 1;
    bool is_broken = last > 0 && row.size <= layout->ends[last - 1] + 1;
    for (size_t i = 0; is_broken && i < last; i++) {
        is_broken = row.size != layout->ends[i];
    }
    return is_broken;
}

static Fit fit_widths(Fitting *fitting, PrText row)
{
    const Layout *layout = fitting->layout;
    if (is_broken_off(layout, row)) {
        return FIT_SHORT;
    }
    for (size_t i = 0; i < layout->count; i++) {
        const FieldSpec *spec = layout->columns[i];
        PrText text = cell_at(layout, row, i);
        if (layout->ends[i] < row.size && row.data[layout->ends[i]] != ' ') {
            pr_fail(&fitting->fault, "its cells do not lie under the columns' headings");
            return FIT_WRONG;
        }
        bool is_cut = pr_text_ends(text, "+");
        bool is_no_limit = pr_text_is(text, "Partition+") || pr_text_is(text, "365-00:00+");
        fitting->was_cut[spec->field] |= is_cut && !is_no_limit;
        /* The start of a name is of some use; that of an amount or a list would mislead. */
        if (!take_cell(fitting, i,
                       is_cut && spec->shape >= SHAPE_EXIT_CODE ? pr_text_of("") : text)) {
            return refuse_cell(fitting, i, text);
        }
    }
    return FIT_WHOLE;
}

/* A search for the columns that hold a row's stray separators. */
typedef struct Sharing {
    Fitting *fitting;
    const PrText *cells;
    size_t strays;
    bool is_dead_end[MOST_COLUMNS][MOST_STRAY_SEPARATORS + 1];
} Sharing;

static bool may_hold_separator(const Layout *layout, Shape shape)
{
    bool is_list = shape == SHAPE_TRES || shape == SHAPE_HOSTS;
    return shape == SHAPE_FREE || (is_list && layout->separator == ',');
}

/* Fits the columns from `column` on, when those before it hold `used` strays. */
static bool share_strays(Sharing *sharing, size_t column, size_t used)
{
    const Layout *layout = sharing->fitting->layout;
    if (column == layout->count) {
        return used == sharing->strays;
    }
    if (sharing->is_dead_end[column][used]) {
        return false;
    }
    Shape shape = layout->columns[column]->shape;
    size_t most = may_hold_separator(layout, shape) ? sharing->strays - used : 0;
    /* A stray comma is likeliest in a list of resources, and any other stray in a name. */
    bool takes_most = layout->separator != ',' || shape == SHAPE_TRES;
    for (size_t tried = 0; tried <= most; tried++) {
        size_t taken = takes_most ? most - tried : tried;
        PrText first = sharing->cells[column + used];
        PrText last = sharing->cells[column + used + taken];
        PrText text = {first.data, (size_t)(last.data + last.size - first.data)};
        if (take_cell(sharing->fitting, column, cell_content(layout, text)) &&
            share_strays(sharing, column + 1, used + taken)) {
            return true;
        }
    }
    sharing->is_dead_end[column][used] = true;
    return false;
}

static Fit fit_separated(Fitting *fitting, PrText row)
{
    const Layout *layout = fitting->layout;
    PrText cells[MOST_CELLS];
    bool is_open = layout->is_closed && !pr_text_ends(row, "|");
    row.size -= layout->is_closed && !is_open;
    size_t count = cells_split(layout, row, cells);
    if (is_open || count < layout->count) {
        return FIT_SHORT;
    }
    if (count == layout->count) {
        for (size_t i = 0; i < count; i++) {
            if (!take_cell(fitting, i, cell_content(layout, cells[i]))) {
                return refuse_cell(fitting, i, cell_content(layout, cells[i]));
            }
        }
        return FIT_WHOLE;
    }
    Sharing sharing = {fitting, cells, .strays = count - layout->count};
    if (sharing.strays <= MOST_STRAY_SEPARATORS && share_strays(&sharing, 0, 0)) {
        return FIT_WHOLE;
    }
    pr_fail(&fitting->fault, "it has %zu cells, and the header has %zu", count, layout->count);
    return FIT_WRONG;
}

Fit cells_fit(Fitting *fitting, PrText row)
{
    record_clear(&fitting->record);
    row = fitting->layout->is_closed ? pr_text_trim(row) : row;
    return fitting->layout->separator != '\0' ? fit_separated(fitting, row)
                                              : fit_widths(fitting, row);
}
