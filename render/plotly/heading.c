/* The figure's title and subtitle. */
#include "render/plotly/rich_text.h"

static double first_baseline(const Plotter *plotter, const FigHeading *heading,
                             const RichText *text)
{
    FigAnchor y = heading->y;
    if (isnan(y.at)) {
        double part = isnan(y.part) ? 1 : y.part;
        return plotter->area.y / 2 + (1 - part) * 0.7 * text->size;
    }
    double padding = y.part == 0   ? heading->padding.top
                     : y.part == 1 ? -heading->padding.bottom
                                   : 0;
    double lift = heading->pushes_margins ? y.part * (text->height - text->ascent) : 0;
    return anchor_place(plotter, y, true, 0) + padding + (1 - y.part) * 0.7 * text->size - lift;
}

void draw_heading(Plotter *plotter)
{
    const FigHeading *heading = &plotter->figure->heading;
    RichText title = rich_set(plotter, heading->title.text, heading->title.font);
    RichText subtitle = rich_set(plotter, heading->subtitle.text, heading->subtitle.font);
    FigSides padding = heading->padding;
    double inset = heading->x.part == 0 ? padding.left : heading->x.part == 1 ? -padding.right : 0;
    RichPlace place = {{anchor_place(plotter, heading->x, false, 0) + inset,
                        first_baseline(plotter, heading, &title)},
                       .align = heading->x.part};
    rich_draw(plotter, &title, place);
    place.pivot.y += rich_drop(&title) + 1.6 * subtitle.size;
    rich_draw(plotter, &subtitle, place);
    if (heading->pushes_margins && title.span_count > 0) {
        push_around(plotter, heading->y, true,
                    title.height + subtitle.height + padding.top + padding.bottom);
    }
}
