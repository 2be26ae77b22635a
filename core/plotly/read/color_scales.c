#include "number/scan.h"
#include "plotly/color_names.h"
#include "plotly/colors.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "text/text.h"

#include <stdio.h>

static void add_stop(Reading *reading, FigColorScale *scale, double share, Color color)
{
    scale->stops =
        arena_append(reading->arena, scale->stops, scale->stop_count, sizeof *scale->stops);
    scale->stops[scale->stop_count++] = (FigColorStop){share, color};
}

static bool use_named_scale(Reading *reading, const char *name, FigColorScale *scale)
{
    PrText rest = pr_text_of(fig_scale_named(name));
    scale->stop_count = 0;
    while (rest.size > 0) {
        double share = 0;
        scan_number(pr_text_cut(&rest, ' '), &share);
        uint32_t rgb = (uint32_t)strtoul(pr_text_cut(&rest, ' ').data, NULL, 16);
        add_stop(reading, scale, share, fig_color_of_hex(rgb));
    }
    return scale->stop_count > 0;
}

bool read_color_stops(Attrs attrs, const char *key, FigColorScale *scale)
{
    Array pairs = attr_array(attrs, key);
    if (pairs.rows == NULL) {
        return use_named_scale(attrs.reading, attr_text(attrs, key, NULL), scale);
    }
    double reached = 0;
    scale->stop_count = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        double share = array_item(pairs.rows[i], 0).number;
        Color color;
        if (!(share >= reached) || !fig_color_parse(array_item(pairs.rows[i], 1).text, &color)) {
            return false;
        }
        add_stop(attrs.reading, scale, share, color);
        reached = share;
    }
    return pairs.count >= 2 && scale->stops[0].share == 0 && reached == 1;
}

static size_t find_scale(Reading *reading, Attrs attrs, char letter)
{
    Fig *figure = reading->figure;
    const char *name = attr_text(attrs, "coloraxis", NULL);
    name = pr_text_starts(pr_text_of(name), "coloraxis") ? name : NULL;
    for (size_t i = 0; name != NULL && i < figure->scale_count; i++) {
        if (text_equal(reading->scales[i].name, name)) {
            return i;
        }
    }
    if (name != NULL) {
        attrs = attrs_numbered(reading, "coloraxis", name);
    }
    size_t number = figure->scale_count++;
    reading->scales = arena_append(reading->arena, reading->scales, number, sizeof(ScaleDraft));
    reading->scales[number] = (ScaleDraft){attrs, name, name != NULL ? 'c' : letter, NAN, NAN};
    figure->scales = arena_append(reading->arena, figure->scales, number, sizeof(void *));
    figure->scales[number] = reading_allocate(reading, 1, sizeof(FigColorScale));
    return number;
}

FigColorScale *read_color_scale(Attrs attrs, char letter, const double *values, size_t count)
{
    Reading *reading = attrs.reading;
    size_t number = find_scale(reading, attrs, letter);
    ScaleDraft *draft = &reading->scales[number];
    for (size_t i = 0; i < count; i++) {
        draft->low = fmin(draft->low, values[i]);
        draft->high = fmax(draft->high, values[i]);
    }
    return reading->figure->scales[number];
}

FigColors read_scaled_colors(Attrs attrs, Color fallback)
{
    Array array = attr_array(attrs, "color");
    FigColors colors = attr_colors(attrs, "color", array.count > 0 ? FIG_GREY : fallback);
    for (size_t i = 0; i < array.count && colors.scale == NULL; i++) {
        if (!isnan(array.numbers[i])) {
            colors.scale = read_color_scale(attrs, 'c', array.numbers, array.count);
            colors.levels = array.numbers;
        }
    }
    /* Scripts add an empty trace with a scale only to get its colour bar. */
    if (colors.scale == NULL && attr_flag(attrs, "showscale", attr_is_own(attrs, "colorbar"))) {
        read_color_scale(attrs, 'c', NULL, 0);
    }
    return colors;
}

static double read_bound(const ScaleDraft *draft, const char *name)
{
    char key[8];
    snprintf(key, sizeof key, "%c%s", draft->letter, name);
    return attr_number(draft->attrs, key, NAN);
}

static void settle_range(const ScaleDraft *draft, FigColorScale *scale)
{
    double min = read_bound(draft, "min");
    double max = read_bound(draft, "max");
    double middle = read_bound(draft, "mid");
    if (attr_flag(draft->attrs, draft->letter == 'c' ? "cauto" : "zauto", !(min < max))) {
        double reach = fmax(draft->high - middle, middle - draft->low);
        min = isnan(middle) ? draft->low : middle - reach;
        max = isnan(middle) ? draft->high : middle + reach;
    }
    min = isnan(min) ? draft->low : min;
    max = isnan(max) ? draft->high : max;
    bool is_known = isfinite(max - min);
    double room = min == max ? fmax(0.5, fabs(min) * 1e-9) : 0;
    scale->min = is_known ? min - room : 0;
    scale->max = is_known ? max + room : 1;
}

