/* [tile]. */
#include "base/buffer.h"
#include "base/intern.h"
#include "plan/totals.h"
#include "report/blocks/block.h"
#include "report/blocks/tile_portions.h"
#include "report/blocks/trend.h"
#include "report/compose/tile_past.h"
#include "stages/expr/unit_hints.h"
#include "table/value.h"
#include "text/text.h"

#include <ctype.h>

enum { VALUE_COLUMN, ROWS_COLUMN, MEASURED_COLUMN };

/* Two periods compare if the shares of them that were measured differ by no more than this. */
static const double MEASURED_ALIKE = 0.05;

static const char COLUMN_HOLE[] = "{column}";

static const PrOption OPTIONS[] = {
    {.name = "value", .required = true, .help = "It takes an aggregate such as mean(COLUMN)."},
    {.name = "label"},
    {.name = "note"},
    {.name = "unit"},
    {.name = "better", .choices = "higher, lower, neither"},
    {.name = "trend"},
    {.name = "measured"},
    {.name = "headline", .type = PR_OPTION_FLAG, .fallback = "yes"},
    {0},
};

typedef struct TileState {
    Node *previous;     /* NULL without a period */
    Portions *portions; /* NULL too if its change cannot be split */
    Trend trend;
    bool has_trend;
} TileState;

/* With `replacement` in place of each call of `function` that is not in quotes. */
static const char *replace_calls(const char *text, const char *function, const char *replacement)
{
    PrBuffer result = {0};
    char quote = '\0';
    size_t size = strlen(function);
    for (const char *c = text; *c != '\0'; c++) {
        bool starts_word = c == text || !(isalnum((unsigned char)c[-1]) || c[-1] == '_');
        if (quote == '\0' && starts_word && strncmp(c, function, size) == 0 &&
            c[size + strspn(c + size, " ")] == '(') {
            buffer_add(&result, replacement);
            c += size - 1;
            continue;
        }
        if (*c == quote || (quote == '\0' && strchr("`'\"", *c) != NULL)) {
            quote = (char)(quote == '\0' ? *c : '\0');
        }
        buffer_add_char(&result, *c);
    }
    return buffer_intern(&result);
}

static bool sorts_rows(const Definition *definition)
{
    for (size_t i = 0; i < definition->line_count; i++) {
        if (text_list_has("sort, top", definition->lines[i].key)) {
            return true;
        }
    }
    return false;
}

/* Files are often written newest first, so the last value is the newest, wherever its row lies.
 * first() follows only beside last(): alone, it picks the top row of a ranking. */
static const char *value_formula(const Definition *definition)
{
    const char *value = intern_string(options_text(&definition->options, "value"));
    if (strchr(value, '(') == NULL) {
        value = intern_format(strpbrk(value, "+-*/`") == NULL ? "last(`%s`)" : "last(%s)", value);
    }
    const char *by_time = replace_calls(value, "last", "newest");
    return by_time == value || sorts_rows(definition) ? value
                                                      : replace_calls(by_time, "first", "oldest");
}

static Node *wire_value(Wiring *wiring, const Definition *definition, Span span, PrError *error)
{
    const char *measured = options_text(&definition->options, "measured");
    ConfigEntry line = {.key = "aggregate",
                        .value = intern_format("tile_value: %s, tile_rows: count()%s%s",
                                               value_formula(definition),
                                               measured != NULL ? ", tile_measured: " : "",
                                               measured != NULL ? measured : ""),
                        .place = options_place(&definition->options, "value")};
    Node *node = wiring_add_line(wiring, definition,
                                 wiring_definition(wiring, definition, span, error), &line, error);
    if (node != NULL) {
        node_keep(node, 1);
    }
    return node;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    TileState *state = part->state;
    const Definition *definition = part->definition;
    const Options *options = &definition->options;
    part->end = wire_value(wiring, definition, SPAN_CURRENT, error);
    if (part->end == NULL) {
        return false;
    }
    state->has_trend =
        trend_choose(&state->trend, options_text(options, "trend"), options_text(options, "value"),
                     options_place(options, "trend"));
    if (state->has_trend) {
        wiring_add_tap(wiring, definition,
                       wiring_definition(wiring, definition, SPAN_CURRENT, error),
                       trend_tap(&state->trend));
    }
    if (wiring->plan->settings.period.is_set) {
        state->previous = wire_value(wiring, definition, SPAN_PREVIOUS, error);
        if (state->previous == NULL) {
            return false;
        }
        state->portions = portions_wire(wiring, definition, value_formula(definition));
    }
    return true;
}

static bool has_rows(const Table *table)
{
    return table != NULL && table->rows > 0 && table->columns[ROWS_COLUMN][0].integer > 0;
}

static bool is_total(const Part *part)
{
    return text_has_total(options_text(&part->definition->options, "value")) ||
           definition_has_total(part->definition, part->definition->line_count);
}

static bool is_partial(const Part *part)
{
    const TileState *state = part->state;
    const Coverage *coverage = state->previous != NULL ? node_coverage(state->previous) : NULL;
    return coverage != NULL && is_total(part) && !coverage_is_whole(coverage_of_period(coverage));
}

/* NaN if the tile does not say. */
static double measured_share(const Node *node)
{
    const Table *table = node_table(node);
    if (table->schema.count <= MEASURED_COLUMN) {
        return NAN;
    }
    PrType type = table->schema.columns[MEASURED_COLUMN].type;
    return type_is_number(type) ? value_number(type, table->columns[MEASURED_COLUMN][0]) : NAN;
}

