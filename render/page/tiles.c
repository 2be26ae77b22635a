/* Headline figures, in rows of equal cards whose parts line up. */
#include "render/page/blocks.h"

static const Font LABEL_FONT = {.size = 12, .face = FACE_MEDIUM};
static const Font FIGURE_FONT = {.size = 25, .face = FACE_BOLD};
static const Font CHANGE_FONT = {.size = 12, .face = FACE_BOLD};
static const Font SMALL_FONT = {.size = 11};
static const Font SPLIT_FONT = {.size = 10.5};
static const double FIGURE_MIN_SIZE = 14;

enum {
    TILE_GAP = 10,
    TILE_MIN_WIDTH = 140,
    TILE_PADDING = 12,
    TILE_RADIUS = 7,
    TILES_GAP_ABOVE = 12,
    LABEL_MOST_LINES = 2,
    NOTE_MOST_LINES = 3,
    WIDE_TILE = 262,
    TEXT_MOST_WIDTH = 230,
    TREND_LEAST_HEIGHT = 27,
    TREND_MOST_HEIGHT = 42,
    ARROW_SIZE = 8,
    WORD_GAP = 5
};

/* Sets one part of a tile from the top of `area`, and returns the y under it. */
typedef double (*TilePart)(Flow *flow, Strip *strip, const Tile *tile, Rect area);

static double set_label(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    TextStyle style = {LABEL_FONT, flow->theme->soft_text};
    return strip_lines(flow, strip, area, style, tile->label, LABEL_MOST_LINES);
}

/* A long figure is set smaller, on the same baseline. */
static double set_figure(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    Font font = FIGURE_FONT;
    double width = font_width(font, tile->text);
    if (width > area.width) {
        font.size = fmax(FIGURE_MIN_SIZE, floor(font.size * area.width / width));
    }
    Spot at = {area.x, area.y + font_baseline(FIGURE_FONT) - font_baseline(font)};
    strip_text(flow, strip, at, ALIGN_LEFT, (TextStyle){font, flow->theme->text},
               font_fit(font, tile->text, area.width, ELLIPSIS_MIDDLE));
    return area.y + font_line_height(FIGURE_FONT);
}

static double set_change(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    if (tile->change == NULL) {
        return area.y;
    }
    Color color = flow->theme->verdict[tile->verdict];
    Spot at = {area.x, area.y};
    int direction = tile_direction(tile);
    if (direction != 0) {
        Spot center = {at.x + ARROW_SIZE / 2.0, at.y + font_line_height(CHANGE_FONT) / 2};
        strip_symbol(flow, strip, center, ARROW_SIZE,
                     direction > 0 ? SYMBOL_TRIANGLE_UP : SYMBOL_TRIANGLE_DOWN, color);
        at.x += ARROW_SIZE + WORD_GAP;
    }
    const char *change = font_fit(CHANGE_FONT, tile->change, rect_right(area) - at.x, ELLIPSIS_END);
    Rect box = strip_text(flow, strip, at, ALIGN_LEFT, (TextStyle){CHANGE_FONT, color}, change);
    at.x = rect_right(box) + WORD_GAP;
    at.y += font_baseline(CHANGE_FONT) - font_baseline(SMALL_FONT);
    const char *previous = caption_tile_previous(tile);
    if (at.x + font_width(SMALL_FONT, previous) <= rect_right(area)) {
        TextStyle style = {SMALL_FONT, flow->theme->soft_text};
        strip_text(flow, strip, at, ALIGN_LEFT, style, previous);
    }
    return area.y + line_pitch(CHANGE_FONT);
}

static double set_remarks(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    area.y = set_change(flow, strip, tile, area);
    TextStyle style = {SMALL_FONT, flow->theme->soft_text};
    return strip_lines(flow, strip, area, style, tile->note, NOTE_MOST_LINES);
}

static double set_split(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    size_t count = tile->split.part_count;
    if (count == 0) {
        return area.y;
    }
    Run *runs = arena_allocate(flow->arena, count, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        runs[i] =
            (Run){caption_contribution(&tile->split, i), {SPLIT_FONT, flow->theme->soft_text}};
    }
    return strip_runs(flow, strip, area, runs, count);
}

