/* The tree of views. View a.b groups by b the cells of view a's bottlenecks. */
#include "iotrace/analysis/rules.h"
#include "iotrace/tables/schemas.h"
#include "iotrace/tables/tables.h"

enum { TOP_BOTTLENECKS = 3 };

typedef struct Walk {
    Analysis *analysis;
    PrRow *all; /* these three are NULL if the run does not use the table */
    PrRow *top;
    PrRow *views;
    double io_time;
    Explanation explanation;
} Walk;

static const char *label_of(const Keys *keys, uint32_t key)
{
    const Context *context = keys->run->context;
    if (keys->kind == KEY_PERIOD) {
        double start = run_period_start(keys->run, key);
        return pr_intern_format("%.10g–%.10g s", start, start + context->granularity);
    }
    if (keys->kind == KEY_RANK) {
        return pr_intern_format("rank %s", keys_name(keys, key));
    }
    return keys->kind == KEY_PROCESS ? run_process_label(keys->run, key) : keys_name(keys, key);
}

static const char *text_or_null(PrBuffer *buffer)
{
    size_t size = pr_text_trim((PrText){buffer->data, buffer->size}).size;
    if (size == 0) {
        return NULL;
    }
    buffer->data[size] = '\0';
    return buffer->data;
}

static void write_bottleneck(Walk *walk, PrRow *row, const char *name, const View *view,
                             const Bottleneck *bottleneck)
{
    Census *census = &walk->analysis->census;
    Selection cells = groups_get(&view->groups, bottleneck->key);
    Measures measures = view_measure(cells);
    double periods = census_count(census, cells, BY_PERIOD);
    rules_explain(&measures, &walk->explanation);
    pr_row_text(row, "view", name);
    pr_row_text(row, "subject", keys_name(view->groups.keys, bottleneck->key));
    pr_row_number(row, "count", measures_calls(&measures));
    pr_row_number(row, "time", measures.of[TOTAL_TIME]);
    pr_row_number(row, "slope", bottleneck->slope);
    pr_row_text(row, "severity", slope_severity(bottleneck->slope));
    pr_row_text(row, "rules", text_or_null(&walk->explanation.rules));
    pr_row_number(row, "time_lost", bottleneck->time_lost);
    pr_row_number(row, "io_share", share_of(measures.of[TOTAL_TIME], walk->io_time));
    pr_row_number(row, "processes", census_count(census, cells, BY_PROCESS));
    pr_row_number(row, "files", census_count(census, cells, BY_FILE));
    pr_row_number(row, "periods", periods > 0 ? periods : NAN);
    pr_row_text(row, "label", label_of(view->groups.keys, bottleneck->key));
    pr_row_text(row, "reasons", text_or_null(&walk->explanation.reasons));
    pr_row_end(row);
}

static int compare_slopes(const void *first, const void *second)
{
    const Bottleneck *a = first;
    const Bottleneck *b = second;
    return a->slope != b->slope ? compare_reals(a->slope, b->slope) : compare_reals(a->key, b->key);
}

static int compare_losses(const void *first, const void *second)
{
    const Bottleneck *a = first;
    const Bottleneck *b = second;
    int order = compare_reals(b->time_lost, a->time_lost);
    return order != 0 ? order : compare_slopes(a, b);
}

static void write_first(Walk *walk, PrRow *row, const char *name, View *view,
                        int (*compare)(const void *, const void *), size_t most)
{
    if (row == NULL || view->bottleneck_count == 0) {
        return;
    }
    qsort(view->bottlenecks, view->bottleneck_count, sizeof(Bottleneck), compare);
    for (size_t i = 0; i < view->bottleneck_count && i < most; i++) {
        write_bottleneck(walk, row, name, view, &view->bottlenecks[i]);
    }
}

/* "file_name.proc_name" is "By file, then process". */
static const char *view_label(const char *name)
{
    PrBuffer label = {0};
    for (PrText rest = pr_text_of(name); rest.size > 0;) {
        PrText part = pr_text_cut(&rest, '.');
        KeyKind kind = 0;
        while (!pr_text_is(part, key_kind_name(kind))) {
            kind++;
        }
        pr_append_format(&label, "%s %s", label.size > 0 ? ", then" : "By", key_kind_noun(kind));
    }
    return pr_buffer_intern(&label);
}

