#include "block.h"

#include "cells.h"
#include "truncated_row.h"

#include <stdio.h>
#include <stdlib.h>

void block_prepare(Block *block, const Options *options, const FieldSet *fields,
                   bool takes_readings)
{
    block->options = options;
    block->fields = *fields;
    block->takes_readings = takes_readings;
    block->sorter.options = options;
}

void block_release(Block *block)
{
    if (block->options == NULL) {
        return;
    }
    pr_csv_destroy(block->csv);
    pr_dict_destroy(block->identity_keys);
    line_sorter_release(&block->sorter);
    for (Field field = 0; field < BLOCK_FIELDS; field++) {
        free(block->columns[field]);
    }
    free(block->scratch.data);
    free(block->rows);
    free(block->runs);
    free(block->identities);
    free(block->events);
    free(block->words.data);
}

static void reserve_rows(Block *block, size_t more)
{
    size_t needed = block->row_count + more;
    size_t old_capacity = block->row_capacity;
    if (needed <= old_capacity) {
        return;
    }
    block->rows = pr_array_reserve(block->rows, &block->row_capacity, needed, sizeof(RowInfo));
    for (Field field = 0; field < BLOCK_FIELDS; field++) {
        size_t capacity = old_capacity;
        if (block->fields.has[field]) {
            block->columns[field] = pr_array_reserve(block->columns[field], &capacity,
                                                     block->row_capacity, sizeof(PrValue));
        }
    }
}

/* Gives a column to each reading of the present layout that has none yet. */
static void add_columns(Block *block)
{
    if (!block->takes_readings) {
        return;
    }
    FieldSet needed = {0};
    layout_add_fields(&block->sorter.layout, &needed);
    fields_add_implied(&needed);
    for (Field field = FIRST_READING; field < READINGS_END; field++) {
        if (!needed.has[field] || block->fields.has[field]) {
            continue;
        }
        block->fields.has[field] = true;
        size_t capacity = 0;
        block->columns[field] =
            pr_array_reserve(NULL, &capacity, block->row_capacity + 1, sizeof(PrValue));
        for (size_t i = 0; i < block->row_count; i++) {
            block->columns[field][i] = pr_null(SAMPLE_COLUMNS[field].type);
        }
    }
}

void block_compact(Block *block)
{
    size_t kept = 0;
    for (size_t i = 0; i < block->row_count; i++) {
        if (block->rows[i].member == NULL) {
            continue;
        }
        for (Field field = 0; field < BLOCK_FIELDS; field++) {
            if (block->fields.has[field]) {
                block->columns[field][kept] = block->columns[field][i];
            }
        }
        block->rows[kept++] = block->rows[i];
    }
    block->row_count = kept;
    block->run_count = 0;
}

static Event *add_event(Block *block, EventKind kind, const PrCsvRow *row)
{
    block->events = pr_array_reserve(block->events, &block->event_capacity, block->event_count + 1,
                                     sizeof(Event));
    Event *event = &block->events[block->event_count++];
    *event = (Event){.kind = kind, .row = block->row_count, .line = row->line, .count = 1};
    return event;
}

/* The words are `reason`, then `quoted` in quotes unless it is empty. */
static void add_words(Block *block, Event *event, const char *reason, PrText quoted)
{
    event->words_at = block->words.size;
    pr_append(&block->words, pr_text_of(reason));
    if (quoted.size > 0) {
        pr_append_format(&block->words, "\"%.*s\"", quoted_size(quoted, EXCERPT_SIZE), quoted.data);
    }
    pr_append(&block->words, (PrText){"", 1});
}

static void skip_line(Block *block, const PrCsvRow *row, const char *reason, PrText quoted)
{
    Event *last = block->event_count > 0 ? &block->events[block->event_count - 1] : NULL;
    if (last != NULL && last->kind == EVENT_SKIP && last->row == block->row_count &&
        pr_text_starts(pr_text_of(block_words(block, last)), reason)) {
        last->count++;
    } else {
        add_words(block, add_event(block, EVENT_SKIP, row), reason, quoted);
    }
}

static PrCells column_of(const Layout *layout, const PrCsvRow *rows, size_t count, Field field)
{
    return (PrCells){&rows[0].cells[layout->cell[field]], rows[0].count, count};
}

PrText block_time_text(const Layout *layout, const PrCsvRow *row, PrBuffer *scratch)
{
    PrText date = layout_cell(layout, row, FIELD_DATE);
    PrText time = pr_text_trim(layout_cell(layout, row, FIELD_TIME));
    if (date.size == 0 || time.size > strlen("00:00:00.000000 AM") || !pr_text_holds(time, ":") ||
        pr_text_holds(time, "/") || pr_text_holds(time, "-")) {
        return time;
    }
    scratch->size = 0;
    pr_append(scratch, date);
    pr_append(scratch, pr_text_of(" "));
    pr_append(scratch, time);
    return (PrText){scratch->data, scratch->size};
}

