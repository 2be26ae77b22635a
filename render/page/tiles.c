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
    SPARKLINE_HEIGHT = 26,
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

static double set_trend(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    size_t count = 0;
    const double *values = tile_trend(tile, &count);
    if (values == NULL) {
        return area.y;
    }
    const Theme *theme = flow->theme;
    Item item = {
        .kind = ITEM_SPARKLINE,
        .box = {area.x, area.y + 3, area.width, SPARKLINE_HEIGHT},
        .color = tile->verdict == VERDICT_NEUTRAL ? theme->accent : theme->verdict[tile->verdict],
        .values = values,
        .value_count = count,
    };
    strip_add(flow, strip, item);
    return rect_bottom(item.box);
}

static double set_split(Flow *flow, Strip *strip, const Tile *tile, Rect area)
{
    size_t count = tile->split.part_count;
    if (count == 0) {
        return area.y;
    }
    Run *runs = arena_allocate(flow->arena, count, sizeof *runs);
    for (size_t i = 0; i < count; i++) {
        runs[i] = (Run){caption_contribution(&tile->split.parts[i]),
                        {SPLIT_FONT, flow->theme->soft_text}};
    }
    area.y += 5;
    return strip_runs(flow, strip, area, runs, count) - 2;
}

static void set_row(Flow *flow, Strip *strip, const Tile *tiles, size_t count, double tile_width)
{
    static const TilePart PARTS[] = {set_label, set_figure, set_remarks, set_trend, set_split};
    for (size_t i = 0; i < count; i++) {
        Rect card = {.x = i * (tile_width + TILE_GAP), .width = tile_width};
        strip_box(flow, strip, card, TILE_RADIUS, flow->theme->surface);
    }
    double y = TILE_PADDING;
    for (size_t part = 0; part < PR_COUNT(PARTS); part++) {
        Rect area = {TILE_PADDING, y, tile_width - 2 * TILE_PADDING, 0};
        for (size_t i = 0; i < count; i++) {
            y = fmax(y, PARTS[part](flow, strip, &tiles[i], area));
            area.x += tile_width + TILE_GAP;
        }
    }
    strip->height = y + TILE_PADDING - 2;
    for (size_t i = 0; i < count; i++) {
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
    for (size_t first = 0; first < count; rows--) {
        size_t in_row = (count - first + rows - 1) / rows;
        double width = (flow->width + TILE_GAP) / in_row - TILE_GAP;
        Strip *strip = flow_add(flow, first == 0 ? TILES_GAP_ABOVE : TILE_GAP);
        set_row(flow, strip, tiles + first, in_row, width);
        first += in_row;
        strip->break_cost = first < count ? BREAK_IN_CHART : BREAK_BETWEEN_BLOCKS;
    }
}
