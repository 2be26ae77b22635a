/* A colour in sRGB. */
#ifndef BASE_COLOR_H
#define BASE_COLOR_H

#include <stdint.h>

typedef struct Color {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha; /* 255 is opaque */
} Color;

#endif
