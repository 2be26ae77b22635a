#include "table/read/header.h"

#include "table/analyse/cell.h"
#include "table/read/head_sample.h"

#include <stdlib.h>

enum { MOST_TITLE_ROWS = 8 };

static bool spans_table(const Sample *sample, const Sketch *row)
{
    /* pandas leaves the name of its index empty. */
    return row->count >= sample->width && (row->filled + row->starts_empty) * 2 > sample->width &&
           (row->filled > 1 || sample->width <= 2);
}

static bool is_data(const Sample *sample, size_t index)
{
    return index < sample->count && sample->rows[index].values > 0 &&
           !sample->rows[index].is_comment;
}

/* A spreadsheet's merged cells leave gaps in a row that only groups the names beneath it. */
static bool groups_names(const Sample *sample, size_t index)
{
    const Sketch *row = &sample->rows[index];
    if (row->filled >= sample->width || row->starts_empty || !is_data(sample, index + 2)) {
        return false;
    }
    const Sketch *names = row + 1;
    return names->values == 0 && names->filled == sample->width &&
           (names->unit_cells | names->bracketed_cells) == 0 &&
           (row[2].value_cells & ~names->word_cells) == 0;
}

/* The header, or the first row if there is none. A title can be as wide as the table, so a row
 * that may be one gives way to a row of plain names with data beneath. */
static size_t find_top_row(const Sample *sample)
{
    size_t top = sample->count;
    size_t data_rows = 0;
    for (size_t i = 0; i < sample->count && data_rows < MOST_TITLE_ROWS; i++) {
        const Sketch *row = &sample->rows[i];
        if (!spans_table(sample, row) || (row->values == 0 && groups_names(sample, i))) {
            continue;
        }
        bool is_plain = row->values == 0 && !row->is_comment;
        if (top == sample->count || sample->rows[top].is_comment) {
            top = top < sample->count && is_data(sample, i) ? top : i;
        }
        if (is_plain && (top == i ? !row->is_before_gap : is_data(sample, i + 1))) {
            return i;
        }
        /* Names with data beneath are a header, even with a gap between. */
        if (is_data(sample, i) && is_data(sample, i + 1) && sample->rows[top].values == 0 &&
            !row->is_before_gap) {
            break;
        }
        data_rows += is_data(sample, i);
    }
    return top < sample->count ? top : 0;
}

/* Names can be numbers, as in "name,1,2,4", but then the rows beneath look different. */
static bool is_header(const Sample *sample, size_t top)
{
    const Sketch *row = &sample->rows[top];
    if (row->values == 0) {
        return true;
    }
    for (size_t i = top + 1; i < sample->count; i++) {
        const Sketch *below = &sample->rows[i];
        bool same_words = below->filled - below->values >= row->filled - row->values;
        bool has_decimals =
            row->values < row->filled && row->integers == row->values && below->integers == 0;
        if (below->count == row->count && same_words && !has_decimals &&
            row->values * 2 > below->values) {
            return false;
        }
    }
    return row->values < row->filled;
}

/* Empty and repeated names become column3 and name_2. */
static void add_name(Input *input, PrDict *taken, PrText name)
{
    PrBuffer unique = {0};
    for (size_t i = 0; i < name.size; i++) {
        bool follows_blank = i > 0 && pr_is_blank(name.data[i - 1]);
        if (!pr_is_blank(name.data[i]) || !follows_blank) {
            pr_append(&unique, (PrText){pr_is_blank(name.data[i]) ? " " : name.data + i, 1});
        }
    }
    if (unique.size == 0) {
        pr_append_format(&unique, "column%zu", input->name_count + 1);
    }
    size_t stem = unique.size;
    for (size_t copy = 2;
         pr_dict_add(taken, (PrText){unique.data, unique.size}) < input->name_count; copy++) {
        unique.size = stem;
        pr_append_format(&unique, "_%zu", copy);
    }
    input->names = pr_array_append(input->names, input->name_count, sizeof *input->names);
    input->names[input->name_count++] = pr_intern((PrText){unique.data, unique.size});
    free(unique.data);
}

