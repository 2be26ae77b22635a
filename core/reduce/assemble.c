#include "reduce/assemble.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "plan/template.h"

#include "reduce/panel.h"
#include "table/unit.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { FACETS_IN_ONE_COLUMN = 3 };

static const char *split_text(const ChartSpec *spec, const Split *split, const char *key)
{
    Schema schema = {0};
    for (size_t i = 0; i < spec->split.count; i++) {
        schema_add(&schema, &spec->schema.columns[spec->split.items[i]]);
    }
    TemplateRow row = {&schema, split != NULL ? split->tracks[0]->keys : NULL, .zone = spec->zone};
    const char *text = NULL;
    PrError unused; /* the names were checked when the spec was bound */
    template_expand(options_text(spec->options, key), template_fill_row, &row, &text, &unused);
    schema_release(&schema);
    return intern_string(text);
}

static const char *chart_title(const ChartSpec *spec, const Split *split)
{
    const char *title = split_text(spec, split, "title");
    bool names_split = title != NULL && strchr(options_text(spec->options, "title"), '{') != NULL;
    if (title == NULL && spec->measure_count == 1 && spec->measures[0].title == NULL) {
        title = column_label(spec_measure_column(spec, 0));
    }
    if (split == NULL || spec->split.count == 0 || names_split) {
        return title;
    }
    const char *label = key_label(spec, &spec->split, split->tracks[0]->keys);
    return title != NULL ? intern_format("%s: %s", title, label) : label;
}

/* The config's note, and whatever the chart leaves out. */
static const char *chart_note(const ChartSpec *spec, const Split *split)
{
    PrBuffer note = {0};
    buffer_append(&note, pr_text_of(split_text(spec, split, "note")));
    if (spec->measures_left_out > 0) {
        buffer_format(&note, "%sThe first %zu of %zu numeric columns.", note.size > 0 ? " " : "",
                      spec->measure_count, spec->measure_count + spec->measures_left_out);
    }
    if (split->rows_without_x > 0 && split->x_column != PR_NOT_FOUND) {
        buffer_format(&note, "%sNot shown: %s row%s without %s.", note.size > 0 ? " " : "",
                      unit_figure((double)split->rows_without_x, NULL),
                      pr_plural((int64_t)split->rows_without_x),
                      spec->schema.columns[split->x_column].name);
    }
    const char *text = buffer_intern(&note);
    return text[0] != '\0' ? text : NULL;
}

/* A track of the split with a bar of this measure that stands for several rows, or NULL. */
static const Track *find_combined(const ChartSpec *spec, const Split *split, size_t measure)
{
    for (size_t t = 0; spec->measures[measure].reduction->is_combined && t < split->track_count;
         t++) {
        const Reducer *reducer = &split->tracks[t]->reducer;
        for (size_t i = 0; i < reducer->count; i++) {
            if (reducer->tallies[i * reducer->value_count + measure].count > 1) {
                return split->tracks[t];
            }
        }
    }
    return NULL;
}

/* Whoever gave both `combine` and a title has said it in their own words. */
static void add_combining_note(Chart *chart, const Collection *collection, const Split *split)
{
    const ChartSpec *spec = collection->spec;
    if (options_text(spec->options, "combine") != NULL &&
        options_text(spec->options, "title") != NULL) {
        return;
    }
    bool are_alike = true;
    for (size_t m = 1; m < spec->measure_count; m++) {
        are_alike &= !spec->measures[m].reduction->is_combined ||
                     measure_combine(spec, m, split->tracks[0]) ==
                         measure_combine(spec, 0, split->tracks[0]);
    }
    for (size_t m = 0; m < spec->measure_count; m++) {
        const Track *track = find_combined(spec, split, m);
        if (track != NULL) {
            const char *label = column_label(spec_measure_column(spec, m));
            chart_add_note(chart, "Each bar%s%s is the %s of its rows.", are_alike ? "" : " of ",
                           are_alike ? "" : label, combine_noun(measure_combine(spec, m, track)));
        }
    }
}

/* Boxes without an x stand in a row, one for each series. */
static void name_box_places(Axis *axis, const ChartSpec *spec, const Split *split, PrArena *arena)
{
    axis->kind = AXIS_CATEGORY;
    axis->category_count = dict_count(split->colors);
    axis->categories = arena_allocate(arena, axis->category_count, sizeof(char *));
    for (size_t i = 0; i < split->track_count; i++) {
        const Track *track = split->tracks[i];
        const PrValue *values = track->keys + spec->split.count + spec->facet.count;
        axis->categories[track->color] =
            spec->color.count > 0 ? key_label(spec, &spec->color, values) : "All";
    }
}

static Axis x_axis(const ChartSpec *spec, const Split *split, PrArena *arena)
{
    Axis axis = {.kind = split->x_kind,
                 .log = options_flag(spec->options, "log_x"),
                 .min = (double)NAN,
                 .max = (double)NAN,
                 .category_count = dict_count(split->categories)};
    if (spec->reduction->x_role == X_MEASURED) {
        axis.label = spec->measure_count == 1 ? column_label(spec_measure_column(spec, 0)) : NULL;
        axis.unit = measure_unit(spec, 0, split->tracks[0]);
    } else if (spec->xs.count == 0) {
        name_box_places(&axis, spec, split, arena);
    } else if (axis.kind == AXIS_CATEGORY) {
        axis.categories = arena_allocate(arena, axis.category_count, sizeof(char *));
        for (size_t i = 0; i < axis.category_count; i++) {
            axis.categories[i] = category_label(spec, split, i);
        }
    } else if (axis.kind == AXIS_NUMBER && split->x_column != PR_NOT_FOUND) {
        const PrColumn *column = &spec->schema.columns[split->x_column];
        axis.label = column_label(column);
        axis.unit = column->unit;
        axis.whole = column->type == PR_INT;
    }
    const char *label = options_text(spec->options, "x_label");
    axis.label = label != NULL ? intern_string(label) : axis.label;
    return axis;
}

