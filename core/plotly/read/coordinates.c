/* From the items of a figure to the data and positions of an axis. */
#include "base/buffer.h"
#include "base/dict.h"
#include "plotly/dates.h"
#include "plotly/number_format.h"
#include "plotly/read/axes.h"

size_t add_category(Reading *reading, FigCategories *categories, const char *group,
                    const char *name)
{
    PrBuffer key = {0};
    if (group != NULL) {
        buffer_format(&key, "%s%c%s", group, '\0', name);
    }
    size_t number =
        dict_add(categories->numbers, group != NULL ? buffer_text(&key) : pr_text_of(name));
    buffer_release(&key);
    if (number == categories->count) {
        PrArena *arena = reading->arena;
        categories->names = arena_append(arena, categories->names, number, sizeof name);
        categories->groups = arena_append(arena, categories->groups, number, sizeof name);
        categories->names[number] = arena_copy(arena, pr_text_of(name));
        categories->groups[number] = group != NULL ? arena_copy(arena, pr_text_of(group)) : NULL;
        categories->count++;
    }
    return number;
}

/* A whole number of four digits is a year, and any other number is milliseconds. */
static double date_of(Item item)
{
    if (item.text != NULL) {
        double date = fig_date_parse(item.text);
        return isnan(date) ? item.number : date;
    }
    if (item.number >= 1000 && item.number <= 9999 && item.number == floor(item.number)) {
        return fig_date_add_months(0, (item.number - 1970) * 12);
    }
    return item.number;
}

double datum_of(Reading *reading, FigAxis *axis, Item item)
{
    if (item_is_null(item) || axis->type == FIG_MULTICATEGORY) {
        return NAN;
    }
    if (axis->type != FIG_CATEGORY) {
        return axis->type == FIG_DATE ? date_of(item) : item.number;
    }
    PrBuffer number = {0};
    if (item.text == NULL) {
        fig_number_append(&number, item.number);
    }
    const char *name = item.text != NULL ? item.text : number.data;
    size_t index = add_category(reading, axis->categories, NULL, name);
    buffer_release(&number);
    return (double)index;
}

size_t point_count(Array array)
{
    if (array.rows == NULL || array.count < 2) {
        return array.count;
    }
    return array.rows[0].count < array.rows[1].count ? array.rows[0].count : array.rows[1].count;
}

static double pair_of(Reading *reading, FigAxis *axis, Array pairs, size_t index)
{
    const char *group = item_text(reading, array_item(pairs.rows[0], index));
    const char *name = item_text(reading, array_item(pairs.rows[1], index));
    return group != NULL && name != NULL
               ? (double)add_category(reading, axis->categories, group, name)
               : NAN;
}

double *data_of(Reading *reading, FigAxis *axis, Array array, size_t count)
{
    double *data = reading_allocate(reading, count, sizeof *data);
    bool has_pairs = axis->type == FIG_MULTICATEGORY && array.rows != NULL && array.count >= 2;
    for (size_t i = 0; i < count; i++) {
        data[i] = has_pairs ? pair_of(reading, axis, array, i)
                            : datum_of(reading, axis, array_item(array, i));
    }
    return data;
}

double position_of(const FigAxis *axis, Item item)
{
    if (axis->type == FIG_DATE) {
        return date_of(item);
    }
    size_t index = fig_has_categories(axis) && item.text != NULL
                       ? dict_find(axis->categories->numbers, pr_text_of(item.text))
                       : PR_NOT_FOUND;
    return index != PR_NOT_FOUND ? (double)index : item.number;
}

double position_of_datum(Reading *reading, const FigAxis *axis, Item item)
{
    item.text = fig_has_categories(axis) ? item_text(reading, item) : item.text;
    return fig_position(axis, position_of(axis, item));
}
