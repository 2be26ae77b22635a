/* Some records of one file as text, by column. Every format is read into these. */
#ifndef TABLE_READ_BLOCK_H
#define TABLE_READ_BLOCK_H

#include "table/read/input.h"

/* Holds only the cells that are there, so that rare JSON keys cost nothing. A cell that is not
 * empty is padded like a chunk. */
typedef struct BlockColumn {
    PrText *cells;
    PrValue *rows; /* of each cell, ascending; need not be filled if every row has a cell */
    size_t count;
    size_t capacity;
} BlockColumn;

/* Lines that the reader should hear of. */
typedef struct Oddity {
    int64_t line; /* of the first */
    int64_t count;
    char *message;
} Oddity;

enum { BLOCK_SKIPS = 8 };

/* Start from {.settings = S}. Lines count from 0 within the block. */
typedef struct Block {
    const Settings *settings;
    Input *input;
    PrText text; /* in which most cells lie; may be empty */
    bool starts_file;
    bool ends_file;
    int64_t first_line; /* set once the blocks before it are known; 0 if the format has no lines */
    PrDict *names;      /* numbers the columns */
    BlockColumn *columns;
    size_t column_capacity;
    int64_t *lines;   /* per row */
    uint64_t *hashes; /* per row of a log, if the settings compare rows */
    size_t row_count;
    size_t line_capacity;
    PrBuffer separated; /* fixed-width text, rewritten */
    char **pages;       /* of copied text */
    size_t page_count;
    size_t page_used;
    Oddity skips[BLOCK_SKIPS]; /* the last also counts any further ones */
    size_t skip_count;
    Oddity padded;    /* rows with too few cells */
    Oddity unmatched; /* lines of a log */
    Oddity maybe_cut; /* cells of a log that were kept for want of evidence */
    Oddity cut;       /* cells that were emptied */
    Oddity fault;     /* ends the reading */
} Block;

/* Empties the block and keeps its memory. */
void block_start(Block *block, Input *input);
void block_release(Block *block);

size_t block_width(const Block *block);
const char *block_name(const Block *block, size_t column);
/* The index of the column with this name, which is added if need be. Beyond MOST_COLUMNS that
 * is a fault, and the last column stands in. */
size_t block_column(Block *block, PrText name);
/* Where a cell stands in its file; 0 if unknown. */
int64_t block_line(const Block *block, int64_t line);

static inline size_t block_row(const Block *block, const BlockColumn *column, size_t cell)
{
    return column->count == block->row_count ? cell : (size_t)column->rows[cell].integer;
}

/* Makes room for so many more rows, and for their cells in the first `width` columns. */
void block_reserve(Block *block, size_t rows, size_t width);
/* Gives the newest row its hash. What a pattern leaves out of a line still tells it from others. */
void block_identify(Block *block, PrText text);
void block_add_row(Block *block, int64_t line);
/* Sets a cell of the newest row. The text must last until the block is started again. */
void block_put(Block *block, size_t column, PrText cell);
/* A copy that lasts that long. */
PrText block_keep(Block *block, PrText text);

void block_skip(Block *block, int64_t line, const char *format, ...) PR_PRINTF(3, 4);
void block_fail(Block *block, int64_t line, const char *message);
void oddity_count(Oddity *oddity, int64_t line);

/* Gives every row the same cell in a new column. */
void block_add_constant(Block *block, const char *name, const char *cell);
/* Appends each cell of `clock` to the cell of `date` in its row, if the block has both. */
void block_join(Block *block, size_t date, size_t clock);

#endif
