#include "explain/evidence.h"

#include "document/highlights.h"
#include "document/view.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { FEWEST_POINTS = 3 };

static const Reference NOWHERE = {NULL, NULL, PR_NOT_FOUND, PR_NOT_FOUND};

static const char *block_id(const Block *block)
{
    if (block->kind == BLOCK_CHART) {
        return block->chart->id;
    }
    return block->kind == BLOCK_TABLE ? block->view->id : NULL;
}

static const Block *find_block(const Document *document, const char *id)
{
    for (size_t s = 0; id != NULL && s < document->section_count; s++) {
        for (size_t b = 0; b < document->sections[s].block_count; b++) {
            if (block_id(&document->sections[s].blocks[b]) == id) {
                return &document->sections[s].blocks[b];
            }
        }
    }
    return NULL;
}

/* A panel's title may go on, as in "GPU utilization (mean 72%)". */
static bool is_named(const char *title, const char *label)
{
    size_t size = label != NULL ? strlen(label) : 0;
    return title != NULL && size > 0 && strncasecmp(title, label, size) == 0 &&
           (title[size] == '\0' || pr_text_starts(pr_text_of(title + size), " ("));
}

static bool shows(const Panel *panel, const char *label)
{
    return is_named(panel->title, label) || is_named(panel->y.label, label);
}

/* A finding that is about nothing in particular is about a panel's only series. */
static const Series *series_in(const Panel *panel, const Finding *finding)
{
    const Series *only = NULL;
    size_t count = 0;
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        if (!own->guide && highlight_is_series_of(finding, own)) {
            return own;
        }
        only = own->guide ? only : own;
        count += !own->guide;
    }
    return count == 1 && entities_count(only->about) == 0 ? only : NULL;
}

static bool has_measure_of(const Panel *panel, const Finding *finding)
{
    return shows(panel, finding->evidence.label) || shows(panel, finding->measure) ||
           shows(panel, entities_find(finding->about, "metric"));
}

/* By its measure first, then by its entities, then by its unit. PR_NOT_FOUND if none stands out. */
static size_t find_panel(const Chart *chart, const Finding *finding)
{
    size_t best = PR_NOT_FOUND;
    int best_fit = 0;
    size_t equals = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        const Panel *panel = &chart->panels[i];
        const char *unit = finding->figures.unit;
        int fit = 4 * has_measure_of(panel, finding) + 2 * (series_in(panel, finding) != NULL) +
                  (unit != NULL && text_equal(panel->y.unit, unit));
        equals = fit > best_fit ? 1 : equals + (fit == best_fit);
        best = fit > best_fit ? i : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    return equals == 1 && best != PR_NOT_FOUND ? best
                                               : (chart->panel_count == 1 ? 0 : PR_NOT_FOUND);
}

static Reference refer_to_chart(const Chart *chart, size_t panel)
{
    panel = chart->panel_count > 1 ? panel : PR_NOT_FOUND;
    const char *title = panel != PR_NOT_FOUND ? chart->panels[panel].title : NULL;
    return (Reference){chart->id, title != NULL ? title : chart->title, panel, PR_NOT_FOUND};
}

Reference evidence_reference(const Document *document, const Finding *finding)
{
    const Block *block = find_block(document, finding->what.chart);
    if (block == NULL) {
        return NOWHERE;
    }
    if (block->kind == BLOCK_CHART) {
        return refer_to_chart(block->chart, find_panel(block->chart, finding));
    }
    /* Only a highlighted row can be linked to, and none is if all of them would be. */
    const TableView *view = block->view;
    return (Reference){view->id, view->title, PR_NOT_FOUND, highlight_row_of(finding, view)};
}

static PrEvidence from_chart(Document *document, const Finding *finding)
{
    const Block *block = find_block(document, finding->what.chart);
    const Chart *chart = block != NULL ? block->chart : NULL;
    size_t number =
        chart != NULL && chart->x.kind != AXIS_CATEGORY ? find_panel(chart, finding) : PR_NOT_FOUND;
    const Panel *panel = number != PR_NOT_FOUND ? &chart->panels[number] : NULL;
    const Series *series = panel != NULL ? series_in(panel, finding) : NULL;
    /* Along any other axis, the points might be bins or a cloud. */
    if (series == NULL || series->count < FEWEST_POINTS ||
        (chart->x.kind != AXIS_TIME && !text_equal(panel->mark->name, "line"))) {
        return (PrEvidence){0};
    }
    PrTime *times = mem_allocate(series->count, sizeof *times);
    double *values = mem_allocate(series->count, sizeof *values);
    for (size_t i = 0; i < series->count; i++) {
        double x = series->points[i].x * (double)PR_SECOND;
        times[i] = fabs(x) < (double)INT64_MAX ? (PrTime)x : 0;
        values[i] = series->points[i].y;
    }
    PrEvidence whole = {panel->y.label != NULL ? panel->y.label : panel->title, panel->y.unit,
                        chart->x.kind == AXIS_TIME ? times : NULL, values, series->count};
    PrEvidence kept = evidence_keep(&whole, &document->arena);
    free(times);
    free(values);
    return kept;
}

