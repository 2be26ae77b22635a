#include "render/paint/photo.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "input/lazy_library.h"

#include <pthread.h>
#include <stdio.h>

#include <jpeglib.h>
#include <webp/encode.h>

/* What browsers use, and so kaleido. */
enum { JPEG_QUALITY = 92, WEBP_QUALITY = 80 };

static struct {
    __typeof__(&jpeg_std_error) std_error;
    __typeof__(&jpeg_CreateCompress) create;
    __typeof__(&jpeg_mem_dest) mem_dest;
    __typeof__(&jpeg_set_defaults) set_defaults;
    __typeof__(&jpeg_set_quality) set_quality;
    __typeof__(&jpeg_start_compress) start;
    __typeof__(&jpeg_write_scanlines) write;
    __typeof__(&jpeg_finish_compress) finish;
    __typeof__(&jpeg_destroy_compress) destroy;
} libjpeg;

static struct {
    __typeof__(&WebPEncodeRGBA) encode;
    __typeof__(&WebPFree) release;
} libwebp;

typedef struct Codec {
    const char *file;
    const char *package;
    LazySymbol symbols[10];
    bool is_loaded;
    /* `rgba` is not premultiplied. */
    bool (*encode)(uint8_t *rgba, int width, int height, PrBuffer *file, PrError *error);
} Codec;

/* With valid settings and a destination in memory, nothing else can go wrong. */
static void on_jpeg_error(j_common_ptr unused)
{
    (void)unused;
    mem_exhausted();
}

static bool encode_jpeg(uint8_t *rgba, int width, int height, PrBuffer *file, PrError *error)
{
    (void)error;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = libjpeg.std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    errors.error_exit = on_jpeg_error;
    libjpeg.create(&jpeg, JPEG_LIB_VERSION, sizeof jpeg);
    libjpeg.mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)width;
    jpeg.image_height = (JDIMENSION)height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    libjpeg.set_defaults(&jpeg);
    libjpeg.set_quality(&jpeg, JPEG_QUALITY, TRUE);
    libjpeg.start(&jpeg, TRUE);
    for (size_t y = 0; y < (size_t)height; y++) {
        JSAMPROW row = rgba + y * (size_t)width * 4;
        libjpeg.write(&jpeg, &row, 1);
    }
    libjpeg.finish(&jpeg);
    libjpeg.destroy(&jpeg);
    buffer_append(file, (PrText){(const char *)bytes, size});
    free(bytes);
    return true;
}

static bool encode_webp(uint8_t *rgba, int width, int height, PrBuffer *file, PrError *error)
{
    uint8_t *bytes = NULL;
    size_t size = libwebp.encode(rgba, width, height, width * 4, WEBP_QUALITY, &bytes);
    if (size == 0) {
        return error_set(error, "cannot make a WebP file of %d × %d pixels; its limit is %d a side",
                         width, height, WEBP_MAX_DIMENSION);
    }
    buffer_append(file, (PrText){(const char *)bytes, size});
    libwebp.release(bytes);
    return true;
}

static Codec jpeg_codec = {
    .file = JPEG_LIB_VERSION >= 80 ? "libjpeg.so.8" : "libjpeg.so.62",
    .package = "libjpeg-turbo",
    .symbols = {{"jpeg_std_error", &libjpeg.std_error},
                {"jpeg_CreateCompress", &libjpeg.create},
                {"jpeg_mem_dest", &libjpeg.mem_dest},
                {"jpeg_set_defaults", &libjpeg.set_defaults},
                {"jpeg_set_quality", &libjpeg.set_quality},
                {"jpeg_start_compress", &libjpeg.start},
                {"jpeg_write_scanlines", &libjpeg.write},
                {"jpeg_finish_compress", &libjpeg.finish},
                {"jpeg_destroy_compress", &libjpeg.destroy}},
    .encode = encode_jpeg,
};

static Codec webp_codec = {
    .file = "libwebp.so.7",
    .package = "libwebp7",
    .symbols = {{"WebPEncodeRGBA", &libwebp.encode}, {"WebPFree", &libwebp.release}},
    .encode = encode_webp,
};

static bool load(Codec *codec, PrError *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool ok =
        codec->is_loaded || lazy_library_load(codec->file, codec->symbols, codec->package, error);
    codec->is_loaded = ok;
    pthread_mutex_unlock(&lock);
    return ok;
}

/* In place. */
static uint8_t *straight_rgba(cairo_surface_t *surface, size_t count)
{
    bool is_opaque = cairo_image_surface_get_format(surface) == CAIRO_FORMAT_RGB24;
    uint8_t *bytes = cairo_image_surface_get_data(surface);
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = ((const uint32_t *)bytes)[i];
        uint32_t alpha = is_opaque ? UINT8_MAX : pixel >> 24;
        for (size_t channel = 0; channel < 3; channel++) {
            uint32_t level = (pixel >> (16 - 8 * channel)) & UINT8_MAX;
            bytes[4 * i + channel] =
                (uint8_t)(alpha == 0 || alpha == UINT8_MAX ? level : level * UINT8_MAX / alpha);
        }
        bytes[4 * i + 3] = (uint8_t)alpha;
    }
    return bytes;
}

static bool finish(Codec *codec, cairo_t *canvas, PrBuffer *file, PrError *error)
{
    cairo_surface_t *surface = cairo_get_target(canvas);
    cairo_surface_flush(surface);
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    bool ok = picture_check(canvas, error) && load(codec, error) &&
              codec->encode(straight_rgba(surface, (size_t)width * (size_t)height), width, height,
                            file, error);
    cairo_destroy(canvas);
    return ok;
}

bool photo_finish_jpeg(cairo_t *canvas, PrBuffer *jpeg, PrError *error)
{
    return finish(&jpeg_codec, canvas, jpeg, error);
}

bool photo_finish_webp(cairo_t *canvas, PrBuffer *webp, PrError *error)
{
    return finish(&webp_codec, canvas, webp, error);
}
