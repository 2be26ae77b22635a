/* One measure over a run, in a bounded number of bins whose width doubles when they run out. */
#ifndef COMPARE_LINE_H
#define COMPARE_LINE_H

#include <perfreport/kit.h>

enum { LINE_BINS = 1024 };

typedef struct Bin {
    double x_sum;
    double y_sum;
    int64_t count;
} Bin;

/* Start from all zeros. */
typedef struct Line {
    double width;
    int64_t first; /* bin n covers n * width onwards, and lies at n modulo LINE_BINS */
    int64_t last;
    int64_t count;
    Bin bins[LINE_BINS];
} Line;

/* Points may come in any order. */
void line_add(Line *line, double x, double y);
void line_double_width(Line *line);
int64_t line_filled_bins(const Line *line);
/* For `number` from first to last. */
Bin line_bin(const Line *line, int64_t number);

#endif
