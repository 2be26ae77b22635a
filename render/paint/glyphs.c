#include "render/paint/glyphs.h"

#include "base/dict.h"
#include "base/memory.h"

#include <pthread.h>

enum { PHASES = 4, MARGIN = 1 };

/* levels[x] is the cover of a pixel whose last quarter is stretched column x. */
typedef struct GlyphImage {
    uint8_t *levels;
    int left; /* from the glyph's origin, in quarters of a pixel */
    int top;
    int width;
    int height;
} GlyphImage;

typedef struct GlyphKey {
    cairo_font_face_t *face;
    unsigned long index;
    double size;
} GlyphKey;

static struct {
    pthread_mutex_t lock;
    PrDict *keys;
    GlyphImage *images; /* by key */
    PrArena arena;
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

static cairo_scaled_font_t *stretched_font(GlyphKey key)
{
    cairo_matrix_t stretch;
    cairo_matrix_t identity;
    cairo_matrix_init_scale(&stretch, key.size * PHASES, key.size);
    cairo_matrix_init_identity(&identity);
    return cairo_scaled_font_create(key.face, &stretch, &identity, shaper_font_options());
}

static void average_columns(GlyphImage *image, const uint8_t *drawn, ptrdiff_t stride)
{
    for (int y = 0; y < image->height; y++) {
        const uint8_t *row = drawn + y * stride;
        int sum = 0;
        for (int x = 0; x < image->width; x++) {
            sum += row[x] - (x >= PHASES ? row[x - PHASES] : 0);
            image->levels[y * image->width + x] = (uint8_t)(sum / PHASES);
        }
    }
}

static GlyphImage draw_glyph(GlyphKey key)
{
    cairo_scaled_font_t *font = stretched_font(key);
    cairo_text_extents_t ink;
    cairo_scaled_font_glyph_extents(font, &(cairo_glyph_t){.index = key.index}, 1, &ink);
    GlyphImage image = {
        .left = (int)floor(ink.x_bearing) - MARGIN,
        .top = (int)floor(ink.y_bearing),
        .width = (int)ceil(ink.width) + 2 * MARGIN + 2 * PHASES,
        .height = (int)ceil(ink.height) + MARGIN,
    };
    image.levels = arena_allocate(&cache.arena, (size_t)image.width, (size_t)image.height);

    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_A8, image.width, image.height);
    cairo_t *canvas = cairo_create(surface);
    cairo_set_scaled_font(canvas, font);
    cairo_show_glyphs(canvas, &(cairo_glyph_t){key.index, -image.left, -image.top}, 1);
    cairo_surface_flush(surface);
    if (cairo_status(canvas) == CAIRO_STATUS_SUCCESS) {
        average_columns(&image, cairo_image_surface_get_data(surface),
                        cairo_image_surface_get_stride(surface));
    }
    cairo_destroy(canvas);
    cairo_surface_destroy(surface);
    cairo_scaled_font_destroy(font);
    return image;
}

static GlyphImage find_glyph(GlyphKey key)
{
    pthread_mutex_lock(&cache.lock);
    if (cache.keys == NULL) {
        cache.keys = dict_create();
    }
    size_t known = dict_count(cache.keys);
    size_t number = dict_add(cache.keys, (PrText){(const char *)&key, sizeof key});
    if (number == known) {
        cache.images = mem_append(cache.images, known, sizeof *cache.images);
        cache.images[number] = draw_glyph(key);
    }
    GlyphImage image = cache.images[number];
    pthread_mutex_unlock(&cache.lock);
    return image;
}

static void paint_glyph(const Raster *raster, GlyphImage image, Spot origin, Color color)
{
    double quarter = round(origin.x * PHASES) + image.left;
    double left = floor(quarter / PHASES);
    int first = PHASES - 1 - (int)(quarter - left * PHASES);
    Coverage coverage = {
        .levels = image.levels + first,
        .width = (image.width - first + PHASES - 1) / PHASES,
        .height = image.height,
        .column_step = PHASES,
        .row_step = image.width,
    };
    raster_cover(raster, (int)left, (int)lround(origin.y) + image.top, coverage, color);
}

void glyphs_paint(const Raster *raster, const ShapedLine *line, Spot origin, double size,
                  Color color)
{
    origin = raster_device_spot(raster, origin);
    size *= raster->scale;
    bool near = origin.x > raster->left - (line->width + 1) * size && origin.x < raster->right &&
                origin.y > raster->top - 2 * size && origin.y < raster->bottom + 2 * size;
    for (size_t r = 0; near && r < line->run_count; r++) {
        const GlyphRun *run = &line->runs[r];
        for (size_t i = 0; i < run->glyph_count; i++) {
            cairo_glyph_t glyph = run->glyphs[i];
            paint_glyph(raster, find_glyph((GlyphKey){run->face, glyph.index, size}),
                        (Spot){origin.x + glyph.x * size, origin.y + glyph.y * size}, color);
        }
    }
}
