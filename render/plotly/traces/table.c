#include "base/buffer.h"
#include "render/plotly/ink.h"
#include "render/plotly/traces/traces.h"

static const double PADDING = 8;

/* Breaks at spaces, unless the text has breaks of its own. */
static RichText set_cell(Plotter *plotter, const FigCell *cell, double width)
{
    enum { MOST_WRAPPED_BYTES = 2000 };
    RichText text = rich_set(plotter, cell->text, cell->font);
    if (!cell->wraps || text.width <= width || text.line_count > 1 ||
        strlen(cell->text) > MOST_WRAPPED_BYTES) {
        return text;
    }
    PrBuffer wrapped = {0};
    double space = rich_set(plotter, " ", cell->font).width;
    double used = 0;
    for (PrText rest = pr_text_of(cell->text); rest.size > 0;) {
        const char *word = arena_copy(&plotter->scene->arena, pr_text_cut(&rest, ' '));
        double needed = rich_set(plotter, word, cell->font).width + space;
        bool breaks = used > 0 && used + needed > width;
        buffer_format(&wrapped, "%s%s", breaks ? "<br>" : wrapped.size > 0 ? " " : "", word);
        used = breaks ? needed : used + needed;
    }
    text = rich_set(plotter, buffer_text(&wrapped).data, cell->font);
    buffer_release(&wrapped);
    return text;
}

static void draw_cell(Plotter *plotter, const FigCell *cell, const RichText *text, Rect box)
{
    Rect whole = plotter->scene->clip;
    ink_box(plotter, box, cell->fill, cell->line);
    plotter->scene->clip = (Rect){box.x, whole.y, box.width, whole.height};
    double baseline = PADDING + 0.75 * text->size;
    Spot start = {box.x + PADDING + cell->align * (box.width - 2 * PADDING - text->width),
                  box.y + baseline};
    rich_draw(plotter, text, (RichPlace){.pivot = start});
    plotter->scene->clip = whole;
}

/* Returns its height. */
static double draw_row(Plotter *plotter, const FigTable *table, size_t row, Rect place)
{
    const FigCell *cells = table->cells + row * table->column_count;
    RichText *texts = plotter_allocate(plotter, table->column_count, sizeof *texts);
    double height = row < table->header_rows ? table->header_height : table->row_height;
    for (size_t i = 0; i < table->column_count; i++) {
        texts[i] = set_cell(plotter, &cells[i], table->widths[i] * place.width - 2 * PADDING);
        height = texts[i].line_count > 1 ? fmax(height, texts[i].height + 2 * PADDING) : height;
    }
    double x = place.x;
    for (size_t i = 0; i < table->column_count; i++) {
        draw_cell(plotter, &cells[i], &texts[i],
                  (Rect){x, place.y, table->widths[i] * place.width, height});
        x += table->widths[i] * place.width;
    }
    return height;
}

void draw_table(Plotter *plotter, const FigTrace *trace)
{
    Rect place = domain_rect(plotter, trace->domain);
    double bottom = rect_bottom(place);
    plotter->scene->clip = rect_grown(place, 1);
    size_t row = 0;
    for (; row < trace->table.row_count && place.y < bottom; row++) {
        place.y += draw_row(plotter, &trace->table, row, place);
    }
    if ((row < trace->table.row_count || place.y > bottom + PADDING) && plotter->warning == NULL) {
        plotter->warning =
            "the table's last rows are cut off, as in Plotly; a taller figure would show them";
    }
}
