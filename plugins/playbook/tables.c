#include "playbook/output.h"

/* Fewer points than this make no line, and are drawn as bars. */
enum { LEAST_POINTS = 3 };

#define KEY(column, heading)                                                       \
    {                                                                              \
        .name = (column), .type = PR_TEXT, .label = (heading), .role = PR_ROLE_KEY \
    }
#define TEXT(column, heading)                                 \
    {                                                         \
        .name = (column), .type = PR_TEXT, .label = (heading) \
    }
#define REAL(column, heading)                                 \
    {                                                         \
        .name = (column), .type = PR_REAL, .label = (heading) \
    }

static const PrColumn CHECKS[] = {
    KEY("check", "Id"),           TEXT("title", "Check"),       TEXT("verdict", "Verdict"),
    TEXT("evidence", "Evidence"), TEXT("category", "Category"), TEXT("advice", "Advice"),
    TEXT("missing", "Missing"),
};
static const PrColumn FIGURES[] = {
    KEY("check", "Check"),
    KEY("figure", "Figure"),
    TEXT("subject", "Of"),
    REAL("value", "Value"),
    REAL("reference", "Reference"),
    TEXT("against", "Against"),
    TEXT("unit", "Unit"),
    TEXT("basis", "From"),
    {.name = "meets_rule", .type = PR_BOOL, .label = "Meets its rule"},
};
static const PrColumn CHARTED[] = {
    KEY("check", "Check"),
    TEXT("title", "Chart"),
    TEXT("figure", "Figure"),
    KEY("series", "Series"),
    {.name = "elapsed", .type = PR_REAL, .label = "Time into the run", .unit = "s"},
    REAL("value", "Value"),
    TEXT("unit", "Unit"),
    {.name = "supported", .type = PR_BOOL, .label = "Supported"},
};
static const PrColumn RUNS[] = {
    KEY("role", "Role"),
    KEY("run_id", "Run"),
    {.name = "started_at", .type = PR_TIME, .label = "Started"},
    TEXT("benchmark_case_id", "Case"),
    TEXT("node_pool", "Node pool"),
    TEXT("workload_spec_digest", "Workload"),
    TEXT("artifact_manifest_digest", "Manifest"),
};

const PrTableSpec PLAYBOOK_TABLES[] = {
    {"checks", "The symptom, each possible cause, and the experiment", CHECKS, PR_COUNT(CHECKS),
     false},
    {"figures", "What the verdicts rest on", FIGURES, PR_COUNT(FIGURES), false},
    {"timelines", "Charted figures through the run", CHARTED, PR_COUNT(CHARTED), false},
    {"bars", "Charted figures that have no timeline", CHARTED, PR_COUNT(CHARTED), false},
    {"runs", "The compared runs", RUNS, PR_COUNT(RUNS), false},
    {0},
};

static const char *const VERDICT_NAMES[] = {
    [NO_DATA] = "no data", [NOT_SUPPORTED] = "not supported", [SUPPORTED] = "supported"};

static bool has_timeline(const Figure *figure)
{
    size_t points = 0;
    for (size_t bin = 0; bin < BIN_COUNT; bin++) {
        points += !isnan(figure->value.values[bin]);
    }
    return points >= LEAST_POINTS;
}

const char *output_chart_of(const Check *check)
{
    const Figure *lead = check_lead(check);
    if (lead == NULL) {
        return "verdicts";
    }
    return pr_intern_format("%s_%s/%s/%s", check->verdict == SUPPORTED ? "supported" : "other",
                            has_timeline(lead) ? "timeline" : "bars", check->question->title,
                            has_timeline(lead) ? figure_timeline_title(lead) : lead->title);
}

static const char *missing_signals(const Check *check)
{
    const char *list = NULL;
    for (size_t i = 0; i < check->figure_count; i++) {
        const Figure *figure = &check->figures[i];
        if (!figure->is_context && isnan(figure->value.values[OVERALL])) {
            PrText names = pr_text_of(figure->basis);
            PrText first = pr_text_cut(&names, ' ');
            list = pr_intern_format("%s%s%.*s", list != NULL ? list : "", list != NULL ? ", " : "",
                                    (int)first.size, first.data);
        }
    }
    return list;
}

static void write_checks(const Comparison *comparison)
{
    PrTable *checks = pr_table_open(comparison->source, "checks", NULL, 0);
    PrTable *figures = pr_table_open(comparison->source, "figures", NULL, 0);
    for (size_t c = 0; c < comparison->check_count; c++) {
        const Check *check = &comparison->checks[c];
        const Question *question = check->question;
        PrValue row[] = {pr_text(question->id),
                         pr_text(question->title),
                         pr_text(VERDICT_NAMES[check->verdict]),
                         pr_text(check->evidence),
                         pr_text(question->category),
                         pr_text(check->advice),
                         pr_text(missing_signals(check))};
        pr_add_row(checks, row);
        for (size_t f = 0; f < check->figure_count; f++) {
            const Figure *figure = &check->figures[f];
            PrValue cells[] = {row[0],
                               pr_text(figure->title),
                               pr_text(figure->subject),
                               pr_real(figure->value.values[OVERALL]),
                               pr_real(figure->reference.values[OVERALL]),
                               pr_text(figure->against),
                               pr_text(figure->unit),
                               pr_text(figure->basis),
                               figure->verdict != NO_DATA ? pr_int(figure->verdict == SUPPORTED)
                                                          : pr_null(PR_BOOL)};
            pr_add_row(figures, cells);
        }
    }
}

static void write_chart(const Comparison *comparison, const Check *check, const Figure *figure,
                        PrTable *table)
{
    const Track *tracks[] = {&figure->reference, &figure->value};
    const char *names[] = {figure->against, figure->subject};
    bool is_timeline = has_timeline(figure);
    const char *title = figure == check_lead(check)
                            ? check->question->title
                            : pr_intern_format("%s through the run", figure->title);
    for (size_t side = 0; side < PR_COUNT(tracks); side++) {
        for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
            double elapsed =
                is_timeline ? (double)slot * figure_windows(comparison, figure).seconds : NAN;
            PrValue row[] = {pr_text(check->question->id),
                             pr_text(title),
                             pr_text(is_timeline ? figure_timeline_title(figure) : figure->title),
                             pr_text(names[side]),
                             pr_real(elapsed),
                             pr_real(tracks[side]->values[slot]),
                             pr_text(figure->unit),
                             pr_int(check->verdict == SUPPORTED)};
            if (is_timeline != (slot == OVERALL) && !isnan(tracks[side]->values[slot])) {
                pr_add_row(table, row);
            }
        }
    }
}

void output_write_tables(const Comparison *comparison)
{
    write_checks(comparison);
    pr_provenance(comparison->source, "checks", "read",
                  pr_counted(comparison->runs[EXPERIMENT].id != NULL ? 3 : 2, "run"));
    PrTable *timelines = pr_table_open(comparison->source, "timelines", NULL, 0);
    PrTable *bars = pr_table_open(comparison->source, "bars", NULL, 0);
    for (size_t c = 0; c < comparison->check_count; c++) {
        const Check *check = &comparison->checks[c];
        const Figure *lead = check_lead(check);
        for (const Figure *figure = check->figures; figure < check->figures + check->figure_count;
             figure++) {
            if (figure == lead || (c == 0 && has_timeline(figure))) {
                write_chart(comparison, check, figure, has_timeline(figure) ? timelines : bars);
            }
        }
    }
}
