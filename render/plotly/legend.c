#include "render/plotly/ink.h"
#include "render/plotly/rich_text.h"

static const double GAP = 5;
static const double TITLE_PADDING = 2;

typedef struct Row {
    RichText text;
    double width; /* with its key */
    double height;
    Spot corner;
} Row;

/* Places are from the first entry's corner. */
typedef struct Arrangement {
    const FigLegend *legend;
    Row *rows;
    double most_width;
    double width;
    double height;
} Arrangement;

static double text_inset(const FigLegend *legend)
{
    return legend->indentation + legend->key_width + 2 * GAP;
}

static size_t group_end(const FigLegend *legend, size_t first)
{
    size_t end = first + 1;
    while (end < legend->count && legend->entries[end].group == legend->entries[first].group) {
        end++;
    }
    return end;
}

/* Returns the size of the column. */
static Spot stack_rows(Row *rows, size_t count, Spot corner)
{
    Spot size = {0, 0};
    for (Row *row = rows; row < rows + count; row++) {
        row->corner = (Spot){corner.x, corner.y + size.y};
        size = (Spot){fmax(size.x, row->width), size.y + row->height};
    }
    return size;
}

static void arrange_down(Arrangement *all)
{
    const FigLegend *legend = all->legend;
    for (size_t first = 0, end = 0; first < legend->count; first = end) {
        end = group_end(legend, first);
        all->height += first > 0 ? legend->group_gap : 0;
        Spot size = stack_rows(all->rows + first, end - first, (Spot){0, all->height});
        all->width = fmax(all->width, size.x + GAP);
        all->height += size.y;
    }
}

/* Entries, or the columns of their groups, from left to right. Entries that need more than one line
 * all take the width of the widest. */
static void arrange_across(Arrangement *all)
{
    const FigLegend *legend = all->legend;
    double widest = 0;
    double total = 2 * legend->border.width - GAP;
    for (size_t i = 0; i < legend->count; i++) {
        widest = fmax(widest, all->rows[i].width);
        total += all->rows[i].width + GAP;
    }
    bool is_tabular = !legend->grouped && total >= all->most_width;
    double gap = legend->entry_width_is_share ? 0 : GAP;
    Spot corner = {0, 0};
    for (size_t first = 0, end = 0; first < legend->count; first = end) {
        end = legend->grouped ? group_end(legend, first) : first + 1;
        Spot size = stack_rows(all->rows + first, end - first, corner);
        double pitch = (is_tabular ? widest : size.x) + gap;
        if (corner.x > 0 && corner.x + pitch + legend->border.width - (legend->grouped ? 0 : GAP) >=
                                all->most_width) {
            corner = (Spot){0, all->height + (legend->grouped ? legend->group_gap : 0)};
            stack_rows(all->rows + first, end - first, corner);
        }
        all->width = fmax(all->width, corner.x + size.x + gap);
        all->height = fmax(all->height, corner.y + size.y);
        corner.x += pitch;
    }
}

static bool is_above_or_below(const FigLegend *legend)
{
    FigAnchor y = legend->y;
    return y.at < 0 || y.at > 1 || (y.at == 0 && y.part == 0) || (y.at == 1 && y.part == 1);
}

static double most_width(const Plotter *plotter, const FigLegend *legend)
{
    FigAnchor x = legend->x;
    Rect area = plotter->area;
    double width = area.width;
    if (x.at < 0 || (x.at == 0 && x.part == 1)) {
        width = is_above_or_below(legend) && x.part == 0 ? rect_right(area) : plotter->size[0] / 2;
    } else if (x.at > 1 || (x.at == 1 && x.part == 0)) {
        width = is_above_or_below(legend) && x.part == 1 ? plotter->size[0] - area.x
                                                         : plotter->size[0] / 2;
    }
    return fmax(width, 2 * text_inset(legend));
}

