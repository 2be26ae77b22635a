/* The statistics of box and violin traces. */
#include "plotly/colors.h"
#include "plotly/dates.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/traces/types.h"
#include "stats/stats.h"

typedef enum QuartileMethod { LINEAR, EXCLUSIVE, INCLUSIVE } QuartileMethod;

/* Hazen's method, which is not numpy's default. */
static double quantile(const double *sorted, size_t count, double fraction)
{
    double place = fmin(fmax(fraction * (double)count - 0.5, 0), (double)count - 1);
    size_t below = (size_t)place;
    return stats_interpolate(sorted[below], sorted[(size_t)ceil(place)], place - (double)below);
}

static void find_quartiles(FigBox *box, QuartileMethod method)
{
    size_t half = box->count / 2 + (method == INCLUSIVE);
    bool by_halves = method != LINEAR && box->count % 2 == 1 && half > 0;
    box->median = quantile(box->samples, box->count, 0.5);
    box->q1 =
        by_halves ? quantile(box->samples, half, 0.5) : quantile(box->samples, box->count, 0.25);
    box->q3 = by_halves ? quantile(box->samples + box->count - half, half, 0.5)
                        : quantile(box->samples, box->count, 0.75);
}

static void summarise(FigBox *box)
{
    double reach = 1.5 * (box->q3 - box->q1);
    double squares = 0;
    box->fences[0] = box->q1;
    box->fences[1] = box->q3;
    box->mean = box->count > 0 ? 0 : (box->q1 + box->q3) / 2;
    for (size_t i = 0; i < box->count; i++) {
        double sample = box->samples[i];
        if (sample >= box->q1 - reach && sample <= box->q3 + reach) {
            box->fences[0] = fmin(box->fences[0], sample);
            box->fences[1] = fmax(box->fences[1], sample);
        }
        double step = sample - box->mean;
        box->mean += step / (double)(i + 1);
        squares += step * (sample - box->mean);
    }
    double count = fmax((double)box->count, 1);
    double notch = box->count > 0 ? 1.57 * (box->q3 - box->q1) / sqrt(count) : 0;
    box->deviation = sqrt(squares / count);
    box->notches[0] = box->median - notch;
    box->notches[1] = box->median + notch;
}

Item box_name(const Draft *draft)
{
    Item name = attr_item(draft->attrs, "name");
    return item_is_null(name) ? (Item){NAN, draft->trace->name} : name;
}

static double lone_position(Draft *draft)
{
    const FigTrace *trace = draft->trace;
    Item start = attr_item(draft->attrs, trace->horizontal ? "y0" : "x0");
    double position = datum_of(draft->reading, fig_position_axis(trace),
                               item_is_null(start) ? box_name(draft) : start);
    double earlier = 0;
    for (const FigTrace *other = draft->reading->figure->traces; other < trace; other++) {
        earlier += other->drawn && other->kind == trace->kind;
    }
    return isnan(position) ? earlier : position;
}

static void add_sample(Reading *reading, FigBox *box, double sample)
{
    if (!isnan(sample)) {
        box->samples = arena_append(reading->arena, box->samples, box->count, sizeof sample);
        box->samples[box->count++] = sample;
    }
}

/* A box for each row of samples, or for each summary. */
static void gather_rows(Draft *draft, FigBoxes *boxes, Array values, size_t count)
{
    const double *positions = read_coordinates(draft, draft->trace->horizontal, count);
    boxes->boxes = reading_allocate(draft->reading, count, sizeof *boxes->boxes);
    boxes->count = count;
    for (size_t i = 0; i < count; i++) {
        Array row = values.rows != NULL && i < values.count ? values.rows[i] : (Array){0};
        boxes->boxes[i].position = positions[i];
        for (size_t j = 0; j < row.count; j++) {
            add_sample(draft->reading, &boxes->boxes[i],
                       datum_of(draft->reading, fig_value_axis(draft->trace), array_item(row, j)));
        }
    }
}

