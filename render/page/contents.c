/* The table of contents, in columns. Charts and tables are listed too while that stays short. */
#include "render/page/blocks.h"

static const Font SECTION_FONT = {.size = 12.5, .face = FACE_MEDIUM, .tabular = true};
static const Font BLOCK_FONT = {.size = 12, .tabular = true};

enum {
    THREE_COLUMNS_MOST_WIDTH = 1000,
    COLUMN_GAP = 28,
    ROW_HEIGHT = 23,
    NUMBER_WIDTH = 34,
    BLOCK_INDENT = 12,
    DETAILED_MOST_ROWS = 6,
    /* A longer list is set in several runs of columns, between which a page may break. */
    RUN_MOST_ROWS = 20
};

static const Item **list_bookmarks(const Flow *body, bool with_blocks, size_t *count)
{
    const Item **entries = NULL;
    *count = 0;
    for (size_t i = 0; i < body->strip_count; i++) {
        const Strip *strip = body->strips[i];
        for (size_t j = 0; j < strip->item_count; j++) {
            const Item *item = &strip->items[j];
            if (item->kind == ITEM_ANCHOR && item->text != NULL &&
                (item->is_section || with_blocks)) {
                entries = mem_append(entries, *count, sizeof(const Item *));
                entries[(*count)++] = item;
            }
        }
    }
    return entries;
}

static void set_entry(Flow *flow, Strip *strip, const Item *bookmark, Rect row)
{
    const Theme *theme = flow->theme;
    TextStyle style = {SECTION_FONT, theme->text};
    double indent = 0;
    if (!bookmark->is_section) {
        style = (TextStyle){BLOCK_FONT, theme->soft_text};
        indent = BLOCK_INDENT;
    }
    double height = font_line_height(style.font);
    double y = row.y + (row.height - height) / 2;
    Item number = {.kind = ITEM_PAGE_NUMBER,
                   .box = {rect_right(row) - NUMBER_WIDTH, y, NUMBER_WIDTH, height},
                   .color = theme->accent,
                   .text = "",
                   .target = bookmark->target,
                   .font = style.font};
    style.font.tabular = false;
    strip_text(
        flow, strip, (Spot){row.x + indent, y}, ALIGN_LEFT, style,
        font_fit(style.font, bookmark->text, row.width - indent - NUMBER_WIDTH, ELLIPSIS_END));
    strip_add(flow, strip, number);
    strip_box(flow, strip, (Rect){row.x, row.y, row.width, 0.75}, 0, theme->grid);
    strip_add(flow, strip, (Item){.kind = ITEM_LINK, .box = row, .target = bookmark->target});
}

/* A section's entry and those under it; 1 for any other entry. */
static size_t group_size(const Item **entries, size_t count)
{
    size_t size = 1;
    while (entries[0]->is_section && size < count && !entries[size]->is_section) {
        size++;
    }
    return size;
}

/* How many entries go in a column. A section that would fit in the next one is not split. */
static size_t column_size(const Item **entries, size_t count, size_t rows)
{
    size_t size = 0;
    while (size < count && size < rows) {
        size_t group = group_size(entries + size, count - size);
        size_t kept_together = group <= rows ? group : 2;
        if (size > 0 && size + kept_together > rows) {
            break;
        }
        size++;
    }
    return size;
}

static size_t fewest_rows(const Item **entries, size_t count, size_t columns)
{
    for (size_t rows = (count + columns - 1) / columns;; rows++) {
        size_t placed = 0;
        for (size_t column = 0; column < columns; column++) {
            placed += column_size(entries + placed, count - placed, rows);
        }
        if (placed == count) {
            return rows;
        }
    }
}

static void set_run(Flow *flow, const Item **entries, size_t count, size_t columns)
{
    size_t rows = fewest_rows(entries, count, columns);
    Strip *strip = flow_add(flow, GAP_BLOCK);
    strip->height = rows * ROW_HEIGHT;
    strip->break_cost = BREAK_BEFORE_SECTION;
    Rect row = {.width = (flow->width + COLUMN_GAP) / columns - COLUMN_GAP, .height = ROW_HEIGHT};
    for (size_t placed = 0; placed < count; row.x += row.width + COLUMN_GAP) {
        size_t size = column_size(entries + placed, count - placed, rows);
        for (size_t i = 0; i < size; i++) {
            row.y = i * ROW_HEIGHT;
            set_entry(flow, strip, entries[placed++], row);
        }
    }
}

void flow_contents(Flow *flow, const Flow *body)
{
    size_t columns = flow->width > THREE_COLUMNS_MOST_WIDTH ? 4 : 3;
    size_t count = 0;
    const Item **entries = list_bookmarks(body, true, &count);
    if (count > columns * DETAILED_MOST_ROWS) {
        free(entries);
        entries = list_bookmarks(body, false, &count);
    }
    columns = count == columns + 1 ? count : columns;
    flow_block_heading(flow, NULL, "Contents", NULL);
    size_t run = columns * RUN_MOST_ROWS;
    for (size_t first = 0; first < count; first += run) {
        set_run(flow, entries + first, count - first < run ? count - first : run, columns);
    }
    free(entries);
}