/* A baseline is drawn only where it is one of the series, rather than of some total of it. */
static double baseline_for(const PrEvidence *series, const PrFigures *figures)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < series->count; i++) {
        low = fmin(low, series->values[i]);
        high = fmax(high, series->values[i]);
    }
    double margin = (high - low) / 2;
    bool is_alike = text_equal(series->unit, figures->unit) && figures->value >= low - margin &&
                    figures->value <= high + margin;
    return is_alike ? figures->baseline : (double)NAN;
}

/* The mean of the points before the onset, but for the last, which may hold it. NaN if few. */
static double level_before(const PrEvidence *series, PrTime onset)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i + 1 < series->count && series->times[i + 1] <= onset; i++) {
        sum += isnan(series->values[i]) ? 0 : series->values[i];
        count += !isnan(series->values[i]);
    }
    return count >= FEWEST_POINTS ? sum / (double)count : (double)NAN;
}

Evidence evidence_series(Document *document, const Finding *finding)
{
    PrEvidence series =
        finding->evidence.count > 0 ? finding->evidence : from_chart(document, finding);
    if (series.count == 0 && finding->trail.count >= FEWEST_POINTS) {
        series = finding->trail;
    }
    bool shows_onset = series.times != NULL && finding->start > series.times[0] &&
                       finding->start <= series.times[series.count - 1];
    double baseline = baseline_for(&series, &finding->figures);
    return (Evidence){
        series, isnan(baseline) && shows_onset ? level_before(&series, finding->start) : baseline,
        shows_onset ? finding->start : PR_NULL_INT};
}

static bool is_of_source(const Document *document, const char *id, const char *source)
{
    size_t size = strlen(source);
    for (size_t i = 0; i < document->figure_count; i++) {
        const FigureOrigin *figure = &document->figures[i];
        if (figure->id == id && figure->read_count > 0 && !text_equal(figure->kind, "tile")) {
            return strncmp(figure->reads[0], source, size) == 0 && figure->reads[0][size] == '.';
        }
    }
    return false;
}

/* "Peak temperature" is a figure of "Temperature". */
static const char *without_statistic(const char *label)
{
    PrText rest = pr_text_of(label);
    return pr_word_is_among(pr_text_cut(&rest, ' '), "peak mean median total") && rest.size > 0
               ? rest.data
               : label;
}

static Reference find_in_block(const Block *block, const Tile *tile)
{
    for (size_t i = 0; block->kind == BLOCK_CHART && i < block->chart->panel_count; i++) {
        const Panel *panel = &block->chart->panels[i];
        if (shows(panel, tile->measure) || shows(panel, tile->label) ||
            shows(panel, without_statistic(tile->label))) {
            return refer_to_chart(block->chart, i);
        }
    }
    for (size_t i = 0; block->kind == BLOCK_TABLE && i < block->view->column_count; i++) {
        const TableView *view = block->view;
        const char *label = column_label(&view->table->schema.columns[view->columns[i].column]);
        if (is_named(label, tile->measure) || is_named(label, tile->label)) {
            return (Reference){view->id, view->title, PR_NOT_FOUND, PR_NOT_FOUND};
        }
    }
    return NOWHERE;
}

Reference evidence_for_tile(const Document *document, const Tile *tile)
{
    Reference table = NOWHERE;
    for (size_t s = 0; s < document->section_count; s++) {
        for (size_t b = 0; b < document->sections[s].block_count; b++) {
            const Block *block = &document->sections[s].blocks[b];
            Reference found = find_in_block(block, tile);
            if (found.block == NULL || !is_of_source(document, found.block, tile->source)) {
                continue;
            }
            if (block->kind == BLOCK_CHART) {
                return found;
            }
            table = table.block != NULL ? table : found;
        }
    }
    return table;
}