/* A box for each distinct position. */
static void gather_samples(Draft *draft, FigBoxes *boxes)
{
    bool horizontal = draft->trace->horizontal;
    size_t count = count_points(draft->attrs);
    bool has_positions = attr_array(draft->attrs, horizontal ? "y" : "x").numbers != NULL;
    double lone = has_positions ? NAN : lone_position(draft);
    const double *positions = has_positions ? read_coordinates(draft, horizontal, count) : &lone;
    const double *samples = read_coordinates(draft, !horizontal, count);
    size_t given = has_positions ? count : 1;
    double *distinct = memcpy(mem_allocate(given + 1, sizeof lone), positions, given * sizeof lone);
    double step = 1;
    boxes->count = sort_distinct(distinct, given, &step);
    boxes->boxes = reading_allocate(draft->reading, boxes->count, sizeof *boxes->boxes);
    for (size_t i = 0; i < count; i++) {
        double position = positions[has_positions ? i : 0];
        size_t place = find_distinct(distinct, boxes->count, position);
        if (isfinite(position)) {
            boxes->boxes[place].position = distinct[place];
            add_sample(draft->reading, &boxes->boxes[place], samples[i]);
        }
    }
    free(distinct);
}

static double given_statistic(Draft *draft, const char *key, size_t index, double fallback)
{
    Item item = array_item(attr_array(draft->attrs, key), index);
    double datum = datum_of(draft->reading, fig_value_axis(draft->trace), item);
    return isnan(datum) ? fallback : datum;
}

static void take_summary(Draft *draft, size_t index, FigBox *box)
{
    box->median = given_statistic(draft, "median", index, NAN);
    box->q1 = fmin(given_statistic(draft, "q1", index, NAN), box->median);
    box->q3 = fmax(given_statistic(draft, "q3", index, NAN), box->median);
    summarise(box);
    box->fences[0] = fmin(given_statistic(draft, "lowerfence", index, box->fences[0]), box->q1);
    box->fences[1] = fmax(given_statistic(draft, "upperfence", index, box->fences[1]), box->q3);
    box->mean = given_statistic(draft, "mean", index, box->mean);
    box->deviation = given_statistic(draft, "sd", index, box->deviation);
    double notch = given_statistic(draft, "notchspan", index, box->notches[1] - box->median);
    box->notches[0] = box->median - notch;
    box->notches[1] = box->median + notch;
}

static void compute_boxes(Draft *draft, FigBoxes *boxes, bool is_summarised)
{
    QuartileMethod method = (QuartileMethod)attr_choice(draft->attrs, "quartilemethod",
                                                        "linear|exclusive|inclusive", LINEAR);
    double deviations = attr_size(draft->attrs, "sdmultiple", 1);
    size_t kept = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        FigBox box = boxes->boxes[i];
        if (box.count > 0) {
            qsort(box.samples, box.count, sizeof(double), compare_doubles);
        }
        if (is_summarised) {
            take_summary(draft, i, &box);
        } else if (box.count > 0) {
            find_quartiles(&box, method);
            summarise(&box);
        }
        box.deviation *= deviations;
        if (attr_is(draft->attrs, "sizemode", "sd")) {
            box.median = box.mean;
            box.q1 = box.mean - box.deviation;
            box.q3 = box.mean + box.deviation;
        }
        if ((is_summarised || box.count > 0) && !isnan(box.position + box.median)) {
            boxes->boxes[kept++] = box;
        }
    }
    boxes->count = kept;
}

