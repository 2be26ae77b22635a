#include "render/paint/theme.h"

#include "render/paint/geometry.h"

#include <stdio.h>

#define RGB(hex)                                                \
    {                                                           \
        ((hex) >> 16) & 255, ((hex) >> 8) & 255, (hex)&255, 255 \
    }

enum { RAMP_STOPS = 6 };

/* WCAG's least contrast for text. */
static const double LEGIBLE = 4.5;

static const Theme LIGHT = {
    .background = RGB(0xFFFFFF),
    .surface = RGB(0xF4F6F8),
    .grid = RGB(0xE8EBEF),
    .border = RGB(0xC3C9D2),
    .text = RGB(0x1A2230),
    .soft_text = RGB(0x515C6D),
    .faint_text = RGB(0x687282),
    .accent = RGB(0x1F63C6),
    .muted = RGB(0xB4BBC6),
    .severity = {RGB(0x1F63C6), RGB(0xA35F00), RGB(0xC62F36)},
    .verdict = {RGB(0x515C6D), RGB(0x0B7A5C), RGB(0xC62F36)},
};

static const Theme DARK = {
    .dark = true,
    .background = RGB(0x12161D),
    .surface = RGB(0x1C222C),
    .grid = RGB(0x262D39),
    .border = RGB(0x465061),
    .text = RGB(0xE9EDF3),
    .soft_text = RGB(0xA9B3C2),
    .faint_text = RGB(0x8893A4),
    .accent = RGB(0x6CA8FF),
    .muted = RGB(0x566173),
    .severity = {RGB(0x6CA8FF), RGB(0xF0B03F), RGB(0xFF7A7A)},
    .verdict = {RGB(0xA9B3C2), RGB(0x3FCB9B), RGB(0xFF7A7A)},
};

/* Light, then dark. The colours differ in lightness as well as in hue, so that they stay apart
 * for readers who lack red or green cones. */
static const Color PALETTES[2][PALETTE_SIZE] = {
    {RGB(0x2A6FDB), RGB(0xE8901A), RGB(0x109A7E), RGB(0xC73A32), RGB(0x5DB8EE), RGB(0x5B2C91),
     RGB(0xE58AB8), RGB(0x5E4420), RGB(0xB9C24A), RGB(0x6E7787)},
    {RGB(0x4F8FF7), RGB(0xF5A131), RGB(0x2BB898), RGB(0xE5534B), RGB(0x9ADCFF), RGB(0x8E5CD9),
     RGB(0xF5A3CD), RGB(0x96703F), RGB(0xE3E877), RGB(0x8A93A3)},
};

static const Color RAMPS[2][RAMP_STOPS] = {
    {RGB(0xFBF1C7), RGB(0xBFE3B4), RGB(0x6CC2BD), RGB(0x2F93BE), RGB(0x245AA5), RGB(0x17276B)},
    {RGB(0x252A55), RGB(0x2B4F93), RGB(0x2781AC), RGB(0x37B0A5), RGB(0x94D789), RGB(0xF6EE8E)},
};

static bool color_parse(const char *text, Color *color)
{
    if (text == NULL || text[0] != '#' || strlen(text) != COLOR_HEX_SIZE - 1 ||
        strspn(text + 1, "0123456789abcdefABCDEF") != COLOR_HEX_SIZE - 2) {
        return false;
    }
    unsigned long hex = strtoul(text + 1, NULL, 16);
    *color = (Color)RGB(hex);
    return true;
}

Theme theme_make(bool dark, const char *accent)
{
    const double nudge = 0.08;
    Theme theme = dark ? DARK : LIGHT;
    if (color_parse(accent, &theme.accent)) {
        while (color_contrast(theme.accent, theme.background) < LEGIBLE) {
            theme.accent = color_mix(theme.accent, theme.text, nudge);
        }
    }
    return theme;
}

Color theme_series(const Theme *theme, size_t color)
{
    return PALETTES[theme->dark][color % PALETTE_SIZE];
}

Color theme_ramp(const Theme *theme, double share)
{
    double place = clamp(share, 0, 1) * (RAMP_STOPS - 1);
    size_t stop = (size_t)fmin(place, RAMP_STOPS - 2);
    const Color *ramp = RAMPS[theme->dark];
    return color_mix(ramp[stop], ramp[stop + 1], place - (double)stop);
}

Color theme_highlight(const Theme *theme)
{
    return color_mix(theme->background, theme->severity[PR_WARNING], 0.14);
}

Color theme_text_on(Color fill)
{
    bool white = color_contrast(fill, LIGHT.background) > color_contrast(fill, DARK.background);
    return white ? LIGHT.background : DARK.background;
}

static uint8_t mix_channel(uint8_t from, uint8_t to, double share)
{
    return (uint8_t)lround(from + (to - from) * share);
}

Color color_mix(Color from, Color to, double share)
{
    share = clamp(share, 0, 1);
    return (Color){mix_channel(from.red, to.red, share), mix_channel(from.green, to.green, share),
                   mix_channel(from.blue, to.blue, share),
                   mix_channel(from.alpha, to.alpha, share)};
}

Color color_with_opacity(Color color, double opacity)
{
    color.alpha = mix_channel(0, UINT8_MAX, clamp(opacity, 0, 1));
    return color;
}

static double linear_light(uint8_t channel)
{
    double level = channel / 255.0;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

static double luminance(Color color)
{
    return 0.2126 * linear_light(color.red) + 0.7152 * linear_light(color.green) +
           0.0722 * linear_light(color.blue);
}

double color_contrast(Color a, Color b)
{
    const double flare = 0.05;
    double ratio = (luminance(a) + flare) / (luminance(b) + flare);
    return ratio >= 1 ? ratio : 1 / ratio;
}

const char *color_hex(Color color, char text[COLOR_HEX_SIZE])
{
    snprintf(text, COLOR_HEX_SIZE, "#%02x%02x%02x", color.red, color.green, color.blue);
    return text;
}
