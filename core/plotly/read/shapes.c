#include "base/buffer.h"
#include "number/scan.h"
#include "plotly/colors.h"
#include "plotly/ranges.h"
#include "plotly/read/axes.h"
#include "plotly/read/references.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"

#define PATH_VERBS "MLHVQCTSZ"

/* Unlike annotations, shapes give the data of a log axis and not their logarithms. */
static double place_of(FigReference reference, Item item)
{
    return refers_to_data(reference)
               ? fig_position(reference.axis, position_of(reference.axis, item))
               : item.number;
}

static double coordinate_of(const FigShape *shape, size_t dimension, Item item)
{
    return isnan(shape->origin[dimension]) ? place_of(shape->references[dimension], item)
                                           : item.number;
}

static void add_step(Reading *reading, FigShape *shape, FigPathStep step)
{
    shape->steps = arena_append(reading->arena, shape->steps, shape->step_count, sizeof step);
    shape->steps[shape->step_count++] = step;
}

/* Dates in a path have "_" before the time. */
static double take_coordinate(const FigShape *shape, size_t dimension, const char **path)
{
    char word[64] = "";
    *path += strspn(*path, " ,\n\t");
    size_t size = strcspn(*path, " ,\n\t" PATH_VERBS);
    for (size_t i = 0; i < size && i + 1 < sizeof word; i++) {
        word[i] = (char)((*path)[i] == '_' ? ' ' : (*path)[i]);
    }
    *path += size;
    double number = NAN;
    bool is_number = scan_number(pr_text_of(word), &number) && isfinite(number);
    return coordinate_of(shape, dimension,
                         (Item){is_number ? number : NAN, is_number ? NULL : word});
}

/* The control point that S and T imply. */
static FigPathStep reflected_control(const FigShape *shape, char curve)
{
    const FigPathStep *last = &shape->steps[shape->step_count - 1];
    const FigPathStep *control = last->verb == curve ? last - 1 : last;
    return (FigPathStep){0, {2 * last->at[0] - control->at[0], 2 * last->at[1] - control->at[1]}};
}

static bool take_segment(Reading *reading, FigShape *shape, char verb, const char **path)
{
    if (shape->step_count == 0 && verb != 'M') {
        return false;
    }
    FigPathStep step =
        shape->step_count > 0 ? shape->steps[shape->step_count - 1] : (FigPathStep){0};
    char kind = (char)(verb == 'S'                  ? 'C'
                       : verb == 'T'                ? 'Q'
                       : verb == 'H' || verb == 'V' ? 'L'
                                                    : verb);
    if (verb == 'S' || verb == 'T') {
        add_step(reading, shape, reflected_control(shape, kind));
    }
    for (int left = verb == 'C' ? 3 : verb == 'Q' || verb == 'S' ? 2 : 1; left > 0; left--) {
        step.verb = (char)(left == 1 ? kind : 0);
        step.at[0] = verb == 'V' || verb == 'Z' ? step.at[0] : take_coordinate(shape, 0, path);
        step.at[1] = verb == 'H' || verb == 'Z' ? step.at[1] : take_coordinate(shape, 1, path);
        add_step(reading, shape, step);
        if (isnan(step.at[0]) || isnan(step.at[1])) {
            return false;
        }
    }
    return true;
}

static void read_path(Reading *reading, FigShape *shape, const char *path)
{
    char verb = 'Z';
    for (const char *rest = path; *(rest += strspn(rest, " ,\n\t")) != '\0';) {
        bool repeats = strchr(PATH_VERBS, *rest) == NULL;
        bool is_stray = repeats && verb == 'Z';
        verb = (char)(!repeats ? *rest++ : verb == 'M' ? 'L' : verb);
        if (is_stray || !take_segment(reading, shape, verb, &rest)) {
            reading_fail(reading, "cannot follow the path of a shape, '%.60s'", path);
            return;
        }
    }
}

static void read_corners(Attrs attrs, FigShape *shape)
{
    static const char *const KEYS[2][2] = {{"x0", "y0"}, {"x1", "y1"}};
    static const char *const SHIFTS[2][2] = {{"x0shift", "y0shift"}, {"x1shift", "y1shift"}};
    for (size_t corner = 0; corner < 2; corner++) {
        FigPathStep step = {.verb = corner == 0 ? 'M' : 'L'};
        for (size_t dimension = 0; dimension < 2; dimension++) {
            FigReference reference = shape->references[dimension];
            Item item = attr_item(attrs, KEYS[corner][dimension]);
            double usual =
                isnan(shape->origin[dimension]) ? 0.25 + 0.5 * (double)corner : 10 * (double)corner;
            step.at[dimension] = item_is_null(item) ? usual : coordinate_of(shape, dimension, item);
            if (refers_to_data(reference) && fig_has_categories(reference.axis)) {
                step.at[dimension] += attr_within(attrs, SHIFTS[corner][dimension], -1, 1, 0);
            }
        }
        add_step(attrs.reading, shape, step);
    }
}

