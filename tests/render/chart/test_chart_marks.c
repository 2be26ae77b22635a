/* What the marks show, read from the scene against its own axis labels. */
#include "base/intern.h"
#include "render/chart/layout.h"
#include "text/text.h"

#include "tests/support/charts.h"
#include "tests/support/unit.h"

enum { WIDTH = 600, MOST_SERIES = 3 };

typedef struct Fixture {
    PrArena arena;
    Theme theme;
    Series series[MOST_SERIES];
    Panel panel;
    Chart chart;
    Scene scene;
} Fixture;

static int set_up(void **state)
{
    Fixture *f = mem_allocate(1, sizeof *f);
    f->theme = theme_make(false, NULL);
    f->panel = (Panel){
        .mark = mark_named("line"), .y = {.unit = "%", .min = 0, .max = 100}, .series = f->series};
    f->chart =
        (Chart){.x = {.min = NAN, .max = NAN}, .panels = &f->panel, .panel_count = 1, .columns = 1};
    *state = f;
    return 0;
}

static int tear_down(void **state)
{
    Fixture *f = *state;
    scene_release(&f->scene);
    arena_release(&f->arena);
    free(f);
    return 0;
}

/* Its points lie at x = 0, 1, 2... */
static Series *add_series(Fixture *f, size_t count, double y)
{
    size_t number = f->panel.series_count++;
    Series *series = &f->series[number];
    *series = (Series){intern_format("series %zu", number), number, .count = count};
    series->width = f->panel.mark->is_thin || f->panel.mark->is_continuous ? 0 : 1;
    series->points = arena_allocate(&f->arena, count, sizeof(Point));
    for (size_t i = 0; i < count; i++) {
        series->points[i] = (Point){(double)i, y, NAN, NAN};
    }
    return series;
}

static void lay_out(Fixture *f)
{
    Figure figure = {&f->chart, &f->theme, .width = WIDTH};
    f->scene = layout_figure(&figure, figure_heights(&figure).preferred);
}

static Rect label_box(const Fixture *f, const char *text)
{
    for (size_t i = 0; i < f->scene.label_count; i++) {
        if (text_equal(f->scene.labels[i].text, text)) {
            return f->scene.labels[i].box;
        }
    }
    fail_msg("no label says '%s'", text);
    return (Rect){0};
}

/* The value that a reader would take from the axis. */
static double percent_at(const Fixture *f, double y)
{
    Rect zero = label_box(f, "0%");
    return 100 * (zero.y + zero.height / 2 - y) / (zero.y - label_box(f, "100%").y);
}

/* The first such shape within the plot in the series' own colour. */
static Shape shape_of(const Fixture *f, ShapeKind kind, size_t series)
{
    Color color = theme_series(&f->theme, series);
    for (size_t i = 0; i < f->scene.shape_count; i++) {
        Shape shape = f->scene.shapes[i];
        if (shape.kind == kind && shape.clip.width > 0 &&
            memcmp(&shape.color, &color, sizeof color) == 0) {
            return shape;
        }
    }
    fail_msg("series %zu has no shape of kind %d", series, kind);
    abort();
}

static void a_spike_survives_and_the_cost_follows_the_pixels(void **state)
{
    Fixture *f = *state;
    uint64_t seed = 1;
    Series *series = add_series(f, 200000, 0);
    for (size_t i = 0; i < series->count; i++) {
        series->points[i].y = 20 + 20 * random_real(&seed);
    }
    series->points[123456].y = 95;
    lay_out(f);

    Shape spikes = shape_of(f, SHAPE_BOXES, 0);
    assert_int_equal(spikes.count, 1);
    assert_float_equal(percent_at(f, spikes.boxes[0].y), 95, 0.5);
    Shape trend = shape_of(f, SHAPE_LINE, 0);
    for (size_t i = 1; i + 1 < trend.count; i++) {
        assert_float_equal(percent_at(f, trend.spots[i].y), 30, 1);
    }
    size_t parts = 0;
    for (size_t i = 0; i < f->scene.shape_count; i++) {
        parts += f->scene.shapes[i].count;
    }
    assert_in_range(parts, WIDTH / 2, 2 * WIDTH);
}