static PrTime read_time(Block *block, const PrCsvRow *row)
{
    static const double LONGEST_SECONDS = 1e9;
    const Log *log = block->log;
    PrText text = block_time_text(&block->sorter.layout, row, &block->scratch);
    PrTime time = PR_NULL_INT;
    double seconds;
    if (log->clock != CLOCK_TIME_OF_DAY && log->clock != CLOCK_ELAPSED) {
        pr_parse_time(text, log->time_format, block->options->zone, &time);
    } else if ((pr_parse_duration(text, &seconds) ||
                pr_parse_local_number(text, log->decimal_mark, &seconds)) &&
               fabs(seconds) < LONGEST_SECONDS) {
        time = llround(seconds * PR_SECOND);
    }
    return time;
}

/* False if a row's time cannot be read. */
static bool read_times(Block *block, const PrCsvRow *rows, size_t count)
{
    const Layout *layout = &block->sorter.layout;
    PrValue *times = block->columns[FIELD_TIME] + block->row_count;
    bool has_time = layout_has(layout, FIELD_TIME);
    if (has_time && block->log->clock == CLOCK_STAMP && !layout_has(layout, FIELD_DATE) &&
        pr_parse_times(column_of(layout, rows, count, FIELD_TIME), block->log->time_format,
                       block->options->zone, times) == 0) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        times[i].integer = has_time ? read_time(block, &rows[i]) : PR_NULL_INT;
        if (has_time && times[i].integer == PR_NULL_INT) {
            return false;
        }
    }
    return true;
}

static CellReader reader_of(const Block *block, Field field)
{
    return (CellReader){field, block->sorter.layout.scale[field], block->log->decimal_mark};
}

static void record_cell(Block *block, RowInfo *info, CellKind kind, Field field, PrText cell)
{
    if (kind == CELL_LOST) {
        info->fault = FAULT_LOST;
    } else if (kind == CELL_ERROR && info->fault == FAULT_NONE && field != FIELD_FAN) {
        /* Healthy laptops give an error for their fan. */
        info->fault = FAULT_ERROR;
    } else if (kind == CELL_UNREADABLE) {
        UnreadableCells *cells = &block->unreadable;
        if (cells->count++ == 0 || info->line < cells->line) {
            cells->line = info->line;
            cells->field = field;
            snprintf(cells->text, sizeof cells->text, "%.*s", quoted_size(cell, EXCERPT_SIZE - 1),
                     cell.data);
        }
    }
}

static void read_column(Block *block, const PrCsvRow *rows, size_t count, Field field)
{
    PrType type = SAMPLE_COLUMNS[field].type;
    PrValue *values = block->columns[field] + block->row_count;
    if (!layout_has(&block->sorter.layout, field)) {
        for (size_t i = 0; i < count; i++) {
            values[i] = pr_null(type);
        }
        return;
    }
    CellReader reader = reader_of(block, field);
    PrCells cells = column_of(&block->sorter.layout, rows, count, field);
    size_t left = cells_read_usual(&reader, block->text, cells, values);
    for (size_t i = 0; left > 0 && i < count; i++) {
        if (pr_is_null(type, values[i])) {
            PrText cell = cells.first[i * cells.stride];
            CellKind kind = cell_read(&reader, cell, &values[i]);
            record_cell(block, &block->rows[block->row_count + i], kind, field, cell);
            left--;
        }
    }
}

/* The rows are neighbours, with equal numbers of cells. */
static void add_samples(Block *block, const PrCsvRow *rows, size_t count)
{
    reserve_rows(block, count);
    if (!read_times(block, rows, count)) {
        for (size_t i = 0; count > 1 && i < count; i++) {
            add_samples(block, &rows[i], 1);
        }
        if (count == 1) {
            PrText cell = layout_cell(&block->sorter.layout, rows, FIELD_TIME);
            skip_line(block, rows, cell.size > 0 ? "cannot read the time " : "no time", cell);
        }
        return;
    }
    block_identify(block, rows, count);
    for (Field field = FIRST_READING; field < READINGS_END; field++) {
        if (block->fields.has[field]) {
            read_column(block, rows, count, field);
        }
    }
    block->row_count += count;
}

static bool is_cut_short(Block *block, const PrCsvRow *row)
{
    if (!row->lacks_newline) {
        return false;
    }
    RowState state = last_row_state(block->log, &block->sorter.layout, block->text, row);
    block->may_be_cut = state == ROW_IN_DOUBT;
    return state == ROW_CUT;
}

static void add_odd_sample(Block *block, const PrCsvRow *row)
{
    size_t number = block->row_count;
    add_samples(block, row, 1);
    Field field = last_field(&block->sorter.layout);
    if (block->may_be_cut && block->row_count > number && block->fields.has[field]) {
        block->columns[field][number] = pr_null(SAMPLE_COLUMNS[field].type);
    }
}

static void add_header(Block *block, const PrCsvRow *row)
{
    add_event(block, EVENT_HEADER, row);
    if (!layout_equal(&block->sorter.layout, &block->last_header)) {
        block->last_header = block->sorter.layout;
        layout_add_fields(&block->last_header, &block->named_fields);
        add_columns(block);
    }
}

