/* A document set in one endless column, as strips that a page break may not cut. */
#ifndef RENDER_PAGE_FLOW_H
#define RENDER_PAGE_FLOW_H

#include "render/page/item.h"
#include "render/wording/captions.h"

/* What it costs to end a page after a strip, on the scale of breaks.c. */
enum {
    BREAK_BEFORE_SECTION = 0,
    BREAK_BETWEEN_BLOCKS = 25,
    BREAK_IN_TABLE = 45,
    BREAK_IN_PARAGRAPH = 50,
    BREAK_IN_CHART = 70,
    BREAK_AFTER_OPENING_TILES = 250,
    BREAK_IF_NEED_BE = 1000,
    BREAK_NEVER = 100000 /* unless what is kept together fits on no page */
};

typedef struct Strip {
    double gap; /* above it, unless it opens a page */
    double height;
    double shrink; /* how much shorter and taller it may be made; its charts follow */
    double stretch;
    double break_cost;
    /* If it opens a page, this stands above it: a table's headings again. */
    const struct Strip *lead_in;
    /* It is a further row of the previous strip's chart. If it opens a page, it is `reopening`
     * taller, for another title and axis. */
    bool joins;
    double reopening;
    Item *items; /* y is from the strip's top */
    size_t item_count;
} Strip;

typedef struct Flow {
    PrArena *arena; /* holds the strips and all they point to */
    const Document *document;
    const Theme *theme;
    double width;
    double page_height; /* the room for strips */
    bool paper;         /* pages have numbers and one size, and links work */
    double max_height;  /* of all strips together */
    double height;      /* of all strips but the last */
    Strip **strips;
    size_t strip_count;
} Flow;

typedef struct TextStyle {
    Font font;
    Color color;
} TextStyle;

enum { GAP_SECTION = 38, GAP_BLOCK = 26, GAP_UNDER_HEADING = 14 };

/* A strip that is not in the flow, to be a lead-in. */
Strip *flow_new_strip(Flow *flow);
/* The caller sets the height. The gap under a heading is the heading's, whatever is asked. */
Strip *flow_add(Flow *flow, double gap);
/* Whether `more` would take the flow past its limit, after which nothing more need be added. */
bool flow_exceeds(const Flow *flow, double more);

/* Either `anchor` or `title` may be NULL. */
void flow_section_heading(Flow *flow, const char *anchor, const char *title);
/* A smaller heading, with a note under it. Any of the three may be NULL. */
void flow_block_heading(Flow *flow, const char *anchor, const char *title, const char *note);

void strip_add(Flow *flow, Strip *strip, Item item);
void strip_box(Flow *flow, Strip *strip, Rect box, double radius, Color color);
/* A hairline across the flow. */
void strip_rule(Flow *flow, Strip *strip, double y, Color color);
/* Centred on `center`. */
void strip_symbol(Flow *flow, Strip *strip, Spot center, double size, Symbol symbol, Color color);
void strip_tone_symbol(Flow *flow, Strip *strip, Spot center, double size, Tone tone);

/* One line, whose top is at.y; `text` must outlive the flow. Returns its box. */
Rect strip_text(Flow *flow, Strip *strip, Spot at, Align align, TextStyle style, const char *text);
/* Wraps `text` to at most `most` lines from the top left of `area`, whose height is ignored.
 * Returns the y under the last line. */
double strip_lines(Flow *flow, Strip *strip, Rect area, TextStyle style, const char *text,
                   size_t most);
/* A phrase with a style of its own. */
typedef struct Run {
    const char *text; /* NULL leaves it out */
    TextStyle style;
} Run;

/* Sets phrases of one size between dots, and starts a new line rather than break one. Otherwise it
 * is like strip_lines. */
double strip_runs(Flow *flow, Strip *strip, Rect area, const Run *runs, size_t count);

enum { PAGE_LINK_WIDTH = 54 };

/* On paper, puts the page of `anchor`, which may be NULL, flush right at at.y. The strip becomes a
 * link to it, from at.x rightwards and down to its present height. */
void strip_page_link(Flow *flow, Strip *strip, Spot at, const char *anchor);
/* The distance between wrapped lines. */
double line_pitch(Font font);

Color tone_color(const Theme *theme, Tone tone);
/* A pale ground for text in that tone. */
Color tone_tint(const Theme *theme, Tone tone);

#endif
