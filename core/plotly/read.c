#include "plotly/read.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "input/input.h"
#include "input/json.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"
#include "text/byte_count.h"
#include "text/text.h"

#include <stdio.h>

static const char PLOT_CALL[] = "Plotly.newPlot(";

/* `*orders` is set if the figure must be read again, with its categories in that order. */
static Fig *resolve_once(const PrJson *data, const PrJson *layout, const FigCategories **orders,
                         PrError *error)
{
    Fig *figure = mem_allocate(1, sizeof *figure);
    const PrJson *template = json_member(layout, "template");
    Reading reading = {figure,
                       &figure->arena,
                       error,
                       .array_numbers = dict_create(),
                       .layout = {&reading, {layout, json_member(template, "layout")}},
                       .is_plotly_5 =
                           json_member(json_member(template, "data"), "heatmapgl") != NULL,
                       .category_orders = *orders};
    refuse_unsupported(&reading, data);
    if (!reading.failed) {
        read_layout(&reading);
        read_traces(&reading, data);
    }
    *orders = !reading.failed && *orders == NULL ? sort_categories(&reading) : NULL;
    if (!reading.failed && *orders == NULL) {
        read_shapes(&reading);
        read_annotations(&reading);
        finish_color_scales(&reading);
        read_legends(&reading);
    }
    dict_destroy(reading.array_numbers);
    if (reading.failed) {
        fig_destroy(figure);
        return NULL;
    }
    return figure;
}

static bool add_figure(const PrJson *data, const PrJson *layout, Place place, FigList *list,
                       PrError *error)
{
    static const PrJson NO_TRACES = {.kind = PR_JSON_ARRAY};
    layout = layout != NULL && layout->kind != PR_JSON_NULL ? layout : NULL;
    if ((data == NULL && layout == NULL) || (data != NULL && data->kind != PR_JSON_ARRAY) ||
        (layout != NULL && layout->kind != PR_JSON_OBJECT)) {
        return error_at(error, place,
                        "this is no Plotly figure, which is an object with a list "
                        "'data' and an object 'layout'");
    }
    data = data != NULL ? data : &NO_TRACES;
    const FigCategories *orders = NULL;
    Fig *figure = resolve_once(data, layout, &orders, error);
    if (orders != NULL) {
        Fig *unsorted = figure;
        figure = resolve_once(data, layout, &orders, error);
        fig_destroy(unsorted);
    }
    if (figure == NULL) {
        return error_locate(error, place);
    }
    list->figures = mem_append(list->figures, list->count, sizeof(Fig *));
    list->figures[list->count++] = figure;
    return true;
}

static void skip_blanks(PrJsonCursor *cursor, char also)
{
    if (json_has_next(cursor) && cursor->rest.data[0] == also) {
        cursor->rest = pr_text_after(cursor->rest, 1);
    }
}

/* The arguments are the element's id, the data and the layout. */
static bool read_call(PrJsonCursor *cursor, FigList *list, PrError *error)
{
    Place place = {cursor->file, cursor->line};
    PrJson *arguments[3] = {NULL};
    bool ok = true;
    for (size_t i = 0; ok && i < PR_COUNT(arguments); i++) {
        arguments[i] = json_next(cursor, error);
        ok = arguments[i] != NULL;
        skip_blanks(cursor, ',');
    }
    ok = ok && add_figure(arguments[1], arguments[2], place, list, error);
    for (size_t i = 0; i < PR_COUNT(arguments); i++) {
        json_release(arguments[i]);
    }
    return ok;
}

static bool read_page(PrText text, const char *file, FigList *list, PrError *error)
{
    size_t known = list->count;
    PrJsonCursor cursor = {text, file, 1};
    const char *call = NULL;
    while ((call = memmem(cursor.rest.data, cursor.rest.size, PLOT_CALL, strlen(PLOT_CALL))) !=
           NULL) {
        PrText passed = {cursor.rest.data, (size_t)(call - cursor.rest.data) + strlen(PLOT_CALL)};
        cursor.line += text_count_lines(passed);
        cursor.rest = pr_text_after(cursor.rest, passed.size);
        /* plotly.js, which the page may hold, has the same call with a variable. */
        if (json_has_next(&cursor) && cursor.rest.data[0] == '"' &&
            !read_call(&cursor, list, error)) {
            return false;
        }
    }
    return list->count > known ||
           error_at(error, (Place){file, 0}, "this page has no Plotly figure");
}

static size_t count_commas(PrText text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += text.data[i] == ',';
    }
    return count;
}

static bool is_page(PrText text)
{
    PrJsonCursor cursor = {text, NULL, 1};
    return json_has_next(&cursor) && cursor.rest.data[0] == '<';
}

bool fig_read(PrText text, const char *file, FigList *list, PrError *error)
{
    Place place = {file, 0};
    if (text.size > FIG_MAX_JSON_VALUES && count_commas(text) > FIG_MAX_JSON_VALUES) {
        return error_at(error, place,
                        "the figure's lists have more than %d values, which is the "
                        "limit; plotly 6 writes numpy arrays in a shorter form",
                        FIG_MAX_JSON_VALUES);
    }
    if (is_page(text)) {
        return read_page(text, file, list, error);
    }
    PrJson *root = json_parse(text, file, error);
    bool ok = root != NULL && add_figure(json_member(root, "data"), json_member(root, "layout"),
                                         place, list, error);
    json_release(root);
    return ok;
}

static bool read_standard_input(PrBuffer *content, PrError *error)
{
    enum { STEP = 1 << 16 };
    size_t size = STEP;
    while (size == STEP && content->size <= FIG_MAX_FILE_BYTES) {
        size = fread(buffer_room(content, STEP), 1, STEP, stdin);
        buffer_advance(content, size);
    }
    if (ferror(stdin)) {
        return error_errno(error, "read", "standard input");
    }
    return content->size <= FIG_MAX_FILE_BYTES ||
           error_set(error, "standard input has more than %d MiB, which is the limit for a figure",
                     FIG_MAX_FILE_BYTES >> 20);
}

bool fig_read_file(const char *path, FigList *list, PrError *error)
{
    PrBuffer content = {0};
    bool is_piped = text_equal(path, "-");
    bool ok = is_piped ? read_standard_input(&content, error)
                       : input_read_file(path, PR_READ_TEXT, FIG_MAX_FILE_BYTES, &content, error);
    ok = ok && fig_read(buffer_text(&content), is_piped ? "standard input" : path, list, error);
    buffer_release(&content);
    return ok;
}

void fig_list_release(FigList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        fig_destroy(list->figures[i]);
    }
    free(list->figures);
    *list = (FigList){0};
}
