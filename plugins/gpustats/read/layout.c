#include "layout.h"

#include "ascii.h"

/* Removes `name` from the front of *cell, comparing letters and digits alone. */
static bool take_name(PrText *cell, PrText name)
{
    size_t at = 0;
    for (size_t i = 0; i < name.size; i++) {
        if (!is_alphanumeric(name.data[i])) {
            continue;
        }
        while (at < cell->size && !is_alphanumeric(cell->data[at])) {
            at++;
        }
        /* This bit tells the cases of a letter apart, and all digits have it. */
        if (at == cell->size || (cell->data[at++] | ' ') != (name.data[i] | ' ')) {
            return false;
        }
    }
    *cell = pr_text_after(*cell, at);
    return !is_alphanumeric(first_of(*cell));
}

/* A unit may follow the name: "memory.used [GiB]", "GPU use (%)", "power_draw_w". */
static bool is_named(PrText cell, PrText name, const FieldName *known, double *scale)
{
    if (!take_name(&cell, name)) {
        return false;
    }
    PrText unit = stripped(cell, " _:[]()");
    if (unit.size == 0) {
        *scale = known->scale;
        return true;
    }
    char opening = first_of(stripped(cell, " _:)"));
    bool has_unit = field_is_reading(known->field) && SAMPLE_COLUMNS[known->field].unit != NULL;
    *scale = has_unit ? field_unit_size(known->field, unit) : 1;
    return opening == '[' || opening == '(' || (has_unit && !isnan(*scale));
}

/* Spares most of the comparing, as a header is tried against hundreds of names. */
static inline bool may_start_alike(PrText cell, PrText name)
{
    return (first_of(cell) | ' ') == (name.data[0] | ' ') || !is_alphanumeric(first_of(cell)) ||
           !is_alphanumeric(name.data[0]);
}

static void place_field(Layout *layout, const FieldName *known, const PrText *names, size_t count)
{
    for (PrText rest = pr_text_of(known->names); rest.size > 0;) {
        PrText name = pr_text_cut(&rest, '|');
        for (size_t i = 0; i < count; i++) {
            double scale;
            if (may_start_alike(names[i], name) && is_named(names[i], name, known, &scale)) {
                layout->cell[known->field] = (int16_t)i;
                layout->scale[known->field] = scale;
                return;
            }
        }
    }
}

static void place_fields(Layout *layout, FieldNames known, const PrText *names, size_t count)
{
    for (size_t i = 0; i < known.count; i++) {
        place_field(layout, &known.items[i], names, count);
    }
}

static Layout readings_of_tool(Tool tool, const PrText *names, size_t count)
{
    Layout layout = {.tool = tool, .width = count};
    for (Field field = 0; field < FIELD_COUNT; field++) {
        layout.cell[field] = NO_CELL;
    }
    place_fields(&layout, names_of_tool(tool), names, count);
    for (Field field = FIRST_READING; field < READINGS_END; field++) {
        if (layout_has(&layout, field) && layout.reading_count++ == 0) {
            layout.first_reading = field;
        }
    }
    return layout;
}

bool layout_from_names(const PrText *names, size_t count, Layout *layout)
{
    while (count > 0 && names[count - 1].size == 0) {
        count--;
    }
    Layout best = {0};
    for (Tool tool = 0; tool < TOOL_COUNT && count <= MOST_COLUMNS; tool++) {
        Layout found = readings_of_tool(tool, names, count);
        if (found.reading_count > best.reading_count) {
            place_fields(&found, names_in_common(), names, count);
            /* Names such as "mem" mean little unless a column says which GPU it is. */
            best = found.tool == TOOL_NVIDIA_SMI || layout_has(&found, FIELD_GPU) ? found : best;
        }
    }
    if (best.reading_count == 0) {
        return false;
    }
    *layout = best;
    return true;
}

/* dcgmi writes an entity as two words, "GPU 0", under one heading. */
static void widen_entity(Layout *layout)
{
    int16_t entity = layout->cell[FIELD_GPU];
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (layout->cell[field] >= entity) {
            layout->cell[field]++;
        }
    }
    layout->cell[FIELD_ENTITY_KIND] = entity;
    layout->width++;
}

bool layout_from_header(const PrCsvRow *row, char separator, Layout *layout)
{
    if (separator != PR_CSV_BLANKS) {
        return layout_from_names(row->cells, row->count, layout);
    }
    size_t mark = pr_text_is(row->cells[0], "#") ? 1 : 0;
    const PrText *names = row->cells + mark;
    Layout found;
    if (first_of(row->cells[0]) != '#' || !layout_from_names(names, row->count - mark, &found) ||
        !layout_has(&found, FIELD_GPU) || (found.tool != TOOL_DMON && found.tool != TOOL_DCGMI)) {
        return false;
    }
    if (is_one_of(names[found.cell[FIELD_GPU]], "#entity|entity")) {
        widen_entity(&found);
    }
    *layout = found;
    return true;
}

void layout_add_fields(const Layout *layout, FieldSet *fields)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        fields->has[field] |= layout_has(layout, field);
    }
}

bool layout_equal(const Layout *a, const Layout *b)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        bool both_unknown = isnan(a->scale[field]) && isnan(b->scale[field]);
        if (a->cell[field] != b->cell[field] ||
            (a->scale[field] != b->scale[field] && !both_unknown)) {
            return false;
        }
    }
    return a->width == b->width;
}