static void write_counts(PrRow *row, const char *name, const View *view)
{
    double rows = 0;
    double critical = 0;
    for (uint32_t key = 0; key < view->groups.keys->count; key++) {
        rows += groups_get(&view->groups, key).count > 0;
    }
    for (size_t i = 0; i < view->bottleneck_count; i++) {
        critical += slope_severity(view->bottlenecks[i].slope) == slope_severity(0);
    }
    pr_row_text(row, "view", name);
    pr_row_number(row, "rows", rows);
    pr_row_number(row, "bottlenecks", (double)view->bottleneck_count);
    pr_row_number(row, "critical", critical);
    pr_row_text(row, "label", view_label(name));
    pr_row_end(row);
}

static void write_view(Walk *walk, const char *name, View *view, bool is_simple)
{
    write_first(walk, walk->all, name, view, compare_slopes, SIZE_MAX);
    write_first(walk, walk->top, name, view, compare_losses, is_simple ? TOP_BOTTLENECKS : 0);
    if (walk->views != NULL) {
        write_counts(walk->views, name, view);
    }
}

/* Those of `cells`, which the view was made of, that belong to its bottlenecks. Release them with
 * free(). */
static Selection flagged_cells(const View *view, Selection cells)
{
    uint32_t *kept = pr_allocate(cells.count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < cells.count; i++) {
        if (view->is_flagged[keys_of_cell(view->groups.keys, selection_cell(cells, i))]) {
            kept[count++] = cells.cells[i];
        }
    }
    return (Selection){cells.run, kept, count};
}

static void write_logical_views(Walk *walk, const char *parent, Dimension dimension,
                                Selection cells)
{
    KeyKind first = dimension == BY_PROCESS ? KEY_APP : KEY_FOLDER;
    KeyKind last = dimension == BY_PROCESS ? KEY_RANK : KEY_PATTERN;
    for (KeyKind kind = first; dimension != BY_PERIOD && kind <= last; kind++) {
        Keys keys = keys_make(cells.run, kind);
        View view = view_make(cells, &keys);
        write_view(walk, pr_intern_format("%s.%s", parent, key_kind_name(kind)), &view, true);
        view_release(&view);
        keys_release(&keys);
    }
}

/* Writes the views below `view`, which was made of `cells`. `path` has a bit for each dimension in
 * its name. */
static void descend(Walk *walk, const char *name, const View *view, Selection cells, unsigned path)
{
    const Context *context = walk->analysis->context;
    Dimension own = view->groups.keys->dimension;
    Selection flagged = flagged_cells(view, cells);
    if (context->logical_views && path == 1U << own) {
        write_logical_views(walk, name, own, flagged);
    }
    for (Dimension next = 0; next < DIMENSION_COUNT; next++) {
        if (!context->views[next] || (path & 1U << next) != 0) {
            continue;
        }
        const char *child_name = pr_intern_format("%s.%s", name, key_kind_name((KeyKind)next));
        View child = view_make(flagged, &walk->analysis->keys[next]);
        write_view(walk, child_name, &child, false);
        descend(walk, child_name, &child, flagged, path | 1U << next);
        view_release(&child);
    }
    free((void *)flagged.cells);
}

void tables_write_bottlenecks(Analysis *analysis)
{
    const Context *context = analysis->context;
    Walk walk = {.analysis = analysis,
                 .all = table_open(context, "bottlenecks"),
                 .top = table_open(context, "top_bottlenecks"),
                 .views = table_open(context, "views"),
                 .io_time = view_measure(analysis->all).of[TOTAL_TIME]};
    bool is_wanted = walk.all != NULL || walk.top != NULL || walk.views != NULL;
    for (Dimension dimension = 0; is_wanted && dimension < DIMENSION_COUNT; dimension++) {
        if (context->views[dimension]) {
            const char *name = key_kind_name((KeyKind)dimension);
            write_view(&walk, name, &analysis->views[dimension], true);
            descend(&walk, name, &analysis->views[dimension], analysis->all, 1U << dimension);
        }
    }
    explanation_release(&walk.explanation);
}
