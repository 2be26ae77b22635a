#include "compare/differences.h"

#include "compare/comparison.h"

#include <ctype.h>

enum { FEWEST_TRIALS = 3, PERCENT = 100 };
/* A difference of means counts if it is this many standard errors. */
static const double STANDARD_ERRORS = 2.5;
/* A share that goes from 0.1% to 0.2% has doubled, and nobody cares. */
static const double LEAST_SHARE_CHANGE = 0.02;

/* A figure of unknown direction is a difference once it moves by this share. */
static const double LARGE_MOVE = 0.25;

static const PrColumn DIFFERENCE_COLUMNS[] = {
    {"benchmark", PR_TEXT, "Benchmark", .role = PR_ROLE_KEY},
    {"figure", PR_TEXT, "Figure", .role = PR_ROLE_KEY},
    {"a", PR_REAL, .label = "A"},
    {"b", PR_REAL, .label = "B"},
    {"unit", PR_TEXT, .label = "Unit"},
    {"change", PR_REAL, "Change", .unit = "ratio"},
    {"verdict", PR_TEXT, .label = "B is"},
};

static const PrColumn LINE_COLUMNS[] = {
    {"run", PR_TEXT, "Run", .role = PR_ROLE_KEY},
    {"measure", PR_TEXT, "Measure", .role = PR_ROLE_KEY},
    {"elapsed", PR_REAL, "Time since the start", .unit = "s"},
    {"step", PR_REAL, .label = "Steps since the start"},
    {"value", PR_REAL, .label = "Value"},
    {"unit", PR_TEXT, .label = "Unit"},
};

const PrTableSpec COMPARE_TABLES[] = {
    {"differences", "A row for each figure of either run", DIFFERENCE_COLUMNS,
     .column_count = PR_COUNT(DIFFERENCE_COLUMNS)},
    {"lines", "Each measure over both runs, in at most 1,024 means", LINE_COLUMNS,
     PR_COUNT(LINE_COLUMNS), .bulk = true},
    {0},
};

static bool has_one_benchmark(const Run *run)
{
    bool is_one = run->figures.count > 0 && run->figures.items[0].benchmark != NULL;
    for (size_t i = 1; is_one && i < run->figures.count; i++) {
        is_one = run->figures.items[i].benchmark == run->figures.items[0].benchmark;
    }
    return is_one;
}

static double variance_of_mean(const Measure *measure)
{
    bool is_known = measure->is_repeated && measure->count >= FEWEST_TRIALS;
    return is_known ? measure->squares / (double)(measure->count - 1) / (double)measure->count : 0;
}

static double distance_between(const Measure *a, const Measure *b)
{
    return fabs(measure_value(b) * unit_factor(b, a) - measure_value(a));
}

static bool is_large(const Comparison *comparison, const Measure *a, const Measure *b)
{
    double distance = distance_between(a, b);
    const PrUnit *unit = pr_unit(pr_text_of(a->unit));
    bool is_share = unit != NULL && unit->dimension == PR_DIMENSION_SHARE;
    return distance > fabs(measure_value(a)) *
                          pr_option_number(comparison->source, "min_change_percent") / PERCENT &&
           (!is_share ||
            pr_unit_convert(distance, unit, pr_unit(pr_text_of("ratio"))) >= LEAST_SHARE_CHANGE);
}

static bool is_beyond_noise(const Measure *a, const Measure *b)
{
    double factor = unit_factor(b, a);
    return distance_between(a, b) >
           STANDARD_ERRORS * sqrt(variance_of_mean(a) + variance_of_mean(b) * factor * factor);
}

/* Some measures are logged only now and then, so the runs are set against each other. */
static bool lacks_values(const Measure *measure, const Measure *other)
{
    double share = (double)measure->count / (double)(measure->count + measure->missing);
    return 2 * share <= (double)other->count / (double)(other->count + other->missing);
}

static const char *benchmark_of(const Comparison *comparison, const Measure *measure)
{
    return comparison->pairs_any_benchmark ? NULL : measure->benchmark;
}

static const char *word_figures(const Comparison *comparison, const Measure *a, PrFigures figures)
{
    return pr_intern_format("%s is %s in %s, against %s in %s.", title_of(comparison, a),
                            pr_figure(figures.value, a->unit), comparison->b->name,
                            pr_figure(figures.baseline, a->unit), comparison->a->name);
}

