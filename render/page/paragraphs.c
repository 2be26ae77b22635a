/* Text blocks: a strip for each line, filled word by word across the styles. */
#include "base/intern.h"
#include "document/prose.h"
#include "render/page/blocks.h"

static const Font BODY_FONT = {.size = 13.5};
static const Font CODE_FONT = {.size = 12, .face = FACE_MONO};

enum {
    MEASURE = 780, /* longer lines are hard to follow */
    LINE_HEIGHT = 20,
    GAP_ABOVE = 18,
    GAP_PARAGRAPH = 9,
    GAP_ITEM = 3,
    ITEM_INDENT = 24,
    MARKER_GAP = 7
};

typedef struct Setter {
    Flow *flow;
    Strip *line;
    double left;
    double right;
    double x;
} Setter;

static void start_line(Setter *setter, double gap)
{
    setter->line = flow_add(setter->flow, gap);
    setter->line->height = LINE_HEIGHT;
    setter->line->break_cost = BREAK_IN_PARAGRAPH;
    setter->x = setter->left;
}

static TextStyle span_style(const Theme *theme, const Span *span)
{
    TextStyle style = {span->code ? CODE_FONT : BODY_FONT, theme->text};
    if (span->bold && !span->code) {
        style.font.face = FACE_BOLD;
    }
    if (span->url != NULL) {
        style.color = theme->accent;
    }
    return style;
}

static void put_text(Setter *setter, const Span *span, const char *text)
{
    Flow *flow = setter->flow;
    TextStyle style = span_style(flow->theme, span);
    Spot at = {setter->x, font_baseline(BODY_FONT) - font_baseline(style.font)};
    Rect box = strip_text(flow, setter->line, at, ALIGN_LEFT, style, text);
    setter->x = rect_right(box);
    if (span->url != NULL && flow->paper) {
        Rect underline = {box.x, font_baseline(BODY_FONT) + 2, box.width, 0.6};
        strip_box(flow, setter->line, underline, 0, style.color);
        strip_add(flow, setter->line,
                  (Item){.kind = ITEM_WEB_LINK, .box = box, .target = span->url});
    }
}

/* The length of the spaces that start `text` and of the word after them. */
static size_t word_length(const char *text)
{
    size_t spaces = strspn(text, " ");
    return spaces + strcspn(text + spaces, " ");
}

static const char *copy_start(Setter *setter, const char *text, size_t size)
{
    return arena_copy(setter->flow->arena, (PrText){text, size});
}

static double start_width(Font font, const char *text, size_t size)
{
    char *start = mem_copy((PrText){text, size});
    double width = font_width(font, start);
    free(start);
    return width;
}

/* The length of the whole words at the start of `text` that fit in `room`. The last word of all
 * must leave room for `tail`. */
static size_t fitting_length(Font font, const char *text, double room, double tail)
{
    size_t size = 0;
    while (text[size] != '\0') {
        size_t longer = size + word_length(text + size);
        bool is_joined = text[longer] == '\0' && text[longer - 1] != ' ';
        if (start_width(font, text, longer) + (is_joined ? tail : 0) > room) {
            break;
        }
        size = longer;
    }
    return size;
}

/* For a word wider than the line: a long path, or a script written without spaces. */
static void put_long_word(Setter *setter, const Span *span, const char *word)
{
    Font font = span_style(setter->flow->theme, span).font;
    size_t count = 0;
    const char **lines = font_wrap(font, word, setter->right - setter->left, 0, &count);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            start_line(setter, 0);
        }
        put_text(setter, span, lines[i]);
    }
    free(lines);
}

/* `tail` is the width of what follows the span without a space, such as a comma. */
static void put_span(Setter *setter, const Span *span, double tail)
{
    Font font = span_style(setter->flow->theme, span).font;
    const char *rest = span->text;
    while (*rest != '\0' && !flow_exceeds(setter->flow, 0)) {
        bool at_start = setter->x == setter->left;
        rest += at_start ? strspn(rest, " ") : 0;
        size_t size = fitting_length(font, rest, setter->right - setter->x, tail);
        if (size > 0) {
            put_text(setter, span, copy_start(setter, rest, size));
        } else if (at_start) {
            size = word_length(rest);
            put_long_word(setter, span, copy_start(setter, rest, size));
        } else {
            start_line(setter, 0);
        }
        rest += size;
    }
}

static void put_marker(Setter *setter, const Paragraph *paragraph)
{
    const char *marker =
        paragraph->kind == PARAGRAPH_BULLET ? "•" : intern_format("%u.", paragraph->number);
    TextStyle style = {BODY_FONT, setter->flow->theme->soft_text};
    setter->left = fmax(ITEM_INDENT, font_width(BODY_FONT, marker) + MARKER_GAP);
    setter->x = setter->left;
    strip_text(setter->flow, setter->line, (Spot){setter->left - MARKER_GAP, 0}, ALIGN_RIGHT, style,
               marker);
}

static void set_paragraph(Flow *flow, const Paragraph *paragraph, double gap)
{
    Setter setter = {.flow = flow, .right = fmin(flow->width, MEASURE)};
    size_t first_line = flow->strip_count;
    start_line(&setter, gap);
    if (paragraph->kind != PARAGRAPH_PLAIN) {
        put_marker(&setter, paragraph);
    }
    for (size_t i = 0; i < paragraph->span_count; i++) {
        double tail = 0;
        if (i + 1 < paragraph->span_count) {
            const Span *next = &paragraph->spans[i + 1];
            tail = start_width(span_style(flow->theme, next).font, next->text,
                               strcspn(next->text, " "));
        }
        put_span(&setter, &paragraph->spans[i], tail);
    }
    /* Neither the first line nor the last stands alone on a page. */
    if (flow->strip_count - first_line > 1) {
        flow->strips[first_line]->break_cost = BREAK_NEVER;
        flow->strips[flow->strip_count - 2]->break_cost = BREAK_NEVER;
    }
}

void flow_prose(Flow *flow, const char *markup)
{
    Prose prose = prose_parse(markup);
    for (size_t i = 0; i < prose.paragraph_count && !flow_exceeds(flow, 0); i++) {
        Paragraph *paragraph = &prose.paragraphs[i];
        for (size_t j = 0; j < paragraph->span_count; j++) {
            paragraph->spans[j].url = intern_string(paragraph->spans[j].url);
        }
        double gap = paragraph->kind == PARAGRAPH_PLAIN ? GAP_PARAGRAPH : GAP_ITEM;
        set_paragraph(flow, paragraph, i == 0 ? GAP_ABOVE : gap);
    }
    prose_release(&prose);
}
