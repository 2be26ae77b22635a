#include "render/page/flow.h"

static const Font SECTION_FONT = {.size = 21, .face = FACE_BOLD};
static const Font BLOCK_FONT = {.size = 15, .face = FACE_BOLD};
static const Font NOTE_FONT = {.size = 12};
static const Font PAGE_LINK_FONT = {.size = 11, .face = FACE_MEDIUM};
static const double LEADING = 1.42;
static const double TINT = 0.08;

enum { HEADING_MOST_LINES = 3, NOTE_MOST_LINES = 8, GAP_UNDER_BLOCK_HEADING = 8 };

Strip *flow_new_strip(Flow *flow)
{
    Strip *strip = arena_allocate(flow->arena, 1, sizeof *strip);
    strip->break_cost = BREAK_BETWEEN_BLOCKS;
    return strip;
}

Strip *flow_add(Flow *flow, double gap)
{
    Strip *strip = flow_new_strip(flow);
    if (flow->strip_count > 0) {
        const Strip *previous = flow->strips[flow->strip_count - 1];
        flow->height += previous->gap + previous->height;
        strip->gap = previous->break_cost >= BREAK_NEVER ? 0 : gap;
    }
    flow->strips = arena_append(flow->arena, flow->strips, flow->strip_count, sizeof(Strip *));
    flow->strips[flow->strip_count++] = strip;
    return strip;
}

bool flow_exceeds(const Flow *flow, double more)
{
    return flow->height + more > flow->max_height;
}

void flow_section_heading(Flow *flow, const char *anchor, const char *title)
{
    if (flow->strip_count > 0) {
        flow->strips[flow->strip_count - 1]->break_cost = BREAK_BEFORE_SECTION;
    }
    if (title == NULL) {
        return;
    }
    Strip *strip = flow_add(flow, GAP_SECTION);
    strip_add(flow, strip,
              (Item){.kind = ITEM_ANCHOR, .target = anchor, .text = title, .is_section = true});
    TextStyle style = {SECTION_FONT, flow->theme->text};
    double y =
        strip_lines(flow, strip, (Rect){.width = flow->width}, style, title, HEADING_MOST_LINES);
    strip_box(flow, strip, (Rect){0, y + 3, flow->width, 1.5}, 0, flow->theme->accent);
    strip->height = y + 5 + GAP_UNDER_HEADING;
    strip->break_cost = BREAK_NEVER;
}

void flow_block_heading(Flow *flow, const char *anchor, const char *title, const char *note)
{
    Strip *strip = flow_add(flow, GAP_BLOCK);
    if (anchor != NULL) {
        strip_add(flow, strip, (Item){.kind = ITEM_ANCHOR, .target = anchor, .text = title});
    }
    Rect area = {.width = flow->width};
    area.y = strip_lines(flow, strip, area, (TextStyle){BLOCK_FONT, flow->theme->text}, title,
                         HEADING_MOST_LINES);
    area.y = strip_lines(flow, strip, area, (TextStyle){NOTE_FONT, flow->theme->soft_text}, note,
                         NOTE_MOST_LINES);
    strip->height = area.y > 0 ? area.y + GAP_UNDER_BLOCK_HEADING : 0;
    strip->break_cost = BREAK_NEVER;
}

void strip_add(Flow *flow, Strip *strip, Item item)
{
    strip->items = arena_append(flow->arena, strip->items, strip->item_count, sizeof item);
    strip->items[strip->item_count++] = item;
}

void strip_box(Flow *flow, Strip *strip, Rect box, double radius, Color color)
{
    strip_add(flow, strip, (Item){.kind = ITEM_BOX, .box = box, .color = color, .radius = radius});
}

void strip_rule(Flow *flow, Strip *strip, double y, Color color)
{
    strip_box(flow, strip, (Rect){0, y, flow->width, 0.75}, 0, color);
}

void strip_symbol(Flow *flow, Strip *strip, Spot center, double size, Symbol symbol, Color color)
{
    Rect box = {center.x - size / 2, center.y - size / 2, size, size};
    strip_add(flow, strip,
              (Item){.kind = ITEM_SYMBOL, .box = box, .color = color, .symbol = symbol});
}

