#include "plotly/traces/types.h"

#include "base/buffer.h"
#include "input/json.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"
#include "text/text.h"

static bool has(Attrs attrs, const char *key)
{
    return attr_array(attrs, key).numbers != NULL;
}

static bool has_only_x(Attrs attrs)
{
    return has(attrs, "x") && !has(attrs, "y");
}

static bool has_only_y(Attrs attrs)
{
    return has(attrs, "y") && !has(attrs, "x");
}

static bool box_lies(Attrs attrs)
{
    if (has(attrs, "q1")) {
        return has_only_y(attrs) ? attr_array(attrs, "y").rows == NULL
                                 : attr_array(attrs, "x").rows != NULL;
    }
    return has_only_x(attrs);
}

static const TraceType TYPES[] = {
    {"scatter", FIG_SCATTER, .is_horizontal = has_only_x, .read = read_scatter},
    {"scattergl", FIG_SCATTER, .read = read_scatter},
    {"scatterpolar", FIG_SCATTER, HOME_POLAR, .read = read_scatter},
    {"scatterpolargl", FIG_SCATTER, HOME_POLAR, .read = read_scatter},
    {"bar", FIG_BARS, .is_horizontal = has_only_x, .read = read_bars},
    {"histogram", FIG_BARS, .counts_samples = true, .is_horizontal = has_only_y,
     .read = read_histogram},
    {"heatmap", FIG_HEATMAP, .read = read_heatmap},
    {"contour", FIG_CONTOUR, .read = read_heatmap},
    {"histogram2d", FIG_HEATMAP, .bins_pairs = true, .read = read_histogram2d},
    {"histogram2dcontour", FIG_CONTOUR, .bins_pairs = true, .read = read_histogram2d},
    {"box", FIG_BOXES, .is_horizontal = box_lies, .read = read_boxes},
    {"violin", FIG_VIOLINS, .is_horizontal = has_only_x, .read = read_boxes},
    {"pie", FIG_PIE, HOME_DOMAIN, .read = read_pie},
    {"table", FIG_TABLE, HOME_DOMAIN, .read = read_table},
};

const TraceType *trace_type_named(const char *name)
{
    for (size_t i = 0; i < PR_COUNT(TYPES); i++) {
        if (name == NULL || text_equal(TYPES[i].name, name)) {
            return &TYPES[i];
        }
    }
    return NULL;
}

bool trace_is_usually_listed(const Draft *draft)
{
    FigTraceKind kind = draft->trace->kind;
    FigColoring coloring = kind == FIG_CONTOUR ? draft->trace->grid.contours.coloring : FIG_FILLED;
    return kind == FIG_CONTOUR ? coloring == FIG_UNCOLORED
                               : kind != FIG_HEATMAP && kind != FIG_TABLE;
}

/* A template's traces of one type take turns, unless a trace asks for one by name. */
static const PrJson *template_trace(const PrJson *models, const PrJson *own, size_t *turn)
{
    const char *wanted = json_text(own, "templateitemname");
    size_t count = models != NULL && models->kind == PR_JSON_ARRAY ? models->count : 0;
    const PrJson *model = count > 0 ? models->child : NULL;
    for (size_t i = 0; model != NULL; model = model->next, i++) {
        if (wanted != NULL ? text_equal(json_text(model, "name"), wanted) : i == *turn % count) {
            break;
        }
    }
    *turn += wanted == NULL;
    return model;
}

