/* Rules of good typesetting, checked on the geometry of seeded random documents. */
#include "base/buffer.h"
#include "base/intern.h"
#include "render/page/layout.h"
#include "text/text.h"

#include "tests/support/charts.h"
#include "tests/support/unit.h"

enum { DOCUMENTS = 24, MOST_TABLES = 64, CHART_POINTS = 3 };

static const double EPSILON = 0.01;

typedef struct Sample {
    uint64_t seed;
    Document document;
    Table *tables[MOST_TABLES];
    size_t table_count;
    size_t row_count; /* in all tables; each row starts with "row N" */
    size_t panel_count;
    size_t block_count;
} Sample;

static size_t below(Sample *sample, size_t limit)
{
    return random_below(&sample->seed, limit);
}

static void *allocate(Sample *sample, size_t count, size_t size)
{
    return arena_allocate(&sample->document.arena, count, size);
}

static const char *words(Sample *sample, size_t most)
{
    static const char *const WORDS[] = {
        "GPU",
        "throughput",
        "of",
        "fell",
        "the",
        "nightly",
        "**bold**",
        "`code`,",
        "Δt",
        "задача",
        "/scratch/project/checkpoints/a-very-long-folder-name/step-000120/model-00001.safetensors",
        "[link](https://example.org/it's)"};
    PrBuffer text = {0};
    for (size_t count = 1 + below(sample, most); count > 0; count--) {
        buffer_format(&text, "%s%s", WORDS[below(sample, PR_COUNT(WORDS))], count > 1 ? " " : "");
    }
    return buffer_intern(&text);
}

static TableView *make_table(Sample *sample, size_t rows, size_t columns)
{
    TableView *view = allocate(sample, 1, sizeof *view);
    view->columns = allocate(sample, columns, sizeof *view->columns);
    Schema schema = {0};
    for (size_t i = 0; i < columns; i++) {
        bool is_text = i == 0 || below(sample, 4) == 0;
        PrColumn column = {.name = intern_format("c%zu", i), .type = is_text ? PR_TEXT : PR_REAL};
        column.label = i == 0 ? "Key" : words(sample, 3);
        schema_add(&schema, &column);
        view->columns[i] = (ViewColumn){.column = i,
                                        .link = PR_NOT_FOUND,
                                        .unit_from = PR_NOT_FOUND,
                                        .verdict = PR_NOT_FOUND,
                                        .bar = below(sample, 5) == 0};
    }
    Table *table = table_create(&schema);
    PrValue *row = allocate(sample, columns, sizeof *row);
    for (size_t r = 0; r < rows; r++) {
        row[0] = pr_text(intern_format("row %zu", sample->row_count++));
        for (size_t i = 1; i < columns; i++) {
            row[i] = schema.columns[i].type == PR_TEXT
                         ? pr_text(words(sample, 2))
                         : pr_real(pow(10, (double)below(sample, 12)) * -1.5);
        }
        table_append_row(table, row);
    }
    schema_release(&schema);
    view->table = sample->tables[sample->table_count++] = table;
    view->id = intern_format("b%zu", sample->block_count++);
    view->title = intern_format("Heading %s", words(sample, 4));
    view->column_count = columns;
    view->shown_rows = view->total_rows = rows;
    return view;
}

static Chart *make_chart(Sample *sample, size_t panels, bool half_width)
{
    const Axis axis = {.min = NAN, .max = NAN};
    Chart *chart = allocate(sample, 1, sizeof *chart);
    *chart = (Chart){.id = intern_format("b%zu", sample->block_count++),
                     .title = words(sample, 4),
                     .x = axis,
                     .panels = allocate(sample, panels, sizeof(Panel)),
                     .panel_count = panels,
                     .columns = 1,
                     .half_width = half_width};
    Series *series = allocate(sample, 1, sizeof *series);
    *series =
        (Series){.points = allocate(sample, CHART_POINTS, sizeof(Point)), .count = CHART_POINTS};
    for (size_t i = 0; i < CHART_POINTS; i++) {
        series->points[i] = (Point){(double)i, random_real(&sample->seed), NAN, NAN};
    }
    for (size_t i = 0; i < panels; i++) {
        chart->panels[i] = (Panel){.title = "Panel",
                                   .mark = mark_named("line"),
                                   .y = axis,
                                   .series = series,
                                   .series_count = 1};
    }
    sample->panel_count += panels;
    return chart;
}

