/* The list of all findings at the back: how bad, what happened, what to do, where to look. */
#include "render/page/blocks.h"
#include "render/wording/page_one.h"

static const Font TONE_FONT = {.size = 11, .face = FACE_BOLD};
static const Font MESSAGE_FONT = {.size = 12};
static const Font SMALL_FONT = {.size = 11};

enum {
    TONE_WIDTH = 150,
    COLUMN_GAP = 12,
    ROW_PADDING = 6,
    SYMBOL_SIZE = 9,
    SYMBOL_INDENT = 16,
    TEXT_MOST_LINES = 12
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
    const Run runs[] = {
        {caption_finding_tone(finding), {TONE_FONT, tone_color(theme, tone)}},
        {caption_finding_origin(flow->document, finding),
         {SMALL_FONT, finding->status == FINDING_NEW ? theme->text : theme->soft_text}},
    };
    Rect area = {at.x, at.y, TONE_WIDTH - SYMBOL_INDENT - COLUMN_GAP, 0};
    return strip_runs(flow, strip, area, runs, PR_COUNT(runs));
}

static double set_links(Flow *flow, Strip *strip, const PrFinding *what)
{
    double y = first_line_top(SMALL_FONT);
    if (what->chart != NULL) {
        strip->height = y + line_pitch(SMALL_FONT);
        strip_page_link(flow, strip, (Spot){0, y}, anchor_of_block(what->chart));
        y = strip->height;
    }
    if (what->url != NULL) {
        TextStyle style = {SMALL_FONT, flow->theme->accent};
        Rect box = strip_text(flow, strip, (Spot){flow->width, y}, ALIGN_RIGHT, style, "Open ↗");
        strip_add(flow, strip, (Item){.kind = ITEM_WEB_LINK, .box = box, .target = what->url});
        y += line_pitch(SMALL_FONT);
    }
    return y;
}

/* `above` is the finding before it in its list, or NULL. */
static void set_finding(Flow *flow, const Finding *finding, const Finding *above)
{
    const Theme *theme = flow->theme;
    Strip *strip = flow_add(flow, 0);
    Rect area = {TONE_WIDTH, ROW_PADDING, flow->width - TONE_WIDTH, 0};
    area.width -= flow->paper ? PAGE_LINK_WIDTH + COLUMN_GAP : 0;
    TextStyle style = {MESSAGE_FONT, finding_is_open(finding) ? theme->text : theme->soft_text};
    area.y = strip_lines(flow, strip, area, style, caption_finding(finding), TEXT_MOST_LINES);
    const char *advice = caption_advice(flow->document, finding, above);
    style = (TextStyle){SMALL_FONT, theme->soft_text};
    area.y = strip_lines(flow, strip, area, style, advice, TEXT_MOST_LINES);
    double bottom = fmax(area.y, set_tone(flow, strip, finding));
    if (flow->paper) {
        bottom = fmax(bottom, set_links(flow, strip, &finding->what));
    }
    strip->height = bottom + ROW_PADDING - 2;
    strip->break_cost = BREAK_IN_TABLE;
    /* A section's heading has a rule of its own. */
    if (above != NULL) {
        strip_rule(flow, strip, 0, theme->grid);
    }
}

static void flow_list(Flow *flow, const Finding *list, size_t count)
{
    flow->strips[flow->strip_count - 1]->height -= ROW_PADDING;
    for (size_t i = 0; i < count && !flow_exceeds(flow, 0); i++) {
        set_finding(flow, &list[i], i > 0 ? &list[i - 1] : NULL);
    }
}

void flow_findings(Flow *flow, size_t told)
{
    const Document *document = flow->document;
    if (needs_finding_list(document, told)) {
        flow_section_heading(flow, ANCHOR_FINDINGS, TITLE_FINDINGS);
        flow_list(flow, document->listed, document->listed_count);
    }
    if (document->muted_count > 0) {
        flow_section_heading(flow, ANCHOR_MUTED, TITLE_MUTED);
        flow_list(flow, document->muted, document->muted_count);
    }
}
