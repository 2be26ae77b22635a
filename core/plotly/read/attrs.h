/* Looking up attributes. The figure's own value wins, then its template's, then `fallback`. As in
 * plotly.js, a value of the wrong kind or out of range counts as absent. Keys may be paths, such as
 * "marker.line.width". Text and arrays are copied into the figure's arena. */
#ifndef PLOTLY_READ_ATTRS_H
#define PLOTLY_READ_ATTRS_H

#include "plotly/values.h"

#include <perfreport/json.h>

typedef struct Reading Reading;

enum { ATTR_LAYERS = 3 };

typedef struct Attrs {
    Reading *reading;
    const PrJson *layers[ATTR_LAYERS]; /* the figure's own first; any may be NULL */
} Attrs;

/* One value of an array. A string that spells a number has both members; null has neither. */
typedef struct Item {
    double number;
    const char *text;
} Item;

/* A list or a typed array. `numbers` is NULL if the attribute is neither. */
typedef struct Array {
    size_t count;
    const double *numbers;
    const char *const *texts; /* NULL if no item is text */
    const struct Array *rows; /* NULL unless items are arrays */
} Array;

static inline Item array_item(Array array, size_t index)
{
    if (index >= array.count) {
        return (Item){NAN, NULL};
    }
    return (Item){array.numbers[index], array.texts != NULL ? array.texts[index] : NULL};
}

static inline bool item_is_null(Item item)
{
    return item.text == NULL && isnan(item.number);
}

Item item_of(Reading *reading, const PrJson *value);
/* NULL for null. */
const char *item_text(Reading *reading, Item item);
Array array_of(Reading *reading, const PrJson *value);

Attrs attrs_in(Attrs attrs, const char *key);
/* The items of a list such as "annotations", each over its template's item of the same name and
 * over the template's `defaults`. */
Attrs *attrs_list(Attrs attrs, const char *key, const char *defaults, size_t *count);

/* NULL if it is absent or null. */
const PrJson *attr_json(Attrs attrs, const char *key);
/* Whether the figure itself sets it, and not just its template. */
bool attr_is_own(Attrs attrs, const char *key);

Item attr_item(Attrs attrs, const char *key);
Array attr_array(Attrs attrs, const char *key);
double attr_number(Attrs attrs, const char *key, double fallback);
double attr_within(Attrs attrs, const char *key, double least, double most, double fallback);
/* A length in pixels, which is not negative. */
double attr_size(Attrs attrs, const char *key, double fallback);
bool attr_flag(Attrs attrs, const char *key, bool fallback);
/* Numbers are text too. */
const char *attr_text(Attrs attrs, const char *key, const char *fallback);
bool attr_is(Attrs attrs, const char *key, const char *word);
/* The value's place in `choices`, such as "left|center|right". Booleans are "true" and "false". */
int attr_choice(Attrs attrs, const char *key, const char *choices, int fallback);
Color attr_color(Attrs attrs, const char *key, Color fallback);
bool attr_has_color(Attrs attrs, const char *key);

/* One value, or one for each point. */
FigNumbers attr_numbers(Attrs attrs, const char *key, double fallback);
FigTexts attr_texts(Attrs attrs, const char *key, const char *fallback);
FigColors attr_colors(Attrs attrs, const char *key, Color fallback);

#endif
