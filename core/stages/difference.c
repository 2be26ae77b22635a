#include "stages/difference.h"

#include "base/intern.h"

#include <float.h>

Difference difference_between(double before, double after, PrBetter better, double tolerance)
{
    static const char *const verdicts[][2] = {[PR_BETTER_NEITHER] = {"lower", "higher"},
                                              [PR_BETTER_HIGHER] = {"worse", "better"},
                                              [PR_BETTER_LOWER] = {"better", "worse"}};
    double delta = after - before;
    Difference difference = {delta, before != 0 ? delta / fabs(before) : (double)NAN, NULL};
    if (!isnan(delta)) {
        /* From 1 to 1.01 is within 1%, though not in binary. */
        bool is_same = delta == 0 || fabs(difference.change) <= tolerance + 2 * DBL_EPSILON;
        difference.verdict = intern_string(is_same ? "same" : verdicts[better][delta > 0]);
    }
    return difference;
}