static Arrangement arrange(Plotter *plotter, const FigLegend *legend)
{
    Arrangement all = {legend, plotter_allocate(plotter, legend->count, sizeof(Row)),
                       .most_width = most_width(plotter, legend)};
    for (size_t i = 0; i < legend->count; i++) {
        Row *row = &all.rows[i];
        row->text = rich_set(plotter, legend->entries[i].text, legend->entries[i].font);
        row->width = legend->entries[i].trace != NULL ? text_inset(legend) + row->text.width
                                                      : TITLE_PADDING + row->text.width;
        if (legend->horizontal && legend->entry_width > 0) {
            row->width = legend->entry_width_is_share ? legend->entry_width * all.most_width
                                                      : text_inset(legend) + legend->entry_width;
        }
        row->height = fmax(rich_drop(&row->text) + RICH_LINE_HEIGHT * row->text.size, 16) + 3;
    }
    (legend->horizontal ? arrange_across : arrange_down)(&all);
    return all;
}

static void draw_row(Plotter *plotter, const FigLegend *legend, size_t index, const Row *row,
                     Spot origin)
{
    const FigLegendEntry *entry = &legend->entries[index];
    Spot middle = {origin.x + row->corner.x, origin.y + row->corner.y + row->height / 2};
    double line_height = RICH_LINE_HEIGHT * row->text.size;
    plotter->opacity = entry->dimmed ? 0.5 : 1;
    Spot start = {middle.x + (entry->trace != NULL ? text_inset(legend) : TITLE_PADDING),
                  middle.y + 0.3 * line_height - rich_drop(&row->text) / 2};
    rich_draw(plotter, &row->text, (RichPlace){.pivot = start});
    if (entry->trace != NULL) {
        plotter->opacity *= entry->trace->opacity;
        draw_legend_key(
            plotter, legend, entry,
            (Spot){middle.x + legend->indentation + GAP + legend->key_width / 2,
                   middle.y + (legend->key_align - 0.5) * (row->height - line_height - 3)});
    }
    plotter->opacity = 1;
}

static double place_within_picture(Plotter *plotter, FigAnchor anchor, bool vertical, double size)
{
    double place = anchor_place(plotter, anchor, vertical, size);
    push_around(plotter, anchor, vertical, size);
    return round(plotter->figure->margins_grow ? clamp(place, 0, plotter->size[vertical] - size)
                                               : place);
}

void draw_legend(Plotter *plotter, const FigLegend *legend)
{
    Arrangement all = arrange(plotter, legend);
    RichText title = rich_set(plotter, legend->title.text, legend->title.font);
    double border = legend->border.width;
    double title_height =
        title.span_count > 0 ? rich_drop(&title) + RICH_LINE_HEIGHT * title.size : 0;
    double title_width = title.span_count > 0 ? title.width + 2 * GAP * legend->title_on_left : 0;
    Spot lead = {legend->title_on_left ? title_width : 0, legend->title_on_left ? 0 : title_height};
    double height = ceil(fmax(all.height + lead.y, title_height) + 2 * (border + GAP));
    double most_height =
        fmax(is_above_or_below(legend) ? plotter->size[1] / 2 : plotter->area.height, 30);
    Rect box = {.width =
                    ceil(fmax(all.width + lead.x, title_width + 2 * TITLE_PADDING) + 2 * border),
                .height = fmin(height, most_height)};
    box.x = place_within_picture(plotter, legend->x, false, box.width);
    box.y = place_within_picture(plotter, legend->y, true, box.height);
    if (plotter->is_measuring) {
        return;
    }
    if (height > most_height + GAP && plotter->warning == NULL) {
        plotter->warning =
            "the legend is cut short, as in Plotly; a taller figure would show all of it";
    }
    ink_box(plotter, rect_grown(box, -border / 2), legend->background, legend->border);
    plotter->scene->clip = rect_grown(box, -border);
    rich_draw(plotter, &title,
              (RichPlace){.pivot = {box.x + border + TITLE_PADDING,
                                    box.y + border + RICH_LINE_HEIGHT * title.size}});
    for (size_t i = 0; i < legend->count; i++) {
        draw_row(plotter, legend, i, &all.rows[i],
                 (Spot){box.x + border + lead.x, box.y + border + lead.y + GAP});
    }
    plotter->scene->clip = (Rect){0};
}
