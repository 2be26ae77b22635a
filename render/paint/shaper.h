/* Text as glyphs. Pango shapes each distinct line once, at one large size and without hinting; the
 * result serves every size, surface and thread. */
#ifndef RENDER_PAINT_SHAPER_H
#define RENDER_PAINT_SHAPER_H

#include "render/paint/font.h"

#include <cairo.h>

/* Glyphs of one font and direction. Positions are in ems, from the line's start on its baseline. */
typedef struct GlyphRun {
    cairo_font_face_t *face;
    cairo_glyph_t *glyphs;
    size_t glyph_count;
    PrText text;
    size_t first_character;         /* of the line, in reading order */
    cairo_text_cluster_t *clusters; /* which bytes each glyph stands for, so that it can be found */
    size_t cluster_count;
    bool backward;
} GlyphRun;

typedef struct ShapedLine {
    double width; /* in ems */
    GlyphRun *runs;
    size_t run_count;
} ShapedLine;

/* More than any canvas has room for on a line. The rest is not shaped. */
enum { SHAPER_MAX_LINE_BYTES = 4096 };

/* The result lasts as long as the process. The font's size is ignored. */
const ShapedLine *shaper_line(Font font, const char *text);

/* Whether a typeface of this name is installed. */
bool shaper_has_family(const char *family);
/* Whether plain letters and digits have glyphs. */
bool shaper_has_fonts(void);

/* Unhinted outlines, as they were measured. */
const cairo_font_options_t *shaper_font_options(void);

#endif
