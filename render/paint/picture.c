#include "render/paint/picture.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum {
    PNG_BIT_DEPTH = 8,
    PNG_TRUE_COLOR = 2,
    PNG_FILTER_UP = 2,
    PNG_CHANNELS = 3,
    PNG_WORD = 4,
    /* Eight times as fast as libdeflate's fastest, for 8% more bytes. Level 3 saves nothing. */
    DEFLATE_LEVEL = 2,
    /* What does not compress is stored, which adds less than this share and a header. */
    DEFLATE_GROWTH = 1000
};

double picture_max_height(double width, double scale)
{
    double columns = ceil(width * scale);
    if (!(columns >= 1 && columns <= PICTURE_MAX_SIDE)) {
        return 0;
    }
    return floor(fmin(PICTURE_MAX_SIDE, floor(PICTURE_MAX_AREA / columns)) / scale);
}

cairo_t *picture_create(double width, double height, double scale, Color background, PrError *error)
{
    if (!(height > 0 && height <= picture_max_height(width, scale))) {
        error_set(error,
                  "cannot make a picture of %.0f × %.0f pixels: the limits are %d on a side and "
                  "%d in all; lower 'width' or 'scale'",
                  ceil(width * scale), ceil(height * scale), PICTURE_MAX_SIDE, PICTURE_MAX_AREA);
        return NULL;
    }
    if (!fonts_check(error)) {
        return NULL;
    }
    cairo_format_t format = background.alpha < UINT8_MAX ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24;
    cairo_surface_t *surface =
        cairo_image_surface_create(format, (int)ceil(width * scale), (int)ceil(height * scale));
    cairo_t *canvas = cairo_create(surface);
    cairo_surface_destroy(surface);
    if (cairo_status(canvas) == CAIRO_STATUS_NO_MEMORY) {
        mem_exhausted();
    }
    canvas_set_color(canvas, background);
    cairo_paint(canvas);
    cairo_scale(canvas, scale, scale);
    return canvas;
}

static void put_word(char *bytes, uint32_t word)
{
    for (int i = 0; i < PNG_WORD; i++) {
        bytes[i] = (char)(word >> (8 * (PNG_WORD - 1 - i)));
    }
}

static void append_word(PrBuffer *png, uint32_t word)
{
    put_word(buffer_room(png, PNG_WORD), word);
    buffer_advance(png, PNG_WORD);
}

/* Returns what end_chunk needs. */
static size_t begin_chunk(PrBuffer *png, const char *type)
{
    append_word(png, 0);
    buffer_add(png, type);
    return png->size;
}

static void end_chunk(PrBuffer *png, size_t start)
{
    size_t size = png->size - start;
    put_word(png->data + start - 2 * PNG_WORD, (uint32_t)size);
    append_word(png,
                crc32_gzip_refl(0, (const uint8_t *)png->data + start - PNG_WORD, PNG_WORD + size));
}

/* Writes how `row` differs from `above`, and makes it the row above the next. */
static void filter_row(const uint32_t *row, uint32_t *above, size_t width, uint8_t *filtered)
{
    enum { STRETCH = 16 };
    for (size_t x = 0; x < width;) {
        /* Most of a chart repeats the row above. */
        if (x + STRETCH <= width && memcmp(row + x, above + x, STRETCH * sizeof *row) == 0) {
            memset(filtered + x * PNG_CHANNELS, 0, STRETCH * PNG_CHANNELS);
            x += STRETCH;
            continue;
        }
        for (size_t end = x + STRETCH < width ? x + STRETCH : width; x < end; x++) {
            uint32_t pixel = row[x];
            uint32_t before = above[x];
            filtered[x * PNG_CHANNELS] = (uint8_t)((pixel >> 16) - (before >> 16));
            filtered[x * PNG_CHANNELS + 1] = (uint8_t)((pixel >> 8) - (before >> 8));
            filtered[x * PNG_CHANNELS + 2] = (uint8_t)(pixel - before);
            above[x] = pixel;
        }
    }
}