static Tile *make_tiles(Sample *sample, size_t count)
{
    static double trend[] = {1, 3, NAN, 2};
    Tile *tiles = allocate(sample, count, sizeof *tiles);
    for (size_t i = 0; i < count; i++) {
        tiles[i] = (Tile){.label = words(sample, 4),
                          .text = words(sample, 2),
                          .value = 2,
                          .previous = 1,
                          .change = "+100%",
                          .note = below(sample, 2) ? words(sample, 5) : NULL,
                          .trend = trend,
                          .trend_count = below(sample, PR_COUNT(trend) + 1)};
    }
    return tiles;
}

static Block make_block(Sample *sample)
{
    switch (below(sample, 8)) {
    case 0:
        return (Block){.kind = BLOCK_TEXT,
                       .text = intern_format("%s\n- %s", words(sample, 150), words(sample, 30))};
    case 1:
        return (Block){.kind = BLOCK_NOTICE, .title = words(sample, 5), .text = words(sample, 40)};
    case 2:
        return (Block){.kind = BLOCK_TILES, .tiles = make_tiles(sample, 5), .tile_count = 5};
    case 3:
        return (Block){.kind = BLOCK_TABLE,
                       .view = make_table(sample, below(sample, 90), 1 + below(sample, 5))};
    case 4:
        return (Block){.kind = BLOCK_TABLE, .view = make_table(sample, 1 + below(sample, 9), 25)};
    case 5:
        return (Block){.kind = BLOCK_CHART,
                       .chart = make_chart(sample, 1 + below(sample, 14), false)};
    default:
        return (Block){.kind = BLOCK_CHART, .chart = make_chart(sample, 1, true)};
    }
}

static Evidence make_evidence(Sample *sample)
{
    size_t count = below(sample, 12);
    PrTime *times = allocate(sample, count, sizeof *times);
    double *values = allocate(sample, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        times[i] = (PrTime)i * 9 * PR_HOUR;
        values[i] = below(sample, 4) == 0 ? NAN : pow(10, (double)below(sample, 12));
    }
    return (Evidence){{words(sample, 4), "tok/s", below(sample, 4) ? times : NULL, values, count},
                      .baseline = below(sample, 2) ? 1 : NAN,
                      .onset = count > 0 ? times[below(sample, count)] : PR_NULL_INT};
}

/* One for each finding, the critical first. */
static void add_stories(Sample *sample)
{
    static Event events[] = {
        {20 * PR_HOUR, "The driver was upgraded on every node of the cluster", "ops"}};
    Document *document = &sample->document;
    document->events = events;
    document->event_count = PR_COUNT(events);
    PageOne *page = &document->page_one;
    size_t count = page->story_count = document->finding_count;
    page->opening[page->opening_count++] = words(sample, 5);
    page->opening[page->opening_count++] = words(sample, 20);
    page->better.text = below(sample, 2) ? words(sample, 20) : NULL;
    page->stories = allocate(sample, count, sizeof(Story));
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &document->findings[i];
        page->stories[i] =
            (Story){.severity = (PrSeverity)(PR_CRITICAL - 3 * i / count),
                    .status = finding->status,
                    .headline = intern_format("story %zu %s", i, words(sample, 6)),
                    .summary = words(sample, 12),
                    .advice = finding->what.advice,
                    .whom = words(sample, 3),
                    .cost = below(sample, 2) ? words(sample, 3) : NULL,
                    .evidence = make_evidence(sample),
                    .reference = {finding->what.chart, NULL, PR_NOT_FOUND, PR_NOT_FOUND},
                    .url = below(sample, 3) ? NULL : "https://example.org",
                    .findings = allocate(sample, 2, sizeof(size_t)),
                    .finding_count = 2};
    }
}

