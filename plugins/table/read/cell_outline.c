#include "table/read/cell_outline.h"

enum { BASE = 10 };

CellOutline cell_outline(PrText cell)
{
    size_t at = pr_text_starts(cell, "-") || pr_text_starts(cell, "$");
    if (at == cell.size || !pr_is_digit(cell.data[at])) {
        return (CellOutline){.size = NAN};
    }
    double size = 0;
    for (; at < cell.size && pr_is_digit(cell.data[at]); at++) {
        size = size * BASE + (cell.data[at] - '0');
    }
    size_t mark = at;
    if (at < cell.size && (cell.data[at] == '.' || cell.data[at] == ',')) {
        double place = 1;
        while (++at < cell.size && pr_is_digit(cell.data[at])) {
            place /= BASE;
            size += place * (cell.data[at] - '0');
        }
    }
    return (CellOutline){size, {cell.data + mark, at - mark}, pr_text_after(cell, at)};
}

bool outline_starts(PrText text, PrText start)
{
    size_t at = 0;
    while (at < start.size && at < text.size &&
           (text.data[at] == start.data[at] ||
            (pr_is_digit(text.data[at]) && pr_is_digit(start.data[at])))) {
        at++;
    }
    return at == start.size;
}

bool outline_has_clock(PrText text)
{
    while (text.size > 0 && !outline_starts(text, pr_text_of("00:00"))) {
        text = pr_text_after(text, 1);
    }
    return text.size > 0;
}
