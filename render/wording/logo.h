/* The report's logo, as a file and as pixels. */
#ifndef RENDER_WORDING_LOGO_H
#define RENDER_WORDING_LOGO_H

#include <cairo.h>
#include <perfreport/types.h>

enum { LOGO_MAX_BYTES = 8 * 1024 * 1024, LOGO_MAX_SIDE = 8192 };

typedef struct Logo {
    PrBuffer file;
    cairo_surface_t *pixels; /* NULL if there is no logo */
    double aspect;           /* width over height; 0 if there is no logo */
} Logo;

/* `path` may be NULL. Release the logo whatever the result. */
bool logo_load(const char *path, Logo *logo, PrError *error);
void logo_release(Logo *logo);

#endif
