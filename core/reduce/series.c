#include "reduce/series.h"

#include "base/buffer.h"
#include "reduce/position.h"
#include "table/value.h"
#include "text/text.h"
#include "time/calendar.h"

enum { STEPS_IN_A_GAP = 5, MOST_STATE_CELLS = 2048 };

static const Point NO_POINT = {(double)NAN, (double)NAN, (double)NAN, (double)NAN};

const char *measure_unit(const ChartSpec *spec, size_t measure, const Track *track)
{
    const Measure *own = &spec->measures[measure];
    bool is_fixed = own->is_on_second_axis || options_text(spec->options, "unit") != NULL;
    return !is_fixed && track->unit != NULL ? track->unit : own->unit;
}

Combine measure_combine(const ChartSpec *spec, size_t measure, const Track *track)
{
    if (!spec->measures[measure].reduction->is_combined) {
        return COMBINE_MEAN;
    }
    return combine_choose(options_text(spec->options, "combine"),
                          spec_measure_column(spec, measure), measure_unit(spec, measure, track));
}

/* An option that is a distance along x; NaN if unset. */
static double distance_option(const ChartSpec *spec, const Split *split, const char *key)
{
    if (split->x_column == PR_NOT_FOUND) {
        return (double)NAN;
    }
    const char *unit =
        split->x_kind == AXIS_TIME ? "s" : spec->schema.columns[split->x_column].unit;
    return option_in_unit(spec->options, key, unit);
}

static double state_cell_width(const Collection *collection, const Split *split)
{
    Tally range = EMPTY_TALLY;
    double least = (double)INFINITY;
    for (size_t t = 0; t < split->track_count; t++) {
        for (size_t m = 0; m < collection->spec->measure_count; m++) {
            Cloud *cloud = &split->tracks[t]->clouds[m];
            cloud_sort(cloud);
            for (size_t i = 0; i < cloud->count; i++) {
                double step = i > 0 ? cloud->specks[i].x - cloud->specks[i - 1].x : 0;
                least = step > 0 ? fmin(least, step) : least;
                tally_add(&range, cloud->specks[i].x);
            }
        }
    }
    double finest = (range.max - range.min) / MOST_STATE_CELLS;
    return isfinite(least) ? fmax(least, finest) : fmax(finest, 0);
}

/* Bars take the least step, so that none overlap. */
static double reduced_cell_width(const ChartSpec *spec, const Split *split)
{
    bool has_bars = false;
    for (size_t i = 0; i < spec->measure_count; i++) {
        has_bars = has_bars || spec->measures[i].reduction->is_combined;
    }
    double width = 0;
    for (size_t i = 0; i < split->track_count; i++) {
        const Reducer *reducer = &split->tracks[i]->reducer;
        double step = usual_step(reducer->xs, reducer->count, has_bars ? 0 : 0.5);
        width = step > 0 && (width == 0 || step < width) ? step : width;
    }
    return width;
}

/* No step tells how long the only cell is. One that starts at midnight is taken for a day. */
static double lone_time_cell_width(const ChartSpec *spec, const Split *split)
{
    const TimeStep day = {STEP_DAYS, 1};
    bool are_days = true;
    for (size_t i = 0; i < split->track_count; i++) {
        const Reducer *reducer = &split->tracks[i]->reducer;
        PrTime start = reducer->count > 0 ? llround(reducer->xs[0]) * PR_SECOND : PR_NULL_INT;
        are_days &= start == PR_NULL_INT || time_floor(start, day, spec->zone) == start;
    }
    return (double)(are_days ? PR_DAY : PR_HOUR) / PR_SECOND;
}

double series_cell_width(const Collection *collection, const Split *split)
{
    const ChartSpec *spec = collection->spec;
    double span = distance_option(spec, split, "span");
    double width = 0;
    if (spec->reduction->holding == HOLD_STATES) {
        width = state_cell_width(collection, split);
    } else {
        width = span > 0 ? span : reduced_cell_width(spec, split);
    }
    if (split->x_kind == AXIS_CATEGORY) {
        return 1;
    }
    if (width > 0) {
        return width;
    }
    return split->x_kind == AXIS_TIME ? lone_time_cell_width(spec, split) : 1;
}

