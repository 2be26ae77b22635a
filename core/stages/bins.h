/* Bins of one width, numbered from the one that starts at zero. They fall where decimal arithmetic
 * would put them: with a width of 0.1, 0.3 lies in bin 3, which starts at 0.3. */
#ifndef STAGES_BINS_H
#define STAGES_BINS_H

#include <float.h>
#include <math.h>

static inline double bin_number(double value, double width)
{
    double place = value / width;
    double nearest = round(place);
    return fabs(place - nearest) <= 2 * DBL_EPSILON * fabs(nearest) ? nearest + 0.0 : floor(place);
}

static inline double bin_start(double number, double width)
{
    const double billion = 1e9;
    double billionths = round(width * billion);
    if (width != floor(width) && billionths / billion == width) {
        return number * billionths / billion;
    }
    return number * width;
}

#endif