static void read_points(Draft *draft, FigBoxes *boxes, bool is_summarised)
{
    Attrs attrs = draft->attrs;
    Attrs marker = attrs_in(attrs, "marker");
    bool marks_outliers =
        attr_is_own(marker, "outliercolor") || attr_is_own(marker, "line.outliercolor");
    int usual = is_summarised    ? FIG_POINTS_ALL
                : marks_outliers ? FIG_POINTS_SUSPECTED
                                 : FIG_POINTS_OUTLIERS;
    boxes->points =
        (FigBoxPoints)attr_choice(attrs, draft->trace->kind == FIG_BOXES ? "boxpoints" : "points",
                                  "false|outliers|suspectedoutliers|all", usual);
    bool shows_all = boxes->points == FIG_POINTS_ALL;
    boxes->jitter = attr_within(attrs, "jitter", 0, 1, shows_all ? 0.3 : 0);
    boxes->point_offset = attr_within(attrs, "pointpos", -2, 2, shows_all ? -1.5 : 0);
    boxes->marker = read_point_marker(marker, boxes->line.color, FIG_GREY);
    boxes->outlier_marker = boxes->marker;
    boxes->outlier_marker.color.all = attr_color(marker, "outliercolor", FIG_CLEAR);
    boxes->outlier_marker.line_color.all =
        attr_color(marker, "line.outliercolor", boxes->marker.color.all);
    boxes->outlier_marker.line_width.all = attr_size(marker, "line.outlierwidth", 1);
    for (FigBox *box = boxes->boxes;
         boxes->points == FIG_POINTS_NONE && box < boxes->boxes + boxes->count; box++) {
        if (box->count > 0) {
            box->fences[0] = fmin(box->fences[0], box->samples[0]);
            box->fences[1] = fmax(box->fences[1], box->samples[box->count - 1]);
        }
    }
}

static void read_box_style(Attrs attrs, FigBoxes *boxes)
{
    int usual_mean = attr_json(attrs, "mean") == NULL ? 0 : attr_json(attrs, "sd") == NULL ? 1 : 2;
    int mean = attr_choice(attrs, "boxmean", "false|true|sd", usual_mean);
    bool is_notched = attr_flag(
        attrs, "notched", attr_is_own(attrs, "notchwidth") || attr_is_own(attrs, "notchspan"));
    boxes->whisker_width = attr_within(attrs, "whiskerwidth", 0, 1, 0.5);
    boxes->notch_width = is_notched ? attr_within(attrs, "notchwidth", 0, 0.5, 0.25) : NAN;
    boxes->mean_line = (FigLine){boxes->line.color, .width = mean > 0 ? boxes->line.width : 0};
    boxes->shows_deviation = mean == 2;
    boxes->shows_whiskers = attr_flag(attrs, "showwhiskers", !attr_is(attrs, "sizemode", "sd"));
}

static void read_violin_style(Attrs attrs, FigBoxes *boxes)
{
    Attrs box = attrs_in(attrs, "box");
    Attrs mean = attrs_in(attrs, "meanline");
    boxes->side = attr_choice(attrs, "side", "negative|both|positive", 1) - 1;
    boxes->notch_width = NAN;
    boxes->shows_whiskers = true;
    boxes->inner_width = attr_flag(box, "visible", box.layers[0] != NULL)
                             ? attr_within(box, "width", 0, 1, 0.25)
                             : 0;
    boxes->inner_line = read_line(box, "line.", boxes->line);
    boxes->inner_fill = attr_color(box, "fillcolor", boxes->fill);
    if (attr_flag(mean, "visible", mean.layers[0] != NULL)) {
        boxes->mean_line = read_line(mean, "", boxes->line);
    }
}

void read_boxes(Draft *draft)
{
    Attrs attrs = draft->attrs;
    FigTrace *trace = draft->trace;
    FigBoxes *boxes = &trace->boxes;
    Array values = attr_array(attrs, trace->horizontal ? "x" : "y");
    size_t summaries = trace->kind == FIG_BOXES ? attr_array(attrs, "median").count : 0;
    if (summaries > 0 || values.rows != NULL) {
        gather_rows(draft, boxes, values, summaries > 0 ? summaries : values.count);
    } else if (values.count > 0) {
        gather_samples(draft, boxes);
    }
    trace->absent = summaries == 0 && values.count == 0;
    compute_boxes(draft, boxes, summaries > 0);
    boxes->line = read_line(attrs, "line.",
                            (FigLine){attr_color(attrs, "marker.color", draft->color), .width = 2});
    boxes->fill = attr_color(attrs, "fillcolor", fig_color_with_alpha(boxes->line.color, 0.5));
    read_points(draft, boxes, summaries > 0);
    if (trace->kind == FIG_BOXES) {
        read_box_style(attrs, boxes);
    } else {
        read_violin_style(attrs, boxes);
        estimate_densities(draft);
    }
}
