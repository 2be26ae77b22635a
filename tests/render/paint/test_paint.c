/* Our own rasteriser and PNG writer, against cairo's; and fitting text. */
#include "base/buffer.h"
#include "base/memory.h"
#include "render/paint/picture.h"
#include "render/paint/shaper.h"

#include "tests/support/unit.h"

enum { SIDE = 120, SPOTS = 12 };

static const Color WHITE = {255, 255, 255, 255};
static const Color INK = {20, 90, 200, 255};

static cairo_t *blank(double scale)
{
    PrError error;
    cairo_t *canvas = picture_create(SIDE, SIDE, scale, WHITE, &error);
    assert_non_null(canvas);
    return canvas;
}

/* The difference in red between two pictures, as a share of the red that the first one's ink took.
 */
static double difference(cairo_surface_t *a, cairo_surface_t *b)
{
    cairo_surface_flush(a);
    cairo_surface_flush(b);
    const uint32_t *first = (const uint32_t *)cairo_image_surface_get_data(a);
    const uint32_t *second = (const uint32_t *)cairo_image_surface_get_data(b);
    int count = cairo_image_surface_get_width(a) * cairo_image_surface_get_height(a);
    double ink = 0;
    double different = 0;
    for (int i = 0; i < count; i++) {
        int red = (int)(first[i] >> 16 & 255);
        ink += 255 - red;
        different += abs(red - (int)(second[i] >> 16 & 255));
    }
    assert_true(ink > 0);
    return different / ink;
}

static void draw_something(cairo_t *canvas, uint64_t seed)
{
    Spot spots[SPOTS];
    for (size_t i = 0; i < SPOTS; i++) {
        spots[i] = (Spot){(double)i * 11 - 4, SIDE * random_real(&seed)};
    }
    canvas_dots(canvas, spots, SPOTS, 3, color_with_opacity(INK, 0.5));
    spots[SPOTS / 2].y = NAN;
    canvas_line(canvas, spots, SPOTS, (Pen){INK, 1.5, false});
    canvas_box(canvas, (Rect){10, 20, 8, 6}, color_with_opacity(INK, 0.3));
}

TEST(the_rasteriser_agrees_with_cairo)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        double scale = (double)(1 + seed % 2);
        cairo_t *ours = blank(scale);
        cairo_t *cairos = blank(scale);
        draw_something(ours, seed);
        /* Within a group, cairo does the drawing. */
        cairo_push_group(cairos);
        draw_something(cairos, seed);
        cairo_pop_group_to_source(cairos);
        cairo_paint(cairos);
        double share = difference(cairo_get_target(cairos), cairo_get_target(ours));
        assert_true(share > 0 && share < 0.06);
        cairo_destroy(ours);
        cairo_destroy(cairos);
    }
}

static cairo_status_t take_bytes(void *context, unsigned char *bytes, unsigned size)
{
    PrText *rest = context;
    assert_true(size <= rest->size);
    memcpy(bytes, rest->data, size);
    *rest = pr_text_after(*rest, size);
    return CAIRO_STATUS_SUCCESS;
}

TEST(libpng_reads_back_the_same_pixels)
{
    cairo_t *kept = blank(1.3);
    cairo_t *written = blank(1.3);
    draw_something(kept, 1);
    draw_something(written, 1);
    PrBuffer png = {0};
    PrError error;
    assert_true(picture_finish(written, &png, &error));
    PrText rest = buffer_text(&png);
    cairo_surface_t *read = cairo_image_surface_create_from_png_stream(take_bytes, &rest);
    assert_int_equal(cairo_surface_status(read), CAIRO_STATUS_SUCCESS);
    assert_memory_equal(cairo_image_surface_get_data(read),
                        cairo_image_surface_get_data(cairo_get_target(kept)), 156 * 156 * 4);
    cairo_surface_destroy(read);
    cairo_destroy(kept);
    buffer_release(&png);
}

TEST(a_picture_past_the_limits_is_refused)
{
    PrError error;
    assert_null(picture_create(100, 20000, 2, WHITE, &error));
    assert_non_null(strstr(error.message, "200 × 40000"));
}