/* The panels share the x axis, and so their bins. A log axis cannot hold zero. */
static Bins histogram_bins(const ChartSpec *spec, const Split *split, Axis *x)
{
    Tally range = EMPTY_TALLY;
    bool is_whole = true;
    for (size_t m = 0; m < spec->measure_count; m++) {
        is_whole = is_whole && spec_measure_column(spec, m)->type != PR_REAL;
        for (size_t t = 0; t < split->track_count; t++) {
            tally_merge(&range, &split->tracks[t]->totals[m]);
        }
    }
    if (range.count == 0) {
        return (Bins){0};
    }
    x->log = x->log && range.min > 0;
    x->whole = is_whole;
    return bins_choose(range, options_number(spec->options, "bins"), is_whole, x->log);
}

static int compare_tracks(const void *a, const void *b)
{
    const Track *first = *(Track *const *)a;
    const Track *second = *(Track *const *)b;
    if (first->facet != second->facet) {
        return first->facet < second->facet ? -1 : 1;
    }
    if (first->unit != second->unit) {
        return strcmp(first->unit != NULL ? first->unit : "",
                      second->unit != NULL ? second->unit : "");
    }
    return (first->color > second->color) - (first->color < second->color);
}

static void add_facet(Chart *chart, PanelPlan *plan, PrArena *arena)
{
    const ChartSpec *spec = plan->collection->spec;
    plan->measure_count = spec->has_panel_each ? 1 : spec->measure_count;
    for (size_t m = 0; m < spec->measure_count; m += plan->measure_count) {
        plan->first_measure = m;
        Panel panel;
        if (panel_make(&panel, plan, arena)) {
            chart->panels = arena_append(arena, chart->panels, chart->panel_count, sizeof panel);
            chart->panels[chart->panel_count++] = panel;
        }
    }
}

static void add_panels(Chart *chart, const Collection *collection, const Split *split,
                       PrArena *arena)
{
    PanelPlan plan = {collection, &chart->x, .cell_width = series_cell_width(collection, split)};
    plan.y_label = split_text(collection->spec, split, "y_label");
    plan.y2_label = split_text(collection->spec, split, "y2_label");
    if (collection->spec->reduction->x_role == X_MEASURED) {
        plan.bins = histogram_bins(collection->spec, split, &chart->x);
    }
    qsort(split->tracks, split->track_count, sizeof(Track *), compare_tracks);
    for (size_t start = 0; start < split->track_count; start += plan.track_count) {
        plan.tracks = split->tracks + start;
        plan.track_count = 1;
        while (start + plan.track_count < split->track_count &&
               plan.tracks[plan.track_count]->facet == plan.tracks[0]->facet &&
               plan.tracks[plan.track_count]->unit == plan.tracks[0]->unit) {
            plan.track_count++;
        }
        add_facet(chart, &plan, arena);
    }
}

/* Panels of unlike units never do. Lanes of flags have no axis to share. */
static bool shares_y(const ChartSpec *spec, const Chart *chart)
{
    const Axis *first = NULL;
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        if (panel->mark->statistic != STATISTIC_STATES) {
            first = first != NULL ? first : &panel->y;
            if (panel->y.unit != first->unit) {
                return false;
            }
        }
    }
    if (options_text(spec->options, "share_y") != NULL) {
        return options_flag(spec->options, "share_y");
    }
    bool shows_one_measure = !spec->has_panel_each || spec->measure_count == 1;
    return chart->panel_count > 1 && shows_one_measure && spec->unit_column == PR_NOT_FOUND;
}

static size_t columns_of(const ChartSpec *spec, const Chart *chart)
{
    double given = options_number(spec->options, "columns");
    size_t columns = spec->facet.count > 0 && chart->panel_count > FACETS_IN_ONE_COLUMN ? 2 : 1;
    columns = given > 0 ? (size_t)given : columns;
    return chart->panel_count > 0 && columns > chart->panel_count ? chart->panel_count : columns;
}

static Chart *start_chart(const ChartSpec *spec, const Split *split, PrArena *arena)
{
    Chart *chart = arena_allocate(arena, 1, sizeof *chart);
    *chart = (Chart){.title = chart_title(spec, split),
                     .zone = spec->zone,
                     .columns = 1,
                     .half_width = text_equal(options_text(spec->options, "size"), "half"),
                     .height = fmax(options_number(spec->options, "height"), 0)};
    return chart;
}

Chart *chart_assemble(const Collection *collection, const Split *split, PrArena *arena)
{
    const ChartSpec *spec = collection->spec;
    Chart *chart = start_chart(spec, split, arena);
    chart->note = chart_note(spec, split);
    if (spec->color.count == 1) {
        chart->series_label = column_label(&spec->schema.columns[spec->color.items[0]]);
    }
    chart->x = x_axis(spec, split, arena);
    add_panels(chart, collection, split, arena);
    chart->columns = columns_of(spec, chart);
    chart->share_y = shares_y(spec, chart);
    add_combining_note(chart, collection, split);
    return chart;
}

Chart *chart_assemble_empty(const ChartSpec *spec, PrArena *arena)
{
    const Axis unbounded = {.min = (double)NAN, .max = (double)NAN};
    Chart *chart = start_chart(spec, NULL, arena);
    chart->x = unbounded;
    chart->panels = arena_allocate(arena, 1, sizeof(Panel));
    chart->panels[chart->panel_count++] = (Panel){.mark = spec->mark, .y = unbounded};
    return chart;
}
