#include "plotly/colors.h"
#include "plotly/read/style.h"

static FigColors read_colorway(Reading *reading)
{
    static const uint32_t USUAL[] = {0x1f77b4, 0xff7f0e, 0x2ca02c, 0xd62728, 0x9467bd,
                                     0x8c564b, 0xe377c2, 0x7f7f7f, 0xbcbd22, 0x17becf};
    FigColors given = attr_colors(reading->layout, "colorway", FIG_GREY);
    if (given.each != NULL) {
        return given;
    }
    Color *colors = reading_allocate(reading, PR_COUNT(USUAL), sizeof *colors);
    for (size_t i = 0; i < PR_COUNT(USUAL); i++) {
        colors[i] = fig_color_of_hex(USUAL[i]);
    }
    return (FigColors){.each = colors, .count = PR_COUNT(USUAL)};
}

static FigSides read_sides(Attrs attrs, FigSides usual)
{
    return (FigSides){attr_size(attrs, "l", usual.left), attr_size(attrs, "r", usual.right),
                      attr_size(attrs, "t", usual.top), attr_size(attrs, "b", usual.bottom)};
}

static FigHeading read_heading(Reading *reading)
{
    Attrs attrs = attrs_in(reading->layout, "title");
    FigHeading heading = {
        .title = read_title(reading->layout, title_font(reading->font, 1.4)),
        .x = read_anchor(attrs, 'x', 0.5, NAN),
        .y = {attr_within(attrs, "y", 0, 1, NAN), read_part(attrs, "yanchor", NAN), false},
        .padding = read_sides(attrs_in(attrs, "pad"), (FigSides){0}),
        .pushes_margins = attr_flag(attrs, "automargin", false),
    };
    heading.x.in_container = !attr_is(attrs, "xref", "paper");
    heading.y.in_container = !attr_is(attrs, "yref", "paper");
    if (heading.pushes_margins) {
        bool is_low = heading.y.at < 0.5;
        heading.y.at = isnan(heading.y.at) ? 1 : heading.y.in_container ? heading.y.at : !is_low;
        heading.y.part = isnan(heading.y.part) ? is_low == heading.y.in_container : heading.y.part;
    } else if (isnan(heading.y.part) && !isnan(heading.y.at)) {
        heading.y.part = automatic_part(heading.y.at, true);
    }
    const char *subtitle = attr_text(attrs, "subtitle.text", "");
    heading.subtitle =
        (FigTitle){subtitle[0] != '\0' ? subtitle : NULL,
                   read_font(attrs, "subtitle.font", title_font(heading.title.font, 0.7))};
    return heading;
}

static FigSeparators read_separators(Attrs layout)
{
    const char *marks = attr_text(layout, "separators", ".,");
    if (marks[0] <= 0) {
        return (FigSeparators){'.', ','};
    }
    /* Such as a thin space. */
    bool is_wide = (unsigned char)marks[1] > 127;
    return (FigSeparators){marks[0], (char)(is_wide ? ' ' : marks[1])};
}

void read_layout(Reading *reading)
{
    Fig *figure = reading->figure;
    Attrs layout = reading->layout;
    FigFont usual = {"\"Open Sans\", verdana, arial, sans-serif", 12, FIG_GREY, .weight = 400};
    reading->font = read_font(layout, "font", usual);
    reading->separators = read_separators(layout);
    reading->colorway = read_colorway(reading);

    figure->width = attr_within(layout, "width", 10, INFINITY, 700);
    figure->height = attr_within(layout, "height", 10, INFINITY, 500);
    reading_allows(reading, (size_t)fmin(fmax(figure->width, figure->height), 1e9), FIG_MAX_SIDE,
                   "pixels on a side");
    figure->margins = read_sides(attrs_in(layout, "margin"), (FigSides){80, 80, 100, 80});
    figure->axis_padding = attr_size(layout, "margin.pad", 0);
    figure->margins_grow = attr_flag(layout, "margin.autoexpand", true);
    figure->least_area[0] = attr_within(layout, "minreducedwidth", 2, INFINITY, 64);
    figure->least_area[1] = attr_within(layout, "minreducedheight", 2, INFINITY, 64);
    figure->paper = attr_color(layout, "paper_bgcolor", FIG_WHITE);
    figure->background = attr_color(layout, "plot_bgcolor", FIG_WHITE);
    figure->heading = read_heading(reading);
    figure->uniform_text = "\0hs"[attr_choice(layout, "uniformtext.mode", "false|hide|show", 0)];
    figure->least_text_size =
        figure->uniform_text != 0 ? attr_size(layout, "uniformtext.minsize", 0) : 0;
}
