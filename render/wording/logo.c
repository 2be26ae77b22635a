#include "render/wording/logo.h"

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>

enum { READ_SIZE = 65536, PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_HEADER_SIZE = 24 };

static bool read_file(const char *path, PrBuffer *bytes, PrError *error)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return error_errno(error, "read the logo", path);
    }
    size_t got = READ_SIZE;
    while (got == READ_SIZE && bytes->size <= LOGO_MAX_BYTES) {
        got = fread(buffer_room(bytes, READ_SIZE), 1, READ_SIZE, file);
        buffer_advance(bytes, got);
    }
    bool ok = ferror(file) == 0 || error_errno(error, "read the logo", path);
    fclose(file);
    return ok;
}

static uint32_t big_endian_at(PrText bytes, size_t at)
{
    const uint8_t *data = (const uint8_t *)bytes.data + at;
    return (uint32_t)data[0] << 24 | (uint32_t)data[1] << 16 | (uint32_t)data[2] << 8 | data[3];
}

/* Before decoding, because a small file can describe a huge picture. */
static bool check_header(const char *path, PrText bytes, PrError *error)
{
    if (bytes.size < PNG_HEADER_SIZE || !pr_text_starts(bytes, "\x89PNG\r\n\x1a\n")) {
        return error_set(error, "%s: the logo is not a PNG file; convert it to PNG", path);
    }
    if (bytes.size > LOGO_MAX_BYTES || big_endian_at(bytes, PNG_WIDTH_AT) > LOGO_MAX_SIDE ||
        big_endian_at(bytes, PNG_HEIGHT_AT) > LOGO_MAX_SIDE) {
        return error_set(error, "%s: the logo is past the limit of %d MiB and %d pixels a side",
                         path, LOGO_MAX_BYTES >> 20, LOGO_MAX_SIDE);
    }
    return true;
}

static cairo_status_t take_bytes(void *context, unsigned char *data, unsigned int size)
{
    PrText *rest = context;
    if (size > rest->size) {
        return CAIRO_STATUS_READ_ERROR;
    }
    memcpy(data, rest->data, size);
    *rest = pr_text_after(*rest, size);
    return CAIRO_STATUS_SUCCESS;
}

bool logo_load(const char *path, Logo *logo, PrError *error)
{
    *logo = (Logo){0};
    if (path == NULL) {
        return true;
    }
    if (!read_file(path, &logo->file, error) ||
        !check_header(path, buffer_text(&logo->file), error)) {
        return false;
    }
    PrText rest = buffer_text(&logo->file);
    logo->pixels = cairo_image_surface_create_from_png_stream(take_bytes, &rest);
    if (cairo_surface_status(logo->pixels) != CAIRO_STATUS_SUCCESS) {
        return error_set(error, "%s: the logo's PNG file is damaged", path);
    }
    logo->aspect = (double)cairo_image_surface_get_width(logo->pixels) /
                   cairo_image_surface_get_height(logo->pixels);
    return true;
}

void logo_release(Logo *logo)
{
    buffer_release(&logo->file);
    cairo_surface_destroy(logo->pixels);
    *logo = (Logo){0};
}