void strip_tone_symbol(Flow *flow, Strip *strip, Spot center, double size, Tone tone)
{
    static const Symbol SYMBOLS[] = {[TONE_INFO] = SYMBOL_DOT,
                                     [TONE_WARNING] = SYMBOL_TRIANGLE_UP,
                                     [TONE_CRITICAL] = SYMBOL_DIAMOND,
                                     [TONE_GOOD] = SYMBOL_TICK};
    strip_symbol(flow, strip, center, size, SYMBOLS[tone], tone_color(flow->theme, tone));
}

Rect strip_text(Flow *flow, Strip *strip, Spot at, Align align, TextStyle style, const char *text)
{
    Rect box = {at.x, at.y, font_width(style.font, text), font_line_height(style.font)};
    if (align != ALIGN_LEFT) {
        box.x -= align == ALIGN_RIGHT ? box.width : box.width / 2;
    }
    if (box.width > 0) {
        Item item = {
            .kind = ITEM_TEXT, .box = box, .color = style.color, .text = text, .font = style.font};
        strip_add(flow, strip, item);
    }
    return box;
}

double strip_lines(Flow *flow, Strip *strip, Rect area, TextStyle style, const char *text,
                   size_t most)
{
    size_t count = 0;
    const char **lines = font_wrap(style.font, text, area.width, most, &count);
    for (size_t i = 0; i < count; i++) {
        strip_text(flow, strip, (Spot){area.x, area.y}, ALIGN_LEFT, style, lines[i]);
        area.y += line_pitch(style.font);
    }
    free(lines);
    return area.y;
}

double strip_runs(Flow *flow, Strip *strip, Rect area, const Run *runs, size_t count)
{
    TextStyle dot = {{.size = runs[0].style.font.size}, flow->theme->faint_text};
    double gap = 1.15 * dot.font.size;
    double x = area.x;
    double bottom = area.y;
    for (const Run *run = runs; run < runs + count; run++) {
        double width = font_width(run->style.font, run->text);
        if (width == 0) {
            continue;
        }
        if (x > area.x && x + gap + width <= rect_right(area)) {
            double y = bottom - line_pitch(dot.font);
            strip_text(flow, strip, (Spot){x + gap / 2, y}, ALIGN_CENTER, dot, "·");
            strip_text(flow, strip, (Spot){x + gap, y}, ALIGN_LEFT, run->style, run->text);
        } else {
            area.y = bottom;
            bottom = strip_lines(flow, strip, area, run->style, run->text, 2);
        }
        x = rect_right(strip->items[strip->item_count - 1].box);
    }
    return bottom;
}

void strip_page_link(Flow *flow, Strip *strip, Spot at, const char *anchor)
{
    if (!flow->paper || anchor == NULL) {
        return;
    }
    Rect box = {flow->width - PAGE_LINK_WIDTH, at.y, PAGE_LINK_WIDTH,
                font_line_height(PAGE_LINK_FONT)};
    strip_add(flow, strip,
              (Item){ITEM_PAGE_NUMBER, flow->theme->accent, box, "Page ", anchor,
                     .font = PAGE_LINK_FONT});
    Rect whole = {at.x, 0, flow->width - at.x, strip->height};
    strip_add(flow, strip, (Item){.kind = ITEM_LINK, .box = whole, .target = anchor});
}

double line_pitch(Font font)
{
    return fmax(round(font.size * LEADING), ceil(font_line_height(font)));
}

Color tone_color(const Theme *theme, Tone tone)
{
    static const PrSeverity SEVERITIES[] = {
        [TONE_INFO] = PR_INFO, [TONE_WARNING] = PR_WARNING, [TONE_CRITICAL] = PR_CRITICAL};
    return tone == TONE_GOOD ? theme->verdict[VERDICT_BETTER] : theme->severity[SEVERITIES[tone]];
}

Color tone_tint(const Theme *theme, Tone tone)
{
    return color_mix(theme->background, tone_color(theme, tone), TINT);
}
