#include "plotly/read/references.h"

#include "plotly/read/axes.h"
#include "text/text.h"

FigReference read_reference(Attrs attrs, size_t dimension)
{
    Reading *reading = attrs.reading;
    const Fig *figure = reading->figure;
    const char *text = attr_text(attrs, dimension == 0 ? "xref" : "yref", "");
    if (text_equal(text, "paper")) {
        return (FigReference){0};
    }
    PrText rest = pr_text_of(text);
    const char *id = arena_copy(reading->arena, pr_text_cut(&rest, ' '));
    const FigAxis *axis = declare_axis(reading, "xy"[dimension], id);
    if (axis == NULL && figure->plot_count > 0) {
        axis = figure->plots[0].axes[dimension];
    }
    return (FigReference){axis, pr_text_is(rest, "domain")};
}

static void declare_list(Reading *reading, const char *key, const char *defaults)
{
    size_t count = 0;
    const Attrs *items = attrs_list(reading->layout, key, defaults, &count);
    for (size_t i = 0; i < count; i++) {
        size_t known = reading->figure->axis_count;
        const FigAxis *x = read_reference(items[i], 0).axis;
        const FigAxis *y = read_reference(items[i], 1).axis;
        if (x != NULL && y != NULL && reading->figure->axis_count > known) {
            declare_plot(reading, x, y);
        }
    }
}

void declare_references(Reading *reading)
{
    declare_list(reading, "annotations", "annotationdefaults");
    declare_list(reading, "shapes", "shapedefaults");
}