static void report_change(Comparison *comparison, const Measure *a, PrFigures figures,
                          bool is_better)
{
    const char *title = title_of(comparison, a);
    const char *message = word_figures(comparison, a, figures);
    double share =
        fabs(figures.value - figures.baseline) / fmax(fabs(figures.value), fabs(figures.baseline));
    pr_report(comparison->source,
              &(PrFact){.says = {is_better ? PR_INFO : PR_WARNING, is_better ? "better" : "worse",
                                 title, message, .chart = "differences", .weight = fmin(share, 1)},
                        .trouble = is_better ? "is better in B" : "is worse in B",
                        .about = PR_ABOUT({"benchmark", benchmark_of(comparison, a)},
                                          {"figure", a->name}),
                        .has_ended = true,
                        .is_good_news = is_better,
                        .figures = &figures});
    comparison->better += is_better;
    comparison->worse += !is_better;
}

/* A recipe's figure, such as energy, is known to be neither good nor bad. Any other may be bad. */
static const char *judge_move(Comparison *comparison, const Measure *a, const Measure *b,
                              PrFigures figures)
{
    if (distance_between(a, b) < LARGE_MOVE * fabs(figures.baseline) ||
        !is_large(comparison, a, b) || !is_beyond_noise(a, b)) {
        return NULL;
    }
    comparison->moved++;
    if (a->is_repeated) {
        pr_report(comparison->source,
                  &(PrFact){.says = {PR_WARNING, "change", title_of(comparison, a),
                                     word_figures(comparison, a, figures),
                                     "Its name does not say whether higher or lower is better.",
                                     .chart = "differences"},
                            .trouble = "changed a lot",
                            .about = PR_ABOUT({"benchmark", benchmark_of(comparison, a)},
                                              {"figure", a->name}),
                            .has_ended = true,
                            .figures = &figures});
    }
    return figures.value > figures.baseline ? "higher" : "lower";
}

/* Returns the table's word for it. */
static const char *judge(Comparison *comparison, const Measure *a, const Measure *b,
                         PrFigures figures)
{
    const Measure *known = a != NULL ? a : b;
    bool is_shared = !isnan(figures.value) && !isnan(figures.baseline);
    comparison->shared += is_shared;
    if (known->better == PR_BETTER_NEITHER) {
        return a != NULL && b != NULL && is_shared ? judge_move(comparison, a, b, figures) : NULL;
    }
    if (a == NULL || b == NULL || !is_shared) {
        const Run *lacking = isnan(figures.baseline) ? comparison->a : comparison->b;
        pr_could_not_examine(
            comparison->source, "worse",
            PR_ABOUT({"benchmark", benchmark_of(comparison, known)}, {"figure", known->name}),
            pr_intern_format("%s has no %s to compare.", lacking->name,
                             title_of(comparison, known)));
        return NULL;
    }
    if (a->is_repeated && (lacks_values(a, b) || lacks_values(b, a))) {
        pr_could_not_examine(
            comparison->source, "worse", PR_ABOUT({"figure", a->name}),
            pr_intern_format("%s lacks most of its values of %s.",
                             (lacks_values(a, b) ? comparison->a : comparison->b)->name,
                             title_of(comparison, a)));
        return NULL;
    }
    comparison->judged++;
    if (!is_large(comparison, a, b)) {
        return "alike";
    }
    if (!is_beyond_noise(a, b)) {
        comparison->unclear++;
        return "too noisy to tell";
    }
    bool is_better = (figures.value > figures.baseline) == (a->better == PR_BETTER_HIGHER);
    report_change(comparison, a, figures, is_better);
    return is_better ? "better" : "worse";
}

/* One of the two may be NULL. */
static void write_difference(Comparison *comparison, const Measure *a, const Measure *b)
{
    const Measure *known = a != NULL ? a : b;
    double factor = a != NULL && b != NULL ? unit_factor(b, a) : 1;
    PrFigures figures = {measure_value(b) * factor, measure_value(a), known->unit};
    if (isnan(figures.value) && isnan(figures.baseline)) {
        return;
    }
    double change = (figures.value - figures.baseline) / fabs(figures.baseline);
    PrRow *row = comparison->row;
    pr_row_text(row, "benchmark", benchmark_of(comparison, known));
    pr_row_text(row, "figure", known->name);
    pr_row_number(row, "a", figures.baseline);
    pr_row_number(row, "b", figures.value);
    pr_row_text(row, "unit", known->unit);
    pr_row_number(row, "change", isfinite(change) ? change : (double)NAN);
    pr_row_text(row, "verdict", judge(comparison, a, b, figures));
    pr_row_end(row);
}

