#include "base/buffer.h"
#include "base/dict.h"
#include "plotly/colors.h"
#include "plotly/number_format.h"
#include "plotly/read/style.h"
#include "plotly/read/templates.h"
#include "plotly/traces/types.h"
#include "text/text.h"

static int compare_slices(const void *first, const void *second)
{
    const FigSlice *a = first;
    const FigSlice *b = second;
    return (a->value != b->value ? a->value > b->value : a->source < b->source) ? -1 : 1;
}

static bool is_hidden(Reading *reading, const char *label)
{
    Array hidden = attr_array(reading->layout, "hiddenlabels");
    for (size_t i = 0; i < hidden.count && i < FIG_MAX_MEMBERS; i++) {
        if (text_equal(array_item(hidden, i).text, label)) {
            return true;
        }
    }
    return false;
}

/* Rows with one label are one slice. */
static void gather_slices(Draft *draft, FigPie *pie)
{
    Reading *reading = draft->reading;
    Array labels = attr_array(draft->attrs, "labels");
    Array values = attr_array(draft->attrs, "values");
    bool follows_values =
        labels.numbers == NULL || (values.numbers != NULL && values.count < labels.count);
    double first = attr_number(draft->attrs, "label0", 0);
    double step = attr_number(draft->attrs, "dlabel", 1);
    PrDict *numbers = dict_create();
    for (size_t i = 0; i < (follows_values ? values.count : labels.count) && !reading->failed;
         i++) {
        double value = values.numbers != NULL ? values.numbers[i] : 1;
        Item item = array_item(labels, i);
        bool is_named = !item_is_null(item) && !text_equal(item.text, "");
        const char *label =
            item_text(reading, is_named ? item : (Item){first + (double)i * step, NULL});
        size_t number = isnan(value) ? PR_NOT_FOUND : dict_add(numbers, pr_text_of(label));
        if (number == pie->count &&
            reading_allows(reading, number + 1, FIG_MAX_ITEMS, "slices in a pie")) {
            pie->slices =
                arena_append(reading->arena, pie->slices, pie->count, sizeof *pie->slices);
            pie->slices[pie->count++] = (FigSlice){i, label, .hidden = is_hidden(reading, label)};
        }
        if (number < pie->count) {
            pie->slices[number].value += value;
        }
    }
    dict_destroy(numbers);
    size_t kept = 0;
    for (size_t i = 0; i < pie->count; i++) {
        if (pie->slices[i].value >= 0) {
            pie->total += pie->slices[i].hidden ? 0 : pie->slices[i].value;
            pie->slices[kept++] = pie->slices[i];
        }
    }
    pie->count = kept;
}

static const char *slice_text(Draft *draft, const FigSlice *slice, const char *template)
{
    const TemplateField fields[] = {
        {"label", .value = {NAN, slice->label}},
        {"value", {slice->value, NULL}, .format = ",.10~r"},
        {"percent", {slice->value / draft->trace->pie.total, NULL}, .format = ".3~p"},
        {0}};
    return fill_template(draft->attrs, template, slice->source, fields);
}

/* "textinfo" is a short way to write a template. */
static const char *template_of_info(Draft *draft)
{
    static const char *const PARTS[] = {"label", "text", "value", "percent"};
    bool has_texts = attr_array(draft->attrs, "text").numbers != NULL;
    const char *info = attr_text(draft->attrs, "textinfo", has_texts ? "text+percent" : "percent");
    PrBuffer template = {0};
    for (size_t i = 0; i < PR_COUNT(PARTS); i++) {
        if (strstr(info, PARTS[i]) != NULL && (i != 1 || attr_json(draft->attrs, "text") != NULL)) {
            buffer_format(&template, "%s%%{%s}", template.size > 0 ? "<br>" : "", PARTS[i]);
        }
    }
    return reading_keep(draft->reading, &template);
}

static void read_texts(Draft *draft, FigPie *pie)
{
    Attrs attrs = draft->attrs;
    FigTexts templates = attr_texts(attrs, "texttemplate", "");
    templates.all = templates.all[0] != '\0' ? templates.all : template_of_info(draft);
    for (FigSlice *slice = pie->slices; slice < pie->slices + pie->count; slice++) {
        slice->text = slice_text(draft, slice, fig_text(&templates, slice->source));
    }
    FigFonts font = read_fonts(attrs, "textfont", (FigFonts){.all = draft->reading->font});
    pie->inside_font = read_fonts(attrs, "insidetextfont", font);
    pie->outside_font = read_fonts(attrs, "outsidetextfont", font);
    pie->text_position = attr_texts(attrs, "textposition", "auto");
    pie->text_turn = (FigTextTurn)attr_choice(attrs, "insidetextorientation",
                                              "auto|horizontal|radial|tangential", FIG_TURN_AUTO);
    pie->pushes_margins = attr_flag(attrs, "automargin", false);
    pie->title = read_title(attrs, draft->reading->font);
    pie->title_position =
        attr_text(attrs, "title.position", pie->hole > 0 ? "middle center" : "top center");
}