static void add_findings(Sample *sample, size_t count)
{
    Document *document = &sample->document;
    document->listed = document->findings = allocate(sample, count, sizeof(Finding));
    document->listed_count = document->finding_count = count;
    for (size_t i = 0; i < count; i++) {
        document->findings[i] =
            (Finding){.what = {.severity = (PrSeverity)below(sample, 3),
                               .message = intern_format("finding %zu %s", i, words(sample, 12)),
                               .advice = words(sample, 12),
                               .chart = intern_format("b%zu", below(sample, 6))},
                      .status = (FindingStatus)below(sample, 4)};
    }
}

static Section *add_sections(Sample *sample, size_t count, size_t blocks)
{
    Document *document = &sample->document;
    document->sections = allocate(sample, count, sizeof(Section));
    document->section_count = count;
    for (size_t i = 0; i < count; i++) {
        document->sections[i] = (Section){.id = intern_format("s%zu", i),
                                          .title = intern_format("Heading %zu", i),
                                          .blocks = allocate(sample, blocks, sizeof(Block)),
                                          .block_count = blocks};
    }
    return document->sections;
}

static Sample make_sample(uint64_t seed)
{
    Sample sample = {.seed = seed};
    Document *document = &sample.document;
    document->title = words(&sample, 8);
    document->style = (Style){.letter = seed & 1, .landscape = seed & 2, .width = 700, .scale = 1};
    document->tile_count = below(&sample, 9);
    document->tiles = make_tiles(&sample, document->tile_count);
    add_findings(&sample, below(&sample, 30));
    add_stories(&sample);
    Section *sections = add_sections(&sample, 1 + below(&sample, 5), 1 + below(&sample, 5));
    for (size_t i = 0; i < document->section_count; i++) {
        for (size_t j = 0; j < sections[i].block_count; j++) {
            sections[i].blocks[j] = make_block(&sample);
        }
    }
    return sample;
}

static void release_sample(Sample *sample)
{
    for (size_t i = 0; i < sample->table_count; i++) {
        table_destroy(sample->tables[i]);
    }
    arena_release(&sample->document.arena);
}

static bool has_ink(const Item *item)
{
    return item->kind == ITEM_TEXT || item->kind == ITEM_CHART || item->kind == ITEM_SYMBOL ||
           item->kind == ITEM_SPARKLINE || item->kind == ITEM_EVIDENCE || item->kind == ITEM_LOGO;
}

static bool text_starts(const Item *item, const char *prefix)
{
    return item->kind == ITEM_TEXT && pr_text_starts(pr_text_of(item->text), prefix);
}

static size_t count_texts(const Page *page, const char *prefix)
{
    size_t count = 0;
    for (size_t i = 0; i < page->item_count; i++) {
        count += text_starts(&page->items[i], prefix);
    }
    return count;
}

static bool overlap(Rect a, Rect b)
{
    return fmin(rect_right(a), rect_right(b)) - fmax(a.x, b.x) > EPSILON &&
           fmin(rect_bottom(a), rect_bottom(b)) - fmax(a.y, b.y) > EPSILON;
}

static void check_ink(const Layout *layout, const Page *page)
{
    assert_true(page->filled_to <= rect_bottom(layout->body) + EPSILON);
    for (const Item *item = page->items; item < page->items + page->item_count; item++) {
        if (!has_ink(item)) {
            continue;
        }
        assert_true(item->box.x >= layout->body.x - EPSILON);
        assert_true(rect_right(item->box) <= rect_right(layout->body) + EPSILON);
        assert_true(item->box.y >= 0 && rect_bottom(item->box) <= page->height);
        for (const Item *other = page->items; other < item; other++) {
            if (has_ink(other) && overlap(item->box, other->box)) {
                fail_msg("'%s' overlaps '%s'", item->text != NULL ? item->text : "a picture",
                         other->text != NULL ? other->text : "a picture");
            }
        }
    }
}

