#include "input/stray_quotes.h"

/* Prose can have the right number of commas by chance, on a few lines. */
enum { LINES_BEYOND_CHANCE = 5, MASK_BITS = 64 };

typedef struct LineShape {
    size_t cells;
    uint64_t numeric; /* a bit for each of the first cells that starts with a digit or a sign */
} LineShape;

/* Takes a cell whole if its line closes its quotes. */
static PrText cut_cell(PrText *line, char separator, bool *is_last)
{
    size_t size = 0;
    if (pr_text_starts(*line, "\"")) {
        const char closing[] = {'"', separator};
        const char *end = memmem(line->data + 1, line->size - 1, closing, sizeof closing);
        bool runs_to_end = pr_text_ends(pr_text_trim(pr_text_after(*line, 1)), "\"");
        size = end != NULL ? (size_t)(end - line->data) : runs_to_end ? line->size : 0;
    }
    while (size < line->size && line->data[size] != separator) {
        size++;
    }
    PrText cell = {line->data, size};
    *is_last = size == line->size;
    *line = pr_text_after(*line, size + !*is_last);
    return pr_text_trim(cell);
}

static LineShape shape_of(PrText line, char separator)
{
    LineShape shape = {0};
    for (bool is_last = false; !is_last; shape.cells++) {
        PrText cell = cut_cell(&line, separator, &is_last);
        bool is_numeric =
            cell.size > 0 && pr_is_digit(cell.data[cell.size > 1 && cell.data[0] == '-']);
        shape.numeric |= shape.cells < MASK_BITS ? (uint64_t)is_numeric << shape.cells : 0;
    }
    return shape;
}

bool quotes_are_stray(PrText row, PrText after, char separator, size_t width)
{
    if (width == 0 && after.size > 0) {
        width = shape_of(pr_text_cut(&after, '\n'), separator).cells;
    }
    size_t lines = 0;
    size_t fitting = 0;
    uint64_t always_numeric = UINT64_MAX;
    while (row.size > 0) {
        PrText line = pr_text_cut(&row, '\n');
        LineShape shape = shape_of(line, separator);
        lines += pr_text_trim(line).size > 0;
        if (shape.cells == width) {
            fitting++;
            always_numeric &= shape.numeric;
        }
    }
    bool is_evident = fitting >= LINES_BEYOND_CHANCE || (fitting > 1 && always_numeric != 0);
    return width > 1 && is_evident && fitting * 10 >= lines * 9;
}