void read_pie(Draft *draft)
{
    Attrs attrs = draft->attrs;
    FigPie *pie = &draft->trace->pie;
    gather_slices(draft, pie);
    draft->trace->absent = pie->count == 0;
    if (pie->count > 1 && attr_flag(attrs, "sort", true)) {
        qsort(pie->slices, pie->count, sizeof *pie->slices, compare_slices);
    }
    pie->hole = attr_within(attrs, "hole", 0, 1, 0);
    pie->rotation = attr_within(attrs, "rotation", -360, 360, 0);
    pie->clockwise = attr_is(attrs, "direction", "clockwise");
    pie->pull = attr_numbers(attrs, "pull", 0);
    pie->marker = (FigMarker){
        .opacity = {.all = 1},
        .line_color = attr_colors(attrs, "marker.line.color", FIG_GREY),
        .line_width = attr_numbers(attrs, "marker.line.width", 0),
        .pattern = read_pattern(attrs_in(attrs, "marker.pattern")),
    };
    read_texts(draft, pie);
}

/* After the colorway come its colours lighter, and then darker. */
static Color usual_color(Reading *reading, size_t turn)
{
    FigColors way = attr_colors(reading->layout, "piecolorway", FIG_GREY);
    way = way.each != NULL ? way : reading->colorway;
    size_t round = attr_flag(reading->layout, "extendpiecolors", true) ? turn / way.count % 3 : 0;
    Color color = way.each[turn % way.count];
    return round == 0 ? color : fig_color_lightened(color, round == 1 ? 0.2 : -0.2);
}

/* A label has one colour in all the pies of a figure, unless a pie gives it another. */
typedef struct LabelColors {
    PrDict *labels;
    Color *colors;
    size_t capacity;
    size_t turn;
} LabelColors;

static void color_slices(Draft *draft, LabelColors *known, bool takes_usual)
{
    FigPie *pie = &draft->trace->pie;
    Array given = attr_array(draft->attrs, "marker.colors");
    for (FigSlice *slice = pie->slices; slice < pie->slices + pie->count; slice++) {
        bool is_given = fig_color_parse(array_item(given, slice->source).text, &slice->color);
        size_t number = dict_find(known->labels, pr_text_of(slice->label));
        if (number == PR_NOT_FOUND && (is_given || takes_usual)) {
            number = dict_add(known->labels, pr_text_of(slice->label));
            known->colors = mem_reserve(known->colors, &known->capacity, number + 1, sizeof(Color));
            known->colors[number] =
                is_given ? slice->color : usual_color(draft->reading, known->turn++);
        }
        slice->color = is_given || number == PR_NOT_FOUND ? slice->color : known->colors[number];
    }
}

static double size_in_group(const Draft *draft)
{
    const Reading *reading = draft->reading;
    const char *group = attr_text(draft->attrs, "scalegroup", "");
    double largest = draft->trace->pie.total;
    for (size_t i = 0; group[0] != '\0' && i < reading->figure->trace_count; i++) {
        const Draft *other = &reading->drafts[i];
        if (other->trace->kind == FIG_PIE && other->trace->drawn &&
            attr_is(other->attrs, "scalegroup", group)) {
            largest = fmax(largest, other->trace->pie.total);
        }
    }
    return largest > 0 ? sqrt(draft->trace->pie.total / largest) : 1;
}

void finish_pies(Reading *reading)
{
    LabelColors known = {
        .labels = dict_create(), .colors = mem_allocate(1, sizeof(Color)), .capacity = 1};
    for (int pass = 0; pass < 2; pass++) {
        for (Draft *draft = reading->drafts; draft < reading->drafts + reading->figure->trace_count;
             draft++) {
            if (draft->trace->kind == FIG_PIE && !draft->trace->absent) {
                color_slices(draft, &known, pass == 1);
                draft->trace->pie.size = size_in_group(draft);
            }
        }
    }
    free(known.colors);
    dict_destroy(known.labels);
}