static void read_label(Attrs shape_attrs, FigShape *shape)
{
    Attrs attrs = attrs_in(shape_attrs, "label");
    const char *text = attr_text(attrs, "text", "");
    if (shape->kind != FIG_SHAPE_PATH) {
        const double *from = shape->steps[0].at;
        const double *to = shape->steps[1].at;
        double dx = to[0] - from[0];
        double dy = to[1] - from[1];
        const TemplateField fields[] = {{"dx", .value = {dx, NULL}},
                                        {"dy", .value = {dy, NULL}},
                                        {"width", .value = {fabs(dx), NULL}},
                                        {"height", .value = {fabs(dy), NULL}},
                                        {"slope", .value = {dy / dx, NULL}},
                                        {"length", .value = {hypot(dx, dy), NULL}},
                                        {"xcenter", .value = {from[0] + dx / 2, NULL}},
                                        {"ycenter", .value = {from[1] + dy / 2, NULL}},
                                        {0}};
        text = fill_template(shape_attrs, attr_text(attrs, "texttemplate", text), 0, fields);
    }
    shape->label =
        (FigTitle){text[0] != '\0' ? text : NULL, read_font(attrs, "font", attrs.reading->font)};
    shape->label_position = attr_text(attrs, "textposition", "middle");
    shape->label_part[0] = read_part(attrs, "xanchor", NAN);
    shape->label_part[1] = read_part(attrs, "yanchor", NAN);
    shape->label_angle = attr_within(attrs, "textangle", -360, 360, NAN);
    shape->label_padding = attr_size(attrs, "padding", 3);
}

/* Automatic ranges hold shapes too. */
static void hold_shape(Reading *reading, const FigShape *shape, size_t dimension)
{
    if (!refers_to_data(shape->references[dimension])) {
        return;
    }
    FigExtremes *extremes =
        &reading->figure->axes[shape->references[dimension].axis->index]->extremes;
    double origin = shape->origin[dimension];
    for (size_t i = 0; i < 2 * shape->step_count; i++) {
        const FigPathStep *step = &shape->steps[i / 2];
        int end = (int)(i % 2);
        double pixels =
            isnan(origin) ? 0 : fmax(0, step->at[dimension] * (end == FIG_LOW ? -1 : 1));
        if (step->verb != 0) {
            FigExtreme extreme = {isnan(origin) ? step->at[dimension] : origin,
                                  .pixels = pixels + shape->line.width / 2};
            fig_extremes_add(extremes, end, extreme, reading->arena);
        }
    }
}

static void read_shape(Attrs attrs, FigShape *shape)
{
    const char *path = attr_text(attrs, "path", "");
    *shape = (FigShape){
        .kind = (FigShapeKind)attr_choice(attrs, "type", "rect|line|circle|path",
                                          path[0] != '\0' ? FIG_SHAPE_PATH : FIG_SHAPE_RECT),
        .layer = (FigShapeLayer)attr_choice(attrs, "layer", "above|below|between", FIG_ABOVE),
        .line = read_line(attrs, "line.", (FigLine){{.alpha = UINT8_MAX}, .width = 2}),
        .fill = attr_color(attrs, "fillcolor", FIG_CLEAR),
        .even_odd = !attr_is(attrs, "fillrule", "nonzero"),
        .opacity = attr_within(attrs, "opacity", 0, 1, 1),
    };
    for (size_t dimension = 0; dimension < 2; dimension++) {
        shape->references[dimension] = read_reference(attrs, dimension);
        Item anchor = attr_item(attrs, dimension == 0 ? "xanchor" : "yanchor");
        bool in_pixels = attr_is(attrs, dimension == 0 ? "xsizemode" : "ysizemode", "pixel");
        shape->origin[dimension] = in_pixels ? place_of(shape->references[dimension], anchor) : NAN;
    }
    if (shape->kind == FIG_SHAPE_PATH) {
        read_path(attrs.reading, shape, path);
    } else {
        read_corners(attrs, shape);
    }
    read_label(attrs, shape);
    hold_shape(attrs.reading, shape, 0);
    hold_shape(attrs.reading, shape, 1);
}

/* A legend shows a shape as it would a line, or a bar. */
static void add_key(Attrs attrs, const FigShape *shape, size_t number)
{
    Reading *reading = attrs.reading;
    PrBuffer name = {0};
    buffer_format(&name, "shape %zu", number);
    FigTrace *key = reading_allocate(reading, 1, sizeof *key);
    key->name = attr_text(attrs, "name", reading_keep(reading, &name));
    key->opacity = shape->opacity;
    key->drawn = true;
    if (shape->kind == FIG_SHAPE_LINE) {
        key->kind = FIG_SCATTER;
        key->scatter = (FigScatter){.has_lines = true, .line = shape->line};
    } else {
        key->kind = FIG_BOXES;
        key->boxes = (FigBoxes){.line = shape->line, .fill = shape->fill, .marker.symbol.all = ""};
    }
    reading->keys[reading->key_count++] = (Draft){reading, key, .attrs = attrs};
}

void read_shapes(Reading *reading)
{
    Fig *figure = reading->figure;
    size_t count = 0;
    const Attrs *items = attrs_list(reading->layout, "shapes", "shapedefaults", &count);
    figure->shapes = reading_allocate(reading, count, sizeof *figure->shapes);
    reading->keys = reading_allocate(reading, figure->trace_count + count, sizeof(Draft));
    reading->key_count = figure->trace_count;
    memcpy(reading->keys, reading->drafts, figure->trace_count * sizeof(Draft));
    for (size_t i = 0; i < count; i++) {
        if (attr_choice(items[i], "visible", "true|false|legendonly", 0) == 0) {
            FigShape *shape = &figure->shapes[figure->shape_count++];
            read_shape(items[i], shape);
            if (attr_flag(items[i], "showlegend", false)) {
                add_key(items[i], shape, i);
            }
        }
    }
}