/* Turns the pixels into PNG's rows where they lie, which saves touching as much memory again. */
static PrText filter_in_place(cairo_surface_t *surface)
{
    size_t width = (size_t)cairo_image_surface_get_width(surface);
    size_t height = (size_t)cairo_image_surface_get_height(surface);
    size_t stride = (size_t)cairo_image_surface_get_stride(surface);
    size_t row_size = 1 + width * PNG_CHANNELS;
    uint8_t *data = cairo_image_surface_get_data(surface);
    uint32_t *above = mem_allocate(width, sizeof *above);
    uint8_t *filtered = mem_allocate(row_size, 1);
    filtered[0] = PNG_FILTER_UP;
    for (size_t y = 0; y < height; y++) {
        filter_row((const uint32_t *)(data + y * stride), above, width, filtered + 1);
        memcpy(data + y * row_size, filtered, row_size);
    }
    free(filtered);
    free(above);
    return (PrText){(const char *)data, height * row_size};
}

static void append_deflated(PrBuffer *png, PrText rows)
{
    /* Not in `png` itself, which may be kept, and would keep room for the worst case. */
    size_t room = rows.size + rows.size / DEFLATE_GROWTH + ISAL_DEF_MAX_HDR_SIZE;
    uint8_t *deflated = mem_resize(NULL, room, 1);
    struct isal_zstream *stream = mem_allocate(1, sizeof *stream);
    isal_deflate_stateless_init(stream);
    stream->level = DEFLATE_LEVEL;
    stream->level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream->level_buf = mem_allocate(stream->level_buf_size, 1);
    stream->gzip_flag = IGZIP_ZLIB;
    stream->next_in = (uint8_t *)rows.data;
    stream->avail_in = (uint32_t)rows.size;
    stream->end_of_stream = 1;
    stream->next_out = deflated;
    stream->avail_out = (uint32_t)room;
    if (isal_deflate_stateless(stream) != COMP_OK) {
        mem_exhausted();
    }
    buffer_append(png, (PrText){(const char *)deflated, stream->total_out});
    free(stream->level_buf);
    free(stream);
    free(deflated);
}

static void encode(cairo_surface_t *surface, PrBuffer *png)
{
    const char format[] = {PNG_BIT_DEPTH, PNG_TRUE_COLOR, 0, 0, 0};
    buffer_add(png, "\x89PNG\r\n\x1A\n");
    size_t chunk = begin_chunk(png, "IHDR");
    append_word(png, (uint32_t)cairo_image_surface_get_width(surface));
    append_word(png, (uint32_t)cairo_image_surface_get_height(surface));
    buffer_append(png, (PrText){format, sizeof format});
    end_chunk(png, chunk);

    chunk = begin_chunk(png, "IDAT");
    append_deflated(png, filter_in_place(surface));
    end_chunk(png, chunk);
    end_chunk(png, begin_chunk(png, "IEND"));
}

bool picture_check(cairo_t *canvas, PrError *error)
{
    cairo_status_t status = cairo_status(canvas);
    if (status == CAIRO_STATUS_SUCCESS) {
        status = cairo_surface_status(cairo_get_target(canvas));
    }
    return status == CAIRO_STATUS_SUCCESS ||
           error_set(error, "cannot paint a picture: %s", cairo_status_to_string(status));
}

bool picture_finish(cairo_t *canvas, PrBuffer *png, PrError *error)
{
    cairo_surface_t *surface = cairo_get_target(canvas);
    cairo_surface_flush(surface);
    bool ok = picture_check(canvas, error);
    if (ok && cairo_image_surface_get_format(surface) == CAIRO_FORMAT_RGB24) {
        encode(surface, png);
    } else if (ok && cairo_surface_write_to_png_stream(surface, canvas_keep_bytes, png) !=
                         CAIRO_STATUS_SUCCESS) {
        mem_exhausted();
    }
    cairo_destroy(canvas);
    return ok;
}
