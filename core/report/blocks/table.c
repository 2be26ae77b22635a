/* [table]. */
#include "base/intern.h"
#include "document/highlights.h"
#include "reduce/column_item.h"
#include "report/blocks/block.h"
#include "text/text.h"

/* A default report's table goes into the data formats only if it is as small as this. */
enum { MOST_DEFAULT_DATA_ROWS = 10000 };

/* The rows that findings are about are looked for among so many, however few are shown. */
enum { SEARCHED_ROWS = 10000 };

static const PrOption OPTIONS[] = {
    {.name = "title"},
    {.name = "note"},
    {.name = "show", .type = PR_OPTION_FLAG},
    {.name = "columns", .type = PR_OPTION_LIST},
    {.name = "rows", .type = PR_OPTION_INTEGER, .fallback = "40", .min = 1, .max = 100000},
    {.name = "bars", .type = PR_OPTION_LIST},
    {.name = "links", .type = PR_OPTION_LIST},
    {.name = "units", .type = PR_OPTION_LIST},
    {.name = "verdicts", .type = PR_OPTION_LIST},
    {.name = "sparklines", .type = PR_OPTION_LIST},
    {.name = "hide_empty", .type = PR_OPTION_FLAG},
    {.name = "publish", .type = PR_OPTION_FLAG},
    {0},
};

typedef struct TableState {
    const Options *options;
    Node *rows;
    bool is_shown;
    bool is_exported;
    bool is_published;
    ViewColumn *columns;
    size_t column_count;
    TableView *view; /* once it is in the document */
} TableState;

static void add_column(TableState *state, size_t column, const char *heading)
{
    state->columns = mem_append(state->columns, state->column_count, sizeof(ViewColumn));
    state->columns[state->column_count++] = (ViewColumn){
        column, heading, .link = PR_NOT_FOUND, .unit_from = PR_NOT_FOUND, .verdict = PR_NOT_FOUND};
}

/* An optional table does without the columns it lacks, as long as one is left. */
static bool choose_columns(TableState *state, const Schema *schema, PrError *error)
{
    size_t count = 0;
    const char *const *items = options_list(state->options, "columns", &count);
    for (size_t i = 0; count == 0 && i < schema->count; i++) {
        add_column(state, i, NULL);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ColumnItem item = column_item_parse(items[i], schema);
        size_t column = 0;
        if (schema_require(schema, item.name, &column, error)) {
            add_column(state, column, item.prefix);
        } else {
            ok = options_flag(state->options, "optional");
        }
    }
    return (ok && (count == 0 || state->column_count > 0)) ||
           error_locate(error, options_place(state->options, "columns"));
}

static void decorate(ViewColumn *column, const char *key, size_t companion)
{
    column->bar = column->bar || text_equal(key, "bars");
    column->sparkline = column->sparkline || text_equal(key, "sparklines");
    column->link = text_equal(key, "links") ? companion : column->link;
    column->unit_from = text_equal(key, "units") ? companion : column->unit_from;
    column->verdict = text_equal(key, "verdicts") ? companion : column->verdict;
}

static bool require_text(const Schema *schema, size_t column, PrError *error)
{
    return schema->columns[column].type == PR_TEXT ||
           error_set(error, "'%s' must hold text here", schema->columns[column].name);
}

static bool apply_item(TableState *state, const Schema *schema, const char *key, const char *text,
                       PrError *error)
{
    bool is_pair = !text_list_has("bars, sparklines", key);
    ColumnItem item = column_item_parse(text, schema);
    if (is_pair && item.prefix == NULL) {
        return error_set(error, "'%s' takes pairs such as 'shown_column: other_column', not '%s'",
                         key, text);
    }
    size_t target = 0;
    size_t companion = 0;
    if (!schema_require(schema, is_pair ? item.prefix : item.name, &target, error) ||
        !schema_require(schema, item.name, &companion, error)) {
        return options_flag(state->options, "optional");
    }
    for (size_t i = 0; i < state->column_count; i++) {
        if (state->columns[i].column == target) {
            decorate(&state->columns[i], key, companion);
        }
    }
    return text_equal(key, "bars") || require_text(schema, companion, error);
}

