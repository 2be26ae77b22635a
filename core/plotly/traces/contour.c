#include "base/buffer.h"
#include "plotly/colors.h"
#include "plotly/read/style.h"
#include "plotly/steps.h"
#include "plotly/ticks.h"
#include "plotly/traces/types.h"

enum { MOST_LEVELS = 1000 };

static double round_size(Attrs attrs, double span)
{
    return fig_step_round(FIG_LINEAR, span / attr_within(attrs, "ncontours", 1, 1e6, 15), NULL)
        .size;
}

static void choose_levels(Attrs attrs, const FigColorScale *scale, FigContours *contours)
{
    double start = attr_number(attrs, "contours.start", NAN);
    double end = attr_number(attrs, "contours.end", NAN);
    double size = attr_within(attrs, "contours.size", 1e-300, INFINITY, NAN);
    if (isnan(start) || isnan(end) || attr_flag(attrs, "autocontour", false)) {
        size = round_size(attrs, scale->max - scale->min);
        start = (floor(scale->min / size + 1e-9) + 1) * size;
        end = (ceil(scale->max / size - 1e-9) - 1) * size;
        if (start > end) {
            start = end = (start + end) / 2;
        }
    }
    contours->start = fmin(start, end);
    contours->size = isnan(size) ? round_size(attrs, fabs(end - start)) : size;
    contours->count =
        (size_t)fmin(floor(fabs(end - start) / contours->size + 1e-6) + 1, MOST_LEVELS + 1);
    reading_allows(attrs.reading, contours->count, MOST_LEVELS, "levels in a contour plot");
}

static void read_labels(Attrs attrs, FigContours *contours)
{
    Reading *reading = attrs.reading;
    const char *format = attr_text(attrs, "labelformat", "");
    FigAxis plain = {.labels = {.prefix = "",
                                .suffix = "",
                                .least_exponent = 3,
                                .format = format[0] != '\0' ? format : NULL,
                                .separators = reading->separators}};
    contours->labels = reading_allocate(reading, contours->count, sizeof(char *));
    for (size_t i = 0; i < contours->count; i++) {
        PrBuffer text = {0};
        double level = contours->start + (double)i * contours->size;
        fig_datum_append(&text, &plain, fabs(level) < contours->size * 1e-9 ? 0 : level);
        contours->labels[i] = reading_keep(reading, &text);
    }
    FigFont font = reading->font;
    font.color = contours->line.color;
    contours->font = read_fonts(attrs, "labelfont", (FigFonts){.all = font});
}

void read_contours(Draft *draft)
{
    Attrs attrs = draft->attrs;
    FigGrid *grid = &draft->trace->grid;
    FigContours *contours = &grid->contours;
    settle_color_range(draft->reading, grid->scale);
    choose_levels(attrs, grid->scale, contours);
    contours->coloring =
        (FigColoring)attr_choice(attrs, "contours.coloring", "fill|heatmap|lines|none", FIG_FILLED);
    contours->line = read_line(attrs, "line.", (FigLine){{.alpha = UINT8_MAX}, .width = 0.5});
    contours->smoothing = attr_within(attrs, "line.smoothing", 0, 1.3, 1);
    if (contours->coloring == FIG_FILLED && !attr_flag(attrs, "contours.showlines", true)) {
        contours->line.width = 0;
    }
    if (attr_flag(attrs, "contours.showlabels", false)) {
        read_labels(attrs_in(attrs, "contours"), contours);
    }
    grid->scale->bar.contours = contours;
    grid->scale->bar.spans_levels = attr_json(attrs, "zmin") == NULL;
}
