#include "plotly/colors.h"

#include "number/scan.h"
#include "plotly/color_names.h"
#include "text/text.h"

#include <stdlib.h>

static uint8_t channel(double share)
{
    return (uint8_t)lround(fmin(fmax(share, 0), 1) * UINT8_MAX);
}

Color fig_color_of_hex(uint32_t rgb)
{
    return (Color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, UINT8_MAX};
}

static bool parse_hex(const char *digits, Color *color)
{
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] != '\0' || (count != 3 && count != 4 && count != 6 && count != 8)) {
        return false;
    }
    size_t each = count > 4 ? 2 : 1;
    uint8_t channels[] = {0, 0, 0, UINT8_MAX};
    for (size_t i = 0; i < count / each; i++) {
        const char pair[] = {digits[i * each], digits[i * each + each - 1], '\0'};
        channels[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    *color = (Color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

static Color from_hsl(double hue, double saturation, double lightness)
{
    const double offsets[] = {0, 8, 4};
    double reach = saturation * fmin(lightness, 1 - lightness);
    uint8_t channels[3];
    for (size_t i = 0; i < 3; i++) {
        double turn = fmod(offsets[i] + 12 + fmod(hue, 360) / 30, 12);
        channels[i] = channel(lightness - reach * fmax(-1, fmin(fmin(turn - 3, 9 - turn), 1)));
    }
    return (Color){channels[0], channels[1], channels[2], UINT8_MAX};
}

static Color from_hsv(double hue, double saturation, double value)
{
    double lightness = value * (1 - saturation / 2);
    double room = fmin(lightness, 1 - lightness);
    return from_hsl(hue, room > 0 ? (value - lightness) / room : 0, lightness);
}

/* Up to four, each perhaps a percentage. Returns how many. */
static size_t parse_arguments(const char *text, double *values, bool *percent)
{
    size_t count = 0;
    for (; count < 4; count++) {
        text += strspn(text, "(, /");
        size_t size = strspn(text, "0123456789.+-e");
        if (!scan_number((PrText){text, size}, &values[count]) || !isfinite(values[count])) {
            break;
        }
        percent[count] = text[size] == '%';
        text += size + percent[count];
    }
    return count;
}

static bool parse_function(const char *text, Color *color)
{
    double values[] = {0, 0, 0, 1};
    bool percent[4] = {false};
    PrText name = {text, strcspn(text, "( ")};
    if (name.size < 3 || name.size > 4 || parse_arguments(text + name.size, values, percent) < 3) {
        return false;
    }
    name.size = 3;
    bool is_rgb = text_is_word(name, "rgb");
    /* Plotly takes channels that are all below 1 as shares. */
    double full = values[0] < 1 && values[1] < 1 && values[2] < 1 ? 1 : UINT8_MAX;
    for (size_t i = is_rgb ? 0 : 1; i < 3; i++) {
        values[i] /= percent[i] || (!is_rgb && values[i] > 1) ? 100 : is_rgb ? full : 1;
    }
    if (is_rgb) {
        *color = (Color){channel(values[0]), channel(values[1]), channel(values[2]), 0};
    } else if (text_is_word(name, "hsl")) {
        *color = from_hsl(values[0], values[1], values[2]);
    } else if (text_is_word(name, "hsv")) {
        *color = from_hsv(values[0], values[1], values[2]);
    } else {
        return false;
    }
    color->alpha = channel(percent[3] ? values[3] / 100 : values[3]);
    return true;
}

bool fig_color_parse(const char *text, Color *color)
{
    uint32_t rgb = 0;
    if (text == NULL) {
        return false;
    }
    text += strspn(text, " ");
    if (parse_hex(text + (text[0] == '#'), color) || parse_function(text, color)) {
        return true;
    }
    if (fig_color_named(text, &rgb)) {
        *color = fig_color_of_hex(rgb);
        return true;
    }
    if (text_is_word(pr_text_of(text), "transparent")) {
        *color = FIG_CLEAR;
        return true;
    }
    return false;
}

static uint8_t level_between(uint8_t from, uint8_t to, double share)
{
    return (uint8_t)(from + (to - from) * share + 0.5);
}

Color fig_color_between(Color from, Color to, double share)
{
    return (Color){
        level_between(from.red, to.red, share), level_between(from.green, to.green, share),
        level_between(from.blue, to.blue, share), level_between(from.alpha, to.alpha, share)};
}

Color fig_color_with_alpha(Color color, double alpha)
{
    color.alpha = channel(alpha);
    return color;
}

Color fig_color_faded(Color color, double opacity)
{
    return opacity == 1 ? color : fig_color_with_alpha(color, color.alpha / 255.0 * opacity);
}

static Color over_opaque(Color front, Color back)
{
    return fig_color_between(back, fig_color_with_alpha(front, 1), front.alpha / 255.0);
}

Color fig_color_over(Color front, Color back)
{
    return over_opaque(front, over_opaque(back, FIG_WHITE));
}

Color fig_color_contrasting(Color color)
{
    color = over_opaque(color, FIG_WHITE);
    return color.red * 299 + color.green * 587 + color.blue * 114 < 128000 ? FIG_WHITE : FIG_GREY;
}

Color fig_color_lightened(Color color, double change)
{
    double red = color.red / 255.0;
    double green = color.green / 255.0;
    double blue = color.blue / 255.0;
    double high = fmax(red, fmax(green, blue));
    double chroma = high - fmin(red, fmin(green, blue));
    double lightness = high - chroma / 2;
    double changed = fmin(fmax(lightness + change, 0), 1);
    if (chroma == 0) {
        return from_hsl(0, 0, changed);
    }
    double sixths = high == red     ? (green - blue) / chroma
                    : high == green ? (blue - red) / chroma + 2
                                    : (red - green) / chroma + 4;
    return from_hsl(sixths * 60, chroma / (1 - fabs(2 * lightness - 1)), changed);
}
