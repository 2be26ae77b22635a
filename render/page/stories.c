#include "render/page/stories.h"

#include "render/chart/evidence_plot.h"
#include "render/wording/page_one.h"

static const Font BADGE_FONT = {.size = 10, .face = FACE_BOLD};
static const Font CAPTION_FONT = {.size = 11, .face = FACE_MEDIUM};
/* Of the flow's width. */
static const double PLOT_SHARE = 0.27;

enum {
    PLOT_MOST_WIDTH = 240,
    PLOT_MOST_HEIGHT = 84,
    COLUMN_GAP = 24,
    /* Lines that are any longer are hard to read. On wide paper the advice gets a column. */
    ONE_COLUMN_MOST_WIDTH = 720,
    ARROW_WIDTH = 16,
    SYMBOL_SIZE = 11,
    BADGE_PADDING = 6,
    BADGE_GAP = 8,
    HEADLINE_MOST_LINES = 3,
    TEXT_MOST_LINES = 10
};

static double badge_width(const Story *story)
{
    const char *badge = caption_story_badge(story);
    return badge != NULL ? font_width(BADGE_FONT, badge) + 2 * BADGE_PADDING : 0;
}

static void set_badge(Flow *flow, Strip *strip, const Story *story, Spot left_middle)
{
    const Theme *theme = flow->theme;
    double height = font_line_height(BADGE_FONT);
    Rect pill = {left_middle.x, left_middle.y - height / 2 - 1.5, badge_width(story), height + 3};
    Color fill = story->status == FINDING_NEW ? theme->accent : theme->grid;
    strip_box(flow, strip, pill, pill.height / 2, fill);
    strip_text(flow, strip, (Spot){pill.x + BADGE_PADDING, pill.y + 1.5}, ALIGN_LEFT,
               (TextStyle){BADGE_FONT, theme_text_on(fill)}, caption_story_badge(story));
}

/* With the symbol before it and the badge after it. Returns the y under it. */
static double set_headline(Flow *flow, Strip *strip, const Story *story, Rect area, Font font)
{
    Spot center = {SYMBOL_SIZE / 2.0, area.y + font_line_height(font) / 2};
    strip_tone_symbol(flow, strip, center, SYMBOL_SIZE, tone_of_severity(story->severity));
    bool has_badge = badge_width(story) > 0;
    area.width -= has_badge ? badge_width(story) + BADGE_GAP : 0;
    double bottom = strip_lines(flow, strip, area, (TextStyle){font, flow->theme->text},
                                caption_story_headline(story), HEADLINE_MOST_LINES);
    if (has_badge) {
        Rect last = strip->items[strip->item_count - 1].box;
        set_badge(flow, strip, story,
                  (Spot){rect_right(last) + BADGE_GAP, last.y + last.height / 2});
    }
    return bottom;
}

static double set_facts(Flow *flow, Strip *strip, const Story *story, Rect area, double size)
{
    const Theme *theme = flow->theme;
    Font bold = {.size = size, .face = FACE_BOLD};
    TextStyle plain = {{.size = size}, theme->soft_text};
    bool has_link = flow->paper && story->url != NULL;
    const Run runs[] = {
        {caption_severity(story->severity), {bold, theme->severity[story->severity]}},
        {caption_story_cost(story), {bold, theme->text}},
        {story->whom, plain},
        {story->since_text, plain},
        {has_link ? "Open ↗" : NULL, {{.size = size, .face = FACE_MEDIUM}, theme->accent}},
    };
    double bottom = strip_runs(flow, strip, area, runs, PR_COUNT(runs));
    if (has_link) {
        Rect box = strip->items[strip->item_count - 1].box;
        strip_add(flow, strip, (Item){.kind = ITEM_WEB_LINK, .box = box, .target = story->url});
    }
    return bottom;
}

static double set_advice(Flow *flow, Strip *strip, const Story *story, Rect area, Font font)
{
    if (story->advice == NULL) {
        return area.y;
    }
    TextStyle arrow = {{.size = font.size, .face = FACE_BOLD}, flow->theme->accent};
    strip_text(flow, strip, (Spot){area.x, area.y}, ALIGN_LEFT, arrow, "→");
    area.x += ARROW_WIDTH;
    area.width -= ARROW_WIDTH;
    return strip_lines(flow, strip, area, (TextStyle){font, flow->theme->soft_text}, story->advice,
                       TEXT_MOST_LINES);
}