TEST(fitted_and_wrapped_text_stays_within_its_width)
{
    static const char *const TEXTS[] = {"The quick brown fox jumps over the lazy dog",
                                        "/a/long/path/without/any/spaces/in/it.txt",
                                        "吞吐量（每秒处理的令牌数）", "زمن الاستجابة للطلب"};
    Font font = {.size = 12};
    for (size_t i = 0; i < PR_COUNT(TEXTS); i++) {
        assert_ptr_equal(font_fit(font, TEXTS[i], 1000, ELLIPSIS_END), TEXTS[i]);
        for (int width = 30; width < 80; width += 7) {
            const char *fitted = font_fit(font, TEXTS[i], width, ELLIPSIS_MIDDLE);
            assert_non_null(strstr(fitted, "…"));
            assert_true(font_width(font, fitted) <= width);
            size_t count = 0;
            const char **lines = font_wrap(font, TEXTS[i], width, 0, &count);
            assert_true(count > 1);
            for (size_t line = 0; line < count; line++) {
                assert_true(font_width(font, lines[line]) <= width);
            }
            free(lines);
        }
    }
}

/* A line end after it sends a text the long way. */
TEST(a_text_wraps_alike_with_and_without_a_line_end)
{
    const char *const texts[] = {"Warning", "Idle GPU-hours ", "at up to 89 °C, on node07"};
    const Font font = {.size = 12};
    for (size_t i = 0; i < PR_COUNT(texts) * 100; i++) {
        const char *text = texts[i % PR_COUNT(texts)];
        char *ended = mem_format("%s\n", text);
        size_t counts[2];
        const char **quick = font_wrap(font, text, (double)(20 + i), SIZE_MAX, &counts[0]);
        const char **plain = font_wrap(font, ended, (double)(20 + i), SIZE_MAX, &counts[1]);
        assert_int_equal(counts[0], counts[1]);
        for (size_t line = 0; line < counts[0]; line++) {
            assert_string_equal(quick[line], plain[line]);
        }
        free(quick);
        free(plain);
        free(ended);
    }
}

/* One letter with an accent has the whole line shaped with every feature. */
TEST(ascii_is_shaped_as_it_is_in_any_other_line)
{
    enum { LENGTH = 60 };
    for (uint64_t round = 0, seed = 0; round < 400; round++) {
        Font font = {.face = round % (FACE_MONO + 1), .tabular = round / (FACE_MONO + 1) % 2};
        char ascii[LENGTH + 1] = "a";
        for (size_t i = 1; i < LENGTH; i++) {
            ascii[i] = (char)(' ' + random_below(&seed, '~' - ' ' + 1));
        }
        char *accented = mem_format("%s é", ascii);
        const GlyphRun *plain = shaper_line(font, accented)->runs;
        const GlyphRun *quick = shaper_line(font, ascii)->runs;
        assert_int_equal(quick->glyph_count, LENGTH);
        for (size_t i = 0; i < LENGTH; i++) {
            assert_int_equal(quick->glyphs[i].index, plain->glyphs[i].index);
            assert_true(quick->glyphs[i].x == plain->glyphs[i].x);
            assert_true(quick->glyphs[i].y == plain->glyphs[i].y);
        }
        free(accented);
    }
}

TEST(text_is_legible_in_both_themes)
{
    for (int dark = 0; dark < 2; dark++) {
        Theme theme = theme_make(dark, dark ? "#000040" : "#ffff80");
        const Color texts[] = {theme.text,        theme.soft_text,   theme.faint_text, theme.accent,
                               theme.severity[1], theme.severity[2], theme.verdict[1]};
        for (size_t i = 0; i < PR_COUNT(texts); i++) {
            assert_true(color_contrast(texts[i], theme.background) >= 4.5);
        }
    }
    assert_float_equal(color_contrast(WHITE, (Color){0, 0, 0, 255}), 21, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rasteriser_agrees_with_cairo),
        cmocka_unit_test(libpng_reads_back_the_same_pixels),
        cmocka_unit_test(a_picture_past_the_limits_is_refused),
        cmocka_unit_test(fitted_and_wrapped_text_stays_within_its_width),
        cmocka_unit_test(a_text_wraps_alike_with_and_without_a_line_end),
        cmocka_unit_test(ascii_is_shaped_as_it_is_in_any_other_line),
        cmocka_unit_test(text_is_legible_in_both_themes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
