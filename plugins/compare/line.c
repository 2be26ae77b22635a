#include "compare/line.h"

static const double FIRST_WIDTH = 1.0 / 1024;
/* Keeps the number of a bin within 64 bits. */
static const double LARGEST_X = 1e15;

static size_t place_of(int64_t number)
{
    return (uint64_t)number % LINE_BINS;
}

static int64_t half_of(int64_t number)
{
    return (number - (number % 2 != 0)) / 2;
}

static void merge(Bin *into, Bin bin)
{
    *into = (Bin){into->x_sum + bin.x_sum, into->y_sum + bin.y_sum, into->count + bin.count};
}

Bin line_bin(const Line *line, int64_t number)
{
    return line->bins[place_of(number)];
}

void line_double_width(Line *line)
{
    Line wider = {2 * line->width, half_of(line->first), half_of(line->last), .count = line->count};
    for (int64_t number = line->first; number <= line->last; number++) {
        merge(&wider.bins[place_of(half_of(number))], line_bin(line, number));
    }
    *line = wider;
}

void line_add(Line *line, double x, double y)
{
    if (!(fabs(x) < LARGEST_X) || !isfinite(y)) {
        return;
    }
    if (line->count == 0) {
        line->width = FIRST_WIDTH;
        line->first = line->last = (int64_t)floor(x / line->width);
    }
    int64_t number = (int64_t)floor(x / line->width);
    while (number - line->first >= LINE_BINS || line->last - number >= LINE_BINS) {
        line_double_width(line);
        number = half_of(number);
    }
    line->first = number < line->first ? number : line->first;
    line->last = number > line->last ? number : line->last;
    line->count++;
    merge(&line->bins[place_of(number)], (Bin){x, y, 1});
}

int64_t line_filled_bins(const Line *line)
{
    int64_t filled = 0;
    for (size_t i = 0; i < LINE_BINS; i++) {
        filled += line->bins[i].count > 0;
    }
    return filled;
}
