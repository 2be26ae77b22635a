#include "render/paint/raster.h"

enum { FULL_WEIGHT = 256 };

/* Device pixels; right and bottom are just outside. */
typedef struct Window {
    int left;
    int top;
    int right;
    int bottom;
} Window;

bool raster_open(cairo_t *canvas, Raster *raster)
{
    cairo_surface_t *surface = cairo_get_group_target(canvas);
    if (cairo_status(canvas) != CAIRO_STATUS_SUCCESS ||
        cairo_surface_get_type(surface) != CAIRO_SURFACE_TYPE_IMAGE ||
        surface != cairo_get_target(canvas)) {
        return false;
    }
    cairo_format_t format = cairo_image_surface_get_format(surface);
    cairo_matrix_t matrix;
    cairo_get_matrix(canvas, &matrix);
    if ((format != CAIRO_FORMAT_RGB24 && format != CAIRO_FORMAT_ARGB32) || matrix.xy != 0 ||
        matrix.yx != 0 || matrix.xx != matrix.yy || matrix.xx <= 0) {
        return false;
    }
    cairo_surface_flush(surface);
    *raster = (Raster){
        .surface = surface,
        .pixels = (uint32_t *)cairo_image_surface_get_data(surface),
        .stride = cairo_image_surface_get_stride(surface) / (ptrdiff_t)sizeof(uint32_t),
        .scale = matrix.xx,
        .origin = {matrix.x0, matrix.y0},
    };
    Spot from;
    Spot to;
    cairo_clip_extents(canvas, &from.x, &from.y, &to.x, &to.y);
    from = raster_device_spot(raster, from);
    to = raster_device_spot(raster, to);
    raster->left = (int)clamp(round(from.x), 0, INT16_MAX);
    raster->top = (int)clamp(round(from.y), 0, INT16_MAX);
    raster->right = (int)clamp(round(to.x), 0, cairo_image_surface_get_width(surface));
    raster->bottom = (int)clamp(round(to.y), 0, cairo_image_surface_get_height(surface));
    return true;
}

void raster_close(Raster *raster)
{
    cairo_surface_mark_dirty(raster->surface);
}

Spot raster_device_spot(const Raster *raster, Spot spot)
{
    return (Spot){raster->origin.x + spot.x * raster->scale,
                  raster->origin.y + spot.y * raster->scale};
}

/* A pixel's four channels, 16 bits apart, so that one multiplication scales them all. */
static uint64_t spread(uint32_t pixel)
{
    return (pixel | (uint64_t)pixel << 24) & UINT64_C(0x00FF00FF00FF00FF);
}

static uint64_t spread_color(Color color)
{
    return spread(0xFF000000U | (uint32_t)color.red << 16 | (uint32_t)color.green << 8 |
                  color.blue);
}

static uint32_t blend(uint32_t pixel, uint64_t ink, unsigned weight)
{
    uint64_t sum = ink * weight + spread(pixel) * (FULL_WEIGHT - weight);
    uint64_t mixed = ((sum + UINT64_C(0x0080008000800080)) >> 8) & UINT64_C(0x00FF00FF00FF00FF);
    return (uint32_t)(mixed | mixed >> 24);
}

static unsigned weight_of(unsigned level, Color color)
{
    /* level × alpha / 255², in 256ths. */
    return (level * color.alpha * 258 + 0x8000) >> 16;
}

static int at_least(int value, int limit)
{
    return value > limit ? value : limit;
}

static int at_most(int value, int limit)
{
    return value < limit ? value : limit;
}

/* Rounds down. Whatever is far outside any picture, or NaN, ends up just outside. */
static int pixel_at(double place)
{
    const int margin = 1 << 16;
    return (int)(clamp(place, -margin, margin) + margin) - margin;
}

static Window clipped(const Raster *raster, Window window)
{
    return (Window){at_least(window.left, raster->left), at_least(window.top, raster->top),
                    at_most(window.right, raster->right), at_most(window.bottom, raster->bottom)};
}

static Window snapped(const Raster *raster, Rect box)
{
    Spot from = raster_device_spot(raster, (Spot){box.x, box.y});
    Spot to = raster_device_spot(raster, (Spot){rect_right(box), rect_bottom(box)});
    Window window = {pixel_at(from.x + 0.5), pixel_at(from.y + 0.5), pixel_at(to.x + 0.5),
                     pixel_at(to.y + 0.5)};
    if (window.right == window.left && box.width > 0) {
        window.left = pixel_at((from.x + to.x) / 2);
        window.right = window.left + 1;
    }
    if (window.bottom == window.top && box.height > 0) {
        window.top = pixel_at((from.y + to.y) / 2);
        window.bottom = window.top + 1;
    }
    return clipped(raster, window);
}

void raster_boxes(const Raster *raster, const Rect *boxes, size_t count, Color color)
{
    uint64_t ink = spread_color(color);
    unsigned weight = weight_of(UINT8_MAX, color);
    /* Most of what lies under a box is the same background. */
    uint32_t under = 0;
    uint32_t result = blend(under, ink, weight);
    for (size_t i = 0; i < count; i++) {
        Window window = snapped(raster, boxes[i]);
        for (int y = window.top; y < window.bottom; y++) {
            uint32_t *row = raster->pixels + y * raster->stride;
            for (int x = window.left; x < window.right; x++) {
                if (row[x] != under) {
                    under = row[x];
                    result = blend(under, ink, weight);
                }
                row[x] = result;
            }
        }
    }
}