static double set_text(Flow *flow, Strip *strip, const Story *story, Rect area, double size)
{
    Font font = {.size = size};
    area.y = set_headline(flow, strip, story, area, (Font){.size = size + 2.5, .face = FACE_BOLD});
    area.y = set_facts(flow, strip, story, area, size - 1) + 3;
    const char *body = caption_story_body(story);
    Rect advice = area;
    bool is_beside =
        flow->paper && area.width > ONE_COLUMN_MOST_WIDTH && body != NULL && story->advice != NULL;
    if (is_beside) {
        area.width = 0.54 * (area.width - COLUMN_GAP);
        advice.x += area.width + COLUMN_GAP;
        advice.width -= area.width + COLUMN_GAP;
    } else {
        advice.width = area.width = fmin(area.width, ONE_COLUMN_MOST_WIDTH);
    }
    double bottom =
        strip_lines(flow, strip, area, (TextStyle){font, flow->theme->text}, body, TEXT_MOST_LINES);
    advice.y = is_beside ? advice.y : bottom + 2;
    return fmax(bottom, set_advice(flow, strip, story, advice, font));
}

static void set_plot(Flow *flow, Strip *strip, const Story *story, Rect box)
{
    const EvidencePlot *plot = evidence_place(flow->arena, flow->document, story, box);
    Color color = flow->theme->severity[story->severity];
    strip_add(flow, strip,
              (Item){ITEM_EVIDENCE, color, plot->area, .plot = plot, .theme = flow->theme});
    for (size_t i = 0; i < plot->label_count; i++) {
        const EvidenceLabel *label = &plot->labels[i];
        TextStyle style = {label->font, label->is_stressed ? color : flow->theme->faint_text};
        strip_text(flow, strip, (Spot){label->box.x, label->box.y}, ALIGN_LEFT, style, label->text);
    }
}

/* The right column, level with the text in `area`. Returns the y under it. */
static double set_evidence(Flow *flow, Strip *strip, const Story *story, Rect area, double least)
{
    double caption_width = area.width - (flow->paper ? PAGE_LINK_WIDTH : 0);
    strip_text(flow, strip, (Spot){area.x, area.y}, ALIGN_LEFT,
               (TextStyle){CAPTION_FONT, flow->theme->soft_text},
               font_fit(CAPTION_FONT, caption_evidence(story), caption_width, ELLIPSIS_END));
    double top = area.y + line_pitch(CAPTION_FONT) + 2;
    Rect box = {area.x, top, area.width, clamp(rect_bottom(area) - top, least, PLOT_MOST_HEIGHT)};
    set_plot(flow, strip, story, box);
    return rect_bottom(box);
}

void strip_story(Flow *flow, Strip *strip, const Story *story, Density density)
{
    double plot_width = fmin(PLOT_MOST_WIDTH, round(PLOT_SHARE * flow->width));
    double right = story_has_plot(story) ? plot_width + COLUMN_GAP : PAGE_LINK_WIDTH + COLUMN_GAP;
    Rect area = {STORY_INDENT, density.padding + 1, flow->width - STORY_INDENT - right, 0};
    double bottom = set_text(flow, strip, story, area, density.text_size);
    double caption_y = area.y + 3;
    double plot_bottom = 0;
    if (story_has_plot(story)) {
        Rect column = {flow->width - plot_width, caption_y, plot_width, bottom - caption_y - 2};
        plot_bottom = set_evidence(flow, strip, story, column, density.plot_height);
    }
    strip->height = round(fmax(bottom, plot_bottom) + density.padding - 2);
    Spot link = {story->url != NULL ? rect_right(area) : 0, caption_y};
    strip_page_link(flow, strip, link, anchor_of_reference(&story->reference));
}

void strip_story_line(Flow *flow, Strip *strip, const Story *story, Density density)
{
    const double padding = 6;
    Font font = {.size = density.text_size, .face = FACE_MEDIUM};
    double link_width = flow->paper ? PAGE_LINK_WIDTH + BADGE_GAP : 0;
    const char *cost = story->cost != NULL
                           ? font_fit(CAPTION_FONT, story->cost, flow->width / 3, ELLIPSIS_END)
                           : NULL;
    double right = link_width + font_width(CAPTION_FONT, cost);
    Rect area = {STORY_INDENT, padding, flow->width - STORY_INDENT - right - COLUMN_GAP, 0};
    double bottom = set_headline(flow, strip, story, area, font);
    double y = padding + font_baseline(font) - font_baseline(CAPTION_FONT);
    strip_text(flow, strip, (Spot){flow->width - link_width, y}, ALIGN_RIGHT,
               (TextStyle){CAPTION_FONT, flow->theme->soft_text}, cost);
    strip->height = round(bottom + padding - 2);
    strip_page_link(flow, strip, (Spot){0, y}, anchor_of_reference(&story->reference));
}
