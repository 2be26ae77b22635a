/* Findings as rows: how bad, what happened and what to do, and where to look. */
#include "render/page/blocks.h"

static const Font TONE_FONT = {.size = 12, .face = FACE_BOLD};
static const Font MESSAGE_FONT = {.size = 13, .face = FACE_MEDIUM};
static const Font ADVICE_FONT = {.size = 12};
static const Font SMALL_FONT = {.size = 11};
static const Font LINK_FONT = {.size = 12, .face = FACE_MEDIUM};

enum {
    TOP_FINDINGS_FEWEST = 2,
    TOP_FINDINGS_MOST = 7,
    TONE_WIDTH = 116,
    LINKS_WIDTH = 64,
    COLUMN_GAP = 12,
    ROW_PADDING = 7,
    SYMBOL_SIZE = 10,
    SYMBOL_INDENT = 16,
    TEXT_MOST_LINES = 12,
    POINTER_HEIGHT = 26
};

/* The top of a line in `font` that shares the baseline of a message's first line. */
static double first_line_top(Font font)
{
    return ROW_PADDING + font_baseline(MESSAGE_FONT) - font_baseline(font);
}

static double set_tone(Flow *flow, Strip *strip, const Finding *finding)
{
    const Theme *theme = flow->theme;
    Tone tone = tone_of_finding(finding);
    Spot at = {SYMBOL_INDENT, first_line_top(TONE_FONT)};
    Spot center = {SYMBOL_SIZE / 2.0, at.y + font_line_height(TONE_FONT) / 2};
    strip_tone_symbol(flow, strip, center, SYMBOL_SIZE, tone);
    strip_text(flow, strip, at, ALIGN_LEFT, (TextStyle){TONE_FONT, tone_color(theme, tone)},
               caption_finding_tone(finding));
    Rect area = {at.x, at.y + line_pitch(TONE_FONT), TONE_WIDTH - SYMBOL_INDENT - COLUMN_GAP, 0};
    TextStyle style = {SMALL_FONT, finding->status == FINDING_NEW ? theme->text : theme->soft_text};
    return strip_lines(flow, strip, area, style, caption_finding_origin(flow->document, finding),
                       2);
}

static void add_page_link(Flow *flow, Strip *strip, double y, const char *anchor)
{
    Rect box = {flow->width - LINKS_WIDTH, y, LINKS_WIDTH, font_line_height(LINK_FONT)};
    Item number = {.kind = ITEM_PAGE_NUMBER,
                   .box = box,
                   .color = flow->theme->accent,
                   .text = "Page ",
                   .target = anchor,
                   .font = LINK_FONT};
    strip_add(flow, strip, number);
}

static double set_links(Flow *flow, Strip *strip, const PrFinding *what, double text_bottom)
{
    double y = first_line_top(LINK_FONT);
    if (what->chart != NULL) {
        const char *anchor = anchor_of_block(what->chart);
        add_page_link(flow, strip, y, anchor);
        y += line_pitch(LINK_FONT);
        Rect row = {0, 0, flow->width, what->url != NULL ? y : text_bottom};
        strip_add(flow, strip, (Item){.kind = ITEM_LINK, .box = row, .target = anchor});
    }
    if (what->url != NULL) {
        TextStyle style = {LINK_FONT, flow->theme->accent};
        Rect box = strip_text(flow, strip, (Spot){flow->width, y}, ALIGN_RIGHT, style, "Open ↗");
        strip_add(flow, strip, (Item){.kind = ITEM_WEB_LINK, .box = box, .target = what->url});
        y += line_pitch(LINK_FONT);
    }
    return y;
}

