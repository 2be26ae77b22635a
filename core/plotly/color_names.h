/* The colours that CSS names, and the colour scales that plotly.js names. */
#ifndef PLOTLY_COLOR_NAMES_H
#define PLOTLY_COLOR_NAMES_H

#include <perfreport/types.h>

bool fig_color_named(const char *name, uint32_t *rgb);
/* Shares and hexadecimal colours in turn, with spaces between; or NULL. Accepts NULL. */
const char *fig_scale_named(const char *name);

#endif