static void declare_home(Draft *draft)
{
    Reading *reading = draft->reading;
    FigTrace *trace = draft->trace;
    if (draft->type->home == HOME_DOMAIN) {
        trace->domain = read_domain(draft->attrs);
    } else if (draft->type->home == HOME_POLAR) {
        trace->polar = declare_polar(reading, attr_text(draft->attrs, "subplot", "polar"));
        trace->axes[0] = trace->polar->radial;
        trace->axes[1] = trace->polar->angular;
    } else {
        FigAxis *x = declare_axis(reading, 'x', attr_text(draft->attrs, "xaxis", "x"));
        FigAxis *y = declare_axis(reading, 'y', attr_text(draft->attrs, "yaxis", "y"));
        trace->axes[0] = x != NULL ? x : declare_axis(reading, 'x', "x");
        trace->axes[1] = y != NULL ? y : declare_axis(reading, 'y', "y");
    }
    if (draft->type->home != HOME_AXES || reading->failed) {
        return;
    }
    declare_plot(reading, trace->axes[0], trace->axes[1]);
    if (trace->kind == FIG_HEATMAP || trace->kind == FIG_CONTOUR) {
        reading->axes[trace->axes[0]->index].has_outer_ticks = true;
        reading->axes[trace->axes[1]->index].has_outer_ticks = true;
    } else if (trace->kind != FIG_SCATTER) {
        reading->axes[fig_position_axis(trace)->index].lacks_grid = true;
    }
}

static void start_trace(Draft *draft, size_t index)
{
    Attrs attrs = draft->attrs;
    bool lies = draft->type->is_horizontal != NULL && draft->type->is_horizontal(attrs);
    int visibility = attr_choice(attrs, "visible", "true|legendonly|false", 0);
    PrBuffer usual_name = {0};
    buffer_format(&usual_name, "trace %zu", index);
    *draft->trace = (FigTrace){
        .kind = draft->type->kind,
        .type = draft->type->name,
        .name =
            fill_meta(attrs, attr_text(attrs, "name", reading_keep(draft->reading, &usual_name))),
        .index = index,
        .drawn = visibility == 0,
        .absent = visibility == 2,
        .opacity = attr_within(attrs, "opacity", 0, 1, 1),
        .z_order = attr_number(attrs, "zorder", 0),
        .horizontal = attr_choice(attrs, "orientation", "v|h", lies) == 1,
    };
    if (!draft->trace->absent) {
        declare_home(draft);
    }
}

static void start_traces(Reading *reading, const PrJson *data)
{
    Fig *figure = reading->figure;
    const PrJson *models = json_member(json_member(reading->layout.layers[0], "template"), "data");
    size_t turns[PR_COUNT(TYPES)] = {0};
    figure->traces = reading_allocate(reading, data->count, sizeof *figure->traces);
    reading->drafts = reading_allocate(reading, data->count, sizeof *reading->drafts);
    for (const PrJson *own = data->child; own != NULL && !reading->failed; own = own->next) {
        size_t index = figure->trace_count++;
        const TraceType *type = trace_type_named(json_text(own, "type"));
        type = type != NULL ? type : TYPES; /* it is hidden, or it would have been refused */
        const PrJson *model =
            template_trace(json_member(models, type->name), own, &turns[type - TYPES]);
        reading->drafts[index] = (Draft){reading,
                                         &figure->traces[index],
                                         type,
                                         {reading, {own, model}},
                                         reading->colorway.each[index % reading->colorway.count]};
        start_trace(&reading->drafts[index], index);
    }
    if (figure->axis_count == 0 && !reading->failed) {
        bool is_blank = true;
        for (size_t i = 0; i < figure->trace_count; i++) {
            is_blank &= figure->traces[i].absent;
        }
        if (is_blank) {
            const FigAxis *x = declare_axis(reading, 'x', "x");
            declare_plot(reading, x, declare_axis(reading, 'y', "y"));
        }
    }
}

void read_traces(Reading *reading, const PrJson *data)
{
    static void (*const STEPS[])(Reading *) = {bin_histograms,  finish_axes, finish_polars,
                                               finish_scatters, place_bars,  place_boxes,
                                               scale_violins,   finish_pies, finish_grids};
    start_traces(reading, data);
    declare_references(reading);
    if (!reading->failed) {
        settle_axis_types(reading);
    }
    for (size_t i = 0; i < reading->figure->trace_count && !reading->failed; i++) {
        Draft *draft = &reading->drafts[i];
        if (!draft->trace->absent) {
            draft->type->read(draft);
            draft->trace->drawn &= !draft->trace->absent;
        }
    }
    for (size_t i = 0; i < PR_COUNT(STEPS) && !reading->failed; i++) {
        STEPS[i](reading);
    }
}
