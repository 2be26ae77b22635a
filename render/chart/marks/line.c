#include "render/chart/marks/marks.h"

#include "render/chart/error_bars.h"
#include "render/chart/marks/shade.h"

static Layer layer_of(const Series *series)
{
    if (series->muted || series->guide) {
        return LAYER_CROWD;
    }
    return series->highlight > 0 ? LAYER_FRONT : LAYER_DATA;
}

static double line_width(const Plot *plot, const Trace *trace)
{
    const size_t few_series = 3;
    const double roomy_spacing = 6;
    if (trace->series->muted || trace->series->guide) {
        return 1;
    }
    if (trace->series->highlight > 0) {
        return trace->dense ? 2 : 2.75;
    }
    bool roomy = (double)trace->count * roomy_spacing < plot->area.width;
    return 1.25 + (roomy ? 0.4 : 0) + (plot->panel->series_count <= few_series ? 0.25 : 0);
}

/* Markers where they were asked for and have room, and on any point that no line reaches. */
static void add_markers(const Plot *plot, const Trace *trace)
{
    double spacing = plot->area.width / (double)(trace->count + 1);
    bool all = plot->panel->markers && !trace->dense && !trace->series->muted && spacing >= 3;
    Spot *spots = mem_allocate(trace->count, sizeof *spots);
    size_t count = 0;
    for (size_t i = 0; i < trace->count; i++) {
        const Sample *sample = &trace->samples[i];
        bool alone =
            (i == 0 || isnan(sample[-1].y)) && (i + 1 == trace->count || isnan(sample[1].y));
        if (!isnan(sample->y) && (all || alone)) {
            spots[count++] = (Spot){sample->x, sample->y};
        }
    }
    scene_add(plot->scene,
              (Shape){SHAPE_DOTS, layer_of(trace->series), series_color(plot->theme, trace->series),
                      clamp(spacing / 4, 1.5, 3), .spots = spots, .count = count});
    free(spots);
}

static void add_stroke(const Plot *plot, const Trace *trace)
{
    const Series *series = trace->series;
    size_t count = 0;
    Spot *spots = trace_spots(trace, plot->panel->step || series->guide, &count);
    scene_add(plot->scene,
              (Shape){SHAPE_LINE, layer_of(series), series_color(plot->theme, series),
                      line_width(plot, trace), series->guide, .spots = spots, .count = count});
    free(spots);
}

/* A translucent polygon for each run of samples that have a band. */
static void add_band(const Plot *plot, const Trace *trace)
{
    const double opacity = 0.16;
    Spot *spots = mem_allocate(3 * trace->count, sizeof *spots);
    size_t count = 0;
    for (size_t first = 0, end = 0; first < trace->count; first = ++end) {
        while (end < trace->count && !isnan(trace->samples[end].y) &&
               !range_is_empty(trace->samples[end].reach)) {
            spots[count++] = (Spot){trace->samples[end].x, trace->samples[end].reach.low};
            end++;
        }
        for (size_t i = end; i-- > first;) {
            spots[count++] = (Spot){trace->samples[i].x, trace->samples[i].reach.high};
        }
        if (end > first) {
            spots[count++] = (Spot){0, NAN};
        }
    }
    Color color = color_with_opacity(series_color(plot->theme, trace->series), opacity);
    scene_add(plot->scene,
              (Shape){SHAPE_POLYGON, LAYER_SHADE, color, .spots = spots, .count = count});
    free(spots);
}

bool line_draw_overlay(const Plot *plot, const Series *series)
{
    if (series->dots) {
        scatter_draw_series(plot, series);
    } else if (series->guide && !plot->horizontal) {
        Trace trace = trace_series(plot, series);
        add_stroke(plot, &trace);
        free(trace.samples);
    }
    return series->dots || series->guide;
}

void line_draw(Plot *plot)
{
    const Panel *panel = plot->panel;
    Trace *traces = mem_allocate(panel->series_count, sizeof *traces);
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (!line_draw_overlay(plot, &panel->series[i])) {
            traces[count++] = trace_series(plot, &panel->series[i]);
        }
    }
    shades_draw(plot, traces, count);
    for (Trace *trace = traces; trace < traces + count; trace++) {
        if (!trace->dense && trace->series->has_error_bars) {
            error_bars_draw(plot, trace->series);
        } else if (!trace->dense) {
            add_band(plot, trace);
        }
        add_stroke(plot, trace);
        add_markers(plot, trace);
        free(trace->samples);
    }
    free(traces);
}

const MarkType LINE_MARK = {
    .mark = {"line", "Line chart", STATISTIC_MEANS, .is_thin = true, .is_continuous = true,
             .can_mix = true, .for_flags = &STATE_MARK.mark},
    .draw = line_draw,
    .swatch = SWATCH_LINE,
    .is_live = true,
};