static void take_names(const PrCsvRow *row, size_t count, Input *input)
{
    PrDict *taken = pr_dict_create();
    size_t first = 0;
    if (row != NULL && input->separator == PR_CSV_BLANKS && pr_text_is(row->cells[0], "#")) {
        first = 1;
    }
    for (size_t i = first; i < count + first; i++) {
        PrText name = row != NULL && i < row->count ? row->cells[i] : pr_text_of("");
        if (i == 0 && name.size > 1 && name.data[0] == '#') {
            name = pr_text_after(name, 1);
        }
        add_name(input, taken, pr_text_trim(name));
    }
    pr_dict_destroy(taken);
}

static void add_units_to_names(const PrCsvRow *row, uint64_t unitless, Input *input)
{
    for (size_t i = 0; i < row->count && i < input->name_count; i++) {
        PrText unit = without_brackets(row->cells[i]);
        const PrUnit *known = pr_unit(unit);
        bool is_named =
            known != NULL && known == pr_unit(pr_text_of(pr_unit_of_name(input->names[i], NULL)));
        if (!is_named && !cell_says_no_value(unit) && (i >= 64 || (unitless >> i & 1) == 0)) {
            char *name = pr_format("%s [%.*s]", input->names[i], (int)unit.size, unit.data);
            input->names[i] = pr_intern(pr_text_of(name));
            free(name);
        }
    }
}

typedef struct UnitsRow {
    int64_t line;      /* 0 if there is none */
    uint64_t unitless; /* columns of text and times, whose cell in it is only a remark */
} UnitsRow;

/* A row of units has words where all the rows beneath have values, and is blank over text. */
static UnitsRow find_units_row(const Sample *sample, size_t index)
{
    if (!is_data(sample, index + 1) || sample->rows[index].values > 0) {
        return (UnitsRow){0};
    }
    const Sketch *row = &sample->rows[index];
    uint64_t values = 0;
    uint64_t words = 0;
    uint64_t times = 0;
    for (const Sketch *below = row + 1; below < sample->rows + sample->count; below++) {
        values |= below->value_cells;
        words |= below->is_comment ? 0 : below->word_cells;
        times |= below->time_cells;
    }
    uint64_t measured = values & ~words;
    bool names_a_unit = ((row->unit_cells | row->bracketed_cells) & measured) != 0;
    bool is_blank_over_text = (row->word_cells & ~row->bracketed_cells & words & ~values) == 0;
    int over_values = __builtin_popcountll(row->word_cells & measured);
    bool is_units = !row->is_comment && (names_a_unit || over_values > 1) &&
                    (is_blank_over_text || (names_a_unit && over_values > 1));
    return (UnitsRow){is_units ? row->line : 0, times | (words & ~values)};
}

static void read_names(const Settings *settings, PrText head, size_t count, UnitsRow units,
                       Input *input)
{
    PrCsv *csv = splitter_for(settings, input->separator);
    pr_csv_start(csv, head, 1);
    const PrCsvRow *rows;
    for (size_t found; (found = pr_csv_next(csv, &rows)) > 0 && rows[0].line < input->data_line;) {
        for (size_t i = 0; i < found; i++) {
            if (rows[i].line == input->header_line) {
                take_names(&rows[i], count, input);
            } else if (rows[i].line == units.line) {
                add_units_to_names(&rows[i], units.unitless, input);
            }
        }
    }
    pr_csv_destroy(csv);
}

static void use_header(const Settings *settings, PrText head, const Sample *sample, size_t top,
                       Input *input)
{
    const Sketch *header = &sample->rows[top];
    UnitsRow units = find_units_row(sample, top + 1);
    input->header_line = header->line;
    input->data_line = (units.line > 0 ? units.line : header->line) + 1;
    /* Empty names at the end count only where something stands beneath them. */
    size_t count = header->used;
    for (size_t i = top + 1; i < sample->count; i++) {
        size_t used = sample->rows[i].used;
        count = used > count && used <= header->count ? used : count;
    }
    if (header->is_comment && input->separator == PR_CSV_BLANKS) {
        count = sample->width;
    }
    read_names(settings, head, count, units, input);
}

