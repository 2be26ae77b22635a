#include "table/read/block.h"

#include "table/read/hash.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGE_SIZE = 64 << 10 };

static void release_content(Block *block)
{
    pr_dict_destroy(block->names);
    for (size_t i = 0; i < block->page_count; i++) {
        free(block->pages[i]);
    }
    free(block->pages);
    for (size_t i = 0; i < block->skip_count; i++) {
        free(block->skips[i].message);
    }
    free(block->cut.message);
    free(block->fault.message);
}

void block_start(Block *block, Input *input)
{
    for (size_t i = 0; block->names != NULL && i < block_width(block); i++) {
        block->columns[i].count = 0;
    }
    release_content(block);
    *block = (Block){
        .settings = block->settings,
        .input = input,
        .names = pr_dict_create(),
        .columns = block->columns,
        .column_capacity = block->column_capacity,
        .separated = block->separated,
        .lines = block->lines,
        .hashes = block->hashes,
        .line_capacity = block->line_capacity,
    };
}

void block_release(Block *block)
{
    release_content(block);
    for (size_t i = 0; i < block->column_capacity; i++) {
        free(block->columns[i].cells);
        free(block->columns[i].rows);
    }
    free(block->columns);
    free(block->separated.data);
    free(block->lines);
    free(block->hashes);
}

size_t block_width(const Block *block)
{
    return pr_dict_count(block->names);
}

const char *block_name(const Block *block, size_t column)
{
    return pr_dict_key(block->names, column).data;
}

size_t block_column(Block *block, PrText name)
{
    size_t column = pr_dict_find(block->names, name);
    if (column != PR_NOT_FOUND) {
        return column;
    }
    if (block_width(block) == MOST_COLUMNS) {
        char *message = pr_format("there are more columns than the limit of %d; for "
                                  "JSON, set 'records' to an array of flat records",
                                  MOST_COLUMNS);
        block_fail(block, block->row_count > 0 ? block->lines[block->row_count - 1] : 0, message);
        free(message);
        return MOST_COLUMNS - 1;
    }
    column = pr_dict_add(block->names, name);
    block->columns =
        pr_array_reserve(block->columns, &block->column_capacity, column + 1, sizeof(BlockColumn));
    return column;
}

int64_t block_line(const Block *block, int64_t line)
{
    return block->first_line > 0 ? block->first_line + line : 0;
}

static void reserve_cells(BlockColumn *column, size_t more)
{
    size_t capacity = column->capacity;
    if (column->count + more > capacity) {
        column->cells = pr_array_reserve(column->cells, &column->capacity, column->count + more,
                                         sizeof *column->cells);
        column->rows =
            pr_array_reserve(column->rows, &capacity, column->capacity, sizeof *column->rows);
    }
}

void block_reserve(Block *block, size_t rows, size_t width)
{
    size_t capacity = block->line_capacity;
    if (block->row_count + rows > capacity) {
        block->lines = pr_array_reserve(block->lines, &block->line_capacity,
                                        block->row_count + rows, sizeof *block->lines);
        block->hashes =
            pr_array_reserve(block->hashes, &capacity, block->line_capacity, sizeof *block->hashes);
    }
    for (size_t i = 0; i < width; i++) {
        reserve_cells(&block->columns[i], rows);
    }
}

void block_add_row(Block *block, int64_t line)
{
    block_reserve(block, 1, 0);
    block->lines[block->row_count++] = line;
}

void block_identify(Block *block, PrText text)
{
    if (!block->settings->compares_rows) {
        return;
    }
    uint64_t hash = hash_mix(0, text.size);
    uint64_t word = 0;
    for (; text.size >= sizeof word; text = pr_text_after(text, sizeof word)) {
        memcpy(&word, text.data, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; text.size > 0; text.size--) {
        word = word << 8 | (unsigned char)text.data[text.size - 1];
    }
    block->hashes[block->row_count - 1] = hash_mix(hash, word);
}

static void append_cell(BlockColumn *column, size_t row, PrText cell)
{
    reserve_cells(column, 1);
    column->cells[column->count] = cell;
    column->rows[column->count++].integer = (int64_t)row;
}

void block_put(Block *block, size_t column, PrText cell)
{
    BlockColumn *cells = &block->columns[column];
    size_t row = block->row_count - 1;
    cells->count -= cells->count > 0 && cells->rows[cells->count - 1].integer == (int64_t)row;
    append_cell(cells, row, cell);
}

static char *make_room(Block *block, size_t size)
{
    if (block->page_count == 0 || block->page_used + size > PAGE_SIZE) {
        block->pages = pr_array_append(block->pages, block->page_count, sizeof *block->pages);
        block->pages[block->page_count++] =
            pr_allocate((size > PAGE_SIZE ? size : PAGE_SIZE) + PR_CHUNK_PADDING, 1);
        block->page_used = 0;
    }
    block->page_used += size;
    return block->pages[block->page_count - 1] + (block->page_used - size);
}

PrText block_keep(Block *block, PrText text)
{
    if (text.size == 0) {
        return pr_text_of("");
    }
    return (PrText){memcpy(make_room(block, text.size), text.data, text.size), text.size};
}

void oddity_count(Oddity *oddity, int64_t line)
{
    if (oddity->count++ == 0) {
        oddity->line = line;
    }
}

void block_skip(Block *block, int64_t line, const char *format, ...)
{
    if (block->skip_count < BLOCK_SKIPS) {
        char message[PR_ERROR_SIZE] = "more rows like those above, from here on";
        if (block->skip_count + 1 < BLOCK_SKIPS) {
            va_list arguments;
            va_start(arguments, format);
            vsnprintf(message, sizeof message, format, arguments);
            va_end(arguments);
        }
        block->skips[block->skip_count++].message = pr_copy(pr_text_of(message));
    }
    oddity_count(&block->skips[block->skip_count - 1], line);
}

void block_fail(Block *block, int64_t line, const char *message)
{
    if (block->fault.count == 0) {
        block->fault = (Oddity){line, 1, pr_copy(pr_text_of(message))};
    }
}

void block_add_constant(Block *block, const char *name, const char *cell)
{
    size_t width = block_width(block);
    size_t column = block_column(block, pr_text_of(name));
    if (column < width) {
        block_fail(block, 0, "'file_column' names a column that the file has; choose another name");
        return;
    }
    PrText kept = block_keep(block, pr_text_of(cell));
    for (size_t row = 0; row < block->row_count; row++) {
        append_cell(&block->columns[column], row, kept);
    }
}

void block_join(Block *block, size_t date, size_t clock)
{
    if (date == PR_NOT_FOUND || clock == PR_NOT_FOUND) {
        return;
    }
    BlockColumn *dates = &block->columns[date];
    const BlockColumn *clocks = &block->columns[clock];
    size_t next = 0;
    for (size_t i = 0; i < dates->count; i++) {
        size_t row = block_row(block, dates, i);
        while (next < clocks->count && block_row(block, clocks, next) < row) {
            next++;
        }
        PrText day = dates->cells[i];
        if (next == clocks->count || block_row(block, clocks, next) != row || day.size == 0) {
            continue;
        }
        PrText time = clocks->cells[next];
        char *joined = make_room(block, day.size + 1 + time.size);
        memcpy(joined, day.data, day.size);
        joined[day.size] = ' ';
        memcpy(joined + day.size + 1, time.data, time.size);
        dates->cells[i] = pr_text_trim((PrText){joined, day.size + 1 + time.size});
    }
}