/* `above` is the finding before it in its list, or NULL. */
static void set_finding(Flow *flow, Strip *strip, const Finding *finding, const Finding *above)
{
    const Theme *theme = flow->theme;
    const PrFinding *what = &finding->what;
    Rect area = {TONE_WIDTH, ROW_PADDING, flow->width - TONE_WIDTH, 0};
    area.width -= flow->paper ? LINKS_WIDTH + COLUMN_GAP / 2.0 : 0;
    TextStyle style = {MESSAGE_FONT, finding_is_open(finding) ? theme->text : theme->soft_text};
    area.y = strip_lines(flow, strip, area, style, caption_finding(finding), TEXT_MOST_LINES);
    const char *advice = caption_advice(flow->document, finding, above);
    style = (TextStyle){ADVICE_FONT, theme->soft_text};
    area.y = strip_lines(flow, strip, area, style, advice, TEXT_MOST_LINES);
    double bottom = fmax(area.y, set_tone(flow, strip, finding));
    if (flow->paper) {
        bottom = fmax(bottom, set_links(flow, strip, what, bottom));
    }
    strip->height = bottom + ROW_PADDING - 1;
    strip->break_cost = BREAK_IN_TABLE;
    /* A section's heading has a rule of its own. */
    if (above != NULL || finding == flow->document->listed) {
        strip_rule(flow, strip, 0, theme->grid);
    }
}

static void set_listed(Flow *flow, Strip *strip, const Finding *list, size_t number)
{
    set_finding(flow, strip, &list[number], number > 0 ? &list[number - 1] : NULL);
}

static double finding_height(Flow *flow, size_t number)
{
    Strip *trial = flow_new_strip(flow);
    set_listed(flow, trial, flow->document->listed, number);
    return trial->height;
}

static void point_to_rest(Flow *flow, size_t first)
{
    flow->strips[flow->strip_count - 1]->break_cost = BREAK_NEVER;
    Strip *strip = flow_add(flow, 0);
    strip->height = POINTER_HEIGHT;
    strip_rule(flow, strip, 0, flow->theme->grid);
    Rect area = {TONE_WIDTH, ROW_PADDING, flow->width - TONE_WIDTH - LINKS_WIDTH, 0};
    strip_lines(flow, strip, area, (TextStyle){LINK_FONT, flow->theme->soft_text},
                caption_more_findings(flow->document, first), 1);
    if (flow->paper) {
        add_page_link(flow, strip, ROW_PADDING, ANCHOR_MORE_FINDINGS);
        Rect row = {0, 0, flow->width, POINTER_HEIGHT};
        strip_add(flow, strip,
                  (Item){.kind = ITEM_LINK, .box = row, .target = ANCHOR_MORE_FINDINGS});
    }
}

static size_t count_fitting(Flow *flow, double room)
{
    const Document *document = flow->document;
    size_t total = document->listed_count;
    /* One finding left over would take no more room than the line that points to it. */
    size_t most = total <= TOP_FINDINGS_MOST + 1 ? total : TOP_FINDINGS_MOST;
    size_t count = 0;
    while (count < most) {
        room -= finding_height(flow, count);
        double needed = count + 1 < total ? POINTER_HEIGHT : 0;
        if (room < needed && count >= TOP_FINDINGS_FEWEST) {
            break;
        }
        count++;
    }
    return count;
}

size_t flow_top_findings(Flow *flow)
{
    const Document *document = flow->document;
    if (document->listed_count == 0) {
        return 0;
    }
    flow_block_heading(flow, NULL, TITLE_FINDINGS, NULL);
    const Strip *heading = flow->strips[flow->strip_count - 1];
    size_t count =
        count_fitting(flow, flow->page_height - flow->height - heading->gap - heading->height);
    for (size_t i = 0; i < count; i++) {
        Strip *strip = flow_add(flow, 0);
        set_listed(flow, strip, document->listed, i);
        strip->break_cost = i + 1 < count ? BREAK_NEVER : BREAK_BETWEEN_BLOCKS;
    }
    if (count < document->listed_count) {
        point_to_rest(flow, count);
    }
    return count;
}

static void flow_list(Flow *flow, const Finding *list, size_t count)
{
    flow->strips[flow->strip_count - 1]->height -= ROW_PADDING;
    for (size_t i = 0; i < count && !flow_exceeds(flow, 0); i++) {
        set_listed(flow, flow_add(flow, 0), list, i);
    }
}

void flow_more_findings(Flow *flow, size_t first)
{
    const Document *document = flow->document;
    if (first < document->listed_count) {
        flow_section_heading(flow, ANCHOR_MORE_FINDINGS, TITLE_MORE_FINDINGS);
        flow_list(flow, document->listed + first, document->listed_count - first);
    }
    if (document->muted_count > 0) {
        flow_section_heading(flow, ANCHOR_MUTED, TITLE_MUTED);
        flow_list(flow, document->muted, document->muted_count);
    }
}