static void add_date(Block *block, const PrCsvRow *row)
{
    const Options *options = block->options;
    PrTime time = PR_NULL_INT;
    pr_parse_time(line_text(row), block->log->time_format, options->zone, &time);
    add_event(block, EVENT_DATE, row)->time = time;
}

static void skip_wrong_width(Block *block, const PrCsvRow *row)
{
    char reason[EXCERPT_SIZE];
    snprintf(reason, sizeof reason, "%zu cell%s where %zu were expected", row->count,
             pr_plural((int64_t)row->count), block->sorter.layout.width);
    skip_line(block, row, row->open_quote ? "a quote is never closed" : reason, pr_text_of(""));
}

static bool is_total(const Layout *layout, const PrCsvRow *row)
{
    return !layout_has(layout, FIELD_TIME) && is_letter(first_of(row->cells[0])) &&
           is_one_of(stripped(row->cells[0], ":"), "total|totals|sum|mean|average");
}

static void add_line(Block *block, const PrCsvRow *row)
{
    LineKind kind = line_sort(&block->sorter, &row);
    bool is_fragment = kind == LINE_WRONG_WIDTH || kind == LINE_NOT_A_SAMPLE;
    if (kind == LINE_SAMPLE ? is_cut_short(block, row) : is_fragment && row->lacks_newline) {
        skip_line(block, row, "the file ends in the middle of this row", pr_text_of(""));
    } else if (kind == LINE_SAMPLE && !is_total(&block->sorter.layout, row)) {
        add_odd_sample(block, row);
    } else if (kind == LINE_HEADER) {
        add_header(block, row);
    } else if (kind == LINE_HEADER_AFTER_CUT) {
        skip_line(block, row, "this row is cut off, and another log starts in its line",
                  pr_text_of(""));
        add_header(block, row);
    } else if (kind == LINE_DATE) {
        add_date(block, row);
    } else if (kind == LINE_DRIVER_FAULT) {
        add_words(block, add_event(block, EVENT_DRIVER_FAULT, row), "", line_text(row));
    } else if (kind == LINE_BEFORE_HEADER) {
        skip_line(block, row, "no header has named its cells yet", pr_text_of(""));
    } else if (kind == LINE_WRONG_WIDTH) {
        skip_wrong_width(block, row);
    } else if (kind != LINE_COMMENT) {
        skip_line(block, row, "not a sample: ", line_text(row));
    }
}

static void add_lines(Block *block, const PrCsvRow *rows, size_t count)
{
    const Layout *layout = &block->sorter.layout;
    for (size_t start = 0; start < count;) {
        size_t end = start;
        bool has_time = layout_has(layout, FIELD_TIME);
        while (end < count && line_is_plain_sample(layout, &rows[end]) &&
               !rows[end].lacks_newline && (has_time || !is_total(layout, &rows[end]))) {
            end++;
        }
        if (end > start) {
            add_samples(block, &rows[start], end - start);
        } else {
            add_line(block, &rows[end++]);
        }
        start = end;
    }
}

static void apply_stand_in(Block *block, const StandIn *stand_in)
{
    PrValue *values = block->columns[stand_in->field];
    const PrValue *source = block->columns[stand_in->source];
    for (size_t i = 0; values != NULL && source != NULL && i < block->row_count; i++) {
        if (stand_in->bit == 0) {
            values[i] = isnan(values[i].real) ? source[i] : values[i];
        } else if (values[i].integer == PR_NULL_INT && source[i].integer != PR_NULL_INT) {
            values[i].integer = (source[i].integer & stand_in->bit) != 0;
        }
    }
}

static void reset(Block *block, const Log *log, const Layout *layout)
{
    if (block->csv == NULL || block->sorter.separator != log->separator) {
        pr_csv_destroy(block->csv);
        block->csv = pr_csv_create(log->separator, PR_CSV_QUOTES_IN_LINE);
    }
    line_sorter_start(&block->sorter, log->separator, layout);
    pr_dict_destroy(block->identity_keys);
    block->identity_keys = pr_dict_create();
    block->last_identity = ID_MISSING;
    block->log = log;
    block->first_layout = block->sorter.layout;
    block->row_count = 0;
    block->run_count = 0;
    block->event_count = 0;
    block->words.size = 0;
    block->unreadable.count = 0;
    block->named_fields = (FieldSet){0};
    block->last_header.width = 0;
    block->may_be_cut = false;
    add_columns(block);
}

void block_parse(Block *block, const Log *log, const Layout *layout, PrText text)
{
    reset(block, log, layout);
    block->text = text;
    pr_csv_start(block->csv, text, 0);
    const PrCsvRow *rows;
    for (size_t count; (count = pr_csv_next(block->csv, &rows)) > 0;) {
        add_lines(block, rows, count);
    }
    size_t count;
    const StandIn *stand_ins = fields_stand_ins(&count);
    for (size_t i = 0; i < count; i++) {
        apply_stand_in(block, &stand_ins[i]);
    }
}
