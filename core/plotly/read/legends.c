#include "base/dict.h"
#include "plotly/colors.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "plotly/traces/types.h"
#include "text/text.h"

typedef struct Candidate {
    FigLegendEntry entry;
    const Draft *draft;
    size_t order;
    double rank;
    double group_rank;
} Candidate;

typedef struct Candidates {
    Candidate *items;
    size_t count;
    bool has_groups;
    bool is_stacked;
} Candidates;

static bool is_listed(const Draft *draft)
{
    return !draft->trace->absent && draft->trace->kind != FIG_TABLE &&
           attr_flag(draft->attrs, "showlegend", trace_is_usually_listed(draft));
}

static const char *legend_name(const Draft *draft)
{
    const char *name = attr_text(draft->attrs, "legend", "legend");
    return pr_text_starts(pr_text_of(name), "legend") ? name : "legend";
}

/* A lone trace has no legend unless it asks for one, or is a pie. */
static bool wants_legend(const Reading *reading)
{
    size_t weight = 0;
    bool has_entry = false;
    for (size_t i = 0; i < reading->key_count; i++) {
        const Draft *draft = &reading->keys[i];
        bool listed = is_listed(draft);
        has_entry |= listed;
        weight += listed || (!draft->trace->absent && trace_is_usually_listed(draft));
        weight +=
            listed && (draft->trace->kind == FIG_PIE || attr_is_own(draft->attrs, "showlegend"));
    }
    return attr_flag(reading->layout, "showlegend", has_entry && weight > 1);
}

static void add_candidate(Candidates *all, const Draft *draft, FigLegendEntry entry)
{
    all->items = mem_append(all->items, all->count, sizeof *all->items);
    all->items[all->count] = (Candidate){entry, draft, all->count,
                                         .rank = attr_number(draft->attrs, "legendrank", 1000)};
    all->count++;
}

static void add_trace(Candidates *all, const Draft *draft, size_t group, PrDict *labels)
{
    const FigTrace *trace = draft->trace;
    if (trace->kind != FIG_PIE) {
        add_candidate(
            all, draft,
            (FigLegendEntry){trace->name, .trace = trace, .group = group, .dimmed = !trace->drawn});
        return;
    }
    for (const FigSlice *slice = trace->pie.slices; slice < trace->pie.slices + trace->pie.count;
         slice++) {
        size_t known = dict_count(labels);
        if (dict_add(labels, pr_text_of(slice->label)) == known) {
            add_candidate(all, draft,
                          (FigLegendEntry){slice->label, .trace = trace, .slice = slice,
                                           .group = group,
                                           .dimmed = slice->hidden || !trace->drawn});
        }
    }
}

static bool is_stacked(const Draft *draft)
{
    const FigTrace *trace = draft->trace;
    if (trace->kind == FIG_SCATTER) {
        return trace->scatter.fill == FIG_FILL_TO_NEXT_X ||
               trace->scatter.fill == FIG_FILL_TO_NEXT_Y;
    }
    return trace->kind == FIG_BARS && attr_is(draft->reading->layout, "barmode", "stack");
}

static Candidates list_candidates(const Reading *reading, const char *name)
{
    Candidates all = {0};
    PrDict *groups = dict_create();
    PrDict *labels = dict_create();
    for (size_t i = 0; i < reading->key_count; i++) {
        const Draft *draft = &reading->keys[i];
        if (draft->trace->absent || !text_equal(legend_name(draft), name)) {
            continue;
        }
        const char *group = attr_text(draft->attrs, "legendgroup", "");
        all.is_stacked |= is_stacked(draft);
        if (is_listed(draft)) {
            all.has_groups |= group[0] != '\0';
            PrText own = {(const char *)&i, sizeof i};
            add_trace(&all, draft, dict_add(groups, group[0] != '\0' ? pr_text_of(group) : own),
                      labels);
        }
    }
    dict_destroy(groups);
    dict_destroy(labels);
    return all;
}

static int compare_candidates(const void *first, const void *second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    if (a->entry.group != b->entry.group) {
        bool is_first = a->group_rank != b->group_rank ? a->group_rank < b->group_rank
                                                       : a->entry.group < b->entry.group;
        return is_first ? -1 : 1;
    }
    return (a->rank != b->rank ? a->rank < b->rank : a->order < b->order) ? -1 : 1;
}

