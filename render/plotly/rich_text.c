#include "render/plotly/rich_text.h"

#include "base/dict.h"
#include "base/intern.h"
#include "render/paint/shaper.h"
#include "render/plotly/ink.h"
#include "text/text.h"

#include <glib.h>

/* In ems. They are Arial's, and fixed so that the choice of font moves nothing up or down. */
static const double ASCENT = 0.905;
static const double DESCENT = 0.212;

/* Typefaces whose letters are as wide as those of the common ones that they stand in for. */
static const char *stand_in(const char *name)
{
    return text_list_has("arial, helvetica, sans-serif", name)    ? "Liberation Sans,sans-serif"
           : text_list_has("times new roman, times, serif", name) ? "Liberation Serif,serif"
           : text_list_has("courier new, courier", name)          ? "Liberation Mono,monospace"
           : text_list_has("monospace", name)                     ? "monospace"
                                                                  : NULL;
}

/* A browser takes the first of the list that is installed. fontconfig would take a look-alike of
 * the very first. */
static const char *choose_family(const char *list)
{
    PrText rest = pr_text_of(list);
    for (PrText item; text_next_item(&rest, &item);) {
        const char *name = intern(text_unquote(item));
        if (shaper_has_family(name)) {
            return intern_format("%s,sans-serif", name);
        }
        if (stand_in(name) != NULL) {
            return stand_in(name);
        }
    }
    return stand_in("serif");
}

static Font font_for(Plotter *plotter, FigFont style)
{
    size_t known = dict_count(plotter->family_numbers);
    size_t number = dict_add(plotter->family_numbers, pr_text_of(style.family));
    if (number == known) {
        plotter->families = mem_append(plotter->families, known, sizeof(char *));
        plotter->families[number] = choose_family(style.family);
    }
    int weight = (int)clamp(round(style.weight / 100.0) * 100, 100, 900);
    return (Font){style.size, .families = plotter->families[number], .weight = weight,
                  .italic = style.italic};
}

static const char *in_case(Plotter *plotter, const char *text, char letter_case)
{
    if (letter_case == 0) {
        return text;
    }
    gchar *changed = (letter_case == 'u' ? g_utf8_strup : g_utf8_strdown)(intern_string(text), -1);
    text = arena_copy(&plotter->scene->arena, pr_text_of(changed));
    g_free(changed);
    return text;
}

RichText rich_set(Plotter *plotter, const char *markup, FigFont font)
{
    markup = markup != NULL ? markup : "";
    RichText text = rich_parse(markup, font, &plotter->scene->arena);
    text.line_widths = plotter_allocate(plotter, text.line_count, sizeof(double));
    text.ascent = round(ASCENT * font.size);
    double depth = rich_drop(&text) + round(DESCENT * font.size);
    for (RichSpan *span = text.spans; span < text.spans + text.span_count; span++) {
        double baseline = (double)span->line * RICH_LINE_HEIGHT * font.size - span->rise;
        span->text = in_case(plotter, span->text, span->style.letter_case);
        span->font = font_for(plotter, span->style);
        span->width = font_width(span->font, span->text);
        span->x = text.line_widths[span->line];
        text.width = fmax(text.width, text.line_widths[span->line] += span->width);
        text.ascent = fmax(text.ascent, round(ASCENT * span->font.size) - baseline);
        depth = fmax(depth, baseline + round(DESCENT * span->font.size));
    }
    text.height = text.span_count > 0 ? text.ascent + depth : 0;
    return text;
}

RichPlace rich_centred(const RichText *text, Spot centre, double angle, double scale)
{
    return (RichPlace){centre, {0, text->ascent - text->height / 2}, 0.5, angle, scale};
}

static double scale_of(RichPlace place)
{
    return place.scale > 0 ? place.scale : 1;
}

/* `x` and `y` are from the place of the first baseline. */
static Spot page_spot(RichPlace place, double x, double y)
{
    Spot spot = {(place.offset.x + x) * scale_of(place), (place.offset.y + y) * scale_of(place)};
    spot = place.angle != 0 ? spot_turned(spot, place.angle * M_PI / 180) : spot;
    return (Spot){place.pivot.x + spot.x, place.pivot.y + spot.y};
}

Rect rich_bounds(const RichText *text, RichPlace place)
{
    Spot low = {INFINITY, INFINITY};
    Spot high = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        Spot spot = page_spot(place, text->width * ((corner & 1) - place.align),
                              text->height * (corner >> 1) - text->ascent);
        low = (Spot){fmin(low.x, spot.x), fmin(low.y, spot.y)};
        high = (Spot){fmax(high.x, spot.x), fmax(high.y, spot.y)};
    }
    return (Rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

static void draw_span(Plotter *plotter, const RichSpan *span, RichPlace place, Spot start)
{
    Lettering lettering = {page_spot(place, start.x, start.y), place.angle * M_PI / 180, span->font,
                           ink_color(plotter, span->style.color), span->text};
    lettering.font.size *= scale_of(place);
    scene_draw(plotter->scene, LAYER_DATA,
               (Drawing){DRAWING_LETTERING, plotter->clip, .lettering = lettering});
    const bool has_line[] = {span->style.underlined, span->style.struck};
    const double depths[] = {0.12, -0.3};
    for (size_t i = 0; i < PR_COUNT(depths); i++) {
        double y = start.y + depths[i] * span->font.size;
        FigLine line = {span->style.color, .width = has_line[i] ? lettering.font.size / 14 : 0};
        ink_rule(plotter, page_spot(place, start.x, y), page_spot(place, start.x + span->width, y),
                 line);
    }
}

void rich_draw(Plotter *plotter, const RichText *text, RichPlace place)
{
    Rect picture = {0, 0, plotter->size[0], plotter->size[1]};
    if (plotter->is_measuring || text->size * scale_of(place) < 0.2 ||
        !rect_overlaps(rich_bounds(text, place), picture)) {
        return;
    }
    for (const RichSpan *span = text->spans; span < text->spans + text->span_count; span++) {
        draw_span(plotter, span, place,
                  (Spot){span->x - place.align * text->line_widths[span->line],
                         (double)span->line * RICH_LINE_HEIGHT * text->size - span->rise});
    }
}

double rich_uniform_scale(Plotter *plotter, const RichText *text, double scale)
{
    const Fig *figure = plotter->figure;
    if (figure->uniform_text == 0) {
        return scale;
    }
    bool is_small = text->size * scale < figure->least_text_size;
    if (!is_small) {
        plotter->uniform_size = fmin(plotter->uniform_size, text->size * scale);
    }
    return is_small && figure->uniform_text == 'h'
               ? 0
               : fmax(plotter->uniform_size, figure->least_text_size) / text->size;
}
