/* Ending a picture as a JPEG or WebP file. Each library is loaded by the first call that needs it.
 * Like picture_finish, these append the file, and destroy the canvas whatever the result. */
#ifndef RENDER_PAINT_PHOTO_H
#define RENDER_PAINT_PHOTO_H

#include "render/paint/picture.h"

/* The picture must be opaque. */
bool photo_finish_jpeg(cairo_t *canvas, PrBuffer *jpeg, PrError *error);
bool photo_finish_webp(cairo_t *canvas, PrBuffer *webp, PrError *error);

#endif
