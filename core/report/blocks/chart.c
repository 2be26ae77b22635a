/* [chart]. */
#include "base/buffer.h"
#include "base/dict.h"
#include "document/highlights.h"
#include "reduce/annotations.h"
#include "reduce/assemble.h"
#include "reduce/crowd/crowd.h"
#include "report/blocks/block.h"

/* A chart that is in the document, but not finished. */
typedef struct Draft {
    Chart *chart;
    const PrColumn *x; /* what its categories come from, or NULL */
} Draft;

typedef struct ChartState {
    ChartSpec spec;
    Collection *collection;
    Draft *drafts;
    size_t draft_count;
} ChartState;

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    ChartState *state = context;
    if (!spec_bind(&state->spec, schema, error)) {
        return false;
    }
    state->collection = collection_create(&state->spec);
    return true;
}

static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    return collection_push(((ChartState *)context)->collection, batch, error);
}

/* Checks the items of `colors`, and hands them to `palette` unless that is NULL. */
static bool choose_colors(const Options *options, Palette *palette, PrError *error)
{
    size_t count = 0;
    const char *const *items = options_list(options, "colors", &count);
    for (size_t i = 0; i < count; i++) {
        const char *colon = strrchr(items[i], ':');
        if (colon == NULL) {
            return error_at(error, options_place(options, "colors"),
                            "'colors' takes items such as 'failed: red', not '%s'", items[i]);
        }
        size_t color = palette_find(pr_text_trim(pr_text_of(colon + 1)), error);
        if (color == PR_NOT_FOUND) {
            return error_locate(error, options_place(options, "colors"));
        }
        if (palette != NULL) {
            palette_choose(palette, pr_text_trim((PrText){items[i], (size_t)(colon - items[i])}),
                           color);
        }
    }
    return true;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    ChartState *state = part->state;
    state->spec.options = &part->definition->options;
    state->spec.zone = wiring->plan->settings.zone;
    state->spec.marks = wiring->plan->request->marks;
    state->spec.is_zoomable = settings_has_format(&wiring->plan->settings, "html");
    if (!spec_read(&state->spec, error) || !choose_colors(state->spec.options, NULL, error)) {
        return false;
    }
    Node *rows = wiring_definition(wiring, part->definition, SPAN_CURRENT, error);
    part->end = wiring_add_tap(wiring, part->definition, rows, (Tap){state, open_rows, push_rows});
    return part->end != NULL;
}

/* "value/value", or NULL without a split. */
static const char *part_name(const ChartSpec *spec, const Split *split)
{
    PrBuffer name = {0};
    for (size_t i = 0; i < spec->split.count; i++) {
        ColumnList one = {&spec->split.items[i], 1};
        buffer_format(&name, "%s%s", i > 0 ? "/" : "",
                      key_label(spec, &one, &split->tracks[0]->keys[i]));
    }
    return spec->split.count > 0 ? buffer_intern(&name) : NULL;
}

/* Boxes without an x are told apart by their colour. */
static const PrColumn *category_column(const ChartSpec *spec, const Split *split)
{
    size_t column = split->x_column == PR_NOT_FOUND && spec->color.count == 1 ? spec->color.items[0]
                                                                              : split->x_column;
    return column != PR_NOT_FOUND ? &spec->schema.columns[column] : NULL;
}

static void compose(Part *part, Composer *composer)
{
    ChartState *state = part->state;
    PrArena *arena = &composer->document->arena;
    double least_series = options_number(state->spec.options, "min_series");

    collection_finish(state->collection);
    for (size_t i = 0; i < state->collection->split_count; i++) {
        const Split *split = state->collection->splits[i];
        if ((double)dict_count(split->colors) < least_series) {
            continue;
        }
        Chart *chart = chart_assemble(state->collection, split, arena);
        if (chart->panel_count > 0) {
            composer_add_chart(composer, part->definition, chart, part_name(&state->spec, split));
            state->drafts = mem_append(state->drafts, state->draft_count, sizeof(Draft));
            state->drafts[state->draft_count++] =
                (Draft){chart, category_column(&state->spec, split)};
        }
    }
    if (state->draft_count == 0 && !state->spec.is_optional && !(least_series > 0)) {
        composer_add_chart(composer, part->definition, chart_assemble_empty(&state->spec, arena),
                           NULL);
    }
    collection_destroy(state->collection);
    state->collection = NULL;
}

static bool has_varying_values(const Panel *panel)
{
    Tally values = EMPTY_TALLY;
    for (const Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        for (size_t i = 0; i < own->count; i++) {
            if (!isnan(own->points[i].y)) {
                tally_add(&values, own->points[i].y);
            }
        }
    }
    return values.max > values.min;
}

/* Before the events are added, which every chart has alike. */
static Interest interest_of(const Document *document, const Chart *chart)
{
    bool has_changed = false;
    bool varies = false;
    for (size_t i = 0; i < document->finding_count; i++) {
        has_changed |= document->findings[i].what.chart == chart->id;
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        has_changed |= chart->panels[i].annotation_count > 0;
        varies |= has_varying_values(&chart->panels[i]);
    }
    return has_changed ? INTEREST_CHANGED : varies ? INTEREST_VARYING : INTEREST_FLAT;
}

/* What is in view depends on the findings, and colours depend on what is in view. */
static void finish(Part *part, Composer *composer)
{
    ChartState *state = part->state;
    Document *document = composer->document;
    PrError unused; /* the colours were checked at the start */
    choose_colors(state->spec.options, &composer->palette, &unused);
    for (size_t i = 0; i < state->draft_count; i++) {
        Draft draft = state->drafts[i];
        highlight_chart(document, draft.chart, draft.x != NULL ? draft.x->name : NULL);
        crowd_tame(&(Crowd){draft.chart, &document->arena,
                            .most = (size_t)fmax(options_number(state->spec.options, "most"), 0),
                            .are_named = draft.x == NULL || draft.x->type == PR_TEXT});
        if (options_flag(state->spec.options, "brief")) {
            draft.chart->interest = interest_of(document, draft.chart);
        }
        annotations_add_events(draft.chart, document->events, document->event_count,
                               &document->arena);
        palette_color_chart(&composer->palette, draft.chart);
    }
}

static void release(Part *part)
{
    ChartState *state = part->state;
    collection_destroy(state->collection);
    spec_release(&state->spec);
    free(state->drafts);
}

const BlockType CHART_BLOCK = {
    .section = {.kind = "chart", .options = CHART_OPTIONS, .reads_rows = true},
    .state_size = sizeof(ChartState),
    .start = start,
    .compose = compose,
    .finish = finish,
    .release = release};