static void check_page_end(const Layout *layout, const Page *page)
{
    const Item *last = NULL;
    for (const Item *item = page->items; item < page->items + page->item_count; item++) {
        if (has_ink(item) && item->box.y >= layout->body.y && item->box.y < page->filled_to) {
            last = item;
        }
    }
    assert_true(last != NULL && !text_starts(last, "Heading") && !text_starts(last, "Key"));
    assert_true(page->filled_to - layout->body.y > 0.6 * layout->body.height);
}

/* Every panel once, and every row at least once and under its headings. */
static void check_complete(const Sample *sample, const Layout *layout)
{
    bool *seen = mem_allocate(sample->row_count, sizeof *seen);
    size_t panels = 0;
    size_t findings = 0;
    for (const Page *page = layout->pages; page < layout->pages + layout->page_count; page++) {
        bool has_headings = false;
        for (const Item *item = page->items; item < page->items + page->item_count; item++) {
            has_headings = has_headings || text_starts(item, "Key");
            if (text_starts(item, "row ")) {
                assert_true(has_headings);
                seen[strtoul(item->text + strlen("row "), NULL, 10)] = true;
            } else if (item->kind == ITEM_CHART) {
                size_t rows = item->figure->row_count;
                panels += rows > 0 ? rows : item->figure->chart->panel_count;
            } else if (text_starts(item, "−")) {
                assert_null(strstr(item->text, "…"));
            }
        }
        findings += count_texts(page, "finding ");
    }
    for (size_t i = 0; i < sample->row_count; i++) {
        assert_true(seen[i]);
    }
    free(seen);
    assert_int_equal(panels, sample->panel_count);
    assert_int_equal(findings, sample->document.finding_count);
}

/* Counted from 1; 0 if it is nowhere. */
static size_t page_of_anchor(const Layout *layout, const char *anchor)
{
    for (size_t i = 0; i < layout->page_count; i++) {
        const Page *page = &layout->pages[i];
        for (const Item *item = page->items; item < page->items + page->item_count; item++) {
            if (item->kind == ITEM_ANCHOR && text_equal(item->target, anchor)) {
                return i + 1;
            }
        }
    }
    return 0;
}

static void check_references(const Layout *layout, const Page *page)
{
    for (const Item *item = page->items; item < page->items + page->item_count; item++) {
        assert_int_not_equal(item->kind, ITEM_PAGE_NUMBER);
        if (item->kind == ITEM_LINK) {
            assert_int_not_equal(page_of_anchor(layout, item->target), 0);
        } else if (item->kind == ITEM_TEXT && item->target != NULL) {
            const char *digits = item->text + strcspn(item->text, "0123456789");
            assert_int_equal(strtoul(digits, NULL, 10), page_of_anchor(layout, item->target));
        }
    }
}

TEST(pages_are_well_set)
{
    for (uint64_t seed = 0; seed < DOCUMENTS; seed++) {
        Sample sample = make_sample(seed);
        PrError error;
        Layout *layout = layout_paper(&sample.document, (double)(seed % 3), &error);
        assert_non_null(layout);
        for (size_t i = 0; i < layout->page_count; i++) {
            const Page *page = &layout->pages[i];
            check_ink(layout, page);
            check_references(layout, page);
            if (i + 1 < layout->page_count) {
                check_page_end(layout, page);
            }
            const char *number = intern_format("Page %zu of %zu", i + 1, layout->page_count);
            assert_int_equal(count_texts(page, number), 1);
        }
        check_complete(&sample, layout);
        assert_true(count_texts(layout->pages, "story 0 ") == (sample.document.finding_count > 0));
        layout_destroy(layout);
        release_sample(&sample);
    }
}

TEST(sheets_split_below_the_limit)
{
    const double max_height = 3000;
    size_t split = 0;
    for (uint64_t seed = 0; seed < DOCUMENTS; seed += 3) {
        Sample sample = make_sample(seed);
        PrError error;
        Layout *layout = layout_sheets(&sample.document, 0, max_height, &error);
        assert_non_null(layout);
        for (size_t i = 0; i < layout->page_count; i++) {
            assert_true(layout->pages[i].height <= max_height);
            check_ink(layout, &layout->pages[i]);
        }
        check_complete(&sample, layout);
        split += layout->page_count > 1;
        layout_destroy(layout);
        release_sample(&sample);
    }
    assert_true(split > 0);
}

