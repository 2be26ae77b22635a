#include "compare/comparison.h"

const Measure *partner(const Comparison *comparison, const Measure *measure, const Run *run,
                       const Measures *others)
{
    return measures_find(others,
                         comparison->pairs_any_benchmark ? run->figures.items[0].benchmark
                                                         : measure->benchmark,
                         measure->name);
}

double unit_factor(const Measure *from, const Measure *to)
{
    const PrUnit *own = pr_unit(pr_text_of(from->unit));
    const PrUnit *wanted = pr_unit(pr_text_of(to->unit));
    if (from->unit == to->unit) {
        return 1;
    }
    return own != NULL && wanted != NULL && pr_units_convert(own, wanted)
               ? pr_unit_convert(1, own, wanted)
               : (double)NAN;
}

const char *title_of(const Comparison *comparison, const Measure *measure)
{
    return measure->benchmark == NULL || comparison->pairs_any_benchmark
               ? measure->name
               : pr_intern_format("%s (%s)", measure->name, measure->benchmark);
}

static void write_line(const Comparison *comparison, const Run *run, const Measure *measure,
                       const Measure *shown_as)
{
    const Line *line = measure->line;
    PrRow *row = comparison->row;
    for (int64_t number = line->first; number <= line->last; number++) {
        Bin bin = line_bin(line, number);
        if (bin.count > 0) {
            pr_row_text(row, "run", run->name);
            pr_row_text(row, "measure", title_of(comparison, shown_as));
            pr_row_number(row, run->is_in_steps ? "step" : "elapsed",
                          bin.x_sum / (double)bin.count - run->start);
            pr_row_number(row, "value",
                          bin.y_sum / (double)bin.count * unit_factor(measure, shown_as));
            pr_row_text(row, "unit", shown_as->unit);
            pr_row_end(row);
        }
    }
}

/* The GPUs of one sample are logged a few milliseconds apart, and belong in one bin. */
static void gather_series(const Run *run, Line *line)
{
    int64_t series = run->series_count > 0 ? (int64_t)run->series_count : 1;
    while (line->last - line->first > 1 &&
           line_filled_bins(line) > (line->count + series - 1) / series) {
        line_double_width(line);
    }
}

void comparison_write_lines(Comparison *comparison, const PrTableSpec *table)
{
    const Run *a = comparison->a;
    const Run *b = comparison->b;
    comparison->row = pr_row_open(comparison->source, table);
    for (size_t i = 0; a->is_in_steps == b->is_in_steps && i < a->lines.count; i++) {
        const Measure *first = &a->lines.items[i];
        const Measure *second = partner(comparison, first, b, &b->lines);
        if (second != NULL && first->line->last > first->line->first &&
            second->line->last > second->line->first) {
            gather_series(a, first->line);
            gather_series(b, second->line);
            write_line(comparison, a, first, first);
            write_line(comparison, b, second, first);
        }
    }
}
