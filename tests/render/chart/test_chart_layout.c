/* Whatever the data, labels neither overlap nor leave the figure, and shapes can be drawn. */
#include "base/buffer.h"
#include "render/chart/layout.h"
#include "tests/support/charts.h"

#include "tests/support/unit.h"

enum { LAID_OUT = 500, PAINTED = 25 };

static const double WIDTHS[] = {240, 330, 518, 700, 1068, 2400};

static void check_labels(const Scene *scene, Rect bounds, uint64_t number)
{
    for (size_t i = 0; i < scene->label_count; i++) {
        const Label *label = &scene->labels[i];
        if (!rect_contains(rect_grown(bounds, 0.01), label->box)) {
            fail_msg("chart %d: '%s' at %g, %g is cut off", (int)number, label->text, label->box.x,
                     label->box.y);
        }
        for (size_t j = 0; j < i; j++) {
            if (rect_overlaps(label->box, scene->labels[j].box)) {
                fail_msg("chart %d: '%s' overlaps '%s'", (int)number, label->text,
                         scene->labels[j].text);
            }
        }
    }
}

/* Within what cairo's fixed-point numbers hold, even when scaled up. */
static bool is_drawable(double coordinate)
{
    return fabs(coordinate) < 2e5;
}

static void check_shapes(const Scene *scene, uint64_t number)
{
    for (const Shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        for (size_t i = 0; i < shape->count; i++) {
            bool good = false;
            if (shape->boxes != NULL) {
                Rect box = shape->boxes[i];
                good = is_drawable(box.x) && is_drawable(box.y) && is_drawable(box.width) &&
                       is_drawable(box.height) && box.width >= 0 && box.height >= 0;
            } else {
                Spot spot = shape->spots[i];
                good = (isnan(spot.y) && shape->kind != SHAPE_DOTS) ||
                       (is_drawable(spot.x) && is_drawable(spot.y));
            }
            if (!good) {
                fail_msg("chart %d: a shape of kind %d cannot be drawn", (int)number, shape->kind);
            }
        }
    }
}

TEST(labels_never_overlap_or_clip)
{
    Theme theme = theme_make(false, NULL);
    size_t labels = 0;
    for (uint64_t number = 0; number < LAID_OUT; number++) {
        uint64_t seed = number;
        PrArena arena = {0};
        Chart chart = random_chart(&arena, &seed);
        Figure figure = {&chart, &theme, .width = WIDTHS[random_below(&seed, PR_COUNT(WIDTHS))]};
        figure.heading = (Heading)random_below(&seed, 3);
        figure.first_row = number % 4 == 0 ? random_below(&seed, figure_rows(&figure)) : 0;
        FigureHeights heights = figure_heights(&figure);
        assert_true(heights.minimum <= heights.preferred);
        const double choices[] = {heights.minimum, heights.preferred, 1.35 * heights.preferred};
        double height = choices[number % PR_COUNT(choices)];

        Scene scene = layout_figure(&figure, height);
        check_labels(&scene, (Rect){0, 0, figure.width, height}, number);
        check_shapes(&scene, number);
        labels += scene.label_count;
        scene_release(&scene);
        arena_release(&arena);
    }
    assert_true(labels > 10 * LAID_OUT);
}

TEST(any_chart_can_be_written_and_described)
{
    for (uint64_t number = 0; number < PAINTED; number++) {
        uint64_t seed = number;
        PrArena arena = {0};
        Chart chart = random_chart(&arena, &seed);
        Theme theme = theme_make(number % 2 == 0, NULL);
        Figure figure = {&chart, &theme, .width = 400};
        PrBuffer files[3] = {0};
        PrError error;
        assert_true(figure_png(&figure, 0.75, &files[0], &error));
        assert_true(figure_svg(&figure, &files[1], &error));
        assert_true(figure_svg(&figure, &files[2], &error));
        assert_memory_equal(files[0].data, "\x89PNG", 4);
        assert_string_equal(files[1].data, files[2].data);
        assert_null(strstr(chart_alt_text(&chart), "(null)"));
        for (size_t i = 0; i < PR_COUNT(files); i++) {
            buffer_release(&files[i]);
        }
        arena_release(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_never_overlap_or_clip),
        cmocka_unit_test(any_chart_can_be_written_and_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
