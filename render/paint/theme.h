/* The colours of a report, light or dark. */
#ifndef RENDER_PAINT_THEME_H
#define RENDER_PAINT_THEME_H

#include "base/color.h"
#include "document/document.h"

enum { COLOR_HEX_SIZE = sizeof "#rrggbb" };

/* Every colour is opaque. All but the first four and `muted` are legible as text. */
typedef struct Theme {
    bool dark;
    Color background;
    Color surface; /* tiles, table stripes, empty lanes */
    Color grid;    /* the faintest lines */
    Color border;  /* axes and rules */
    Color text;
    Color soft_text;  /* labels and notes */
    Color faint_text; /* footers and small print */
    Color accent;
    Color muted;       /* a series that is one of a crowd */
    Color severity[3]; /* by PrSeverity */
    Color verdict[3];  /* by Verdict */
} Theme;

/* `accent` is "#rrggbb", or NULL for the default. It is adjusted if it would not be legible. */
Theme theme_make(bool dark, const char *accent);
/* The colour of entity number `color`. The palette wraps around. */
Color theme_series(const Theme *theme, size_t color);
/* A sequential scale: 0 is close to the background, 1 is far from it. */
Color theme_ramp(const Theme *theme, double share);
/* The tint behind what a finding is about. */
Color theme_highlight(const Theme *theme);
/* A text colour that is legible on `fill`. */
Color theme_text_on(Color fill);

/* `from` at 0, `to` at 1. A tint is color_mix(theme->background, color, 0.1). */
Color color_mix(Color from, Color to, double share);
Color color_with_opacity(Color color, double opacity);
/* WCAG's ratio, from 1 to 21. */
double color_contrast(Color a, Color b);
/* Writes "#rrggbb" and returns `text`. */
const char *color_hex(Color color, char text[COLOR_HEX_SIZE]);

#endif
