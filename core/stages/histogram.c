/* histogram = column [bins N | width W] [by KEYS]
 *
 * The bins depend on the range, so it first counts each different value of each group; with a
 * width, each different bin. */
#include "stages/bins.h"
#include "stages/chains.h"
#include "stages/expr/coerce.h"
#include "stages/groups.h"
#include "stages/stage.h"

enum { DEFAULT_BINS = 20, MAX_BINS = 10000 };

typedef struct Histogram {
    Stage stage;
    Syntax *syntax;
    Syntax *written_width; /* NULL for a number of bins */
    double width;
    size_t bin_count;
    Expr *value;
    Groups groups;
    KeySet tallied; /* pairs of group and value, or with a width, of group and bin */
    Chains chains;
    int64_t *tallies;
    double least;
    double greatest;
} Histogram;

static bool too_many_bins(PrError *error)
{
    return error_set(error, "a histogram is limited to %d bins; make them wider", MAX_BINS);
}

static bool parse(Stage *stage, Reader *reader)
{
    Histogram *histogram = (Histogram *)stage;
    histogram->bin_count = DEFAULT_BINS;
    histogram->syntax = term_parse_expression(reader);
    bool ok = histogram->syntax != NULL;
    if (ok && reader_accept(reader, "bins")) {
        ok = reader_count(reader, 1, &histogram->bin_count) &&
             (histogram->bin_count <= MAX_BINS || too_many_bins(reader->error));
    } else if (ok && reader_accept(reader, "width")) {
        histogram->written_width = term_parse_expression(reader);
        ok = histogram->written_width != NULL;
    }
    return ok && stage_parse_keys(stage, reader);
}

static bool bind(Stage *stage, PrError *error)
{
    Histogram *histogram = (Histogram *)stage;
    histogram->tallied.width = 2;
    histogram->least = (double)INFINITY;
    histogram->greatest = -(double)INFINITY;
    histogram->value = expr_bind(stage->scope, histogram->syntax, stage->input, error);
    if (histogram->value == NULL || !coerce_type(&histogram->value, PR_REAL, error) ||
        !groups_bind(&histogram->groups, stage->scope, stage->keys, stage->input, error)) {
        return false;
    }
    const char *unit = expr_column(histogram->value, NULL).unit;
    const PrColumn added[] = {
        {.name = "low", .type = PR_REAL, .unit = unit},
        {.name = "high", .type = PR_REAL, .unit = unit},
        {.name = "count", .type = PR_INT},
        {.name = "share", .type = PR_REAL, .unit = "ratio"},
    };
    schema_add_all(&stage->output, &histogram->groups.schema);
    bool ok = histogram->written_width == NULL ||
              coerce_amount(stage->scope, histogram->written_width, unit, &histogram->width, error);
    for (size_t i = 0; ok && i < PR_COUNT(added); i++) {
        ok = stage_add_column(stage, added[i], error);
    }
    return ok;
}

static void tally(Histogram *histogram, size_t group, double value)
{
    const PrValue pair[] = {pr_int((int64_t)group), keyset_cell(PR_REAL, pr_real(value))};
    size_t known = histogram->tallied.count;
    size_t number = keyset_add(&histogram->tallied, pair);
    if (number == known) {
        chains_add(&histogram->chains, group);
        histogram->tallies = mem_append(histogram->tallies, known, sizeof *histogram->tallies);
        histogram->least = fmin(histogram->least, value);
        histogram->greatest = fmax(histogram->greatest, value);
    }
    histogram->tallies[number]++;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Histogram *histogram = (Histogram *)stage;
    if (!groups_assign(&histogram->groups, batch, error)) {
        return false;
    }
    const PrValue *values = expr_evaluate(histogram->value, batch);
    for (size_t row = 0; row < batch->rows; row++) {
        double value = isfinite(values[row].real) ? values[row].real : (double)NAN;
        tally(histogram, histogram->groups.numbers[row],
              histogram->width > 0 ? bin_number(value, histogram->width) : value);
    }
    if (histogram->width > 0 && histogram->least <= histogram->greatest &&
        !(histogram->greatest - histogram->least < MAX_BINS)) {
        return too_many_bins(error);
    }
    return true;
}

/* Sets the range and the count of bins. One value alone gets a range of 1, as in numpy. */
static void settle_bins(Histogram *histogram)
{
    if (histogram->width > 0) {
        histogram->bin_count = (size_t)(histogram->greatest - histogram->least) + 1;
    } else if (histogram->least == histogram->greatest) {
        histogram->least -= 0.5;
        histogram->greatest += 0.5;
    }
}

static double edge(const Histogram *histogram, size_t bin)
{
    if (histogram->width > 0) {
        return bin_start(histogram->least + (double)bin, histogram->width);
    }
    /* Halves, since the whole range may overflow. */
    double half_step =
        (histogram->greatest / 2 - histogram->least / 2) / (double)histogram->bin_count;
    return bin < histogram->bin_count ? 2 * (histogram->least / 2 + (double)bin * half_step)
                                      : histogram->greatest;
}

static size_t find_bin(const Histogram *histogram, double value)
{
    if (histogram->width > 0) {
        return (size_t)(value - histogram->least);
    }
    size_t low = 0;
    size_t high = histogram->bin_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(edge(histogram, middle) <= value ? &low : &high) = middle;
    }
    return low;
}

static bool put_group(Histogram *histogram, size_t group, PrError *error)
{
    const Chains *chains = &histogram->chains;
    int64_t *counts = mem_allocate(histogram->bin_count, sizeof *counts);
    int64_t total = 0;
    for (size_t at = chains->groups[group].first; at != PR_NOT_FOUND; at = chains->next[at]) {
        double value = keyset_tuple(&histogram->tallied, at)[1].real;
        if (!isnan(value)) {
            counts[find_bin(histogram, value)] += histogram->tallies[at];
            total += histogram->tallies[at];
        }
    }
    const KeySet *groups = &histogram->groups.set;
    memcpy(histogram->stage.row, keyset_tuple(groups, group), groups->width * sizeof(PrValue));
    bool ok = true;
    for (size_t bin = 0; ok && bin < histogram->bin_count; bin++) {
        PrValue *cell = histogram->stage.row + groups->width;
        *cell++ = pr_real(edge(histogram, bin));
        *cell++ = pr_real(edge(histogram, bin + 1));
        *cell++ = pr_int(counts[bin]);
        *cell = pr_real((double)counts[bin] / (double)total);
        ok = stage_put_row(&histogram->stage, error);
    }
    free(counts);
    return ok;
}

static bool finish(Stage *stage, PrError *error)
{
    Histogram *histogram = (Histogram *)stage;
    if (histogram->least > histogram->greatest) {
        return true;
    }
    settle_bins(histogram);
    bool ok = histogram->bin_count * histogram->chains.group_count <= GROUPS_MAX ||
              error_set(error, "a histogram is limited to %d bins over all its groups", GROUPS_MAX);
    for (size_t group = 0; ok && group < histogram->chains.group_count; group++) {
        ok = put_group(histogram, group, error);
    }
    return ok;
}

static void release(Stage *stage)
{
    Histogram *histogram = (Histogram *)stage;
    groups_release(&histogram->groups);
    keyset_release(&histogram->tallied);
    chains_release(&histogram->chains);
    free(histogram->tallies);
}

const StageType HISTOGRAM_STAGE = {
    .key = "histogram",
    .size = sizeof(Histogram),
    .group_use = GROUP_ENDED,
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
