/* Colours as CSS writes them. */
#ifndef PLOTLY_COLORS_H
#define PLOTLY_COLORS_H

#include "plotly/values.h"

#define FIG_WHITE ((Color){255, 255, 255, 255})
#define FIG_GREY ((Color){0x44, 0x44, 0x44, 255})
#define FIG_CLEAR ((Color){0})

/* A name, #rgb, #rrggbb (each also with alpha), rgb(), hsl() or hsv() (each also with alpha). */
bool fig_color_parse(const char *text, Color *color);
Color fig_color_of_hex(uint32_t rgb);

Color fig_color_between(Color from, Color to, double share);
/* With its alpha multiplied, or replaced. */
Color fig_color_faded(Color color, double opacity);
Color fig_color_with_alpha(Color color, double alpha);
/* What is seen of `front` over `back`, over white. */
Color fig_color_over(Color front, Color back);
/* White on dark colours and dark grey on light ones. */
Color fig_color_contrasting(Color color);
/* With `change`, from -1 to 1, added to its lightness. */
Color fig_color_lightened(Color color, double change);

#endif