static void smoothing_keeps_a_step_and_a_gap(void **state)
{
    Fixture *f = *state;
    Series *series = add_series(f, 9000, 80);
    for (size_t i = 3000; i < series->count; i++) {
        series->points[i].y = i >= 6000 && i < 6100 ? NAN : 10 + (double)(i % 7) / 4;
    }
    lay_out(f);
    Shape line = shape_of(f, SHAPE_LINE, 0);
    size_t breaks = 0;
    size_t on_the_way = 0;
    for (size_t i = 0; i < line.count; i++) {
        double value = percent_at(f, line.spots[i].y);
        breaks += isnan(value) ? 1 : 0;
        on_the_way += value > 12 && value < 79;
    }
    assert_int_equal(breaks, 1);
    assert_in_range(on_the_way, 0, 1);
}

static void a_point_between_gaps_is_a_dot(void **state)
{
    Fixture *f = *state;
    Series *series = add_series(f, 7, 50);
    series->points[2].y = series->points[4].y = NAN;
    series->points[3].y = 70;
    lay_out(f);
    Shape dots = shape_of(f, SHAPE_DOTS, 0);
    assert_int_equal(dots.count, 1);
    assert_float_equal(percent_at(f, dots.spots[0].y), 70, 0.5);
}

static void stacked_bars_stand_on_one_another(void **state)
{
    Fixture *f = *state;
    f->panel.mark = mark_named("bar");
    f->panel.stacked = true;
    add_series(f, 2, 30)->points[1].y = NAN;
    add_series(f, 2, 45);
    lay_out(f);
    Shape upper = shape_of(f, SHAPE_BOXES, 1);
    assert_float_equal(percent_at(f, rect_bottom(upper.boxes[0])), 30, 0.5);
    assert_float_equal(percent_at(f, upper.boxes[0].y), 75, 0.5);
    assert_float_equal(percent_at(f, upper.boxes[1].y), 45, 0.5);
}

static void stacked_areas_need_not_share_their_points(void **state)
{
    Fixture *f = *state;
    f->panel.mark = mark_named("area");
    f->panel.stacked = true;
    add_series(f, 2, 10)->points[1] = (Point){2, 50, NAN, NAN};
    add_series(f, 3, 20);
    lay_out(f);
    assert_float_equal(percent_at(f, shape_of(f, SHAPE_LINE, 1).spots[1].y), 50, 0.5);
}

static void bars_with_long_names_lie_down(void **state)
{
    Fixture *f = *state;
    const char *names[] = {"tests/models/test_modeling_llama.py",
                           "tests/models/test_modeling_bert.py",
                           "tests/trainer/test_trainer_distributed.py", "tests/utils/test_hub.py"};
    f->chart.x = (Axis){AXIS_CATEGORY, .categories = names, .category_count = PR_COUNT(names)};
    f->panel.mark = mark_named("bar");
    add_series(f, PR_COUNT(names), 33);
    lay_out(f);
    Shape bars = shape_of(f, SHAPE_BOXES, 0);
    for (size_t i = 0; i < PR_COUNT(names); i++) {
        Rect name = label_box(f, names[i]);
        assert_true(rect_right(name) < bars.boxes[i].x);
        assert_float_equal(name.y + name.height / 2, bars.boxes[i].y + bars.boxes[i].height / 2, 1);
    }
    assert_true(label_box(f, "33%").x > rect_right(bars.boxes[0]));
}

static void a_brief_flag_stays_visible(void **state)
{
    Fixture *f = *state;
    f->panel.mark = mark_named("state");
    add_series(f, 5000, 0)->points[2500].y = 1;
    lay_out(f);
    Shape bands = shape_of(f, SHAPE_CELLS, 0);
    assert_int_equal(bands.count, 1);
    assert_in_range(bands.boxes[0].width, 1, 2);
}