static bool find_in_delimited(const Settings *settings, PrText head, Input *input, PrError *error)
{
    const char *name = input->file->name;
    Sample sample;
    input->separator = head_sample_take(settings, head, &sample);
    bool is_given = settings->header_line > 0;
    if (is_given && (sample.count == 0 || sample.rows[0].line != settings->header_line)) {
        return pr_fail(error, "%s:%lld: no column names are here; correct the option 'header'",
                       name, (long long)settings->header_line);
    }
    if (sample.count == 0) {
        return true;
    }
    size_t top = is_given ? 0 : find_top_row(&sample);
    const Sketch *row = &sample.rows[top];
    if (row->count > MOST_COLUMNS) {
        return pr_fail(error, "%s:%lld: %zu columns are more than the limit of %d", name,
                       (long long)row->line, row->count, MOST_COLUMNS);
    }
    for (size_t above = top; above > 0; above--) {
        const Sketch *title = &sample.rows[above - 1];
        input->title_line = title->is_comment ? input->title_line : title->line;
    }
    if (is_given || (settings->header_line != HEADER_NONE && is_header(&sample, top))) {
        use_header(settings, head, &sample, top, input);
        return true;
    }
    if (settings->header_line != HEADER_NONE && top > 0 && row[-1].values == 0 &&
        !row[-1].is_comment && !row[-1].is_before_gap) {
        return pr_fail(error,
                       "%s:%lld: this row has %zu cells, but the line above names %zu; "
                       "mend the header, set 'separator', or set header = none",
                       name, (long long)row->line, row->count, row[-1].count);
    }
    input->data_line = row->line;
    take_names(NULL, sample.width, input);
    return true;
}

/* If the text is in fixed widths, sets *settings to read what this returns. */
static PrText separate_head(Settings *settings, PrText head, FixedWidths **widths,
                            PrBuffer *storage)
{
    bool is_free = settings->separator == '\0' && settings->header_line == HEADER_DETECTED;
    *widths = is_free ? fixed_width_find(head) : NULL;
    if (*widths == NULL) {
        return head;
    }
    settings->separator = FIXED_WIDTH_SEPARATOR;
    settings->header_line = (*widths)->header_line;
    return fixed_width_separate(*widths, head, storage);
}

bool header_find(const Settings *settings, PrText head, Input *input, PrError *error)
{
    Settings own = *settings;
    PrBuffer storage = {0};
    head = separate_head(&own, head, &input->widths, &storage);
    bool ok = find_in_delimited(&own, head, input, error);
    free(storage.data);
    return ok;
}

bool header_heads_a_table(PrText head)
{
    Settings defaults = {.rates = rate_units_create()};
    Sample sample;
    FixedWidths *widths = NULL;
    PrBuffer storage = {0};
    head = separate_head(&defaults, head, &widths, &storage);
    head_sample_take(&defaults, head, &sample);
    free(storage.data);
    free(widths);
    rate_units_destroy(defaults.rates);
    size_t top = find_top_row(&sample);
    if (sample.width < 2 || top > MOST_TITLE_ROWS || top + 1 >= sample.count) {
        return false;
    }
    size_t below = sample.count - top - 1;
    size_t with_values = 0;
    for (size_t i = top + 1; i < sample.count; i++) {
        with_values += is_data(&sample, i) && sample.rows[i].count == sample.usual_count;
    }
    const Sketch *first = &sample.rows[top];
    bool starts_well = first->values == 0 ? first->has_names && first->count == sample.usual_count
                                          : first->values == first->filled;
    return starts_well && with_values * 10 >= below * 9;
}
