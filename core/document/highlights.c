#include "document/highlights.h"

#include "base/buffer.h"
#include "table/value.h"

enum { MOST_FINDINGS = 256, MOST_ADDED_ROWS = 40 };

/* The findings that link to one block. */
typedef struct Links {
    const Finding *findings[MOST_FINDINGS];
    size_t count;
} Links;

static void find_links(Links *links, const Document *document, const char *id)
{
    links->count = 0;
    for (size_t i = 0; i < document->finding_count && links->count < MOST_FINDINGS; i++) {
        if (document->findings[i].what.chart == id) {
            links->findings[links->count++] = &document->findings[i];
        }
    }
}

/* Whether `name` starts with the first of the entities, as a word, and ends with any last. */
static bool spells_out(const char *name, const PrEntity *about)
{
    size_t count = entities_count(about);
    if (name == NULL || count == 0 || count > 2) {
        return false;
    }
    PrText text = pr_text_of(name);
    size_t first = strlen(about[0].name);
    if (count == 1) {
        return pr_text_starts(text, about[0].name) && name[first] == ' ';
    }
    size_t last = strlen(about[1].name);
    if (text.size <= last || !pr_text_ends(text, about[1].name) ||
        name[text.size - last - 1] != ' ') {
        return false;
    }
    /* The kind may come before the first, as in "job 7 GPU 3". */
    size_t kind = strlen(about[0].kind);
    text = pr_text_starts(text, about[0].kind) && name[kind] == ' ' ? pr_text_after(text, kind + 1)
                                                                    : text;
    return text.size > first + last && pr_text_starts(text, about[0].name) &&
           text.data[first] == ' ';
}

/* All the text here is interned. */
static bool matches(const Finding *finding, const PrEntity *keys, const char *name)
{
    size_t shared = 0;
    for (const PrEntity *key = keys; key != NULL && key->kind != NULL; key++) {
        const char *own = entities_find(finding->about, key->kind);
        if (own != NULL && own != key->name && !spells_out(key->name, finding->about)) {
            return name != NULL && name == finding->what.subject;
        }
        shared += own != NULL;
    }
    return shared > 0 || (name != NULL && name == finding->what.subject) ||
           spells_out(name, finding->about);
}

/* The place of the first finding that matches, from 1; else 0. */
static size_t find_match(const Links *links, const PrEntity *keys, const char *name)
{
    for (size_t i = 0; i < links->count; i++) {
        if (matches(links->findings[i], keys, name)) {
            return i + 1;
        }
    }
    return 0;
}

/* A few series that are all highlighted have nothing to stand out from. */
static void highlight_panel(const Links *links, Panel *panel)
{
    size_t count = 0;
    for (Series *own = panel->series; own < panel->series + panel->series_count; own++) {
        own->highlight = find_match(links, own->about, own->name);
        count += own->highlight > 0;
    }
    for (size_t i = 0; count == panel->series_count && count <= PALETTE_SIZE && i < count; i++) {
        panel->series[i].highlight = 0;
    }
}

void highlight_chart(Document *document, Chart *chart, const char *x_column)
{
    Links links;
    find_links(&links, document, chart->id);
    if (links.count == 0) {
        return;
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            highlight_panel(&links, layer);
        }
    }
    Axis *x = &chart->x;
    x->highlights = arena_allocate(&document->arena, x->category_count, sizeof(size_t));
    for (size_t i = 0; i < x->category_count; i++) {
        const PrEntity keys[] = {{x_column, x->categories[i]}, {0}};
        x->highlights[i] = find_match(&links, keys, x->categories[i]);
    }
}

static bool names_kind(const Links *links, const char *kind)
{
    for (size_t i = 0; i < links->count; i++) {
        if (entities_find(links->findings[i]->about, kind) != NULL) {
            return true;
        }
    }
    return false;
}

static const char *cell_name(const TableView *view, size_t column, size_t row)
{
    PrBuffer name = {0};
    value_append_exact(&name, view->table->schema.columns[column].type,
                       view->table->columns[column][row], view->zone);
    return buffer_intern(&name);
}

