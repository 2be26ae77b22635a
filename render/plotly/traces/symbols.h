/* The shapes of markers. */
#ifndef RENDER_PLOTLY_TRACES_SYMBOLS_H
#define RENDER_PLOTLY_TRACES_SYMBOLS_H

#include "render/paint/path.h"

typedef struct Symbol {
    size_t number; /* Plotly's; 0 is the circle */
    bool open;
    bool dotted;
} Symbol;

/* "star-open-dot", or its number "317". One that is unknown is a circle. */
Symbol symbol_named(const char *name);
/* Around the origin. */
Path symbol_path(Symbol symbol, double radius);

#endif
