/* The tags and entities that Plotly knows. Any other stays as it is written. */
#include "base/buffer.h"
#include "base/utf8.h"
#include "plotly/colors.h"
#include "render/plotly/rich_text.h"
#include "text/text.h"

enum { DEEPEST = 16, MOST_BYTES = 1 << 14 };

typedef struct Parser {
    PrArena *arena;
    RichText text;
    RichSpan open[DEEPEST]; /* the style outside all tags, and within each that is open */
    size_t depth;
    PrBuffer characters;
} Parser;

static void end_span(Parser *parser)
{
    if (parser->characters.size == 0) {
        return;
    }
    RichText *text = &parser->text;
    RichSpan span = parser->open[parser->depth];
    span.text = arena_copy(parser->arena, buffer_text(&parser->characters));
    span.line = text->line_count - 1;
    text->spans = arena_append(parser->arena, text->spans, text->span_count, sizeof span);
    text->spans[text->span_count++] = span;
    buffer_clear(&parser->characters);
}

static void apply_property(PrText name, const char *value, FigFont *style)
{
    char *unit = NULL;
    double number = strtod(value, &unit);
    if (text_is_word(name, "color") || text_is_word(name, "fill")) {
        Color color;
        style->color = fig_color_parse(value, &color) ? color : style->color;
    } else if (text_is_word(name, "font-size") && number > 0) {
        double factor = unit[0] == '%'            ? style->size / 100
                        : unit[0] == 'e'          ? style->size
                        : strcmp(unit, "pt") == 0 ? 4.0 / 3
                                                  : 1;
        style->size = clamp(number * factor, 1, FIG_MAX_FONT_SIZE);
    } else if (text_is_word(name, "font-weight")) {
        style->weight = number >= 1 && number <= 1000 ? (int)number : value[0] == 'b' ? 700 : 400;
    } else if (text_is_word(name, "font-style")) {
        style->italic = !text_equal(value, "normal");
    } else if (text_is_word(name, "font-family")) {
        style->family = value;
    } else if (text_is_word(name, "text-decoration")) {
        style->underlined = strstr(value, "underline") != NULL;
        style->struck = strstr(value, "line-through") != NULL;
    }
}

static void apply_style(Parser *parser, PrText attributes, FigFont *style)
{
    const char *start = memmem(attributes.data, attributes.size, "style", strlen("style"));
    PrText rest = pr_text_after(attributes, start != NULL ? (size_t)(start - attributes.data)
                                                          : attributes.size);
    pr_text_cut(&rest, '=');
    rest = pr_text_trim(rest);
    if (rest.size == 0) {
        return;
    }
    char quote = rest.data[0];
    rest = pr_text_after(rest, 1);
    for (PrText rules = pr_text_cut(&rest, quote); rules.size > 0;) {
        PrText value = pr_text_cut(&rules, ';');
        PrText name = pr_text_trim(pr_text_cut(&value, ':'));
        apply_property(name, arena_copy(parser->arena, pr_text_trim(value)), style);
    }
}

static void open_tag(Parser *parser, PrText name, PrText attributes)
{
    RichSpan *span = &parser->open[parser->depth + 1];
    *span = parser->open[parser->depth++];
    FigFont *style = &span->style;
    if (text_is_word(name, "sup") || text_is_word(name, "sub")) {
        style->size = fmax(style->size * 0.7, 1);
        span->rise += style->size * (text_is_word(name, "sup") ? 0.6 : -0.3);
    }
    style->weight = text_is_word(name, "b") || text_is_word(name, "em") ? 700 : style->weight;
    style->italic |= text_is_word(name, "i") || text_is_word(name, "em");
    style->underlined |= text_is_word(name, "u");
    style->struck |= text_is_word(name, "s");
    if (text_is_word(name, "a")) {
        style->color = fig_color_of_hex(0x447adb);
    }
    apply_style(parser, attributes, style);
}

/* `rest` starts with "<". Returns how much of it is a tag. */
static size_t take_tag(Parser *parser, const char *rest)
{
    static const char *const NAMES[] = {"br", "b", "i", "em", "u", "s", "a", "sub", "sup", "span"};
    size_t size = 1 + strcspn(rest + 1, "<>");
    bool closes = rest[1] == '/';
    PrText inside = {rest + 1 + closes, size - 1 - closes};
    PrText name = {inside.data, strcspn(inside.data, " /<>")};
    bool is_known = false;
    for (size_t i = 0; i < PR_COUNT(NAMES); i++) {
        is_known |= text_is_word(name, NAMES[i]);
    }
    if (rest[size] != '>' || !is_known) {
        return 0;
    }
    end_span(parser);
    if (text_is_word(name, "br")) {
        parser->text.line_count++;
    } else if (closes) {
        parser->depth -= parser->depth > 0;
    } else if (parser->depth + 1 < DEEPEST) {
        open_tag(parser, name, pr_text_after(inside, name.size));
    }
    return size + 1;
}

/* The same for "&". */
static size_t take_entity(Parser *parser, const char *rest)
{
    static const char *const NAMED[][2] = {{"&amp;", "&"},       {"&lt;", "<"}, {"&gt;", ">"},
                                           {"&nbsp;", "\u00A0"}, {"&mu;", "μ"}, {"&times;", "×"},
                                           {"&plusmn;", "±"},    {"&deg;", "°"}};
    for (size_t i = 0; i < PR_COUNT(NAMED); i++) {
        if (strncmp(rest, NAMED[i][0], strlen(NAMED[i][0])) == 0) {
            buffer_add(&parser->characters, NAMED[i][1]);
            return strlen(NAMED[i][0]);
        }
    }
    char *end = NULL;
    bool is_hex = rest[1] == '#' && rest[2] == 'x';
    unsigned long code = rest[1] == '#' ? strtoul(rest + 2 + is_hex, &end, is_hex ? 16 : 10) : 0;
    if (code == 0 || code > 0x10FFFF || *end != ';') {
        return 0;
    }
    utf8_append(&parser->characters, (uint32_t)code);
    return (size_t)(end - rest) + 1;
}

RichText rich_parse(const char *markup, FigFont font, PrArena *arena)
{
    Parser parser = {arena, {.line_count = 1, .size = font.size}, .open = {{.style = font}}};
    for (const char *rest = markup; *rest != '\0' && rest - markup < MOST_BYTES;) {
        size_t taken = *rest == '<'   ? take_tag(&parser, rest)
                       : *rest == '&' ? take_entity(&parser, rest)
                                      : 0;
        if (taken == 0) {
            buffer_add_char(&parser.characters, *rest);
        }
        rest += taken > 0 ? taken : 1;
    }
    end_span(&parser);
    buffer_release(&parser.characters);
    return parser.text;
}