static const char *hover_text(const Collection *collection, size_t note)
{
    const Table *notes = collection->notes;
    PrBuffer text = {0};
    for (size_t i = 0; note != PR_NOT_FOUND && i < notes->schema.count; i++) {
        const PrColumn *column = &notes->schema.columns[i];
        if (!pr_is_null(column->type, notes->columns[i][note])) {
            buffer_format(&text, "%s%s: ", text.size > 0 ? "\n" : "", column_label(column));
            value_append_figure(&text, column, notes->columns[i][note], collection->spec->zone);
        }
    }
    return text.size > 0 ? buffer_intern(&text) : NULL;
}

static void make_room(Series *series, const Strand *strand, size_t count, PrArena *arena)
{
    series->points = arena_allocate(arena, count, sizeof(Point));
    if (strand->collection->spec->hover.count > 0 && !series->folded && !series->guide) {
        series->hover = arena_allocate(arena, count, sizeof(char *));
    }
}

static void add_point(Series *series, const Strand *strand, Point point, size_t note)
{
    if (series->hover != NULL) {
        series->hover[series->count] = hover_text(strand->collection, note);
    }
    series->points[series->count++] = point;
}

static Point point_at(double x, double y)
{
    Point point = NO_POINT;
    point.x = x;
    point.y = y;
    return point;
}

/* Rows further apart than this are not joined. */
static double gap_of(const Strand *strand)
{
    const ChartSpec *spec = strand->collection->spec;
    const Split *split = strand->track->split;
    const Reducer *reducer = &strand->track->reducer;
    double gap = distance_option(spec, split, "gap");
    if (!isnan(gap)) {
        return gap;
    }
    if (split->x_kind != AXIS_TIME || options_text(spec->options, "gap") != NULL ||
        options_flag(spec->options, "markers") || options_flag(spec->options, "step")) {
        return (double)INFINITY;
    }
    double step = usual_step(reducer->xs, reducer->count, 0.5) - reducer->width;
    return STEPS_IN_A_GAP * (reducer->width > 0 ? fmax(step, split->grid.step) : step);
}

/* Gives the first measure's point its band or error. Of rows that are added, those are added too.
 */
static bool add_band(Point *point, const Strand *strand, const Tally *tallies, Combine combine)
{
    const ChartSpec *spec = strand->collection->spec;
    const Tally *band = tallies + spec->measure_count;
    if (spec->band.count == 0 || band[0].count == 0 || band[spec->band.count - 1].count == 0) {
        return false;
    }
    bool is_sum = combine == COMBINE_SUM;
    if (spec->band.count == 1) {
        double error = is_sum ? fabs(band->sum) : fmax(fabs(band->min), fabs(band->max));
        point->low = point->y - error;
        point->high = point->y + error;
    } else {
        point->low = is_sum ? band[0].sum : band[0].min;
        point->high = is_sum ? band[1].sum : band[1].max;
    }
    return true;
}

static Point line_point(const Strand *strand, size_t entry, size_t input)
{
    const Reducer *reducer = &strand->track->reducer;
    const Tally *tallies = &reducer->tallies[entry * reducer->value_count];
    Point point = point_at(reducer->xs[entry], tally_mean(&tallies[input]));
    bool has_band = input == 0 && (add_band(&point, strand, tallies, COMBINE_MEAN) ||
                                   strand->collection->spec->has_error_bars);
    if (!has_band && tallies[input].count > (reducer->width > 0 ? 0 : 1)) {
        point.low = tallies[input].min;
        point.high = tallies[input].max;
    }
    return point;
}

static size_t count_gaps(const Reducer *reducer, double distance)
{
    size_t gaps = 0;
    for (size_t i = 1; i < reducer->count; i++) {
        gaps += reducer->xs[i] - reducer->xs[i - 1] > distance;
    }
    return gaps;
}

static void make_line(Series *series, const Strand *strand, size_t input, PrArena *arena)
{
    const Reducer *reducer = &strand->track->reducer;
    /* Neighbouring bins are a width apart, give or take rounding. */
    double distance = fmax(gap_of(strand) + reducer->width, 1.5 * reducer->width);
    bool bridges_nulls =
        text_equal(options_text(strand->collection->spec->options, "gap"), "never");
    series->folded = reducer->width > 0;
    series->width = reducer->width;
    make_room(series, strand, reducer->count + count_gaps(reducer, distance), arena);
    for (size_t i = 0; i < reducer->count; i++) {
        if (i > 0 && reducer->xs[i] - reducer->xs[i - 1] > distance) {
            double x = series->folded ? reducer->xs[i - 1] + reducer->width
                                      : (reducer->xs[i - 1] + reducer->xs[i]) / 2;
            add_point(series, strand, point_at(x, (double)NAN), PR_NOT_FOUND);
        }
        Point point = line_point(strand, i, input);
        if (!isnan(point.y) || !bridges_nulls) {
            add_point(series, strand, point, reducer->notes[i]);
        }
    }
}

