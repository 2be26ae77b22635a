/* Measuring and fitting text. Pango shapes it in Inter, or else the system's sans, with other
 * fonts for other scripts. Widths are proportional to the size and the same on every surface, so
 * no canvas is needed. Text is never markup; NULL counts as empty. Any thread may call. */
#ifndef RENDER_PAINT_FONT_H
#define RENDER_PAINT_FONT_H

#include <perfreport/types.h>

typedef enum Face { FACE_REGULAR, FACE_MEDIUM, FACE_BOLD, FACE_MONO } Face;

typedef struct Font {
    double size; /* the em */
    Face face;
    bool tabular; /* digits of one width, for columns of figures */
    /* Text in another typeface than ours, which `face` then has no say in. */
    const char *families; /* in order of preference, with commas between; NULL for ours */
    int weight;           /* as in CSS: 400 is regular and 700 bold */
    bool italic;
} Font;

/* Loads the fonts, which otherwise happens on first use. Meant for a thread of its own. */
void fonts_warm_up(void);
/* Fails if the system has no usable font. Ask before making a picture or a page. */
bool fonts_check(PrError *error);

/* Of one line, in which control codes count as spaces. */
double font_width(Font font, const char *text);
double font_line_height(Font font);
/* From the top of a line down to its baseline. Capitals and digits are centred in the line. */
double font_baseline(Font font);

typedef enum Ellipsis { ELLIPSIS_END, ELLIPSIS_MIDDLE } Ellipsis;

/* `text` itself if it fits in `width`, else an interned shorter text with "…", else "". */
const char *font_fit(Font font, const char *text, double width, Ellipsis ellipsis);

/* Breaks `text` at newlines, between words, and inside words that are too wide. If there would be
 * more than `most` lines (0: no limit), the last ends in "…". The lines are interned, and the
 * caller frees the array. Empty text has no lines. */
const char **font_wrap(Font font, const char *text, double width, size_t most, size_t *count);

#endif
