#include "graph/window.h"

#include "base/memory.h"

struct WindowFilter {
    Window window;
    size_t time_column;
    size_t column_count;
    PrValue *storage;
    const PrValue **columns;
    Batch result;
    Coverage coverage;
};

WindowFilter *window_create(Window window)
{
    WindowFilter *filter = mem_allocate(1, sizeof *filter);
    filter->window = window;
    if (window.measured != NULL) {
        filter->coverage = coverage_start(window.measured);
    }
    return filter;
}

void window_destroy(WindowFilter *filter)
{
    if (filter != NULL) {
        free(filter->storage);
        free(filter->columns);
        free(filter);
    }
}

void window_bind(WindowFilter *filter, const Schema *schema)
{
    size_t column = schema_time_column(schema);
    bool is_series = column != PR_NOT_FOUND && schema->columns[column].role == PR_ROLE_TIME;
    filter->time_column = is_series ? column : PR_NOT_FOUND;
    filter->column_count = schema->count;
    filter->columns = mem_allocate(schema->count, sizeof(PrValue *));
    filter->result.columns = filter->columns;
}

static void gather(WindowFilter *filter, const Batch *batch, const uint16_t *rows, size_t count)
{
    if (filter->storage == NULL) {
        filter->storage = mem_allocate(filter->column_count * BATCH_ROWS, sizeof(PrValue));
    }
    for (size_t column = 0; column < filter->column_count; column++) {
        PrValue *kept = filter->storage + column * BATCH_ROWS;
        for (size_t i = 0; i < count; i++) {
            kept[i] = batch->columns[column][rows[i]];
        }
        filter->columns[column] = kept;
    }
}

const Batch *window_apply(WindowFilter *filter, const Batch *batch)
{
    const Window window = filter->window;
    filter->result.rows = 0;
    if (filter->time_column == PR_NOT_FOUND) {
        return window.keeps_timeless ? batch : &filter->result;
    }
    if (window.measured != NULL) {
        coverage_add(&filter->coverage, batch->columns[filter->time_column], batch->rows);
    }
    uint16_t rows[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = 0; row < batch->rows; row++) {
        PrTime time = batch->columns[filter->time_column][row].integer;
        rows[count] = (uint16_t)row;
        count += time != PR_NULL_INT && time >= window.start && time < window.end;
    }
    if (count == batch->rows) {
        return batch;
    }
    gather(filter, batch, rows, count);
    filter->result.rows = count;
    return &filter->result;
}

const Coverage *window_coverage(const WindowFilter *filter)
{
    bool has_times = filter->window.measured != NULL && filter->time_column != PR_NOT_FOUND;
    return has_times ? &filter->coverage : NULL;
}
