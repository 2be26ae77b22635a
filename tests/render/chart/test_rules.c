/* The labels of upright lines. */
#include "render/chart/layout.h"
#include "tests/support/charts.h"

#include "tests/support/unit.h"

static void check_is_clear(const Scene *scene, Rect label)
{
    for (const Shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++) {
        if (shape->dashed) {
            Spot top = shape->spots[0];
            bool is_beside = top.x < label.x || top.x > rect_right(label);
            assert_true(is_beside || top.y >= rect_bottom(label) - 1);
        }
    }
}

TEST(an_event_beside_a_step_is_named_across_no_line)
{
    Point points[] = {{0, 10, (double)NAN, (double)NAN}, {14, 9, (double)NAN, (double)NAN}};
    Rule rules[] = {{9, "67.5 to 62.1"}, {11, "Driver 560.35.03"}};
    Axis axis = {.min = (double)NAN, .max = (double)NAN};
    Series series = {.points = points, .count = PR_COUNT(points)};
    Panel panel = {.mark = mark_named("line"),
                   .y = axis,
                   .series = &series,
                   .series_count = 1,
                   .annotations = rules,
                   .annotation_count = PR_COUNT(rules),
                   .has_events = true};
    Chart chart = {.x = axis, .panels = &panel, .panel_count = 1, .columns = 1};
    Theme theme = theme_make(false, NULL);
    Figure figure = {&chart, &theme, .width = 330};
    Scene scene = layout_figure(&figure, figure_heights(&figure).preferred);
    size_t found = 0;
    for (size_t i = 0; i < scene.label_count; i++) {
        const char *text = scene.labels[i].text;
        if (strcmp(text, rules[0].label) == 0 || strcmp(text, rules[1].label) == 0) {
            check_is_clear(&scene, scene.labels[i].box);
            found++;
        }
    }
    assert_true(found == 2);
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_beside_a_step_is_named_across_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