/* A mean over part of a period is still a mean, but a total over it is another thing. */
static void compare(const Part *part, Tile *tile)
{
    const Node *previous = ((const TileState *)part->state)->previous;
    const Table *before = node_table(previous);
    PrType type = before->schema.columns[VALUE_COLUMN].type;
    if (!type_is_number(type)) {
        return;
    }
    const Coverage *coverage = node_coverage(previous);
    const char *shortfall = coverage != NULL ? coverage_shortfall(coverage) : NULL;
    if (shortfall != NULL && is_total(part)) {
        tile->caveat = intern_format("Not compared: %s", shortfall);
        return;
    }
    double share = measured_share(part->end);
    double share_before = measured_share(previous);
    if (fabs(share - share_before) > MEASURED_ALIKE) {
        tile->caveat = intern_format("Not compared: %.0f%% was measured, against %.0f%% before",
                                     100 * share, 100 * share_before);
        tile->is_partial |= share < share_before;
        return;
    }
    tile->caveat = shortfall != NULL ? intern_format("T%s", shortfall + 1) : NULL;
    tile_compare(tile, value_number(type, before->columns[VALUE_COLUMN][0]));
}

/* The value's column, with what the config says about it. */
static PrColumn describe(const Definition *definition, const Table *table)
{
    const Options *options = &definition->options;
    PrColumn column = table->schema.columns[VALUE_COLUMN];
    const char *unit = options_text(options, "unit");
    const char *better = options_text(options, "better");
    const char *label = options_text(options, "label");
    column.unit = unit != NULL
                      ? intern_string(unit)
                      : hint_result_unit(label != NULL ? label : definition->local_name,
                                         pr_text_of(options_text(options, "value")), column.unit);
    if (better != NULL) {
        column.better = text_equal(better, "higher") ? PR_BETTER_HIGHER : PR_BETTER_LOWER;
        column.better = text_equal(better, "neither") ? PR_BETTER_NEITHER : column.better;
    }
    return column;
}

static const char *label_of(const Part *part)
{
    const char *label = options_text(&part->definition->options, "label");
    const char *column = ((const TileState *)part->state)->trend.label;
    const char *hole = label != NULL && column != NULL ? strstr(label, COLUMN_HOLE) : NULL;
    if (hole == NULL) {
        return intern_string(label != NULL ? label : part->definition->local_name);
    }
    return intern_format("%.*s%s%s", (int)(hole - label), label, column,
                         hole + strlen(COLUMN_HOLE));
}

/* How many rows, jobs or tests there were is no news, unless more or fewer is better. */
static TileClaim claim_of(const Part *part, const PrColumn *column, const Tile *tile)
{
    if (!options_flag(&part->definition->options, "headline")) {
        return CLAIM_NONE;
    }
    if (part->definition->scope == NULL) {
        return CLAIM_ASKED;
    }
    bool is_bare_count = column->type == PR_INT && column->unit == NULL &&
                         (column->better == PR_BETTER_NEITHER || tile->change == NULL);
    return is_bare_count || (type_is_number(column->type) && isnan(tile->value)) ? CLAIM_NONE
                                                                                 : CLAIM_OFFERED;
}

static void compose(Part *part, Composer *composer)
{
    TileState *state = part->state;
    const Options *options = &part->definition->options;
    const Table *table = node_table(part->end);
    PrColumn column = describe(part->definition, table);
    PrValue value = table->columns[VALUE_COLUMN][0];
    if (options_flag(options, "optional") && (!has_rows(table) || pr_is_null(column.type, value))) {
        return;
    }
    PrBuffer text = {0};
    value_append_figure(&text, &column, value, composer->document->zone);
    Tile tile = {.source = definition_source(part->definition)->name,
                 .label = label_of(part),
                 .measure = state->trend.label,
                 .text = buffer_intern(&text),
                 .value =
                     type_is_number(column.type) ? value_number(column.type, value) : (double)NAN,
                 .unit = column.unit,
                 .better = column.better,
                 .is_partial = is_partial(part),
                 .previous = (double)NAN,
                 .note = intern_string(options_text(options, "note"))};
    if (state->previous != NULL && has_rows(node_table(state->previous))) {
        compare(part, &tile);
    }
    if (state->portions != NULL) {
        portions_split(state->portions, &tile, &composer->document->arena);
    }
    if (state->has_trend) {
        trend_fill(&state->trend, &tile, &composer->document->arena);
    }
    tile.claim = claim_of(part, &column, &tile);
    composer_add_tile(composer, part->definition, tile);
}

static bool figure(const Part *part, PastFigure *past)
{
    const Table *table = node_table(part->end);
    PrColumn column = describe(part->definition, table);
    double value = value_number(column.type, table->columns[VALUE_COLUMN][0]);
    *past = (PastFigure){.label = label_of(part), .unit = column.unit, .value = value};
    return type_is_number(column.type) && has_rows(table);
}

static void release(Part *part)
{
    TileState *state = part->state;
    trend_release(&state->trend);
    portions_destroy(state->portions);
}

const BlockType TILE_BLOCK = {.section = {.kind = "tile", .options = OPTIONS, .reads_rows = true},
                              .state_size = sizeof(TileState),
                              .start = start,
                              .compose = compose,
                              .figure = figure,
                              .release = release};