/* A subject that the message repeats names a thing, such as a benchmark, and not the trouble. */
static const char *name_trouble(const Trouble *trouble)
{
    if (trouble->subject != NULL && strstr(trouble->message, trouble->subject) == NULL) {
        return trouble->subject;
    }
    PrBuffer name = {0};
    for (const char *at = trouble->rule; *at != '\0'; at++) {
        pr_append_format(&name, "%c",
                         *at == '-'            ? ' '
                         : at == trouble->rule ? toupper((unsigned char)*at)
                                               : *at);
    }
    return pr_buffer_intern(&name);
}

static void report_trouble(Comparison *comparison, const Trouble *trouble, bool is_gone)
{
    PrFinding says = {PR_INFO, trouble->rule, .subject = is_gone ? "Only in A" : "Only in B"};
    if (is_gone) {
        says.message = pr_intern_format("Only in %s: %s", comparison->a->name, trouble->message);
    } else {
        says.severity = trouble->is_critical ? PR_CRITICAL : PR_WARNING;
        says.message =
            pr_intern_format("%s, only in B. %s", name_trouble(trouble), trouble->message);
        says.advice = trouble->advice;
    }
    pr_report(comparison->source, &(PrFact){says, .about = PR_ABOUT({"run", is_gone ? "A" : "B"}),
                                            .has_ended = true, .is_good_news = is_gone});
    comparison->better += is_gone;
    comparison->worse += !is_gone;
}

/* What the runs' own plugin found in `run` and not in `other`. */
static void report_troubles(Comparison *comparison, const Run *run, const Run *other)
{
    bool is_gone = run == comparison->a;
    for (size_t i = 0; i < run->trouble_count; i++) {
        const Trouble *trouble = &run->troubles[i];
        /* That A could not be checked says nothing for B. */
        bool is_telling = !is_gone || strcmp(trouble->rule, "could-not-check") != 0;
        if (is_telling && !run_has_trouble(other, trouble->rule)) {
            report_trouble(comparison, trouble, is_gone);
        }
    }
}

static void conclude(const Comparison *comparison)
{
    static const char *const VERDICTS[2][2] = {
        {"The runs are alike", "B is worse than A"},
        {"B is better than A", "B is better than A in some ways, and worse in others"}};
    PrSource *source = comparison->source;
    if (comparison->judged == 0) {
        pr_could_not_examine(source, "worse", NULL,
                             "No figure that both runs have says whether more or less is better.");
        return;
    }
    const char *verdict = VERDICTS[comparison->better > 0][comparison->worse > 0];
    if (comparison->better + comparison->worse == 0) {
        verdict = comparison->moved > 0     ? "The runs differ, but neither is known to be better"
                  : comparison->unclear > 0 ? "The runs are too noisy to tell apart"
                                            : verdict;
    }
    const char *message =
        pr_intern_format("B is better in %s and worse in %zu.",
                         pr_counted((int64_t)comparison->better, "respect"), comparison->worse);
    pr_report(source, &(PrFact){.says = {PR_INFO, "verdict", verdict, message,
                                         .chart = "differences", .weight = 1},
                                .has_ended = true});
}

bool differences_write(PrSource *source, const Run *a, const Run *b, PrError *error)
{
    Comparison comparison = {source, a, b, has_one_benchmark(a) && has_one_benchmark(b),
                             .row = pr_row_open(source, &COMPARE_TABLES[0])};
    for (size_t i = 0; i < a->figures.count; i++) {
        const Measure *figure = &a->figures.items[i];
        write_difference(&comparison, figure, partner(&comparison, figure, b, &b->figures));
    }
    for (size_t i = 0; i < b->figures.count; i++) {
        if (partner(&comparison, &b->figures.items[i], a, &a->figures) == NULL) {
            write_difference(&comparison, NULL, &b->figures.items[i]);
        }
    }
    comparison_write_lines(&comparison, &COMPARE_TABLES[1]);
    report_troubles(&comparison, a, b);
    report_troubles(&comparison, b, a);
    conclude(&comparison);
    return comparison.shared > 0 ||
           pr_fail(error, "%s and %s have no figure in common", a->path, b->path);
}