static void add_detail(Series *series, const Strand *strand, PrArena *arena)
{
    Track *track = strand->track;
    if (track->recorder != NULL) {
        track->detail = recorder_finish(track->recorder, arena);
        track->recorder = NULL;
        if (track->detail != NULL) {
            track->detail->gap = gap_of(strand);
        }
    }
    series->detail = track->detail;
    series->measure = strand->measure;
}

void series_make_line(Series *series, const Strand *strand, PrArena *arena)
{
    make_line(series, strand, strand->measure, arena);
    add_detail(series, strand, arena);
}

bool series_make_guide(Series *series, const Strand *strand, PrArena *arena)
{
    const ChartSpec *spec = strand->collection->spec;
    series->guide = true;
    series->guide_label = column_label(&spec->schema.columns[spec->guide]);
    make_line(series, strand, strand->track->reducer.value_count - 1, arena);
    for (size_t i = 0; i < series->count; i++) {
        if (!isnan(series->points[i].y)) {
            return true;
        }
    }
    return false;
}

void series_make_cells(Series *series, const Strand *strand, PrArena *arena)
{
    double width = strand->cell_width;
    const Reducer *reducer = &strand->track->reducer;
    const ChartSpec *spec = strand->collection->spec;
    Combine combine = measure_combine(spec, strand->measure, strand->track);
    bool takes_band = strand->measure == 0 && spec->measures[0].reduction->is_combined;
    series->folded = reducer->width > 0;
    series->width = series->folded ? fmax(reducer->width, width) : width;
    make_room(series, strand, reducer->count, arena);
    for (size_t i = 0; i < reducer->count; i++) {
        const Tally *tally = &reducer->tallies[i * reducer->value_count + strand->measure];
        if (tally->count > 0) {
            Point point = point_at(reducer->xs[i], combine_tally(combine, tally));
            if (takes_band) {
                add_band(&point, strand, tally, combine);
            }
            add_point(series, strand, point, reducer->notes[i]);
        }
    }
}

void series_make_flags(Series *series, const Strand *strand, PrArena *arena)
{
    series_make_cells(series, strand, arena);
    add_detail(series, strand, arena);
}

void series_make_scatter(Series *series, const Strand *strand, PrArena *arena)
{
    const Cloud *cloud = &strand->track->clouds[strand->measure];
    make_room(series, strand, cloud->count, arena);
    for (size_t i = 0; i < cloud->count; i++) {
        Speck speck = cloud->specks[i];
        add_point(series, strand, point_at(speck.x, speck.y), speck.note);
    }
}

/* Takes the rows before `end`. A change of state outranks the state of the cell before, so that a
 * short one stays visible. */
static double state_of_cell(const Cloud *cloud, size_t *next, double end, double before)
{
    double state = cloud->specks[*next].x < end ? before : cloud->specks[*next - 1].y;
    for (; *next < cloud->count && cloud->specks[*next].x < end; ++*next) {
        if (state == before || isnan(state)) {
            state = cloud->specks[*next].y;
        }
    }
    return state;
}

void series_make_states(Series *series, const Strand *strand, PrArena *arena)
{
    double width = strand->cell_width;
    const Cloud *cloud = &strand->track->clouds[strand->measure];
    double gap = distance_option(strand->collection->spec, strand->track->split, "gap");
    double start = cloud->specks[0].x;
    size_t most = (size_t)((cloud->specks[cloud->count - 1].x - start) / width) + 2;
    series->width = width;
    series->points = arena_allocate(arena, most, sizeof(Point));
    double state = (double)NAN;
    size_t next = 0;
    for (size_t cell = 0; cell < most && next < cloud->count; cell++) {
        double x = start + (double)cell * width;
        state = state_of_cell(cloud, &next, fmax(x + width / 2, nextafter(x, INFINITY)), state);
        if (!isnan(state) && !(x - cloud->specks[next - 1].x >= gap)) {
            series->points[series->count++] = point_at(x, state);
        }
    }
}
