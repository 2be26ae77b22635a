/* Shades are opaque tints, as translucent ones add up to brown. Those that lie on one another are
 * grey, as any colour would claim the range for one line alone. */
#include "render/chart/marks/shade.h"

static const double TINT = 0.22;

typedef struct Shade {
    const Trace *trace;
    Range usual; /* its mean extent down the page */
    bool shared;
} Shade;

static Range usual_extent(const Trace *trace)
{
    Range sum = {0, 0};
    double count = 0;
    for (const Sample *sample = trace->samples; sample < trace->samples + trace->count; sample++) {
        if (!isnan(sample->y)) {
            sum = (Range){sum.low + sample->shade.low, sum.high + sample->shade.high};
            count++;
        }
    }
    return (Range){sum.low / fmax(count, 1), sum.high / fmax(count, 1)};
}

static bool lies_on_another(const Shade *shade, const Shade *shades, size_t count)
{
    for (const Shade *other = shades; other < shades + count; other++) {
        double common =
            fmin(shade->usual.high, other->usual.high) - fmax(shade->usual.low, other->usual.low);
        if (other != shade && !other->trace->series->muted &&
            common > range_size(shade->usual) / 2) {
            return true;
        }
    }
    return false;
}

/* Grey behind colour, and wide behind narrow. */
static int compare_back_to_front(const void *a, const void *b)
{
    const Shade *first = a;
    const Shade *second = b;
    if (first->shared != second->shared) {
        return first->shared ? -1 : 1;
    }
    if (range_size(first->usual) != range_size(second->usual)) {
        return range_size(first->usual) > range_size(second->usual) ? -1 : 1;
    }
    return first->trace < second->trace ? -1 : 1;
}

static void add_shade(Plot *plot, const Shade *shade)
{
    const double visible = 2;
    const Trace *trace = shade->trace;
    Rect *columns = mem_allocate(trace->count, sizeof *columns);
    size_t count = 0;
    for (const Sample *sample = trace->samples; sample < trace->samples + trace->count; sample++) {
        if (!isnan(sample->y) && range_size(sample->shade) > 1) {
            columns[count++] = plot_rect(plot, sample->span, sample->shade);
        }
    }
    const Theme *theme = plot->theme;
    Color color = shade->shared
                      ? color_mix(theme->background, theme->muted, 1.3 * TINT)
                      : color_mix(theme->background, series_color(theme, trace->series), TINT);
    scene_add(plot->scene,
              (Shape){SHAPE_COLUMNS, LAYER_SHADE, color, .boxes = columns, .count = count});
    plot->shaded |= range_size(shade->usual) > visible;
    free(columns);
}

/* What the line and the shade already show at a column. */
static Range shown_at(const Trace *trace, size_t index)
{
    Range shown = RANGE_EMPTY;
    for (size_t i = index > 0 ? index - 1 : 0; i <= index + 1 && i < trace->count; i++) {
        shown = isnan(trace->samples[i].y) ? shown : range_union(shown, trace->samples[i].shade);
    }
    return shown;
}

/* In full colour if they are rare, and paler the more there are. */
static void add_spikes(const Plot *plot, const Trace *trace)
{
    const double rare = 4;
    const double palest = 0.35;
    Rect *spikes = mem_allocate(2 * trace->count, sizeof *spikes);
    size_t count = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const Sample *sample = &trace->samples[i];
        if (isnan(sample->y)) {
            continue;
        }
        Range shown = shown_at(trace, i);
        Range x = {sample->x - 0.5, sample->x + 0.5};
        if (sample->reach.low < shown.low - 1) {
            spikes[count++] = plot_rect(plot, x, (Range){sample->reach.low, sample->y});
        }
        if (sample->reach.high > shown.high + 1) {
            spikes[count++] = plot_rect(plot, x, (Range){sample->y, sample->reach.high});
        }
    }
    double strength = clamp(sqrt(rare / (double)count), palest, 1);
    Color color =
        color_mix(plot->theme->background, series_color(plot->theme, trace->series), strength);
    scene_add(plot->scene, (Shape){SHAPE_BOXES, trace->series->muted ? LAYER_GRID : LAYER_CROWD,
                                   color, .boxes = spikes, .count = count});
    free(spikes);
}

void shades_draw(Plot *plot, const Trace *traces, size_t count)
{
    Shade *shades = mem_allocate(count, sizeof *shades);
    size_t dense = 0;
    for (size_t i = 0; i < count; i++) {
        if (traces[i].dense) {
            shades[dense++] = (Shade){.trace = &traces[i], .usual = usual_extent(&traces[i])};
        }
    }
    for (size_t i = 0; i < dense; i++) {
        shades[i].shared =
            shades[i].trace->series->muted || lies_on_another(&shades[i], shades, dense);
    }
    qsort(shades, dense, sizeof *shades, compare_back_to_front);
    for (size_t i = 0; i < dense; i++) {
        add_shade(plot, &shades[i]);
        add_spikes(plot, shades[i].trace);
    }
    free(shades);
}