void settle_color_range(Reading *reading, FigColorScale *scale)
{
    for (size_t i = 0; i < reading->figure->scale_count; i++) {
        if (reading->figure->scales[i] == scale) {
            settle_range(&reading->scales[i], scale);
        }
    }
}

static void reverse_stops(FigColorScale *scale)
{
    for (size_t low = 0, high = scale->stop_count; low < high--; low++) {
        FigColorStop first = scale->stops[low];
        scale->stops[low] = (FigColorStop){1 - scale->stops[high].share, scale->stops[high].color};
        scale->stops[high] = (FigColorStop){1 - first.share, first.color};
    }
}

static void settle_stops(Reading *reading, const ScaleDraft *draft, FigColorScale *scale)
{
    static const char *const KEYS[] = {"colorscale.diverging", "colorscale.sequential",
                                       "colorscale.sequentialminus"};
    static const char *const NAMES[] = {"RdBu", "Reds", "Blues"};
    bool has_stops = read_color_stops(draft->attrs, "colorscale", scale);
    bool is_usual = draft->letter == 'c' || attr_is(draft->attrs, "type", "histogram2dcontour");
    if (attr_flag(draft->attrs, "autocolorscale", !has_stops && is_usual)) {
        size_t kind = scale->min * scale->max < 0 ? 0 : scale->min >= 0 ? 1 : 2;
        has_stops = read_color_stops(reading->layout, KEYS[kind], scale) ||
                    use_named_scale(reading, NAMES[kind], scale);
    }
    if (!has_stops) {
        use_named_scale(reading, "RdBu", scale);
    }
    if (attr_flag(draft->attrs, "reversescale", false)) {
        reverse_stops(scale);
    }
}

static void place_bar(Attrs attrs, FigColorBar *bar)
{
    bool lies = bar->horizontal;
    bool x_contained = attr_is(attrs, "xref", "container");
    bool y_contained = attr_is(attrs, "yref", "container");
    bar->x = read_anchor(attrs, 'x', lies ? 0.5 : x_contained ? 1 : 1.02, lies ? 0.5 : x_contained);
    bar->y = read_anchor(attrs, 'y',
                         !lies         ? 0.5
                         : y_contained ? 1
                                       : 1.02,
                         !lies ? 0.5 : !y_contained);
    bar->padding[0] = attr_size(attrs, "xpad", 10);
    bar->padding[1] = attr_size(attrs, "ypad", 10);
    bar->length_is_share = !attr_is(attrs, "lenmode", "pixels");
    bar->thickness_is_share = attr_is(attrs, "thicknessmode", "fraction");
    bar->length = attr_size(attrs, "len", bar->length_is_share ? 1 : 270);
    bar->thickness = attr_size(attrs, "thickness", bar->thickness_is_share ? 30.0 / 540 : 30);
}

static void read_bar(Reading *reading, const ScaleDraft *draft, FigColorBar *bar)
{
    Attrs attrs = attrs_in(draft->attrs, "colorbar");
    bool is_usual = draft->letter == 'z' || draft->name != NULL || attrs.layers[0] != NULL;
    bar->shown = attr_flag(draft->attrs, "showscale", is_usual) &&
                 (bar->contours == NULL || bar->contours->coloring != FIG_UNCOLORED);
    bar->horizontal = attr_is(attrs, "orientation", "h");
    place_bar(attrs, bar);
    bar->outline = read_line(attrs, "outline", (FigLine){FIG_GREY, .width = 1});
    bar->border = read_line(attrs, "border", (FigLine){.color = FIG_GREY});
    bar->background = attr_color(attrs, "bgcolor", FIG_CLEAR);
    int side = attr_choice(attrs, "titleside", "top|right|bottom", bar->horizontal);
    bar->title_side = "trb"[attr_choice(attrs, "title.side", "top|right|bottom", side)];
    bar->axis = (FigAxis){.vertical = !bar->horizontal, .far_side = !bar->horizontal};
    read_axis_ticks(&bar->axis, &(AxisDraft){attrs, .lacks_grid = true});
    FigFont font = reading->font;
    font.family = bar->axis.labels.font.family;
    font.size = bar->axis.labels.font.size;
    bar->axis.title = read_title(attrs, title_font(font, 1.2));
}

void finish_color_scales(Reading *reading)
{
    for (size_t i = 0; i < reading->figure->scale_count; i++) {
        FigColorScale *scale = reading->figure->scales[i];
        settle_range(&reading->scales[i], scale);
        settle_stops(reading, &reading->scales[i], scale);
        read_bar(reading, &reading->scales[i], &scale->bar);
    }
}
