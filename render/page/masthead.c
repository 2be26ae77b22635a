/* The head of page one, and notices. */
#include "render/page/blocks.h"
#include "render/page/stories.h"
#include "render/wording/page_one.h"

static const Font TITLE_FONT = {.size = 30, .face = FACE_BOLD};
static const Font LONG_TITLE_FONT = {.size = 24, .face = FACE_BOLD};
static const Font SUBTITLE_FONT = {.size = 15};
static const Font BYLINE_FONT = {.size = 13, .face = FACE_MEDIUM};
static const Font LEAD_FONT = {.size = 18, .face = FACE_BOLD};
static const Font OPENING_FONT = {.size = 14};
static const Font NOTICE_TITLE_FONT = {.size = 14, .face = FACE_BOLD};
static const Font PANEL_FONT = {.size = 13};

enum {
    LOGO_MAX_WIDTH = 170,
    LOGO_MAX_HEIGHT = 52,
    LOGO_CLEARANCE = 28,
    TITLE_MOST_LINES = 3,
    RULE_GAP = 5,
    OPENING_GAP = 14,
    OPENING_MOST_LINES = 5,
    PANEL_GAP = 18,
    PANEL_PADDING = 14,
    PANEL_RADIUS = 7,
    PANEL_INDENT = 40,
    PANEL_MOST_LINES = 20,
    SYMBOL_SIZE = 12
};

static void set_title(Flow *flow, double logo_aspect)
{
    const Document *document = flow->document;
    const Theme *theme = flow->theme;
    Strip *strip = flow_add(flow, 0);
    Item bookmark = {
        .kind = ITEM_ANCHOR, .target = ANCHOR_SUMMARY, .text = TITLE_SUMMARY, .is_section = true};
    strip_add(flow, strip, bookmark);
    Rect area = {.width = flow->width};
    if (logo_aspect > 0) {
        double width = fmin(LOGO_MAX_WIDTH, LOGO_MAX_HEIGHT * logo_aspect);
        Rect box = {flow->width - width, 0, width, width / logo_aspect};
        strip_add(flow, strip, (Item){.kind = ITEM_LOGO, .box = box});
        strip->height = box.height;
        area.width -= width + LOGO_CLEARANCE;
    }
    double heading = font_width(TITLE_FONT, caption_title(document));
    bool is_byline_beside =
        logo_aspect == 0 &&
        heading + 2 * LOGO_CLEARANCE + font_width(BYLINE_FONT, caption_byline(document)) <=
            flow->width;
    Font font = heading > area.width ? LONG_TITLE_FONT : TITLE_FONT;
    area.y = strip_lines(flow, strip, area, (TextStyle){font, theme->text}, caption_title(document),
                         TITLE_MOST_LINES);
    area.y = strip_lines(flow, strip, area, (TextStyle){SUBTITLE_FONT, theme->soft_text},
                         document->subtitle, TITLE_MOST_LINES);
    TextStyle style = {BYLINE_FONT, theme->soft_text};
    if (is_byline_beside) {
        Spot at = {flow->width, font_baseline(TITLE_FONT) - font_baseline(BYLINE_FONT)};
        strip_text(flow, strip, at, ALIGN_RIGHT, style, caption_byline(document));
    } else {
        area.y += document->subtitle != NULL ? 4 : 0;
        area.y = strip_lines(flow, strip, area, style, caption_byline(document), TITLE_MOST_LINES);
    }
    area.y += RULE_GAP;
    strip->height = fmax(strip->height + RULE_GAP, area.y) + 1;
    strip_rule(flow, strip, strip->height - 1, theme->border);
}

/* A tinted strip, whose height is that of its content so far. */
static Strip *open_panel(Flow *flow, double gap, Tone tone)
{
    Strip *strip = flow_add(flow, gap);
    strip_box(flow, strip, (Rect){.width = flow->width}, PANEL_RADIUS,
              tone_tint(flow->theme, tone));
    strip->height = PANEL_PADDING;
    return strip;
}

static void mark_next_line(Flow *flow, Strip *panel, Font font, Tone tone)
{
    Spot center = {PANEL_INDENT / 2.0 + 1, panel->height + font_line_height(font) / 2};
    strip_tone_symbol(flow, panel, center, SYMBOL_SIZE, tone);
}

static void add_panel_text(Flow *flow, Strip *panel, Font font, const char *text)
{
    Rect area = {PANEL_INDENT, panel->height, flow->width - PANEL_INDENT - PANEL_PADDING, 0};
    TextStyle style = {font, flow->theme->text};
    panel->height = strip_lines(flow, panel, area, style, text, PANEL_MOST_LINES) + 2;
}

static void close_panel(Strip *panel)
{
    panel->height += PANEL_PADDING - 4;
    panel->items[0].box.height = panel->height;
}

static void set_opening(Flow *flow)
{
    const PageOne *page = &flow->document->page_one;
    const Theme *theme = flow->theme;
    Strip *strip = flow_add(flow, OPENING_GAP);
    Spot center = {SYMBOL_SIZE / 2.0 + 0.5, font_line_height(LEAD_FONT) / 2};
    strip_tone_symbol(flow, strip, center, SYMBOL_SIZE + 1, tone_of_report(flow->document));
    Rect area = {STORY_INDENT, 0, flow->width - STORY_INDENT, 0};
    area.y = strip_lines(flow, strip, area, (TextStyle){LEAD_FONT, theme->text}, page->opening[0],
                         OPENING_MOST_LINES);
    strip->height = strip_lines(flow, strip, area, (TextStyle){OPENING_FONT, theme->text},
                                caption_opening_rest(page), OPENING_MOST_LINES);
    strip->break_cost = BREAK_IF_NEED_BE;
}

void flow_masthead(Flow *flow, double logo_aspect)
{
    set_title(flow, logo_aspect);
    set_opening(flow);
}

void flow_notice(Flow *flow, const Block *notice)
{
    Tone tone = tone_of_severity(notice->severity);
    Strip *panel = open_panel(flow, PANEL_GAP, tone);
    mark_next_line(flow, panel, notice->title != NULL ? NOTICE_TITLE_FONT : PANEL_FONT, tone);
    if (notice->title != NULL) {
        add_panel_text(flow, panel, NOTICE_TITLE_FONT, notice->title);
    }
    if (notice->text != NULL) {
        add_panel_text(flow, panel, PANEL_FONT, notice->text);
    }
    close_panel(panel);
}
