#include "plotly/read/attrs.h"

#include "input/json.h"
#include "plotly/colors.h"
#include "plotly/read/reading.h"
#include "text/text.h"

static const double LARGEST_SIZE = 1e5;

static const PrJson *follow(const PrJson *value, const char *path)
{
    PrText rest = pr_text_of(path);
    while (rest.size > 0 && value != NULL) {
        PrText key = pr_text_cut(&rest, '.');
        const PrJson *member = value->kind == PR_JSON_OBJECT ? value->child : NULL;
        for (value = NULL; member != NULL; member = member->next) {
            value = member->key[0] == key.data[0] && pr_text_is(key, member->key) ? member : value;
        }
    }
    return value != NULL && value->kind != PR_JSON_NULL ? value : NULL;
}

Attrs attrs_in(Attrs attrs, const char *key)
{
    for (size_t i = 0; i < ATTR_LAYERS; i++) {
        attrs.layers[i] = follow(attrs.layers[i], key);
    }
    return attrs;
}

static const PrJson *first_item(const PrJson *list)
{
    return list != NULL && list->kind == PR_JSON_ARRAY ? list->child : NULL;
}

static const PrJson *item_with(const PrJson *list, const char *key, const char *name)
{
    const PrJson *item = name != NULL ? first_item(list) : NULL;
    while (item != NULL && !text_equal(json_text(item, key), name)) {
        item = item->next;
    }
    return item;
}

Attrs *attrs_list(Attrs attrs, const char *key, const char *defaults, size_t *count)
{
    Attrs lists = attrs_in(attrs, key);
    const PrJson *own = lists.layers[0];
    const PrJson *named = lists.layers[1];
    const PrJson *shared = follow(attrs.layers[1], defaults);
    size_t most = (own != NULL ? own->count : 0) + (named != NULL ? named->count : 0);
    *count = 0;
    if (!reading_allows(attrs.reading, most, FIG_MAX_ITEMS, key)) {
        return NULL;
    }
    Attrs *items = reading_allocate(attrs.reading, most, sizeof *items);
    for (const PrJson *item = first_item(own); item != NULL; item = item->next) {
        const char *name = json_text(item, "templateitemname");
        const PrJson *model = item_with(named, "name", name);
        if (item->kind == PR_JSON_OBJECT && (name == NULL || model != NULL)) {
            items[(*count)++] = (Attrs){attrs.reading, {item, model, shared}};
        }
    }
    for (const PrJson *model = first_item(named); model != NULL; model = model->next) {
        const char *name = json_text(model, "name");
        if (name != NULL && item_with(own, "templateitemname", name) == NULL) {
            items[(*count)++] = (Attrs){attrs.reading, {model, shared}};
        }
    }
    return items;
}

const PrJson *attr_json(Attrs attrs, const char *key)
{
    const PrJson *value = NULL;
    for (size_t i = 0; value == NULL && i < ATTR_LAYERS; i++) {
        value = follow(attrs.layers[i], key);
    }
    return value;
}

bool attr_is_own(Attrs attrs, const char *key)
{
    return follow(attrs.layers[0], key) != NULL;
}

Item attr_item(Attrs attrs, const char *key)
{
    return item_of(attrs.reading, attr_json(attrs, key));
}

Array attr_array(Attrs attrs, const char *key)
{
    return array_of(attrs.reading, attr_json(attrs, key));
}

double attr_within(Attrs attrs, const char *key, double least, double most, double fallback)
{
    for (size_t i = 0; i < ATTR_LAYERS; i++) {
        double number = item_of(attrs.reading, follow(attrs.layers[i], key)).number;
        if (number >= least && number <= most) {
            return number;
        }
    }
    return fallback;
}

double attr_number(Attrs attrs, const char *key, double fallback)
{
    return attr_within(attrs, key, -INFINITY, INFINITY, fallback);
}

double attr_size(Attrs attrs, const char *key, double fallback)
{
    return attr_within(attrs, key, 0, LARGEST_SIZE, fallback);
}

int attr_choice(Attrs attrs, const char *key, const char *choices, int fallback)
{
    for (size_t i = 0; i < ATTR_LAYERS; i++) {
        const PrJson *value = follow(attrs.layers[i], key);
        PrText rest = pr_text_of(value != NULL && value->text != NULL ? choices : NULL);
        for (int place = 0; rest.size > 0; place++) {
            if (pr_text_is(pr_text_cut(&rest, '|'), value->text)) {
                return place;
            }
        }
    }
    return fallback;
}

bool attr_flag(Attrs attrs, const char *key, bool fallback)
{
    return attr_choice(attrs, key, "false|true", fallback) == 1;
}

const char *attr_text(Attrs attrs, const char *key, const char *fallback)
{
    const PrJson *value = attr_json(attrs, key);
    bool is_text =
        value != NULL && (value->kind == PR_JSON_STRING || value->kind == PR_JSON_NUMBER);
    const char *text = is_text ? item_text(attrs.reading, item_of(attrs.reading, value)) : NULL;
    return text != NULL ? text : fallback;
}

bool attr_is(Attrs attrs, const char *key, const char *word)
{
    const PrJson *value = attr_json(attrs, key);
    return value != NULL && text_equal(value->text, word);
}

static bool find_color(Attrs attrs, const char *key, Color *color)
{
    for (size_t i = 0; i < ATTR_LAYERS; i++) {
        const PrJson *value = follow(attrs.layers[i], key);
        if (value != NULL && value->kind == PR_JSON_STRING && fig_color_parse(value->text, color)) {
            return true;
        }
    }
    return false;
}

Color attr_color(Attrs attrs, const char *key, Color fallback)
{
    Color color;
    return find_color(attrs, key, &color) ? color : fallback;
}

bool attr_has_color(Attrs attrs, const char *key)
{
    Color color;
    return find_color(attrs, key, &color) || attr_array(attrs, key).count > 0;
}

FigNumbers attr_numbers(Attrs attrs, const char *key, double fallback)
{
    Array array = attr_array(attrs, key);
    return (FigNumbers){attr_number(attrs, key, fallback), array.numbers, array.count};
}

FigTexts attr_texts(Attrs attrs, const char *key, const char *fallback)
{
    Array array = attr_array(attrs, key);
    const char **each = reading_allocate(attrs.reading, array.count, sizeof *each);
    for (size_t i = 0; i < array.count; i++) {
        each[i] = item_text(attrs.reading, array_item(array, i));
    }
    return (FigTexts){attr_text(attrs, key, fallback), each, array.count};
}

FigColors attr_colors(Attrs attrs, const char *key, Color fallback)
{
    Array array = attr_array(attrs, key);
    FigColors colors = {attr_color(attrs, key, fallback), .count = array.count};
    if (array.texts == NULL) {
        return colors;
    }
    Color *each = reading_allocate(attrs.reading, array.count, sizeof *each);
    for (size_t i = 0; i < array.count; i++) {
        if (!isnan(array.numbers[i]) || !fig_color_parse(array.texts[i], &each[i])) {
            each[i] = colors.all;
        }
    }
    colors.each = each;
    return colors;
}
