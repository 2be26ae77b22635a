/* An axis without a "type" takes one from the first trace that has data for it. */
#include "base/dict.h"
#include "plotly/dates.h"
#include "plotly/read/axes.h"
#include "plotly/traces/types.h"

enum { MOST_SAMPLES = 1000 };

static FigAxisType type_of_array(Array array, bool is_strict)
{
    if (array.rows != NULL) {
        return array.count >= 2 && array.rows[1].numbers != NULL ? FIG_MULTICATEGORY : FIG_LINEAR;
    }
    size_t dates = 0;
    size_t numbers = 0;
    size_t texts = 0;
    size_t numeric_texts = 0;
    PrDict *seen = dict_create();
    size_t samples = array.texts == NULL          ? 0
                     : array.count < MOST_SAMPLES ? array.count
                                                  : MOST_SAMPLES;
    for (size_t i = 0; i < samples; i++) {
        Item item = array_item(array, i * array.count / samples);
        PrText key = item.text != NULL ? pr_text_of(item.text)
                                       : (PrText){(const char *)&item.number, sizeof item.number};
        size_t known = dict_count(seen);
        if (item_is_null(item) || dict_add(seen, key) != known) {
            continue;
        }
        dates += item.text != NULL && !isnan(fig_date_parse(item.text));
        numbers += item.text == NULL;
        numeric_texts += item.text != NULL && !isnan(item.number);
        texts += item.text != NULL && isnan(item.number);
    }
    dict_destroy(seen);
    if (dates > 2 * (numbers + numeric_texts)) {
        return FIG_DATE;
    }
    *(is_strict ? &texts : &numbers) += numeric_texts;
    return texts > 2 * numbers ? FIG_CATEGORY : FIG_LINEAR;
}

static Array lone_array(Reading *reading, Item item)
{
    Item *kept = reading_allocate(reading, 1, sizeof *kept);
    *kept = item;
    return (Array){1, &kept->number, .texts = &kept->text};
}

/* What the trace has for one of its axes; of a count of 0 if it has nothing. */
static Array sample_of(const Draft *draft, size_t dimension)
{
    static const char *const KEYS[2][2] = {{"x", "y"}, {"r", "theta"}};
    const FigTrace *trace = draft->trace;
    Array array = attr_array(draft->attrs, KEYS[trace->polar != NULL][dimension]);
    bool is_box = trace->kind == FIG_BOXES || trace->kind == FIG_VIOLINS;
    if (draft->type->counts_samples && dimension != trace->horizontal) {
        return (Array){0};
    }
    if (is_box && dimension != trace->horizontal && array.rows != NULL) {
        return array.rows[0];
    }
    Item start = attr_item(draft->attrs, dimension == 0 ? "x0" : "y0");
    if (array.count > 0 || item_is_null(start)) {
        bool is_named = array.count == 0 && is_box && dimension == trace->horizontal &&
                        attr_json(draft->attrs, "q1") == NULL;
        return is_named ? lone_array(draft->reading, box_name(draft)) : array;
    }
    return start.text != NULL || start.number != 0 ? lone_array(draft->reading, start) : array;
}

static void settle_type(Reading *reading, FigAxis *axis)
{
    Attrs attrs = reading->axes[axis->index].attrs;
    int named = attr_choice(attrs, "type", "linear|log|date|category|multicategory", -1);
    int strictness = attr_choice(reading->layout, "autotypenumbers", "convert types|strict", 0);
    bool is_strict = attr_choice(attrs, "autotypenumbers", "convert types|strict", strictness) == 1;
    axis->type = named >= 0 ? (FigAxisType)named : FIG_LINEAR;
    for (size_t i = 0; named < 0 && i < reading->figure->trace_count; i++) {
        const Draft *draft = &reading->drafts[i];
        size_t dimension = draft->trace->axes[1] == axis;
        Array sample =
            draft->trace->axes[dimension] == axis ? sample_of(draft, dimension) : (Array){0};
        if (sample.count > 0) {
            axis->type = type_of_array(sample, is_strict);
            return;
        }
    }
}

static FigAxis *leader_of(FigAxis *axis)
{
    while (axis->leader != axis) {
        axis = axis->leader;
    }
    return axis;
}

static void join_matches(Reading *reading)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->axis_count; i++) {
        FigAxis *axis = figure->axes[i];
        const char *id = attr_text(reading->axes[i].attrs, "matches", "");
        size_t known = figure->axis_count;
        FigAxis *other = declare_axis(reading, id[0] == 'x' ? 'x' : 'y', id);
        if (other != NULL && other->index == known) {
            other->type = axis->type;
        }
        if (other != NULL && other->type == axis->type) {
            FigAxis *mine = leader_of(axis);
            FigAxis *theirs = leader_of(other);
            mine->leader = theirs->leader = mine->index < theirs->index ? mine : theirs;
        }
    }
    for (size_t i = 0; i < figure->axis_count; i++) {
        figure->axes[i]->leader = leader_of(figure->axes[i]);
    }
}

static void start_categories(Reading *reading, FigAxis *axis)
{
    if (axis->leader == axis) {
        axis->categories = reading_allocate(reading, 1, sizeof *axis->categories);
        axis->categories->numbers = dict_create();
    }
    axis->categories = axis->leader->categories;
    if (reading->category_orders != NULL) {
        const FigCategories *order = &reading->category_orders[axis->index];
        for (size_t i = 0; i < order->count; i++) {
            add_category(reading, axis->categories, order->groups[i], order->names[i]);
        }
    }
    Attrs attrs = reading->axes[axis->index].attrs;
    if (axis->type == FIG_CATEGORY &&
        (attr_json(attrs, "categoryorder") == NULL || attr_is(attrs, "categoryorder", "array"))) {
        Array listed = attr_array(attrs, "categoryarray");
        data_of(reading, axis, listed, listed.count);
    }
}

void settle_axis_types(Reading *reading)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->axis_count; i++) {
        settle_type(reading, figure->axes[i]);
    }
    join_matches(reading);
    for (size_t i = 0; i < figure->axis_count; i++) {
        start_categories(reading, figure->axes[i]);
    }
}
