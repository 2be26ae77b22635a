/* [chart]. */
#include "base/buffer.h"
#include "base/dict.h"
#include "reduce/assemble.h"
#include "report/blocks/block.h"

typedef struct ChartState {
    ChartSpec spec;
    Collection *collection;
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
    if (!spec_read(&state->spec, wiring->plan->request->marks, error) ||
        !choose_colors(state->spec.options, NULL, error)) {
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

static void compose(Part *part, Composer *composer)
{
    ChartState *state = part->state;
    PrArena *arena = &composer->document->arena;
    double least_series = options_number(state->spec.options, "min_series");
    bool has_chart = false;
    PrError unused; /* the colours were checked at the start */
    choose_colors(state->spec.options, &composer->palette, &unused);
    collection_finish(state->collection);
    for (size_t i = 0; i < state->collection->split_count; i++) {
        const Split *split = state->collection->splits[i];
        if ((double)dict_count(split->colors) < least_series) {
            continue;
        }
        Chart *chart = chart_assemble(state->collection, split, arena);
        if (chart->panel_count > 0) {
            composer_add_chart(composer, part->definition, chart, part_name(&state->spec, split));
            has_chart = true;
        }
    }
    if (!has_chart && !state->spec.is_optional && !(least_series > 0)) {
        composer_add_chart(composer, part->definition, chart_assemble_empty(&state->spec, arena),
                           NULL);
    }
    collection_destroy(state->collection);
    state->collection = NULL;
}

static void release(Part *part)
{
    ChartState *state = part->state;
    collection_destroy(state->collection);
    spec_release(&state->spec);
}

const BlockType CHART_BLOCK = {
    .section = {.kind = "chart", .options = CHART_OPTIONS, .reads_rows = true},
    .state_size = sizeof(ChartState),
    .start = start,
    .compose = compose,
    .release = release};