static bool has_trend(const Tile *tile)
{
    size_t count = 0;
    return tile_trend(tile, &count) != NULL;
}

/* The colour of the change belongs to the comparison with the period before, which this line does
 * not show. */
static void set_trend(Flow *flow, Strip *strip, const Tile *tile, Rect box)
{
    Item item = {.kind = ITEM_SPARKLINE, .box = box, .color = flow->theme->accent};
    item.values = tile_trend(tile, &item.value_count);
    if (item.values != NULL) {
        strip_add(flow, strip, item);
    }
}

/* Labels and figures line up across the row. Under them each tile takes the room it needs, and
 * `bottoms` gets where that ends. */
static void set_texts(Flow *flow, Strip *strip, const Tile *tiles, size_t count, Rect first,
                      double step, double *bottoms)
{
    static const TilePart ALIGNED[] = {set_label, set_figure};
    for (size_t part = 0; part < PR_COUNT(ALIGNED); part++) {
        Rect area = first;
        for (size_t i = 0; i < count; i++, area.x += step) {
            first.y = fmax(first.y, ALIGNED[part](flow, strip, &tiles[i], area));
        }
    }
    for (size_t i = 0; i < count; i++) {
        Rect area = {first.x + i * step, first.y, first.width, 0};
        area.y = set_remarks(flow, strip, &tiles[i], area);
        bottoms[i] = set_split(flow, strip, &tiles[i], area);
    }
}

/* Trends stand on one line, and reach up to the text. In wide tiles they stand beside it. */
static void set_row(Flow *flow, Strip *strip, const Tile *tiles, size_t count, double tile_width)
{
    double step = tile_width + TILE_GAP;
    for (size_t i = 0; i < count; i++) {
        strip_box(flow, strip, (Rect){.x = i * step, .width = tile_width}, TILE_RADIUS,
                  flow->theme->surface);
    }
    bool is_wide = tile_width > WIDE_TILE;
    Rect inner = {TILE_PADDING, TILE_PADDING - 1, tile_width - 2 * TILE_PADDING, 0};
    Rect text = inner;
    text.width = is_wide ? fmin(TEXT_MOST_WIDTH, 0.58 * inner.width) : inner.width;
    double *bottoms = arena_allocate(flow->arena, count, sizeof *bottoms);
    set_texts(flow, strip, tiles, count, text, step, bottoms);
    double foot = 0;
    for (size_t i = 0; i < count; i++) {
        foot = fmax(foot, bottoms[i] + (has_trend(&tiles[i]) && !is_wide ? TREND_LEAST_HEIGHT : 0));
    }
    strip->height = foot + TILE_PADDING - 2;
    for (size_t i = 0; i < count; i++) {
        double top = fmax(is_wide ? TILE_PADDING : bottoms[i] + 3, foot - TREND_MOST_HEIGHT);
        double indent = is_wide ? text.width + TILE_PADDING : 0;
        set_trend(flow, strip, &tiles[i],
                  (Rect){inner.x + i * step + indent, top, inner.width - indent, foot - top});
        strip->items[i].box.height = strip->height;
        const char *anchor = anchor_of_reference(&tiles[i].reference);
        if (anchor != NULL) {
            strip_add(flow, strip, (Item){ITEM_LINK, .box = strip->items[i].box, .target = anchor});
        }
    }
}

void flow_tiles(Flow *flow, const Tile *tiles, size_t count)
{
    size_t most = (size_t)fmax(1, (flow->width + TILE_GAP) / (TILE_MIN_WIDTH + TILE_GAP));
    size_t rows = (count + most - 1) / most;
    size_t columns = count > 0 ? (count + rows - 1) / rows : 1;
    double width = (flow->width + TILE_GAP) / columns - TILE_GAP;
    if (count == 1 && !has_trend(tiles)) {
        width = fmin(width, WIDE_TILE);
    }
    for (size_t first = 0; first < count;) {
        size_t in_row = count - first < columns ? count - first : columns;
        Strip *strip = flow_add(flow, first == 0 ? TILES_GAP_ABOVE : TILE_GAP);
        set_row(flow, strip, tiles + first, in_row, width);
        first += in_row;
        strip->break_cost = first < count ? BREAK_IN_CHART : BREAK_BETWEEN_BLOCKS;
    }
}
