/* Fitting the stories and the closing lines on the first page. */
#include "render/wording/page_one.h"
#include "render/page/blocks.h"
#include "render/page/stories.h"

/* From airy to tight. The page takes the first in which every leading story fits. */
static const Density DENSITIES[] = {
    {12.5, 16, 64}, {12.5, 12, 60}, {12, 10, 54}, {12, 7, 48}, {11.5, 6, 44}};
/* For when none does, as crowding would not help. */
static const Density *const USUAL = &DENSITIES[2];

static const Font LABEL_FONT = {.size = 11, .face = FACE_BOLD};
static const Font CLOSING_FONT = {.size = 11};

enum {
    GAP_ABOVE = 14,
    GAP_UNDER_TILES = 8,
    MOST_HEADLINES = 3,
    MOST_NOTES = 3,
    CLOSING_PADDING = 5,
    CLOSING_INDENT = 104,
    CLOSING_MOST_LINES = 3,
    SYMBOL_SIZE = 9
};

/* The first `told` stories are set in full, and the others up to `shown` as a line each. */
typedef struct Plan {
    Density density;
    size_t told;
    size_t shown;
} Plan;

static void set_closing_line(Flow *flow, Strip *strip, const ClosingLine *line, bool is_first)
{
    const Theme *theme = flow->theme;
    double y = is_first ? 2 * CLOSING_PADDING : 0;
    if (is_first) {
        strip_rule(flow, strip, 0, theme->border);
    }
    if (line->is_marked) {
        Spot center = {SYMBOL_SIZE / 2.0 + 1, y + font_line_height(LABEL_FONT) / 2};
        strip_tone_symbol(flow, strip, center, SYMBOL_SIZE, line->tone);
    }
    strip_text(flow, strip, (Spot){STORY_INDENT, y}, ALIGN_LEFT,
               (TextStyle){LABEL_FONT, theme->text}, line->label);
    Rect area = {CLOSING_INDENT, y, flow->width - CLOSING_INDENT - PAGE_LINK_WIDTH, 0};
    strip->height = strip_lines(flow, strip, area, (TextStyle){CLOSING_FONT, theme->soft_text},
                                line->text, CLOSING_MOST_LINES) +
                    2;
    strip_page_link(flow, strip, (Spot){0, y}, line->anchor);
}

static Strip *add_strip(Flow *flow, bool is_first)
{
    Strip *strip = flow_add(flow, is_first ? GAP_ABOVE : 0);
    strip->break_cost = BREAK_IF_NEED_BE;
    return strip;
}

static void set_plan(Flow *flow, Plan plan)
{
    const Story *stories = flow->document->page_one.stories;
    for (size_t i = 0; i < plan.shown && !flow_exceeds(flow, 0); i++) {
        Strip *strip = add_strip(flow, i == 0);
        if (i > 0 || flow->document->tile_count == 0) {
            strip_rule(flow, strip, 0, flow->theme->grid);
        } else {
            strip->gap = GAP_UNDER_TILES;
        }
        (i < plan.told ? strip_story : strip_story_line)(flow, strip, &stories[i], plan.density);
    }
    ClosingLine lines[MOST_CLOSING_LINES];
    size_t count = closing_lines(flow->document, plan.told, plan.shown, lines);
    for (size_t i = 0; i < count; i++) {
        set_closing_line(flow, add_strip(flow, i + plan.shown == 0), &lines[i], i == 0);
    }
}

static double used_height(const Flow *flow)
{
    const Strip *last = flow->strips[flow->strip_count - 1];
    return flow->height + last->gap + last->height;
}

/* Tries it on a flow that starts with a stand-in for what is set so far. A sheet has no foot, but
 * its reader has no more time, so it gets the room of a tall page. */
static bool fits(const Flow *flow, Plan plan)
{
    const double sheet_room = 1400;
    PrArena arena = {0};
    Flow trial = {&arena, flow->document, flow->theme, flow->width, .paper = flow->paper};
    trial.max_height = flow->paper ? flow->page_height : sheet_room;
    flow_add(&trial, 0)->height = used_height(flow);
    set_plan(&trial, plan);
    bool does_fit = used_height(&trial) <= trial.max_height;
    arena_release(&arena);
    return does_fit;
}

static size_t at_most(size_t count, size_t most)
{
    return count < most ? count : most;
}

/* Tells as many as leave room for the headlines of the next few, and at least one. */
static Plan plan_crowded(const Flow *flow, size_t leading)
{
    Plan plan = {*USUAL, 1, 1};
    while (plan.told < leading &&
           fits(flow,
                (Plan){*USUAL, plan.told + 1, at_most(leading, plan.told + 1 + MOST_HEADLINES)})) {
        plan.shown = ++plan.told;
    }
    return plan;
}

static Plan choose_plan(const Flow *flow)
{
    const PageOne *page = &flow->document->page_one;
    size_t leading = leading_story_count(page);
    Plan plan = {DENSITIES[0], leading, leading};
    for (size_t next = 1; leading > 0 && !fits(flow, plan); next++) {
        if (next == PR_COUNT(DENSITIES)) {
            plan = plan_crowded(flow, leading);
            break;
        }
        plan.density = DENSITIES[next];
    }
    size_t most = at_most(page->story_count, leading + MOST_NOTES);
    while (plan.shown < most && fits(flow, (Plan){plan.density, plan.told, plan.shown + 1})) {
        plan.shown++;
    }
    return plan;
}

/* Room that is left over goes between the stories. */
static Plan loosened(const Flow *flow, Plan plan)
{
    for (Plan looser = plan; looser.density.padding <= DENSITIES[0].padding && fits(flow, looser);
         looser.density.padding++) {
        plan = looser;
    }
    return plan;
}

size_t flow_stories(Flow *flow)
{
    Plan plan = loosened(flow, choose_plan(flow));
    flow->strips[flow->strip_count - 1]->break_cost = BREAK_IF_NEED_BE;
    set_plan(flow, plan);
    return plan.told;
}

void flow_more_stories(Flow *flow, size_t told)
{
    const PageOne *page = &flow->document->page_one;
    size_t pressing = pressing_story_count(page);
    if (told >= pressing) {
        return;
    }
    flow_section_heading(flow, ANCHOR_MORE_STORIES, TITLE_MORE_STORIES);
    flow->strips[flow->strip_count - 1]->height -= GAP_UNDER_HEADING;
    for (size_t i = told; i < pressing && !flow_exceeds(flow, 0); i++) {
        Strip *strip = flow_add(flow, 0);
        if (i > told) {
            strip_rule(flow, strip, 0, flow->theme->grid);
        }
        strip_story(flow, strip, &page->stories[i], *USUAL);
    }
}
