#include "render/chart/categories.h"

#include "render/chart/typefaces.h"

enum {
    MOST_LINES = 2,
    MOST_MEASURED = 200,  /* of more names, a sample is measured */
    MOST_TURNED = 60,     /* more names than this would not fit down the side either */
    LONGEST_THINNED = 72, /* the width of a date: such names follow from their neighbours */
    NAME_GAP = 8
};

static const double SMALLEST_TYPE = 9;

static bool is_highlighted(const Axis *axis, size_t category)
{
    return axis->highlights != NULL && axis->highlights[category] > 0;
}

static Font name_font(const Axis *axis, size_t category, Font font)
{
    font.face = is_highlighted(axis, category) ? FACE_BOLD : font.face;
    return font;
}

static Color name_color(const Theme *theme, const Axis *axis, size_t category)
{
    return is_highlighted(axis, category) ? theme->text : theme->soft_text;
}

/* The categories to name, if they have room. The highlighted come first, so that it is others that
 * are left out. The caller frees the array. */
static size_t *list_named(const Axis *axis, size_t stride, size_t *count)
{
    size_t *named = mem_allocate(axis->category_count, sizeof *named);
    *count = 0;
    for (size_t i = 0; i < axis->category_count; i++) {
        if (is_highlighted(axis, i)) {
            named[(*count)++] = i;
        }
    }
    for (size_t i = 0; i < axis->category_count; i += stride) {
        if (!is_highlighted(axis, i)) {
            named[(*count)++] = i;
        }
    }
    return named;
}

static double widest_name(const Axis *axis, Font font, size_t stride)
{
    double widest = 0;
    for (size_t i = 0; i < axis->category_count; i++) {
        if (i % stride == 0 || is_highlighted(axis, i)) {
            widest = fmax(widest, font_width(name_font(axis, i, font), axis->categories[i]));
        }
    }
    return widest;
}

/* Whether every word fits in `width`, and the words in MOST_LINES lines. */
static bool wraps_well(const char *name, double width)
{
    if (font_width(FONT_TICK, name) <= width) {
        return true;
    }
    size_t count = 0;
    const char **lines = font_wrap(FONT_TICK, name, width, MOST_LINES + 1, &count);
    bool well = count == MOST_LINES && strchr(" -/", name[strlen(lines[0])]) != NULL;
    free(lines);
    return well;
}

CategoryFit categories_fit_across(const Axis *axis, double length)
{
    size_t count = axis->category_count;
    double pitch = fmax(length, 1) / fmax((double)count, 1);
    double widest = widest_name(axis, FONT_TICK, count / MOST_MEASURED + 1);
    if (widest + NAME_GAP <= pitch) {
        return (CategoryFit){.lines = 1, .stride = 1};
    }
    bool wraps = count <= MOST_TURNED;
    for (size_t i = 0; wraps && i < count; i++) {
        wraps = wraps_well(axis->categories[i], pitch - NAME_GAP);
    }
    if (wraps) {
        return (CategoryFit){.lines = MOST_LINES, .stride = 1};
    }
    const size_t few = 12;
    const double digits = 28;
    bool names = widest > LONGEST_THINNED || (count <= few && widest > digits);
    return (CategoryFit){
        .lines = widest > LONGEST_THINNED ? MOST_LINES : 1,
        .stride = (size_t)ceil((fmin(widest, LONGEST_THINNED) + NAME_GAP) / pitch),
        .crowded = names && count <= MOST_TURNED,
    };
}

void categories_label_across(Scene *scene, const Theme *theme, const Axis *axis, const Scale *scale,
                             Rect room)
{
    CategoryFit fit = categories_fit_across(axis, scale->slope * (double)axis->category_count);
    double line_height = font_line_height(FONT_TICK);
    size_t most = (size_t)clamp(room.height / line_height, 1, (double)fit.lines);
    double width = fmin(scale->slope * (double)fit.stride - NAME_GAP, room.width);
    size_t first = scene->label_count;
    size_t named_count = 0;
    size_t *named = list_named(axis, fit.stride, &named_count);
    for (size_t n = 0; n < named_count && width > 0; n++) {
        size_t i = named[n];
        Font font = name_font(axis, i, FONT_TICK);
        size_t count = 0;
        const char **lines = font_wrap(font, axis->categories[i], width, most, &count);
        for (size_t line = 0; line < count; line++) {
            Spot at = {scale_place(scale, (double)i), room.y + ((double)line + 0.5) * line_height};
            Label label = label_at(at, ALIGN_CENTER, font, name_color(theme, axis, i), lines[line]);
            label.box.x = fmin(fmax(label.box.x, room.x), rect_right(room) - label.box.width);
            if (label.box.width <= room.width && scene_has_room(scene, first, label.box)) {
                scene_label(scene, label);
            }
        }
        free(lines);
    }
    free(named);
}

/* Smaller type if that lets every name be shown. */
static Font font_beside(const Scale *scale)
{
    Font font = FONT_TICK;
    double size = floor(font.size * scale->slope / font_line_height(font) * 2) / 2;
    font.size = size >= SMALLEST_TYPE ? fmin(size, font.size) : font.size - 1;
    return font;
}

static size_t stride_beside(const Scale *scale)
{
    const double most = 1e9;
    return (size_t)clamp(ceil(font_line_height(font_beside(scale)) / scale->slope), 1, most);
}

double categories_width_beside(const Axis *axis, const Scale *scale)
{
    return widest_name(axis, font_beside(scale), stride_beside(scale));
}

void categories_label_beside(Scene *scene, const Theme *theme, const Axis *axis, const Scale *scale,
                             Rect room)
{
    Font plain = font_beside(scale);
    size_t stride = stride_beside(scale);
    size_t first = scene->label_count;
    size_t count = 0;
    size_t *named = list_named(axis, stride, &count);
    for (size_t n = 0; n < count; n++) {
        size_t i = named[n];
        Font font = name_font(axis, i, plain);
        const char *name = font_fit(font, axis->categories[i], room.width, ELLIPSIS_MIDDLE);
        Spot at = {rect_right(room), scale_place(scale, (double)i)};
        Label label = label_at(at, ALIGN_RIGHT, font, name_color(theme, axis, i), name);
        if (stride == 1 || scene_has_room(scene, first, label.box)) {
            scene_label(scene, label);
        }
    }
    free(named);
}
