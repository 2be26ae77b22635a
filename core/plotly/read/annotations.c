#include "plotly/colors.h"
#include "plotly/read/axes.h"
#include "plotly/read/references.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"
#include "text/text.h"

static double read_coordinate(Attrs attrs, const char *key, FigReference reference)
{
    Item item = attr_item(attrs, key);
    return refers_to_data(reference) ? position_of(reference.axis, item) : item.number;
}

/* False if it names a place that the axis does not have. */
static bool read_place(Attrs attrs, size_t dimension, FigAnnotation *note)
{
    static const struct {
        const char *at, *reference, *anchor, *shift, *tail, *tail_reference;
        double usual_tail;
    } KEYS[] = {{"x", "xref", "xanchor", "xshift", "ax", "axref", -10},
                {"y", "yref", "yanchor", "yshift", "ay", "ayref", -30}};
    FigReference reference = note->references[dimension] = read_reference(attrs, dimension);
    double at = read_coordinate(attrs, KEYS[dimension].at, reference);
    note->at[dimension] = isnan(at) && !refers_to_data(reference) ? 0.5 : at;
    note->part[dimension] = read_part(attrs, KEYS[dimension].anchor, NAN);
    if (isnan(note->part[dimension])) {
        bool is_centred = note->has_arrow || refers_to_data(reference);
        note->part[dimension] =
            is_centred ? 0.5 : automatic_part(note->at[dimension], dimension == 1);
    }
    note->shift[dimension] =
        attr_within(attrs, KEYS[dimension].shift, -1e5, 1e5, 0) * (dimension == 0 ? 1 : -1);
    note->tail_is_placed[dimension] =
        text_equal(attr_text(attrs, KEYS[dimension].tail_reference, "pixel"),
                   attr_text(attrs, KEYS[dimension].reference, dimension == 0 ? "x" : "y"));
    note->tail[dimension] =
        note->tail_is_placed[dimension]
            ? read_coordinate(attrs, KEYS[dimension].tail, reference)
            : attr_within(attrs, KEYS[dimension].tail, -1e5, 1e5, KEYS[dimension].usual_tail);
    return !isnan(at) || attr_json(attrs, KEYS[dimension].at) == NULL;
}

static void read_arrow(Attrs attrs, FigAnnotation *note)
{
    const char *sides = attr_text(attrs, "arrowside", "end");
    bool has_border = note->border.color.alpha > 0;
    FigLine usual = {has_border ? note->border.color : FIG_GREY,
                     .width = 2 * (has_border && note->border.width > 0 ? note->border.width : 1)};
    note->arrow = read_line(attrs, "arrow", usual);
    int head = (int)attr_within(attrs, "arrowhead", 0, 8, 1);
    double size = attr_within(attrs, "arrowsize", 0.3, 1e3, 1);
    note->tips[0].style = strstr(sides, "end") != NULL ? head : 0;
    note->tips[0].size = size;
    note->tips[0].standoff = attr_size(attrs, "standoff", 0);
    note->tips[1].style =
        strstr(sides, "start") != NULL ? (int)attr_within(attrs, "startarrowhead", 0, 8, head) : 0;
    note->tips[1].size = attr_within(attrs, "startarrowsize", 0.3, 1e3, size);
    note->tips[1].standoff = attr_size(attrs, "startstandoff", 0);
}

static bool read_annotation(Attrs attrs, FigAnnotation *note)
{
    bool has_arrow = attr_flag(attrs, "showarrow", true);
    *note = (FigAnnotation){
        .text = fill_meta(attrs, attr_text(attrs, "text", has_arrow ? " " : "new text")),
        .font = read_font(attrs, "font", attrs.reading->font),
        .angle = remainder(attr_number(attrs, "textangle", 0), 360),
        .align = {attr_choice(attrs, "align", "left|center|right", 1) / 2.0,
                  attr_choice(attrs, "valign", "top|middle|bottom", 1) / 2.0},
        .size = {attr_size(attrs, "width", 0), attr_size(attrs, "height", 0)},
        .padding = attr_size(attrs, "borderpad", 1),
        .border = read_line(attrs, "border", (FigLine){.width = 1}),
        .background = attr_color(attrs, "bgcolor", FIG_CLEAR),
        .opacity = attr_within(attrs, "opacity", 0, 1, 1),
        .has_arrow = has_arrow,
    };
    read_arrow(attrs, note);
    return attr_flag(attrs, "visible", true) && read_place(attrs, 0, note) &&
           read_place(attrs, 1, note);
}

void read_annotations(Reading *reading)
{
    Fig *figure = reading->figure;
    size_t count = 0;
    const Attrs *items = attrs_list(reading->layout, "annotations", "annotationdefaults", &count);
    figure->annotations = reading_allocate(reading, count, sizeof *figure->annotations);
    for (size_t i = 0; i < count; i++) {
        figure->annotation_count +=
            read_annotation(items[i], &figure->annotations[figure->annotation_count]);
    }
}
