/* The plain values that a resolved figure is made of. Lengths are CSS pixels. */
#ifndef PLOTLY_VALUES_H
#define PLOTLY_VALUES_H

#include "base/color.h"

#include <perfreport/types.h>

/* Many attributes are one value, or one for each point. `all` also serves points past `count`. */
typedef struct FigNumbers {
    double all;
    const double *each;
    size_t count;
} FigNumbers;

typedef struct FigTexts {
    const char *all;
    const char *const *each;
    size_t count;
} FigTexts;

typedef struct FigColorScale FigColorScale;

typedef struct FigColors {
    Color all;
    const Color *each;
    size_t count;
    const FigColorScale *scale; /* if set, it colours those of `levels` that are not NaN */
    const double *levels;
} FigColors;

static inline double fig_number(const FigNumbers *numbers, size_t index)
{
    return index < numbers->count && !isnan(numbers->each[index]) ? numbers->each[index]
                                                                  : numbers->all;
}

static inline const char *fig_text(const FigTexts *texts, size_t index)
{
    return index < texts->count && texts->each[index] != NULL ? texts->each[index] : texts->all;
}

Color fig_color(const FigColors *colors, size_t index);

enum { FIG_MAX_FONT_SIZE = 1000 };

typedef struct FigFont {
    const char *family; /* a CSS list */
    double size;
    Color color;
    int weight;
    bool italic;
    char letter_case; /* 'u' for upper, 'l' for lower, or 0 */
    bool underlined;
    bool struck;
} FigFont;

typedef struct FigFonts {
    FigFont all;
    FigNumbers sizes;
    FigColors colors;
    FigTexts families;
    bool has_color; /* else text inside a shape takes a colour that contrasts with it */
} FigFonts;

FigFont fig_font(const FigFonts *fonts, size_t index);

/* A width of 0 draws nothing. */
typedef struct FigLine {
    Color color;
    double width;
    const char *dash; /* a name such as "dot", or lengths such as "5px,2px"; NULL is solid */
} FigLine;

typedef struct FigTitle {
    const char *text; /* NULL if there is none; an axis keeps room for an empty one */
    FigFont font;
} FigTitle;

/* Shares of the area inside the margins, from its bottom left. */
typedef struct FigDomain {
    double x[2];
    double y[2];
} FigDomain;

typedef struct FigSides {
    double left;
    double right;
    double top;
    double bottom;
} FigSides;

/* A place along one direction for a legend, a title or a colour bar. */
typedef struct FigAnchor {
    double at;         /* a share, from the left or from the bottom */
    double part;       /* which part of the thing is there: 0 its left or top, 1 the other end */
    bool in_container; /* the share is of the whole picture, not of the area inside the margins */
} FigAnchor;

/* The characters for the decimal point and between thousands; the second may be 0. */
typedef struct FigSeparators {
    char decimal;
    char thousands;
} FigSeparators;

#endif
