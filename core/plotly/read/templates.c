#include "plotly/read/templates.h"

#include "base/buffer.h"
#include "input/json.h"
#include "plotly/dates.h"
#include "plotly/number_format.h"
#include "plotly/ticks.h"
#include "text/text.h"

enum { MOST_NAME = 80, MOST_TEXT = 1 << 16 };

/* "customdata[1]" or "marker.size". Of `meta`, which is the same for every point, an index is an
 * item; of others, an item of the point's row. */
static Item attribute_value(Attrs trace, const char *name, size_t index)
{
    char key[MOST_NAME];
    size_t size = strcspn(name, "[");
    memcpy(key, name, size);
    key[size] = '\0';
    const char *path = pr_text_starts(pr_text_of(key), "fullData.") ? key + strlen("fullData.")
                       : pr_text_starts(pr_text_of(key), "data.")   ? key + strlen("data.")
                                                                    : key;
    bool is_meta = pr_text_starts(pr_text_of(path), "meta");
    Attrs holder = is_meta && attr_json(trace, path) == NULL ? trace.reading->layout : trace;
    Array array = attr_array(holder, path);
    if (array.numbers == NULL) {
        return attr_item(holder, path);
    }
    if (name[size] != '[') {
        return array_item(array, index);
    }
    size_t inner = strtoul(name + size + 1, NULL, 10);
    if (is_meta) {
        return array_item(array, inner);
    }
    return array_item(array.rows != NULL && index < array.count ? array.rows[index] : (Array){0},
                      inner);
}

static void append_field(PrBuffer *out, Reading *reading, TemplateField field, const char *format)
{
    Item value = field.value;
    if (format[0] == '|') {
        double date = value.text != NULL ? fig_date_parse(value.text) : value.number;
        if (!isnan(date)) {
            fig_date_append(out, date, format + 1);
        }
    } else if (field.axis != NULL && !isnan(value.number) &&
               (format[0] == '\0' || fig_has_categories(field.axis))) {
        fig_datum_append(out, field.axis, value.number);
    } else if (!isnan(value.number) && (format[0] == ':' || field.format != NULL)) {
        PrBuffer number = {0};
        fig_number_format(&number, value.number, format[0] == ':' ? format + 1 : field.format,
                          reading->separators);
        bool is_negative = buffer_text(&number).data[0] == '-';
        buffer_format(out, "%s%s", is_negative ? FIG_MINUS : "", number.data + is_negative);
        buffer_release(&number);
    } else if (!item_is_null(value)) {
        buffer_add(out, item_text(reading, value));
    }
}

/* `inside` is what stands between the braces. False if it names nothing. */
static bool append_named(PrBuffer *out, Attrs trace, PrText inside, size_t index,
                         const TemplateField *fields)
{
    char name[MOST_NAME] = "";
    char format[MOST_NAME] = "";
    size_t size = strcspn(inside.data, ":|}");
    if (inside.size >= MOST_NAME) {
        return false;
    }
    memcpy(name, inside.data, size);
    memcpy(format, inside.data + size, inside.size - size);
    for (const TemplateField *field = fields; field != NULL && field->name != NULL; field++) {
        if (text_equal(field->name, name)) {
            append_field(out, trace.reading, *field, format);
            return true;
        }
    }
    TemplateField field = {name, .value = attribute_value(trace, name, index)};
    if (item_is_null(field.value)) {
        return fields != NULL && attr_json(trace, name) != NULL;
    }
    append_field(out, trace.reading, field, format);
    return true;
}

const char *fill_template(Attrs trace, const char *text, size_t index, const TemplateField *fields)
{
    if (text == NULL || strstr(text, "%{") == NULL) {
        return text;
    }
    PrBuffer out = {0};
    while (out.size < MOST_TEXT) {
        const char *start = strstr(text, "%{");
        const char *end = start != NULL ? strchr(start, '}') : NULL;
        if (end == NULL) {
            break;
        }
        buffer_append(&out, (PrText){text, (size_t)(start - text)});
        PrText inside = {start + 2, (size_t)(end - start - 2)};
        if (!append_named(&out, trace, inside, index, fields)) {
            buffer_append(&out, (PrText){start, inside.size + 3});
        }
        text = end + 1;
    }
    buffer_add(&out, text);
    if (!reading_spend(trace.reading, out.size / sizeof(double))) {
        buffer_clear(&out);
    }
    return reading_keep(trace.reading, &out);
}

const char *fill_meta(Attrs attrs, const char *text)
{
    return text != NULL && strstr(text, "%{meta") != NULL ? fill_template(attrs, text, 0, NULL)
                                                          : text;
}
