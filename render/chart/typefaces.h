/* The type that charts are set in. */
#ifndef RENDER_CHART_TYPEFACES_H
#define RENDER_CHART_TYPEFACES_H

#include "render/paint/font.h"

#define FONT_LARGE_TITLE ((Font){.size = 21, .face = FACE_BOLD})
#define FONT_CHART_TITLE ((Font){.size = 15, .face = FACE_BOLD})
#define FONT_PANEL_TITLE ((Font){.size = 13, .face = FACE_MEDIUM})
#define FONT_CHART_NOTE ((Font){.size = 12})
#define FONT_TICK ((Font){.size = 11})

#endif
