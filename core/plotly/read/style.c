#include "plotly/read/style.h"

#include "plotly/colors.h"
#include "plotly/read/grid.h"
#include "plotly/read/templates.h"

#include <stdio.h>

FigFont read_font(Attrs attrs, const char *key, FigFont fallback)
{
    Attrs font = attrs_in(attrs, key);
    int named_weight = attr_choice(font, "weight", "normal|bold", -1);
    int letter_case = attr_choice(font, "textcase", "normal|upper|lower", -1);
    const char *lines = attr_text(font, "lineposition", NULL);
    const char *family = attr_text(font, "family", "");
    return (FigFont){
        .family = family[0] != '\0' ? family : fallback.family,
        .size = attr_within(font, "size", 1, FIG_MAX_FONT_SIZE, fallback.size),
        .color = attr_color(font, "color", fallback.color),
        .weight = named_weight >= 0 ? 400 + 300 * named_weight
                                    : (int)attr_within(font, "weight", 1, 1000, fallback.weight),
        .italic = attr_choice(font, "style", "normal|italic", fallback.italic) == 1,
        .letter_case = (char)(letter_case >= 0 ? "\0ul"[letter_case] : fallback.letter_case),
        .underlined = lines != NULL ? strstr(lines, "under") != NULL : fallback.underlined,
        .struck = lines != NULL ? strstr(lines, "through") != NULL : fallback.struck,
    };
}

FigFonts read_fonts(Attrs attrs, const char *key, FigFonts fallback)
{
    Attrs font = attrs_in(attrs, key);
    FigFonts fonts = fallback;
    fonts.all = read_font(attrs, key, fallback.all);
    if (attr_json(font, "size") != NULL) {
        fonts.sizes = attr_numbers(font, "size", NAN);
    }
    if (attr_has_color(font, "color")) {
        fonts.colors = attr_colors(font, "color", fonts.all.color);
        fonts.has_color = true;
    }
    if (attr_json(font, "family") != NULL) {
        fonts.families = attr_texts(font, "family", NULL);
    }
    fonts.sizes.all = fonts.all.size;
    fonts.colors.all = fonts.all.color;
    fonts.families.all = fonts.all.family;
    return fonts;
}

FigFont title_font(FigFont font, double factor)
{
    font.size = round(font.size * factor);
    return font;
}

FigTitle read_title(Attrs attrs, FigFont font)
{
    /* Older figures have a bare string, and "titlefont" beside it. */
    const char *text = attr_text(attrs, "title", attr_text(attrs, "title.text", NULL));
    bool is_placeholder = pr_text_starts(pr_text_of(text), "Click to enter ");
    return (FigTitle){is_placeholder ? NULL : fill_meta(attrs, text),
                      read_font(attrs, "title.font", read_font(attrs, "titlefont", font))};
}

FigLine read_line(Attrs attrs, const char *prefix, FigLine fallback)
{
    char keys[3][32];
    snprintf(keys[0], sizeof keys[0], "%scolor", prefix);
    snprintf(keys[1], sizeof keys[1], "%swidth", prefix);
    snprintf(keys[2], sizeof keys[2], "%sdash", prefix);
    return (FigLine){attr_color(attrs, keys[0], fallback.color),
                     attr_size(attrs, keys[1], fallback.width),
                     attr_text(attrs, keys[2], fallback.dash)};
}

FigPattern read_pattern(Attrs attrs)
{
    bool overlays = attr_is(attrs, "fillmode", "overlay");
    return (FigPattern){
        .shapes = attr_texts(attrs, "shape", ""),
        .sizes = attr_numbers(attrs, "size", 8),
        .solidities = attr_numbers(attrs, "solidity", 0.3),
        .overlays = overlays,
        .foreground = attr_colors(attrs, "fgcolor", FIG_GREY),
        .background = attr_colors(attrs, "bgcolor", FIG_CLEAR),
        .has_foreground = attr_has_color(attrs, "fgcolor"),
        .has_background = attr_has_color(attrs, "bgcolor"),
        .opacity = attr_within(attrs, "fgopacity", 0, 1, overlays ? 0.5 : 1),
    };
}

double read_part(Attrs attrs, const char *key, double fallback)
{
    int choice = attr_choice(attrs, key, "left|center|right|top|middle|bottom|auto", -1);
    return choice < 0 ? fallback : choice == 6 ? NAN : choice % 3 / 2.0;
}

double automatic_part(double share, bool vertical)
{
    double part = share <= 1.0 / 3 ? 0 : share >= 2.0 / 3 ? 1 : 0.5;
    return vertical ? 1 - part : part;
}

FigAnchor read_anchor(Attrs attrs, char letter, double at, double part)
{
    bool vertical = letter == 'y';
    FigAnchor anchor = {attr_within(attrs, vertical ? "y" : "x", -2, 3, at),
                        read_part(attrs, vertical ? "yanchor" : "xanchor", part),
                        attr_is(attrs, vertical ? "yref" : "xref", "container")};
    anchor.part = isnan(anchor.part) ? automatic_part(anchor.at, vertical) : anchor.part;
    return anchor;
}

void read_interval(Attrs attrs, const char *key, double interval[2])
{
    Array given = attr_array(attrs, key);
    double ends[2];
    for (size_t end = 0; end < 2; end++) {
        double share = array_item(given, end).number;
        ends[end] = share >= 0 && share <= 1 ? share : interval[end];
    }
    if (ends[0] < ends[1] - 1.0 / 4096) {
        memcpy(interval, ends, sizeof ends);
    }
}

FigDomain read_domain(Attrs attrs)
{
    Attrs own = attrs_in(attrs, "domain");
    FigDomain domain = {{0, 1}, {0, 1}};
    grid_cell(attrs.reading, false, attr_size(own, "column", 0), domain.x);
    grid_cell(attrs.reading, true, attr_size(own, "row", 0), domain.y);
    read_interval(own, "x", domain.x);
    read_interval(own, "y", domain.y);
    return domain;
}
