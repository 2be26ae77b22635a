/* What heat maps, contour plots and their histograms share once they have a grid. */
#include "plotly/ranges.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"
#include "plotly/traces/types.h"

/* The mean of the neighbours that have a value; NaN if none has. */
static double neighbours_mean(const FigGrid *grid, size_t cell)
{
    size_t width = grid->counts[0];
    const bool exists[] = {cell % width > 0, cell % width + 1 < width, cell >= width,
                           cell / width + 1 < grid->counts[1]};
    const size_t cells[] = {cell - 1, cell + 1, cell - width, cell + width};
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < PR_COUNT(cells); i++) {
        if (exists[i] && !isnan(grid->z[cells[i]])) {
            sum += grid->z[cells[i]];
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* Makes up values where z has none, from their neighbours. */
static void fill_grid_gaps(Reading *reading, FigGrid *grid)
{
    enum { MOST_SWEEPS = 200, MOST_VISITS = 50000000 };
    size_t cells = grid->counts[0] * grid->counts[1];
    bool *gaps = reading_allocate(reading, cells, sizeof *gaps);
    for (size_t i = 0; i < cells; i++) {
        gaps[i] = isnan(grid->z[i]);
        grid->gaps = gaps[i] ? gaps : grid->gaps;
    }
    /* Forth and back, so that two sweeps reach every cell. Later ones only smooth. */
    for (size_t sweep = 0;
         grid->gaps != NULL && sweep < MOST_SWEEPS && (sweep < 2 || sweep * cells < MOST_VISITS);
         sweep++) {
        for (size_t i = 0; i < cells; i++) {
            size_t cell = sweep % 2 == 0 ? i : cells - 1 - i;
            grid->z[cell] = gaps[cell] ? neighbours_mean(grid, cell) : grid->z[cell];
        }
    }
}

static void read_cell_texts(Draft *draft, FigGrid *grid)
{
    enum { MOST_LABELLED = 10 * FIG_MAX_ITEMS };
    const char *template = attr_text(draft->attrs, "texttemplate", "");
    size_t cells = grid->counts[0] * grid->counts[1];
    if (template[0] == '\0' ||
        !reading_allows(draft->reading, cells, MOST_LABELLED, "cells with text")) {
        grid->text = (FigTexts){0};
        return;
    }
    FigAxis plain = {.labels = {.prefix = "",
                                .suffix = "",
                                .least_exponent = 3,
                                .separators = draft->reading->separators}};
    const char **texts = reading_allocate(draft->reading, cells, sizeof *texts);
    for (size_t i = 0; i < cells; i++) {
        const char *text = fig_text(&grid->text, i);
        char *end = NULL;
        double number = text != NULL ? strtod(text, &end) : NAN;
        const TemplateField fields[] = {
            {"x", {grid->centres[0][i % grid->counts[0]], NULL}, .axis = draft->trace->axes[0]},
            {"y", {grid->centres[1][i / grid->counts[0]], NULL}, .axis = draft->trace->axes[1]},
            {"z", {grid->z[i], NULL}, .axis = &plain},
            {"text", .value = {end != text && *end == '\0' ? number : NAN, text}},
            {0}};
        texts[i] = fill_template(draft->attrs, template, i, fields);
    }
    grid->text = (FigTexts){NULL, texts, cells};
    grid->font = read_fonts(draft->attrs, "textfont", (FigFonts){.all = draft->reading->font});
    grid->sizes_text = isnan(attr_number(draft->attrs, "textfont.size", NAN));
}

static void finish_grid(Draft *draft)
{
    FigTrace *trace = draft->trace;
    FigGrid *grid = &trace->grid;
    Attrs attrs = draft->attrs;
    bool is_contour = trace->kind == FIG_CONTOUR;
    grid->smooth = attr_choice(attrs, "zsmooth", "fast|best", -1) >= 0;
    grid->gap[0] = grid->smooth ? 0 : attr_size(attrs, "xgap", 0);
    grid->gap[1] = grid->smooth ? 0 : attr_size(attrs, "ygap", 0);
    read_cell_texts(draft, grid);
    bool is_table = attr_array(attrs, "z").rows == NULL;
    bool connects = attr_flag(attrs, "connectgaps", is_table && (is_contour || grid->smooth));
    if (connects || is_contour) {
        fill_grid_gaps(draft->reading, grid);
        grid->gaps = connects ? NULL : grid->gaps;
    }
    if (!trace->drawn) {
        grid->contours.line = read_line(attrs, "line.", (FigLine){.width = 1});
        return;
    }
    grid->scale = read_color_scale(attrs, 'z', grid->z, grid->counts[0] * grid->counts[1]);
    for (size_t dimension = 0; dimension < 2; dimension++) {
        fig_axis_hold_all(
            trace->axes[dimension], is_contour ? grid->centres[dimension] : grid->edges[dimension],
            grid->counts[dimension] + !is_contour, (FigRoom){0}, draft->reading->arena);
        limit_tick_step(trace->axes[dimension], 0, 0);
    }
}

void finish_grids(Reading *reading)
{
    Draft *end = reading->drafts + reading->figure->trace_count;
    for (Draft *draft = reading->drafts; draft < end; draft++) {
        if (!draft->trace->absent &&
            (draft->trace->kind == FIG_HEATMAP || draft->trace->kind == FIG_CONTOUR)) {
            finish_grid(draft);
        }
    }
    /* Levels follow a colour range, which several traces may share. */
    for (Draft *draft = reading->drafts; draft < end; draft++) {
        if (draft->trace->drawn && draft->trace->kind == FIG_CONTOUR) {
            read_contours(draft);
        }
    }
}