static bool is_companion(const TableState *state, size_t column)
{
    for (size_t i = 0; i < state->column_count; i++) {
        const ViewColumn *shown = &state->columns[i];
        if (shown->link == column || shown->unit_from == column || shown->verdict == column) {
            return true;
        }
    }
    return false;
}

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    static const char *const keys[] = {"bars", "sparklines", "links", "units", "verdicts"};
    TableState *state = context;
    if (!choose_columns(state, schema, error)) {
        return false;
    }
    for (size_t k = 0; k < PR_COUNT(keys); k++) {
        size_t count = 0;
        const char *const *items = options_list(state->options, keys[k], &count);
        for (size_t i = 0; i < count; i++) {
            if (!apply_item(state, schema, keys[k], items[i], error)) {
                return error_locate(error, options_place(state->options, keys[k]));
            }
        }
    }
    return true;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    TableState *state = part->state;
    const Definition *definition = part->definition;
    const Settings *settings = &wiring->plan->settings;
    state->options = &definition->options;
    state->is_shown = options_text(state->options, "show") != NULL
                          ? options_flag(state->options, "show")
                          : options_text(state->options, "title") != NULL || !definition->is_read;
    state->is_published =
        options_flag(state->options, "publish") && settings_has_format(settings, "prom");
    if (state->is_published && options_find(state->options, "units")->given) {
        return error_at(error, options_place(state->options, "publish"),
                        "a metric has one unit, so a table with 'units' cannot be published");
    }
    bool wants_data = settings_has_format(settings, "csv") || settings_has_format(settings, "json");
    state->is_exported =
        (wants_data || state->is_published) && (definition->scope == NULL || state->is_shown);
    if (!state->is_shown && definition->scope != NULL) {
        return true;
    }
    state->rows = wiring_definition(wiring, definition, SPAN_CURRENT, error);
    part->end = wiring_add_tap(wiring, definition, state->rows, (Tap){state, .open = open_rows});
    if (part->end != NULL && state->is_shown) {
        node_keep(state->rows, (size_t)fmax(options_number(state->options, "rows"), SEARCHED_ROWS));
    }
    if (part->end != NULL && state->is_exported) {
        node_keep(state->rows, definition->scope == NULL ? SIZE_MAX : MOST_DEFAULT_DATA_ROWS);
    }
    return part->end != NULL;
}

static bool has_value(const TableView *view, size_t column)
{
    for (size_t row = 0; row < view->shown_rows; row++) {
        if (!pr_is_null(view->table->schema.columns[column].type,
                        view->table->columns[column][row])) {
            return true;
        }
    }
    return view->shown_rows == 0;
}

static TableView *make_view(const Part *part, const Table *table, Composer *composer)
{
    const TableState *state = part->state;
    PrArena *arena = &composer->document->arena;
    size_t most = (size_t)options_number(state->options, "rows");
    const char *title = options_text(state->options, "title");
    TableView *view = arena_allocate(arena, 1, sizeof *view);
    *view =
        (TableView){.title = intern_string(title != NULL ? title : part->definition->local_name),
                    .note = intern_string(options_text(state->options, "note")),
                    .table = table,
                    .columns = arena_allocate(arena, state->column_count, sizeof(ViewColumn)),
                    .shown_rows = table->rows < most ? table->rows : most,
                    .total_rows = node_total_rows(state->rows),
                    .zone = composer->document->zone};
    bool hides_empty = options_flag(state->options, "hide_empty");
    bool hides_companions = options_text(state->options, "columns") == NULL;
    for (size_t i = 0; i < state->column_count; i++) {
        size_t column = state->columns[i].column;
        if (!(hides_empty && !has_value(view, column)) &&
            !(hides_companions && is_companion(state, column))) {
            view->columns[view->column_count++] = state->columns[i];
        }
    }
    return view;
}

static void compose(Part *part, Composer *composer)
{
    TableState *state = part->state;
    const Table *table = state->rows != NULL ? node_table(state->rows) : NULL;
    if (table == NULL || (table->rows == 0 && options_flag(state->options, "optional"))) {
        return;
    }
    if (state->is_exported &&
        (part->definition->scope == NULL || table->rows < MOST_DEFAULT_DATA_ROWS)) {
        composer_add_data(composer, part->definition->name, table, false)->is_published =
            state->is_published;
    }
    TableView *view = state->is_shown ? make_view(part, table, composer) : NULL;
    if (view != NULL && view->column_count > 0) {
        composer_add_view(composer, part->definition, view);
        state->view = view;
    }
}

static void finish(Part *part, Composer *composer)
{
    TableView *view = ((TableState *)part->state)->view;
    if (view != NULL) {
        highlight_view(composer->document, view);
    }
}

static void release(Part *part)
{
    free(((TableState *)part->state)->columns);
}

const BlockType TABLE_BLOCK = {.section = {.kind = "table", .options = OPTIONS, .reads_rows = true},
                               .state_size = sizeof(TableState),
                               .start = start,
                               .compose = compose,
                               .finish = finish,
                               .release = release};
