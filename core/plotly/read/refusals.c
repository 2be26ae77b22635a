/* What perfreport cannot draw. A figure that has any of it is refused, with its name. */
#include "input/json.h"
#include "plotly/read/reading.h"
#include "plotly/traces/types.h"
#include "text/text.h"

static void refuse_huge_objects(Reading *reading, const PrJson *value)
{
    if (value->kind == PR_JSON_OBJECT) {
        reading_allows(reading, value->count, FIG_MAX_MEMBERS, "members in one object");
    }
    for (const PrJson *child = value->child; child != NULL; child = child->next) {
        if (child->child != NULL) {
            refuse_huge_objects(reading, child);
        }
    }
}

/* "$5 to $10" is none; "$x^2$" and "for $\alpha$" are. */
static bool is_latex(const char *text)
{
    const char *first = strchr(text, '$');
    const char *last = strrchr(text, '$');
    if (first == NULL || strspn(first, "$") > (size_t)(last - first)) {
        return false;
    }
    return (first == text && last[1] == '\0') || first + strcspn(first, "\\^") < last;
}

static void refuse_latex(Reading *reading, const PrJson *value)
{
    static const char UNSEEN[] = "customdata, hovertext, hovertemplate, ids, sliders, updatemenus";
    if (value->kind == PR_JSON_STRING && is_latex(value->text)) {
        reading_fail(reading,
                     "cannot draw LaTeX, as in '%.200s'; write it with Unicode, <sub> and <sup>",
                     value->text);
    }
    for (const PrJson *child = value->child; child != NULL; child = child->next) {
        if (child->kind >= PR_JSON_STRING &&
            (child->key == NULL || !text_list_has(UNSEEN, child->key))) {
            refuse_latex(reading, child);
        }
    }
}

/* Whether a list has an item that is switched on. */
static bool has_item(const PrJson *object, const char *key, const char *flag)
{
    for (const PrJson *item = json_first(object, key); item != NULL; item = item->next) {
        if (item->kind == PR_JSON_OBJECT && json_flag(item, flag, true)) {
            return true;
        }
    }
    return false;
}

static void refuse_calendars(Reading *reading, const PrJson *object)
{
    static const char *const KEYS[] = {"calendar", "xcalendar", "ycalendar"};
    for (size_t i = 0; i < PR_COUNT(KEYS); i++) {
        const char *calendar = json_text(object, KEYS[i]);
        if (calendar != NULL && !text_equal(calendar, "gregorian")) {
            reading_fail(reading, "cannot draw dates of the %s calendar", calendar);
        }
    }
}

static const char *family_of(const char *type)
{
    if (text_list_has("scatter3d, surface, mesh3d, cone, streamtube, volume, isosurface", type)) {
        return ", which is 3D";
    }
    bool is_map = pr_text_starts(pr_text_of(type), "choropleth") ||
                  text_equal(type, "scattergeo") || pr_text_ends(pr_text_of(type), "map") ||
                  pr_text_ends(pr_text_of(type), "mapbox");
    return is_map && !text_equal(type, "treemap") ? ", which is a map" : "";
}

static void refuse_in_trace(Reading *reading, const PrJson *trace, size_t number)
{
    const char *type = json_text(trace, "type");
    if (trace->kind != PR_JSON_OBJECT) {
        reading_fail(reading, "trace %zu is not an object", number);
    } else if (!json_flag(trace, "visible", true)) {
        return;
    } else if (trace_type_named(type) == NULL) {
        reading_fail(reading, "cannot draw trace %zu, of type '%s'%s", number, type,
                     family_of(type));
    } else if (has_item(trace, "transforms", "enabled")) {
        reading_fail(reading, "cannot apply the 'transforms' of trace %zu", number);
    } else if (json_member(trace, "t") != NULL && json_member(trace, "r") != NULL) {
        reading_fail(reading,
                     "cannot draw trace %zu, a polar plot with 'r' and 't'; use scatterpolar",
                     number);
    } else if (text_equal(json_text(json_member(trace, "contours"), "type"), "constraint")) {
        reading_fail(reading, "cannot draw the contours of type 'constraint' of trace %zu", number);
    }
    refuse_calendars(reading, trace);
    refuse_latex(reading, trace);
}

static void refuse_in_axis(Reading *reading, const PrJson *axis)
{
    if (has_item(axis, "rangebreaks", "enabled")) {
        reading_fail(reading, "cannot draw the 'rangebreaks' of %s", axis->key);
    }
    const PrJson *slider = json_member(axis, "rangeslider");
    if (slider != NULL && slider->kind == PR_JSON_OBJECT && json_flag(slider, "visible", true)) {
        reading_note(reading, "the rangeslider is a control, and is not drawn");
    }
    if (has_item(json_member(axis, "rangeselector"), "buttons", "visible")) {
        reading_note(reading, "the rangeselector is a control, and is not drawn");
    }
    refuse_calendars(reading, axis);
}

static void refuse_in_layout(Reading *reading, const PrJson *layout)
{
    size_t count = 0;
    const Attrs *images = attrs_list(reading->layout, "images", "imagedefaults", &count);
    for (size_t i = 0; i < count; i++) {
        if (attr_flag(images[i], "visible", true) && attr_json(images[i], "source") != NULL) {
            reading_fail(reading, "cannot draw the layout's 'images'");
        }
    }
    if (has_item(layout, "selections", "visible")) {
        reading_fail(reading, "cannot draw the layout's 'selections'");
    }
    if (has_item(layout, "updatemenus", "visible") || has_item(layout, "sliders", "visible")) {
        reading_note(reading, "updatemenus and sliders are controls, and are not drawn");
    }
    refuse_calendars(reading, layout);
    refuse_latex(reading, layout);
    for (const PrJson *member = layout->child; member != NULL; member = member->next) {
        if (member->key[0] != '\0' && pr_text_starts(pr_text_of(member->key + 1), "axis")) {
            refuse_in_axis(reading, member);
        }
    }
}

void refuse_unsupported(Reading *reading, const PrJson *data)
{
    const PrJson *layout = reading->layout.layers[0];
    reading_allows(reading, data->count, FIG_MAX_TRACES, "traces");
    refuse_huge_objects(reading, data);
    size_t number = 0;
    for (const PrJson *trace = data->child; trace != NULL && !reading->failed;
         trace = trace->next) {
        refuse_in_trace(reading, trace, number++);
    }
    if (layout != NULL) {
        refuse_huge_objects(reading, layout);
        refuse_in_layout(reading, layout);
    }
}
