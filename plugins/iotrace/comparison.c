#include "iotrace/comparison.h"

#include "iotrace/tables/schemas.h"

/* Runs on a shared file system differ by this much for no reason of their own. */
#define NOISE 0.1

enum { FIGURE_COUNT = 13 };

typedef struct Figure {
    const char *name;
    const char *unit;
    PrBetter better;
    double value;
} Figure;

typedef struct Figures {
    Figure of[FIGURE_COUNT];
} Figures;

static Figures figures_of(const Summary *summary)
{
    Layer io = summary->layers[LAYER_STORAGE];
    const Traffic *read = &io.traffic[READ];
    const Traffic *written = &io.traffic[WRITE];
    const double *times = summary->slowest.of;
    return (Figures){{
        {"Runtime", "s", PR_BETTER_LOWER, summary->runtime},
        {"I/O time", "s", PR_BETTER_LOWER, summary->io_time},
        {"Read time", "s", PR_BETTER_LOWER, times[READ_TIME]},
        {"Write time", "s", PR_BETTER_LOWER, times[WRITE_TIME]},
        {"Metadata time", "s", PR_BETTER_LOWER, times[METADATA_TIME]},
        {"Bandwidth", "B/s", PR_BETTER_HIGHER, share_of(layer_bytes(&io), summary->io_time)},
        {"Bytes read", "B", PR_BETTER_NEITHER, read->bytes},
        {"Bytes written", "B", PR_BETTER_NEITHER, written->bytes},
        {"Mean read size", "B", PR_BETTER_HIGHER, share_of(read->bytes, read->requests)},
        {"Mean write size", "B", PR_BETTER_HIGHER, share_of(written->bytes, written->requests)},
        {"Metadata calls", NULL, PR_BETTER_LOWER, io.metadata_calls},
        {"Files", NULL, PR_BETTER_NEITHER, summary->files},
        {"Processes", NULL, PR_BETTER_NEITHER, summary->processes},
    }};
}

static const char *verdict_on(double before, double after, PrBetter better)
{
    if (isnan(before) || isnan(after)) {
        return NULL;
    }
    if (fabs(after - before) <= NOISE * fabs(before)) {
        return "same";
    }
    if (better == PR_BETTER_NEITHER) {
        return after > before ? "higher" : "lower";
    }
    return (after > before) == (better == PR_BETTER_HIGHER) ? "better" : "worse";
}

static void write_table(const Context *context, const Figures *before, const Figures *after)
{
    PrRow *row = table_open(context, "comparison");
    if (row == NULL) {
        return;
    }
    for (size_t i = 0; i < FIGURE_COUNT; i++) {
        double old = before->of[i].value;
        const Figure *now = &after->of[i];
        pr_row_text(row, "measure", now->name);
        pr_row_number(row, "before", old);
        pr_row_number(row, "after", now->value);
        pr_row_text(row, "unit", now->unit);
        pr_row_number(row, "change", share_of(now->value - old, old));
        pr_row_text(row, "verdict", verdict_on(old, now->value, now->better));
        pr_row_end(row);
    }
}

/* Which of reading, writing and metadata moved furthest in the direction of `sign`. */
static const char *main_change(const Measures *before, const Measures *after, double sign)
{
    static const char *const NAMES[] = {"Reading", "Writing", "Metadata"};
    Measure leader = READ_TIME;
    for (Measure part = WRITE_TIME; part <= METADATA_TIME; part++) {
        if (sign * (after->of[part] - before->of[part]) >
            sign * (after->of[leader] - before->of[leader])) {
            leader = part;
        }
    }
    return pr_intern_format(" %s changed most, from %s to %s.", NAMES[leader - READ_TIME],
                            pr_figure(before->of[leader], "s"), pr_figure(after->of[leader], "s"));
}

void comparison_report(const Context *context, const JobFacts *job, const Summary *before,
                       const Summary *after)
{
    Figures old_figures = figures_of(before);
    Figures new_figures = figures_of(after);
    write_table(context, &old_figures, &new_figures);

    double growth = after->io_time - before->io_time;
    bool is_same = fabs(growth) <= NOISE * before->io_time;
    const char *verb = growth > 0 ? "rose" : "fell";
    const char *trouble = growth > 0 ? "spent longer in I/O than the baseline"
                                     : "spent less time in I/O than the baseline";
    const char *message =
        pr_intern_format("I/O time %s from %s to %s.%s", is_same ? "barely moved," : verb,
                         pr_figure(before->io_time, "s"), pr_figure(after->io_time, "s"),
                         is_same ? "" : main_change(&before->slowest, &after->slowest, growth));
    PrFact fact = {
        .says = {.severity = is_same ? PR_INFO : severity_of_loss(context, growth, after->runtime),
                 .id = "baseline",
                 .message = message,
                 .chart = "against_baseline",
                 .weight = 1},
        .trouble = is_same ? "spent as long in I/O as the baseline" : trouble,
        .is_good_news = !is_same && growth < 0,
        .figures = &(PrFigures){after->io_time, before->io_time, "s"}};
    findings_report_fact(context, job, (PrEntity){"measure", "I/O time"}, is_same ? 0 : growth,
                         fact);
}