static void sort_candidates(Candidates *all, bool grouped, size_t most_groups)
{
    double *ranks = mem_allocate(most_groups, sizeof *ranks);
    for (size_t i = 0; i < most_groups; i++) {
        ranks[i] = INFINITY;
    }
    for (Candidate *item = all->items; item < all->items + all->count; item++) {
        item->entry.group = grouped ? item->entry.group : 0;
        ranks[item->entry.group] = fmin(ranks[item->entry.group], item->rank);
    }
    for (Candidate *item = all->items; item < all->items + all->count; item++) {
        item->group_rank = ranks[item->entry.group];
    }
    free(ranks);
    qsort(all->items, all->count, sizeof *all->items, compare_candidates);
}

static void add_group(FigLegend *legend, Attrs attrs, const Candidate *items, size_t count,
                      bool reversed)
{
    FigFont font = read_font(attrs, "font", attrs.reading->font);
    for (size_t i = 0; i < count; i++) {
        Attrs title = attrs_in(items[i].draft->attrs, "legendgrouptitle");
        const char *text = attr_text(title, "text", "");
        if (text[0] != '\0') {
            FigFont usual =
                read_font(attrs, "grouptitlefont", title_font(attrs.reading->font, 1.1));
            legend->entries[legend->count++] = (FigLegendEntry){
                text, read_font(title, "font", usual), .group = items->entry.group};
            break;
        }
    }
    for (size_t i = 0; i < count; i++) {
        legend->entries[legend->count] = items[reversed ? count - 1 - i : i].entry;
        legend->entries[legend->count++].font = font;
    }
}

static FigLegend read_look(Attrs attrs)
{
    Reading *reading = attrs.reading;
    bool lies = attr_is(attrs, "orientation", "h");
    bool x_contained = attr_is(attrs, "xref", "container");
    bool y_contained = attr_is(attrs, "yref", "container");
    FigFont font = read_font(attrs, "font", reading->font);
    return (FigLegend){
        .horizontal = lies,
        .constant_sizes = attr_is(attrs, "itemsizing", "constant"),
        .x = read_anchor(attrs, 'x',
                         lies          ? 0
                         : x_contained ? 1
                                       : 1.02,
                         !lies && x_contained),
        .y = read_anchor(attrs, 'y',
                         !lies         ? 1
                         : y_contained ? 0
                                       : -0.1,
                         !lies ? NAN : y_contained),
        .title = read_title(attrs, title_font(font, 1.2)),
        .title_on_left = attr_choice(attrs, "title.side", "top|left", lies) == 1,
        .background = attr_color(attrs, "bgcolor", reading->figure->paper),
        .border = read_line(attrs, "border", (FigLine){.color = FIG_GREY}),
        .group_gap = attr_size(attrs, "tracegroupgap", 10),
        .key_width = attr_within(attrs, "itemwidth", 30, 1e4, 30),
        .key_align = attr_choice(attrs, "valign", "top|middle|bottom", 1) / 2.0,
        .indentation = attr_within(attrs, "indentation", -15, 1e4, 0),
        .entry_width = attr_size(attrs, "entrywidth", 0),
        .entry_width_is_share = attr_is(attrs, "entrywidthmode", "fraction"),
    };
}

static void read_legend(Reading *reading, const char *name)
{
    Fig *figure = reading->figure;
    Attrs attrs = attrs_numbered(reading, "legend", name);
    Candidates all = list_candidates(reading, name);
    if (all.count == 0 || !attr_flag(attrs, "visible", true)) {
        free(all.items);
        return;
    }
    FigLegend legend = read_look(attrs);
    const char *order =
        attr_text(attrs, "traceorder", all.is_stacked ? "grouped+reversed" : "grouped");
    legend.grouped = all.has_groups && strstr(order, "grouped") != NULL;
    sort_candidates(&all, legend.grouped, reading->key_count);
    legend.entries = reading_allocate(reading, 2 * all.count, sizeof *legend.entries);
    for (size_t first = 0, end = 1; first < all.count; end++) {
        if (end == all.count || all.items[end].entry.group != all.items[first].entry.group) {
            add_group(&legend, attrs, all.items + first, end - first,
                      strstr(order, "reversed") != NULL);
            first = end;
        }
    }
    free(all.items);
    figure->legends =
        arena_append(reading->arena, figure->legends, figure->legend_count, sizeof legend);
    figure->legends[figure->legend_count++] = legend;
}

void read_legends(Reading *reading)
{
    enum { MOST_LEGENDS = 100 };
    PrDict *names = dict_create();
    for (size_t i = 0; i < reading->key_count; i++) {
        dict_add(names, pr_text_of(legend_name(&reading->keys[i])));
    }
    bool wanted = reading_allows(reading, dict_count(names), MOST_LEGENDS, "legends") &&
                  wants_legend(reading);
    for (size_t i = 0; wanted && i < dict_count(names); i++) {
        read_legend(reading, dict_key(names, i).data);
    }
    dict_destroy(names);
}
