#include "table/read/head_sample.h"

#include "table/analyse/cell.h"

enum { LONGEST_NAME = 60, SHORTEST_RULER = 3 };

PrCsv *splitter_for(const Settings *settings, char separator)
{
    bool ignores_quotes = settings->ignores_quotes || separator == FIXED_WIDTH_SEPARATOR;
    return pr_csv_create(separator, ignores_quotes ? PR_CSV_NO_QUOTES : PR_CSV_QUOTES_SPAN_LINES);
}

static bool is_made_of(PrText text, const char *characters)
{
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\0' || strchr(characters, text.data[i]) == NULL) {
            return false;
        }
    }
    return true;
}

bool row_is_ruler(const PrCsvRow *row)
{
    bool has_long_cell = false;
    size_t dashes = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (!is_made_of(row->cells[i], "-=+: ")) {
            return false;
        }
        has_long_cell = has_long_cell || row->cells[i].size >= SHORTEST_RULER;
        dashes += pr_text_is(row->cells[i], "-");
    }
    return has_long_cell || (dashes > 1 && dashes == row->count);
}

PrText without_brackets(PrText cell)
{
    bool is_bracketed = (pr_text_starts(cell, "[") && pr_text_ends(cell, "]")) ||
                        (pr_text_starts(cell, "(") && pr_text_ends(cell, ")"));
    return is_bracketed ? (PrText){cell.data + 1, cell.size - 2} : cell;
}

static bool could_be_name(PrText cell)
{
    for (size_t i = 0; i < cell.size; i++) {
        if (strchr("={};\"", cell.data[i]) != NULL) {
            return false;
        }
    }
    return cell.size <= LONGEST_NAME;
}

static Sketch sketch_row(CellRules *rules, const PrCsvRow *row, bool may_be_units)
{
    Sketch sketch = {.line = row->line,
                     .count = row->count,
                     .has_names = true,
                     .starts_empty = row->cells[0].size == 0,
                     .is_comment = pr_text_starts(row->text, "#")};
    for (size_t i = 0; i < row->count; i++) {
        PrText cell = pr_text_trim(row->cells[i]);
        if (cell.size == 0) {
            continue;
        }
        Quantity quantity;
        Shape shape = cell_shape(rules, cell, &quantity);
        sketch.used = i + 1;
        sketch.filled++;
        bool is_value = shape_is_number(shape) || shape_is_time(shape) || shape == SHAPE_CODE;
        uint64_t bit = i < 64 ? UINT64_C(1) << i : 0;
        sketch.values += is_value;
        sketch.integers += shape == SHAPE_INTEGER;
        sketch.value_cells |= is_value ? bit : 0;
        sketch.time_cells |= shape_is_time(shape) ? bit : 0;
        sketch.word_cells |= shape == SHAPE_TEXT || shape == SHAPE_FLAG ? bit : 0;
        if (may_be_units && sketch.values == 0 && shape != SHAPE_NO_VALUE) {
            sketch.bracketed_cells |= without_brackets(cell).size < cell.size ? bit : 0;
            sketch.unit_cells |= pr_unit(cell) != NULL || pr_text_holds(cell, "/s") ? bit : 0;
        }
        sketch.has_names = sketch.has_names && could_be_name(cell);
    }
    return sketch;
}

/* The number of cells that accounts for most of the sample; one that recurs, if any does. */
static void measure_width(Sample *sample)
{
    size_t best = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t alike = 0;
        size_t filled = 0;
        size_t width = 0;
        for (size_t j = 0; j < sample->count; j++) {
            const Sketch *row = &sample->rows[j];
            if (row->count == sample->rows[i].count && !row->is_comment) {
                alike++;
                filled += row->filled;
                width = row->used > width ? row->used : width;
            }
        }
        size_t score = filled + (alike > 1 && width > 1 ? MOST_COLUMNS : 0);
        if (score > best) {
            best = score;
            sample->usual_count = sample->rows[i].count;
            sample->width = width;
        }
    }
}

static void take_sample(const Settings *settings, PrText head, char separator, Sample *sample)
{
    CellRules rules = cell_rules(settings, "");
    PrCsv *csv = splitter_for(settings, separator);
    pr_csv_start(csv, head, 1);
    sample->count = sample->usual_count = sample->width = 0;
    int64_t next_line = 0;
    const PrCsvRow *rows;
    for (size_t count; sample->count < SAMPLE_ROWS && (count = pr_csv_next(csv, &rows)) > 0;) {
        for (size_t i = 0; i < count && sample->count < SAMPLE_ROWS; i++) {
            Sketch *above = sample->count > 0 ? &sample->rows[sample->count - 1] : NULL;
            Sketch sketch = sketch_row(&rules, &rows[i], above != NULL && above->values == 0);
            if (above != NULL && (sketch.filled == 0 || sketch.line > next_line)) {
                above->is_before_gap = true;
            }
            next_line = sketch.line + 1;
            if (sketch.filled > 0 && !row_is_ruler(&rows[i]) &&
                sketch.line >= settings->header_line) {
                sample->rows[sample->count++] = sketch;
            }
        }
    }
    pr_csv_destroy(csv);
    measure_width(sample);
}

static size_t rows_like_usual(const Sample *sample, size_t from)
{
    size_t alike = 0;
    for (size_t i = from; i < sample->count; i++) {
        alike += sample->rows[i].count == sample->usual_count;
    }
    return alike;
}

/* A table of one column has no separator, and gets the usual one. */
char head_sample_take(const Settings *settings, PrText head, Sample *sample)
{
    enum { ROWS_PER_ODD_ROW = 10 };
    char separator = settings->separator;
    if (separator == '\0' && head.size > strlen("sep=") && pr_text_starts(head, "sep=")) {
        separator = head.data[strlen("sep=")];
    }
    if (separator == '\0') {
        separator = pr_csv_guess_separator(head);
    }
    if (separator == '\0') {
        take_sample(settings, head, PR_CSV_BLANKS, sample);
        size_t comments = 0;
        while (comments < sample->count && sample->rows[comments].is_comment) {
            comments++;
        }
        size_t rows = sample->count - comments;
        bool is_regular = sample->count > 1 && sample->width > 1 &&
                          rows_like_usual(sample, comments) >= rows - rows / ROWS_PER_ODD_ROW &&
                          sample->rows[sample->count - 1].values > 0;
        separator = is_regular ? PR_CSV_BLANKS : ',';
    }
    take_sample(settings, head, separator, sample);
    return separator;
}