static Layout *lay_out_rows(Sample *sample, size_t rows, PrError *error)
{
    Block block = {.kind = BLOCK_TABLE, .view = make_table(sample, rows, 1)};
    add_sections(sample, 1, 1)->blocks[0] = block;
    return layout_paper(&sample->document, 0, error);
}

TEST(only_long_reports_have_contents)
{
    Sample sample = {0};
    PrError error;
    Layout *brief = lay_out_rows(&sample, 60, &error);
    Layout *lengthy = lay_out_rows(&sample, 300, &error);
    assert_int_equal(brief->page_count, 2);
    assert_int_equal(count_texts(brief->pages, "Contents"), 0);
    assert_int_equal(count_texts(lengthy->pages, "Contents"), 1);
    layout_destroy(brief);
    layout_destroy(lengthy);
    release_sample(&sample);
}

static Rect box_of_text(const Page *page, const char *text)
{
    for (size_t i = 0; i < page->item_count; i++) {
        if (page->items[i].kind == ITEM_TEXT && text_equal(page->items[i].text, text)) {
            return page->items[i].box;
        }
    }
    fail_msg("'%s' is not on the page", text);
    return (Rect){0};
}

TEST(figures_line_up_on_their_points)
{
    Sample sample = {0};
    Schema schema = {0};
    schema_add(&schema, &(PrColumn){.name = "hours", .type = PR_REAL});
    TableView *view = make_table(&sample, 2, 1);
    Table *table = sample.tables[sample.table_count++] = table_create(&schema);
    schema_release(&schema);
    table_append_row(table, (PrValue[]){pr_real(12.5)});
    table_append_row(table, (PrValue[]){pr_real(34)});
    view->table = table;
    add_sections(&sample, 1, 1)->blocks[0] = (Block){.kind = BLOCK_TABLE, .view = view};
    PrError error;
    Layout *layout = layout_paper(&sample.document, 0, &error);
    assert_true(fabs(box_of_text(layout->pages, "12.5").x - box_of_text(layout->pages, "34").x) <
                0.1);
    layout_destroy(layout);
    release_sample(&sample);
}

TEST(too_many_pages_are_refused)
{
    Sample sample = {0};
    PrError error;
    assert_null(lay_out_rows(&sample, 70000, &error));
    assert_non_null(strstr(error.message, "limit of 1000 pages"));
    release_sample(&sample);
}

TEST(small_charts_sit_side_by_side)
{
    Sample sample = {0};
    Section *section = add_sections(&sample, 1, 3);
    for (size_t i = 0; i < section->block_count; i++) {
        section->blocks[i] = (Block){.kind = BLOCK_CHART, .chart = make_chart(&sample, 1, true)};
    }
    PrError error;
    Layout *layout = layout_paper(&sample.document, 0, &error);
    Rect boxes[3] = {0};
    size_t count = 0;
    for (size_t i = 0; i < layout->pages[0].item_count && count < PR_COUNT(boxes); i++) {
        if (layout->pages[0].items[i].kind == ITEM_CHART) {
            boxes[count++] = layout->pages[0].items[i].box;
        }
    }
    assert_true(boxes[0].y == boxes[1].y && rect_right(boxes[0]) < boxes[1].x);
    assert_true(boxes[2].y > rect_bottom(boxes[0]) && boxes[2].width == layout->body.width);
    layout_destroy(layout);
    release_sample(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pages_are_well_set),
        cmocka_unit_test(sheets_split_below_the_limit),
        cmocka_unit_test(only_long_reports_have_contents),
        cmocka_unit_test(figures_line_up_on_their_points),
        cmocka_unit_test(too_many_pages_are_refused),
        cmocka_unit_test(small_charts_sit_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
