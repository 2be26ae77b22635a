#include "plotly/figure.h"

#include "base/dict.h"
#include "base/memory.h"
#include "plotly/colors.h"

void fig_destroy(Fig *figure)
{
    if (figure == NULL) {
        return;
    }
    for (size_t i = 0; i < figure->axis_count; i++) {
        FigCategories *categories = figure->axes[i]->categories;
        if (categories != NULL) {
            dict_destroy(categories->numbers);
            categories->numbers = NULL;
        }
    }
    arena_release(&figure->arena);
    free(figure);
}

static Color color_at_share(const FigColorScale *scale, double share)
{
    const FigColorStop *stops = scale->stops;
    size_t low = 0;
    size_t high = scale->stop_count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(stops[middle].share <= share ? &low : &high) = middle;
    }
    double span = stops[high].share - stops[low].share;
    double weight = span > 0 ? (share - stops[low].share) / span : 1;
    return fig_color_between(stops[low].color, stops[high].color, fmin(fmax(weight, 0), 1));
}

Color fig_scale_color(const FigColorScale *scale, double value)
{
    return color_at_share(scale, (value - scale->min) / (scale->max - scale->min));
}

Color fig_contour_color(const FigColorScale *scale, const FigContours *contours, size_t band)
{
    if (contours->coloring == FIG_SHADED) {
        double below = contours->coloring == FIG_COLORED_LINES ? 0 : 0.5;
        return fig_scale_color(scale, contours->start + ((double)band - below) * contours->size);
    }
    size_t last = contours->count - (contours->coloring == FIG_COLORED_LINES);
    return color_at_share(scale, last > 0 ? (double)band / (double)last : 0.5);
}

Color fig_color(const FigColors *colors, size_t index)
{
    if (index >= colors->count) {
        return colors->all;
    }
    if (colors->scale != NULL && !isnan(colors->levels[index])) {
        return fig_scale_color(colors->scale, colors->levels[index]);
    }
    return colors->each != NULL ? colors->each[index] : colors->all;
}

FigFont fig_font(const FigFonts *fonts, size_t index)
{
    FigFont font = fonts->all;
    font.size = fmin(fmax(fig_number(&fonts->sizes, index), 1), FIG_MAX_FONT_SIZE);
    font.color = fig_color(&fonts->colors, index);
    font.family = fig_text(&fonts->families, index);
    return font;
}