void raster_cover(const Raster *raster, int left, int top, Coverage coverage, Color color)
{
    uint64_t ink = spread_color(color);
    Window window =
        clipped(raster, (Window){left, top, left + coverage.width, top + coverage.height});
    for (int y = window.top; y < window.bottom; y++) {
        const uint8_t *levels = coverage.levels + (y - top) * coverage.row_step;
        uint32_t *row = raster->pixels + y * raster->stride;
        for (int x = window.left; x < window.right; x++) {
            unsigned level = levels[(x - left) * coverage.column_step];
            row[x] = blend(row[x], ink, weight_of(level, color));
        }
    }
}

/* The pixels within `reach` of a segment, in device coordinates. */
typedef struct Capsule {
    Spot from;
    Spot along;
    double reach;
    double per_square_length; /* 0 for a dot */
    Window window;
} Capsule;

static Capsule capsule_between(const Raster *raster, Spot from, Spot to, double radius)
{
    from = raster_device_spot(raster, from);
    to = raster_device_spot(raster, to);
    /* A pixel is touched when its centre is within half a pixel of the edge. */
    Capsule capsule = {from, {to.x - from.x, to.y - from.y}, radius * raster->scale + 0.5, 0, {0}};
    double square = capsule.along.x * capsule.along.x + capsule.along.y * capsule.along.y;
    capsule.per_square_length = square > 1e-12 ? 1 / square : 0;
    Spot low = {from.x < to.x ? from.x : to.x, from.y < to.y ? from.y : to.y};
    Spot high = {from.x + to.x - low.x, from.y + to.y - low.y};
    double edge = capsule.reach - 0.5;
    capsule.window =
        clipped(raster, (Window){pixel_at(low.x - edge), pixel_at(low.y - edge),
                                 pixel_at(high.x + edge) + 1, pixel_at(high.y + edge) + 1});
    return capsule;
}

static unsigned capsule_level(const Capsule *capsule, int x, int y)
{
    double dx = x + 0.5 - capsule->from.x;
    double dy = y + 0.5 - capsule->from.y;
    double share =
        clamp((dx * capsule->along.x + dy * capsule->along.y) * capsule->per_square_length, 0, 1);
    dx -= share * capsule->along.x;
    dy -= share * capsule->along.y;
    double inside = capsule->reach - sqrtf((float)(dx * dx + dy * dy));
    return (unsigned)(clamp(inside, 0, 1) * UINT8_MAX + 0.5);
}

/* The part of row `y` that the capsule can touch; a long slanted one misses most of its window. */
static Window capsule_row(const Capsule *capsule, int y)
{
    const int narrow = 6;
    Window row = capsule->window;
    if (row.right - row.left > narrow && fabs(capsule->along.y) > capsule->reach) {
        double slope = capsule->along.x / capsule->along.y;
        double centre = capsule->from.x + (y + 0.5 - capsule->from.y) * slope;
        double half = capsule->reach * (1 + fabs(slope));
        row.left = at_least(row.left, pixel_at(centre - half));
        row.right = at_most(row.right, pixel_at(centre + half) + 1);
    }
    return row;
}

/* Paints the capsule so that a pixel shared with the one before ends up as if painted once. */
static void paint_capsule(const Raster *raster, const Capsule *capsule, const Capsule *before,
                          Color color)
{
    uint64_t ink = spread_color(color);
    for (int y = capsule->window.top; y < capsule->window.bottom; y++) {
        Window span = capsule_row(capsule, y);
        uint32_t *row = raster->pixels + y * raster->stride;
        bool shared = before != NULL && y >= before->window.top && y < before->window.bottom;
        for (int x = span.left; x < span.right; x++) {
            unsigned weight = weight_of(capsule_level(capsule, x, y), color);
            if (weight > 0 && shared && x >= before->window.left && x < before->window.right) {
                unsigned done = weight_of(capsule_level(before, x, y), color);
                weight = weight > done ? (weight - done) * FULL_WEIGHT / (FULL_WEIGHT - done) : 0;
            }
            row[x] = blend(row[x], ink, weight);
        }
    }
}

void raster_line(const Raster *raster, const Spot *spots, size_t count, double width, Color color)
{
    Capsule before = {0};
    bool joined = false;
    for (size_t i = 1; i < count; i++) {
        if (isnan(spots[i - 1].y) || isnan(spots[i].y)) {
            joined = false;
            continue;
        }
        Capsule capsule = capsule_between(raster, spots[i - 1], spots[i], width / 2);
        paint_capsule(raster, &capsule, joined ? &before : NULL, color);
        before = capsule;
        joined = true;
    }
}

void raster_dots(const Raster *raster, const Spot *spots, size_t count, double radius, Color color)
{
    for (size_t i = 0; i < count; i++) {
        Capsule capsule = capsule_between(raster, spots[i], spots[i], radius);
        paint_capsule(raster, &capsule, NULL, color);
    }
}