/* For each of the table's first rows, whether it matches. Its name is the first cell shown. */
static bool *match_rows(const Links *links, const TableView *view, size_t row_count)
{
    const Table *table = view->table;
    PrEntity *keys = mem_allocate(table->schema.count + 1, sizeof *keys);
    size_t *columns = mem_allocate(table->schema.count, sizeof *columns);
    size_t count = 0;
    for (size_t i = 0; i < table->schema.count; i++) {
        if (names_kind(links, table->schema.columns[i].name)) {
            keys[count].kind = table->schema.columns[i].name;
            columns[count++] = i;
        }
    }
    size_t first = view->columns[0].column;
    bool is_named = count == 0 && table->schema.columns[first].type == PR_TEXT;
    bool *matched = mem_allocate(row_count, sizeof *matched);
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < count; i++) {
            keys[i].name = cell_name(view, columns[i], row);
        }
        matched[row] =
            find_match(links, keys, is_named ? table->columns[first][row].text : NULL) > 0;
    }
    free(columns);
    free(keys);
    return matched;
}

/* A table of these rows that lies in the arena, and borrows the schema. */
static const Table *choose_rows(const Table *table, const size_t *rows, size_t count,
                                PrArena *arena)
{
    Table *chosen = arena_allocate(arena, 1, sizeof *chosen);
    *chosen = (Table){table->schema, arena_allocate(arena, table->schema.count, sizeof(PrValue *)),
                      count, count};
    for (size_t column = 0; column < table->schema.count; column++) {
        chosen->columns[column] = arena_allocate(arena, count, sizeof(PrValue));
        for (size_t i = 0; i < count; i++) {
            chosen->columns[column][i] = table->columns[column][rows[i]];
        }
    }
    return chosen;
}

/* `rows` starts with `count` of the numbers below `total`, ascending. */
static void append_others(size_t *rows, size_t count, size_t total)
{
    for (size_t row = 0, next = 0, end = count; row < total; row++) {
        if (next < count && rows[next] == row) {
            next++;
        } else {
            rows[end++] = row;
        }
    }
}

void highlight_view(Document *document, TableView *view)
{
    Links links;
    find_links(&links, document, view->id);
    if (links.count == 0) {
        return;
    }
    bool *matched = match_rows(&links, view, view->table->rows);
    size_t most = view->shown_rows + MOST_ADDED_ROWS;
    size_t *rows = mem_allocate(view->table->rows, sizeof *rows);
    bool *highlights = arena_allocate(&document->arena, most, sizeof *highlights);
    size_t count = 0;
    bool has_plain_row = false;
    for (size_t row = 0; row < view->table->rows && count < most; row++) {
        if (row < view->shown_rows || matched[row]) {
            has_plain_row = has_plain_row || !matched[row];
            highlights[count] = matched[row];
            rows[count++] = row;
        }
    }
    view->highlights = has_plain_row ? highlights : NULL;
    view->added_rows = count - view->shown_rows;
    if (view->added_rows > 0) {
        append_others(rows, count, view->table->rows);
        view->table = choose_rows(view->table, rows, view->table->rows, &document->arena);
        view->shown_rows = count;
    }
    free(rows);
    free(matched);
}

bool highlight_is_series_of(const Finding *finding, const Series *series)
{
    return matches(finding, series->about, series->name);
}

bool highlight_is_category_of(const Finding *finding, const char *category)
{
    bool is_named = matches(finding, NULL, category);
    for (size_t i = 0; i < entities_count(finding->about); i++) {
        is_named = is_named || finding->about[i].name == category;
    }
    return is_named;
}

bool *highlight_rows_of(const Finding *finding, const TableView *view, size_t count)
{
    return match_rows(&(Links){{finding}, 1}, view, count);
}

size_t highlight_row_of(const Finding *finding, const TableView *view)
{
    bool *matched = highlight_rows_of(finding, view, view->shown_rows);
    size_t row = 0;
    while (row < view->shown_rows && !matched[row]) {
        row++;
    }
    free(matched);
    return row < view->shown_rows ? row : PR_NOT_FOUND;
}
