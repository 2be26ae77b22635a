/* histogram, histogram2d and histogram2dcontour. They are binned together, as they may share bins.
 */
#include "base/buffer.h"
#include "base/dict.h"
#include "plotly/read/axes.h"
#include "plotly/steps.h"
#include "plotly/traces/bins.h"

typedef enum BinFunction { COUNT, SUM, MEAN, LEAST, MOST } BinFunction;
typedef enum BinNorm { AS_IS, PERCENT, PROBABILITY, DENSITY, PROBABILITY_DENSITY } BinNorm;

static size_t sample_count(const Draft *draft)
{
    const char *own = draft->trace->horizontal ? "y" : "x";
    bool needs_both = draft->type->bins_pairs ||
                      attr_choice(draft->attrs, "histfunc", "sum|avg|min|max", -1) >= 0;
    return needs_both ? count_points(draft->attrs) : point_count(attr_array(draft->attrs, own));
}

static const double *read_samples(Draft *draft, size_t dimension)
{
    return data_of(draft->reading, draft->trace->axes[dimension],
                   attr_array(draft->attrs, dimension == 0 ? "x" : "y"), sample_count(draft));
}

/* Categories take their places in the order of the traces, so they are looked at now. */
static void announce_categories(Draft *draft, size_t dimension)
{
    if (fig_has_categories(draft->trace->axes[dimension])) {
        read_samples(draft, dimension);
    }
}

void read_histogram(Draft *draft)
{
    draft->trace->absent = sample_count(draft) == 0;
    announce_categories(draft, draft->trace->horizontal);
    read_bar_style(draft);
}

void read_histogram2d(Draft *draft)
{
    draft->trace->absent =
        attr_array(draft->attrs, "x").count == 0 || attr_array(draft->attrs, "y").count == 0;
    announce_categories(draft, 0);
    announce_categories(draft, 1);
}

static double bin_width(Bins bins, size_t number)
{
    return fig_step_mark(bins.step, (double)number + 1) - fig_step_mark(bins.step, (double)number);
}

/* One result for each bin, row by row. `rows` may be NULL. */
static double *aggregate(const Binned *columns, const Binned *rows, Array values, size_t cells)
{
    Attrs attrs = columns->draft->attrs;
    BinFunction function =
        values.numbers == NULL
            ? COUNT
            : (BinFunction)attr_choice(attrs, "histfunc", "count|sum|avg|min|max", COUNT);
    double *results = reading_allocate(attrs.reading, cells, sizeof *results);
    double *counts = mem_allocate(cells + 1, sizeof *counts);
    for (size_t i = 0; i < columns->count; i++) {
        size_t column = find_bin(columns->bins, columns->samples[i]);
        size_t row = rows != NULL ? find_bin(rows->bins, rows->samples[i]) : 0;
        double value = function == COUNT ? 1 : array_item(values, i).number;
        if (column != PR_NOT_FOUND && row != PR_NOT_FOUND && !isnan(value)) {
            size_t cell = row * columns->bins.count + column;
            results[cell] = counts[cell]++ == 0 ? value
                            : function == LEAST ? fmin(results[cell], value)
                            : function == MOST  ? fmax(results[cell], value)
                                                : results[cell] + value;
        }
    }
    for (size_t i = 0; function >= MEAN && i < cells; i++) {
        results[i] = counts[i] == 0 ? NAN : function == MEAN ? results[i] / counts[i] : results[i];
    }
    free(counts);
    return results;
}

static void normalise(const Binned *columns, const Binned *rows, double *results, size_t cells,
                      BinNorm norm)
{
    double total = 0;
    for (size_t i = 0; i < cells; i++) {
        total += isnan(results[i]) ? 0 : results[i];
    }
    for (size_t i = 0; norm != AS_IS && i < cells; i++) {
        double area = bin_width(columns->bins, i % columns->bins.count) *
                      (rows != NULL ? bin_width(rows->bins, i / columns->bins.count) : 1);
        results[i] /= (norm >= DENSITY ? area : 1) * (norm == DENSITY   ? 1
                                                      : norm == PERCENT ? total / 100
                                                                        : total);
    }
}

static BinNorm read_norm(Attrs attrs)
{
    return (BinNorm)attr_choice(attrs, "histnorm",
                                "|percent|probability|density|probability density", AS_IS);
}

static void accumulate(Attrs attrs, double *results, size_t count)
{
    bool falls = attr_is(attrs, "direction", "decreasing");
    double own_share = attr_choice(attrs, "currentbin", "exclude|half|include", 2) / 2.0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double *result = &results[falls ? count - 1 - i : i];
        double own = isnan(*result) ? 0 : *result;
        *result = sum + own_share * own;
        sum += own;
    }
}

static void make_bars(const Binned *binned)
{
    Attrs attrs = binned->draft->attrs;
    FigBars *bars = &binned->draft->trace->bars;
    size_t end = binned->bins.count;
    double *results =
        aggregate(binned, NULL, attr_array(attrs, binned->dimension == 0 ? "y" : "x"), end);
    bool accumulates = attr_flag(attrs, "cumulative.enabled", false);
    BinNorm norm = read_norm(attrs);
    normalise(binned, NULL, results, end,
              !accumulates || norm < DENSITY ? norm
              : norm == DENSITY              ? AS_IS
                                             : PROBABILITY);
    if (accumulates) {
        accumulate(attrs_in(attrs, "cumulative"), results, end);
    }
    size_t first = 0;
    while (first + 1 < end && !(fabs(results[first]) > 0)) {
        first++;
    }
    while (first + 1 < end && !(fabs(results[end - 1]) > 0)) {
        end--;
    }
    bars->bars = reading_allocate(attrs.reading, end - first, sizeof *bars->bars);
    for (size_t i = first; i < end; i++) {
        bars->lone_width = bin_width(binned->bins, i);
        double middle = fig_step_mark(binned->bins.step, (double)i) + bars->lone_width / 2;
        bars->bars[bars->count++] = (FigBar){middle, .value = results[i]};
    }
}

