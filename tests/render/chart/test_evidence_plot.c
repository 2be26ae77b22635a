/* What a story's small chart marks and names. */
#include "render/chart/evidence_plot.h"
#include "text/text.h"

#include "tests/support/unit.h"

enum { DAYS = 9 };

typedef struct Sample {
    Document document;
    Finding finding;
    size_t index;
    Story story;
    PrTime times[DAYS];
} Sample;

static PrTime day(double number)
{
    return (PrTime)(number * 24 * PR_HOUR);
}

/* A value a day from 1 January, and trouble from the seventh on. */
static void prepare(Sample *sample, const double values[DAYS], const char *unit)
{
    *sample = (Sample){.document = {.findings = &sample->finding, .finding_count = 1}};
    for (size_t i = 0; i < DAYS; i++) {
        sample->times[i] = day((double)i);
    }
    sample->story = (Story){.evidence = {{"Level", unit, sample->times, values, DAYS}, NAN, day(6)},
                            .findings = &sample->index,
                            .finding_count = 1};
}

static const EvidencePlot *place(Sample *sample)
{
    return evidence_place(&sample->document.arena, &sample->document, &sample->story,
                          (Rect){0, 0, 300, 80});
}

static const EvidenceLabel *find_label(const EvidencePlot *plot, const char *text)
{
    for (size_t i = 0; i < plot->label_count; i++) {
        if (text_equal(plot->labels[i].text, text)) {
            return &plot->labels[i];
        }
    }
    return NULL;
}

TEST(the_onset_and_the_baseline_lie_where_the_values_do)
{
    Sample sample;
    prepare(&sample, (double[]){10, 10, 10, NAN, 10, 10, 21, 20, 19}, NULL);
    sample.story.evidence.baseline = 10;
    const EvidencePlot *plot = place(&sample);
    assert_true(plot->trouble.x == 0.75 * plot->area.width);
    assert_true(plot->baseline_y == plot->spots[0].y && isnan(plot->spots[3].y));
    assert_true(find_label(plot, "19")->is_stressed && !find_label(plot, "10")->is_stressed);
    assert_true(find_label(plot, "1 Jan") != NULL && find_label(plot, "9 Jan") != NULL);
    arena_release(&sample.document.arena);
}

TEST(a_value_that_has_come_back_gives_way_to_the_worst)
{
    Sample sample;
    prepare(&sample, (double[]){60, 60, 60, 60, 60, 60, 91, 95, 30}, NULL);
    assert_true(find_label(place(&sample), "95")->is_stressed);
    arena_release(&sample.document.arena);
}

TEST(a_small_percentage_is_a_flat_line)
{
    Sample sample;
    prepare(&sample, (double[]){0, 2, 0, 2, 0, 2, 0, 2, 0}, "%");
    const EvidencePlot *plot = place(&sample);
    assert_true(plot->spots[0].y - plot->spots[1].y < 0.03 * plot->area.height);
    arena_release(&sample.document.arena);
}

TEST(only_an_event_that_the_story_speaks_of_is_drawn)
{
    Event events[] = {
        {day(-1), "Too early", "ops"}, {day(5), "Driver", "ops"}, {day(6.1), "Lunch", "ops"}};
    Sample sample;
    prepare(&sample, (double[]){1, 1, 1, 1, 1, 1, 2, 2, 2}, NULL);
    sample.document.events = events;
    sample.document.event_count = PR_COUNT(events);
    sample.story.context = (const char *[]){"It began just after “Driver”."};
    sample.story.context_count = 1;
    const EvidencePlot *plot = place(&sample);
    assert_true(plot->event_x == plot->spots[5].x);
    assert_true(find_label(plot, "Driver") != NULL && find_label(plot, "Lunch") == NULL);
    sample.story.context_count = 0;
    assert_true(isnan(place(&sample)->event_x));
    arena_release(&sample.document.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_onset_and_the_baseline_lie_where_the_values_do),
        cmocka_unit_test(a_value_that_has_come_back_gives_way_to_the_worst),
        cmocka_unit_test(a_small_percentage_is_a_flat_line),
        cmocka_unit_test(only_an_event_that_the_story_speaks_of_is_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
