#include "plotly/colors.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/traces/types.h"

static void read_text_style(Draft *draft, FigBars *bars)
{
    Attrs attrs = draft->attrs;
    FigFonts font = read_fonts(attrs, "textfont", (FigFonts){.all = draft->reading->font});
    int fits = attr_choice(attrs, "constraintext", "none|inside|outside|both", 3);
    bars->text_position = attr_texts(attrs, "textposition", "auto");
    bars->inside_font = read_fonts(attrs, "insidetextfont", font);
    bars->outside_font = read_fonts(attrs, "outsidetextfont", font);
    bars->text_angle = remainder(attr_number(attrs, "textangle", NAN), 360);
    bars->text_anchor = attr_choice(attrs, "insidetextanchor", "start|middle|end", 2) / 2.0;
    bars->fits_inside = (fits & 1) != 0;
    bars->fits_outside = (fits & 2) != 0;
    bars->clips_text = attr_flag(attrs, "cliponaxis", true);
}

void read_bar_style(Draft *draft)
{
    FigBars *bars = &draft->trace->bars;
    Attrs marker = attrs_in(draft->attrs, "marker");
    bars->marker = (FigMarker){
        .color = read_scaled_colors(marker, draft->color),
        .opacity = attr_numbers(marker, "opacity", 1),
        .line_color = read_scaled_colors(attrs_in(marker, "line"), FIG_GREY),
        .line_width = attr_numbers(marker, "line.width", 0),
        .pattern = read_pattern(attrs_in(marker, "pattern")),
    };
    Item radius = attr_item(marker, "cornerradius");
    radius = item_is_null(radius) ? attr_item(draft->reading->layout, "barcornerradius") : radius;
    bars->radius_is_share = radius.text != NULL && strchr(radius.text, '%') != NULL;
    bars->corner_radius = fmax(radius.number, 0) / (bars->radius_is_share ? 100 : 1);
    read_text_style(draft, bars);
}

void read_bar_texts(Draft *draft)
{
    FigBars *bars = &draft->trace->bars;
    double *pair[2];
    for (size_t dimension = 0; dimension < 2; dimension++) {
        pair[dimension] = mem_allocate(bars->count + 1, sizeof(double));
        for (size_t i = 0; i < bars->count; i++) {
            pair[dimension][i] = dimension == draft->trace->horizontal ? bars->bars[i].position
                                                                       : bars->bars[i].value;
        }
    }
    bars->text = read_point_texts(draft, pair[0], pair[1], bars->count);
    free(pair[0]);
    free(pair[1]);
}

void read_bars(Draft *draft)
{
    FigTrace *trace = draft->trace;
    FigBars *bars = &trace->bars;
    bars->count = count_points(draft->attrs);
    bars->bars = reading_allocate(draft->reading, bars->count, sizeof *bars->bars);
    const double *positions = read_coordinates(draft, trace->horizontal, bars->count);
    const double *values = read_coordinates(draft, !trace->horizontal, bars->count);
    Array lengths = attr_array(draft->attrs, trace->horizontal ? "x" : "y");
    for (size_t i = 0; i < bars->count; i++) {
        /* A length on a date axis is milliseconds, even if it looks like a year. */
        Item length = array_item(lengths, i);
        bool is_span = fig_value_axis(trace)->type == FIG_DATE && !isnan(length.number);
        bars->bars[i] = (FigBar){positions[i], .value = is_span ? length.number : values[i]};
    }
    trace->absent = bars->count == 0;
    read_bar_style(draft);
    apply_selection(draft, &bars->marker, bars->count);
}
