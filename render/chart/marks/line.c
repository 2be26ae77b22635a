#include "render/chart/marks/marks.h"

#include "base/stats.h"
#include "render/chart/marks/trace.h"

typedef struct Line {
    const Series *series;
    Trace trace;
    double spread; /* the area of its shade */
} Line;

static Layer layer_of(const Series *series)
{
    return series->muted || series->guide ? LAYER_CROWD : LAYER_DATA;
}

static double line_width(const Plot *plot, const Line *line)
{
    const size_t few_series = 3;
    const double roomy_spacing = 6;
    if (line->series->muted || line->series->guide) {
        return 1;
    }
    bool roomy = (double)line->trace.count * roomy_spacing < plot->area.width;
    return 1.25 + (roomy ? 0.4 : 0) + (plot->panel->series_count <= few_series ? 0.25 : 0);
}

/* Markers where they were asked for and have room, and on any point that no line reaches. */
static void add_markers(const Plot *plot, const Line *line)
{
    const Trace *trace = &line->trace;
    double spacing = plot->area.width / (double)(trace->count + 1);
    bool all = plot->panel->markers && !trace->dense && !line->series->muted && spacing >= 3;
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
              (Shape){SHAPE_DOTS, layer_of(line->series), series_color(plot->theme, line->series),
                      clamp(spacing / 4, 1.5, 3), .spots = spots, .count = count});
    free(spots);
}

static void add_stroke(const Plot *plot, const Line *line)
{
    const Series *series = line->series;
    size_t count = 0;
    Spot *spots = trace_spots(&line->trace, plot->panel->step || series->guide, &count);
    scene_add(plot->scene,
              (Shape){SHAPE_LINE, layer_of(series), series_color(plot->theme, series),
                      line_width(plot, line), series->guide, .spots = spots, .count = count});
    free(spots);
}

/* A translucent polygon for each run of samples that have a band. */
static void add_band(const Plot *plot, const Line *line)
{
    const double opacity = 0.16;
    const Trace *trace = &line->trace;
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
    Color color = color_with_opacity(series_color(plot->theme, line->series), opacity);
    scene_add(plot->scene,
              (Shape){SHAPE_POLYGON, LAYER_SHADE, color, .spots = spots, .count = count});
    free(spots);
}

/* The range of a dense line, in an opaque tint: translucent ones would add up to brown. */
static void add_shade(const Plot *plot, const Line *line)
{
    const double tint = 0.24;
    const Trace *trace = &line->trace;
    Rect *columns = mem_allocate(trace->count, sizeof *columns);
    size_t count = 0;
    for (const Sample *sample = trace->samples; sample < trace->samples + trace->count; sample++) {
        if (!isnan(sample->y)) {
            Range reach = sample->reach;
            range_include(&reach, sample->y);
            columns[count++] = plot_rect(plot, sample->span, reach);
        }
    }
    Color color = color_mix(plot->theme->background, series_color(plot->theme, line->series), tint);
    scene_add(plot->scene,
              (Shape){SHAPE_COLUMNS, LAYER_SHADE, color, .boxes = columns, .count = count});
    free(columns);
}

/* How far a column's shade reaches from the line, upwards or downwards. */
static double excursion(const Sample *sample, bool upwards)
{
    double distance = upwards ? sample->y - sample->reach.low : sample->reach.high - sample->y;
    return isnan(distance) ? 0 : distance;
}

/* The few excursions that go well beyond the usual are drawn in full colour. */
static void add_spikes(const Plot *plot, const Line *line, bool upwards)
{
    const double usual_share = 0.96;
    const double shortest = 4;
    const Trace *trace = &line->trace;
    double *lengths = mem_allocate(trace->count, sizeof *lengths);
    for (size_t i = 0; i < trace->count; i++) {
        lengths[i] = excursion(&trace->samples[i], upwards);
    }
    double limit = 1.5 * stats_quantile_in_place(lengths, trace->count, usual_share) + shortest;
    free(lengths);

    Rect *spikes = mem_allocate(trace->count, sizeof *spikes);
    size_t count = 0;
    for (const Sample *sample = trace->samples; sample < trace->samples + trace->count; sample++) {
        double length = excursion(sample, upwards);
        if (length > limit) {
            spikes[count++] =
                (Rect){sample->x - 0.5, sample->y - (upwards ? length : 0), 1, length};
        }
    }
    scene_add(plot->scene,
              (Shape){SHAPE_BOXES, LAYER_CROWD, series_color(plot->theme, line->series),
                      .boxes = spikes, .count = count});
    free(spikes);
}

static double spread_of(const Trace *trace)
{
    double spread = 0;
    for (size_t i = 0; i < trace->count && trace->dense; i++) {
        spread += fmax(range_size(trace->samples[i].reach), 0);
    }
    return spread;
}

/* The crowd's shades go behind the rest, and wide ones behind narrow ones. */
static int compare_back_to_front(const void *a, const void *b)
{
    const Line *first = a;
    const Line *second = b;
    if (first->series->muted != second->series->muted) {
        return first->series->muted ? -1 : 1;
    }
    if (first->spread != second->spread) {
        return first->spread > second->spread ? -1 : 1;
    }
    return first->series < second->series ? -1 : 1;
}

bool line_draw_overlay(const Plot *plot, const Series *series)
{
    if (series->dots) {
        scatter_draw_series(plot, series);
    } else if (series->guide && !plot->horizontal) {
        Line line = {.series = series, .trace = trace_series(plot, series)};
        add_stroke(plot, &line);
        free(line.trace.samples);
    }
    return series->dots || series->guide;
}

void line_draw(Plot *plot)
{
    const Panel *panel = plot->panel;
    Line *lines = mem_allocate(panel->series_count, sizeof *lines);
    size_t count = 0;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (!line_draw_overlay(plot, &panel->series[i])) {
            Line *line = &lines[count++];
            *line =
                (Line){.series = &panel->series[i], .trace = trace_series(plot, &panel->series[i])};
            line->spread = spread_of(&line->trace);
            add_stroke(plot, line);
            add_markers(plot, line);
        }
    }
    qsort(lines, count, sizeof *lines, compare_back_to_front);
    for (Line *line = lines; line < lines + count; line++) {
        if (line->spread > 0) {
            add_shade(plot, line);
            add_spikes(plot, line, true);
            add_spikes(plot, line, false);
            plot->shaded = true;
        } else if (!line->trace.dense) {
            add_band(plot, line);
        }
        free(line->trace.samples);
    }
    free(lines);
}
