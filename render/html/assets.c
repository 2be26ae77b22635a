/* The style sheet and the scripts of web/, embedded by mk/html.mk. */
#include "render/chart/figure.h"
#include "render/html/markup.h"

static const unsigned char STYLE_SHEET[] = {
#include "html/page.css.inc"
};

static const unsigned char PAGE_SCRIPT[] = {
#include "html/page.js.inc"
};

enum { RAMP_STEPS = 16 }; /* as in web/lanes.js */

static void add_color(PrBuffer *page, const char *name, Color color)
{
    char hex[COLOR_HEX_SIZE];
    buffer_format(page, "--%s:%s;", name, color_hex(color, hex));
}

static void add_scales(PrBuffer *page, const Theme *theme)
{
    char hex[COLOR_HEX_SIZE];
    for (size_t i = 0; i < PALETTE_SIZE; i++) {
        buffer_format(page, "--series-%zu:%s;", i, color_hex(theme_series(theme, i), hex));
    }
    for (size_t i = 0; i < RAMP_STEPS; i++) {
        Color color = theme_ramp(theme, i / (RAMP_STEPS - 1.0));
        buffer_format(page, "--ramp-%zu:%s;", i, color_hex(color, hex));
    }
}

/* A picture from the other theme gets its lightness turned over and keeps its hues. Blending then
 * lets the page show through its background. */
static const char *picture_properties(const Style *style, bool dark)
{
    if (dark == style->dark) {
        return "--picture-filter:none;--picture-blend:normal";
    }
    return dark ? "--picture-filter:invert(1) hue-rotate(180deg);--picture-blend:screen"
                : "--picture-filter:invert(1) hue-rotate(180deg) contrast(1.3);"
                  "--picture-blend:multiply";
}

static void add_theme(PrBuffer *page, const char *selector, const Style *style, bool dark)
{
    Theme theme = theme_make(dark, style->accent);
    buffer_format(page, "%s{color-scheme:%s;", selector, dark ? "dark" : "light");
    add_color(page, "background", theme.background);
    add_color(page, "surface", theme.surface);
    add_color(page, "grid", theme.grid);
    add_color(page, "border", theme.border);
    add_color(page, "text", theme.text);
    add_color(page, "soft-text", theme.soft_text);
    add_color(page, "faint-text", theme.faint_text);
    add_color(page, "accent", theme.accent);
    add_color(page, "muted", theme.muted);
    for (PrSeverity severity = PR_INFO; severity <= PR_CRITICAL; severity++) {
        add_color(page, severity_name(severity), theme.severity[severity]);
    }
    add_color(page, "better", theme.verdict[VERDICT_BETTER]);
    add_color(page, "worse", theme.verdict[VERDICT_WORSE]);
    add_scales(page, &theme);
    buffer_format(page, "%s}\n", picture_properties(style, dark));
}

void html_styles(PrBuffer *page, const Document *document)
{
    const Style *style = &document->style;
    buffer_format(page, ":root{--width:%.0fpx;--picture-margin:%dpx}\n",
                  style->width - 2 * FIGURE_FILE_MARGIN, FIGURE_FILE_MARGIN);
    add_theme(page, ":root", style, false);
    buffer_add(page, "@media screen{");
    add_theme(page, ":root[data-theme=dark]", style, true);
    buffer_add(page, "}@media screen and (prefers-color-scheme:dark){");
    add_theme(page, ":root:not([data-theme])", style, true);
    buffer_add(page, "}\n");
    buffer_add(page, (const char *)STYLE_SHEET);
}

const char *html_script(void)
{
    return (const char *)PAGE_SCRIPT;
}