static void a_log_axis_owns_up_to_what_it_leaves_out(void **state)
{
    Fixture *f = *state;
    f->panel.y = (Axis){.log = true, .min = NAN, .max = NAN};
    Series *series = add_series(f, 5, 10);
    series->points[0].y = 0;
    series->points[1].y = -3;
    lay_out(f);
    label_box(f, "log scale; 2 values ≤ 0 not shown");
}

static void the_legend_names_a_series_once_and_counts_the_crowd(void **state)
{
    Fixture *f = *state;
    add_series(f, 2, 10);
    add_series(f, 2, 20)->muted = true;
    add_series(f, 2, 30)->muted = true;
    Panel panels[] = {f->panel, f->panel};
    f->chart.panels = panels;
    f->chart.panel_count = PR_COUNT(panels);
    lay_out(f);
    size_t named = 0;
    for (size_t i = 0; i < f->scene.label_count; i++) {
        named += pr_text_starts(pr_text_of(f->scene.labels[i].text), "series");
    }
    assert_int_equal(named, 1);
    assert_true(label_box(f, "2 others").x > label_box(f, "series 0").x);
}

static void a_line_is_read_from_the_second_axis_over_the_middle_of_its_bars(void **state)
{
    Fixture *f = *state;
    f->panel.mark = mark_named("bar");
    add_series(f, 3, 50);
    Series *line = add_series(f, 3, 300);
    line->width = 0;
    f->panel.series_count = 1;
    f->panel.overlay = &(Panel){.mark = mark_named("line"),
                                .y = {.unit = "W", .min = 0, .max = 400},
                                .series = line,
                                .series_count = 1,
                                .is_on_second_axis = true};
    lay_out(f);
    Shape stroke = shape_of(f, SHAPE_LINE, 1);
    Rect tick = label_box(f, "300 W");
    assert_float_equal(percent_at(f, stroke.spots[0].y), 75, 0.5);
    assert_float_equal(tick.y + tick.height / 2, stroke.spots[0].y, 1);
    assert_true(tick.x > stroke.spots[2].x);
    Rect plot = rect_grown(stroke.clip, -5);
    assert_float_equal(stroke.spots[1].x, plot.x + plot.width / 2, 1);
}

static void an_error_bar_spans_its_range(void **state)
{
    Fixture *f = *state;
    Series *series = add_series(f, 2, 50);
    series->has_error_bars = true;
    series->points[1] = (Point){1, 50, 30, 60};
    lay_out(f);
    Shape bars = shape_of(f, SHAPE_BOXES, 0);
    assert_int_equal(bars.count, 3);
    assert_float_equal(percent_at(f, bars.boxes[0].y), 60, 0.5);
    assert_float_equal(percent_at(f, rect_bottom(bars.boxes[0])), 30, 0.5);
}

static void a_highlighted_line_is_thicker_and_in_front(void **state)
{
    Fixture *f = *state;
    add_series(f, 2, 10)->highlight = 1;
    add_series(f, 2, 20);
    lay_out(f);
    assert_true(shape_of(f, SHAPE_LINE, 0).size > shape_of(f, SHAPE_LINE, 1).size);
    assert_true(shape_of(f, SHAPE_LINE, 0).layer > shape_of(f, SHAPE_LINE, 1).layer);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_spike_survives_and_the_cost_follows_the_pixels),
        WITH_FIXTURE(smoothing_keeps_a_step_and_a_gap),
        WITH_FIXTURE(a_point_between_gaps_is_a_dot),
        WITH_FIXTURE(stacked_bars_stand_on_one_another),
        WITH_FIXTURE(stacked_areas_need_not_share_their_points),
        WITH_FIXTURE(bars_with_long_names_lie_down),
        WITH_FIXTURE(a_brief_flag_stays_visible),
        WITH_FIXTURE(a_line_is_read_from_the_second_axis_over_the_middle_of_its_bars),
        WITH_FIXTURE(an_error_bar_spans_its_range),
        WITH_FIXTURE(a_highlighted_line_is_thicker_and_in_front),
        WITH_FIXTURE(a_log_axis_owns_up_to_what_it_leaves_out),
        WITH_FIXTURE(the_legend_names_a_series_once_and_counts_the_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
