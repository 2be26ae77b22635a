#include <perfreport/kit.h>

static double mean(const double *values, size_t count)
{
    double sum = 0;
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            sum += values[i];
            known++;
        }
    }
    return known > 0 ? sum / (double)known : NAN;
}

size_t pr_sparkline_points(const double *values, size_t count, PrSparkSummary summary,
                           double *points, size_t most)
{
    size_t point_count = count < most ? count : most;
    for (size_t i = 0; i < point_count; i++) {
        size_t start = i * count / point_count;
        size_t size = (i + 1) * count / point_count - start;
        points[i] = summary == PR_SPARK_MEAN ? mean(values + start, size)
                                             : pr_quantile(values + start, size, 0.5);
    }
    return point_count;
}

const char *pr_sparkline_cell(const double *points, size_t count)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < count; i++) {
        pr_append_format(&text, "%s%g", i > 0 ? " " : "", points[i]);
    }
    return count > 0 ? pr_buffer_intern(&text) : NULL;
}