static void make_grid(const Binned pair[2])
{
    Draft *draft = pair->draft;
    FigGrid *grid = &draft->trace->grid;
    size_t cells = pair[0].bins.count * pair[1].bins.count;
    if (cells == 0 || !reading_spend(draft->reading, 2 * cells)) {
        draft->trace->absent = true;
        draft->trace->drawn = false;
        return;
    }
    Array values =
        attr_array(draft->attrs, attr_json(draft->attrs, "z") != NULL ? "z" : "marker.color");
    grid->z = aggregate(&pair[0], &pair[1], values, cells);
    normalise(&pair[0], &pair[1], grid->z, cells, read_norm(draft->attrs));
    for (size_t dimension = 0; dimension < 2; dimension++) {
        Bins bins = pair[dimension].bins;
        grid->counts[dimension] = bins.count;
        grid->edges[dimension] = reading_allocate(draft->reading, bins.count + 1, sizeof(double));
        grid->centres[dimension] = reading_allocate(draft->reading, bins.count + 1, sizeof(double));
        for (size_t i = 0; i <= bins.count; i++) {
            grid->edges[dimension][i] = fig_step_mark(bins.step, (double)i);
            grid->centres[dimension][i] = grid->edges[dimension][i] + bin_width(bins, i) / 2;
        }
    }
}

/* Contours need an empty bin on each side to close in. */
static void widen_for_contours(Binned *binned)
{
    Attrs given = attrs_in(binned->draft->attrs, binned->dimension == 0 ? "xbins" : "ybins");
    if (binned->bins.count > 0 && attr_json(given, "size") == NULL) {
        bool widens_start = attr_json(given, "start") == NULL;
        binned->bins.step.origin = fig_step_mark(binned->bins.step, -(double)widens_start);
        binned->bins.count += widens_start + (size_t)(attr_json(given, "end") == NULL);
    }
}

/* Histograms of one plot share bins unless they are overlaid; "bingroup" joins others too. */
static void name_group(const Binned *binned, PrBuffer *name)
{
    const Draft *draft = binned->draft;
    const FigTrace *trace = draft->trace;
    const char *group = attr_text(draft->attrs, "bingroup", "");
    const char *own =
        attr_text(draft->attrs, binned->dimension == 0 ? "xbingroup" : "ybingroup", "");
    buffer_format(name, "%d ", (int)trace->axes[binned->dimension]->type);
    if (draft->type->bins_pairs && own[0] != '\0') {
        buffer_format(name, "named %s", own);
    } else if (group[0] != '\0') {
        buffer_format(name, "named %s%s", group,
                      !draft->type->bins_pairs ? ""
                      : binned->dimension == 0 ? " x"
                                               : " y");
    } else if (draft->type->bins_pairs || attr_is(draft->reading->layout, "barmode", "overlay")) {
        buffer_format(name, "alone %zu %zu", trace->index, binned->dimension);
    } else {
        buffer_format(name, "plot %zu %zu %zu", trace->axes[0]->leader->index,
                      trace->axes[1]->leader->index, binned->dimension);
    }
}

static void choose_all_bins(Binned *all, size_t count)
{
    PrDict *names = dict_create();
    size_t *groups = mem_allocate(count + 1, sizeof *groups);
    Binned **members = mem_allocate(count + 1, sizeof(Binned *));
    for (size_t i = 0; i < count; i++) {
        PrBuffer name = {0};
        name_group(&all[i], &name);
        groups[i] = dict_add(names, buffer_text(&name));
        buffer_release(&name);
    }
    for (size_t group = 0; group < dict_count(names); group++) {
        size_t member_count = 0;
        for (size_t i = 0; i < count; i++) {
            members[member_count] = &all[i];
            member_count += groups[i] == group;
        }
        choose_bins(members, member_count);
    }
    free(members);
    free(groups);
    dict_destroy(names);
}

void bin_histograms(Reading *reading)
{
    Binned *all = mem_allocate(2 * reading->figure->trace_count + 1, sizeof *all);
    size_t count = 0;
    for (Draft *draft = reading->drafts; draft < reading->drafts + reading->figure->trace_count;
         draft++) {
        for (size_t dimension = 0; !draft->trace->absent && dimension < 2; dimension++) {
            if (draft->type->bins_pairs ||
                (draft->type->counts_samples && dimension == draft->trace->horizontal)) {
                all[count++] = (Binned){draft, dimension, read_samples(draft, dimension),
                                        .count = sample_count(draft)};
            }
        }
    }
    choose_all_bins(all, count);
    for (size_t i = 0; i < count; i++) {
        if (all[i].draft->trace->kind == FIG_CONTOUR) {
            widen_for_contours(&all[i]);
        }
        if (!all[i].draft->type->bins_pairs) {
            make_bars(&all[i]);
        } else if (all[i].dimension == 1) {
            make_grid(&all[i - 1]);
        }
    }
    free(all);
}
