#include "number/scan.h"
#include "plotly/colors.h"
#include "plotly/dates.h"
#include "plotly/read/axes.h"
#include "plotly/read/style.h"

FigStep read_step(const FigAxis *axis, Item size)
{
    FigStep step = {FIG_STEP_EVEN, size.number > 0 ? size.number : 0,
                    axis->type == FIG_DATE ? FIG_DATE_ORIGIN : 0};
    double number = 0;
    if (size.text == NULL || size.text[0] == '\0' ||
        !scan_number(pr_text_of(size.text + 1), &number) || !(number > 0 && number < 1e300)) {
        step.origin += axis->type == FIG_DATE && fmod(step.size, FIG_WEEK) == 0 ? FIG_DAY : 0;
        step.size = fig_has_categories(axis) ? ceil(step.size) : step.size;
    } else if (size.text[0] == 'M' && axis->type == FIG_DATE && number == floor(number)) {
        step = (FigStep){FIG_STEP_MONTHS, number, FIG_DATE_ORIGIN};
    } else if (size.text[0] == 'L' && axis->type == FIG_LOG) {
        step = (FigStep){FIG_STEP_DATA, .size = number};
    } else if (size.text[0] == 'D' && axis->type == FIG_LOG) {
        step = (FigStep){FIG_STEP_DIGITS, .size = number == 2 ? 2 : 1};
    }
    return step;
}

static void read_listed_ticks(const FigAxis *axis, Attrs attrs, FigTickRule *rule)
{
    Array listed = attr_array(attrs, "tickvals");
    double *places = reading_allocate(attrs.reading, listed.count, sizeof *places);
    for (size_t i = 0; i < listed.count; i++) {
        places[i] = position_of_datum(attrs.reading, axis, array_item(listed, i));
        places[i] *= axis->in_radians ? 180 / M_PI : 1;
    }
    rule->listed = places;
    rule->listed_count = listed.count;
    rule->texts = attr_texts(attrs, "ticktext", NULL);
    rule->texts.all = NULL;
}

static void read_tick_places(const FigAxis *axis, Attrs attrs, FigTickRule *rule)
{
    enum { AUTOMATIC, LINEAR, LISTED };
    bool has_list =
        attr_array(attrs, "tickvals").numbers != NULL && axis->type != FIG_MULTICATEGORY;
    FigStep step = read_step(axis, attr_item(attrs, "dtick"));
    int usual = has_list ? LISTED : step.size > 0 ? LINEAR : AUTOMATIC;
    if (attr_json(attrs, "autotick") != NULL && !has_list) {
        usual = attr_flag(attrs, "autotick", true) ? AUTOMATIC : LINEAR;
    }
    int mode = attr_choice(attrs, "tickmode", "auto|linear|array", usual);
    if (mode == LISTED && has_list) {
        read_listed_ticks(axis, attrs, rule);
    } else if (mode == LINEAR) {
        double origin = position_of(axis, attr_item(attrs, "tick0"));
        step.size = step.size > 0 ? step.size : axis->type == FIG_DATE ? FIG_DAY : 1;
        step.size *= axis->in_radians ? 180 / M_PI : 1;
        step.origin = isnan(origin) ? step.origin : origin;
        rule->step = step;
    } else {
        rule->wanted = attr_size(attrs, "nticks", 0);
    }
}

static void read_tick_marks(Attrs attrs, bool usually_outside, FigTickRule *rule)
{
    bool is_styled = attr_is_own(attrs, "ticklen") || attr_is_own(attrs, "tickwidth") ||
                     attr_is_own(attrs, "tickcolor");
    int side = attr_choice(attrs, "ticks", "inside||outside", usually_outside || is_styled ? 2 : 1);
    rule->length = attr_size(attrs, "ticklen", rule->length) * (side - 1);
    rule->line = read_line(attrs, "tick", rule->line);
}

/* Styling a line that is usually hidden shows it. */
static FigLine read_optional_line(Attrs attrs, const char *flag, const char *prefix, bool is_usual,
                                  FigLine fallback)
{
    FigLine line = read_line(attrs, prefix, fallback);
    FigLine own = read_line((Attrs){attrs.reading, {attrs.layers[0]}}, prefix, (FigLine){0});
    bool is_styled = own.color.alpha > 0 || own.width > 0 || own.dash != NULL;
    line.width = attr_flag(attrs, flag, is_usual || is_styled) ? line.width : 0;
    return line;
}

static void read_format_stops(const FigAxis *axis, Attrs attrs, FigTickLabels *labels)
{
    size_t count = 0;
    const Attrs *items = attrs_list(attrs, "tickformatstops", "tickformatstopdefaults", &count);
    FigFormatStop *stops = reading_allocate(attrs.reading, count, sizeof *stops);
    for (size_t i = 0; i < count; i++) {
        double sizes[2];
        for (size_t end = 0; end < 2; end++) {
            FigStep step = read_step(axis, array_item(attr_array(items[i], "dtickrange"), end));
            sizes[end] =
                step.size == 0 ? NAN : step.size * (step.kind == FIG_STEP_MONTHS ? FIG_MONTH : 1);
        }
        const char *format = attr_text(items[i], "value", NULL);
        if (format != NULL && attr_flag(items[i], "enabled", true)) {
            stops[labels->stop_count++] = (FigFormatStop){sizes[0], sizes[1], format};
        }
    }
    labels->stops = stops;
}

static const char *const *read_aliases(Attrs attrs)
{
    const PrJson *aliases = attr_json(attrs, "labelalias");
    if (aliases == NULL || aliases->kind != PR_JSON_OBJECT) {
        return NULL;
    }
    const char **pairs = reading_allocate(attrs.reading, 2 * aliases->count + 1, sizeof *pairs);
    const char **next = pairs;
    for (const PrJson *alias = aliases->child; alias != NULL; alias = alias->next) {
        if (alias->kind == PR_JSON_STRING) {
            *next++ = arena_copy(attrs.reading->arena, pr_text_of(alias->key));
            *next++ = arena_copy(attrs.reading->arena, pr_text_of(alias->text));
        }
    }
    return pairs;
}

/* One of the three that is set is the default for the others. */
static FigShown read_shown(Attrs attrs, const char *key)
{
    const char *const keys[] = {"showexponent", "showtickprefix", "showticksuffix", key};
    int shown = FIG_ON_ALL;
    for (size_t i = 0; i < PR_COUNT(keys); i++) {
        shown = attr_choice(attrs, keys[i], "all|first|last|none", shown);
    }
    return (FigShown)shown;
}

static void read_label_wording(const FigAxis *axis, Attrs attrs, FigTickLabels *labels)
{
    bool in_degrees = axis->angular && axis->type == FIG_LINEAR && !axis->in_radians;
    const char *format = attr_text(attrs, "tickformat", "");
    labels->format = format[0] != '\0' ? format : NULL;
    labels->prefix = attr_text(attrs, "tickprefix", "");
    labels->suffix = attr_text(attrs, "ticksuffix", in_degrees ? "°" : "");
    labels->prefix_on = read_shown(attrs, "showtickprefix");
    labels->suffix_on = read_shown(attrs, "showticksuffix");
    labels->exponent_on = read_shown(attrs, "showexponent");
    labels->exponents =
        (FigExponents)attr_choice(attrs, "exponentformat", "B|SI|none|e|E|power", 0);
    labels->least_exponent = attr_size(attrs, "minexponent", 3);
    labels->groups_thousands = attr_flag(attrs, "separatethousands", false);
    labels->whole_minor_logs = attr_is(attrs, "minorloglabels", "complete");
    labels->separators = attrs.reading->separators;
    labels->aliases = read_aliases(attrs);
    read_format_stops(axis, attrs, labels);
}

static void read_labels(FigAxis *axis, Attrs attrs, FigFont font)
{
    static const double USUAL_ANGLES[] = {0, 30, 90};
    FigTickLabels *labels = &axis->labels;
    const char *place = attr_text(attrs, "ticklabelposition", "");
    *labels = (FigTickLabels){
        .shown = attr_flag(attrs, "showticklabels", true),
        .font = read_font(attrs, "tickfont", font),
        .angle = remainder(attr_number(attrs, "tickangle", NAN), 360),
        .angles = attr_numbers(attrs, "autotickangles", 0),
        .every = floor(attr_within(attrs, "ticklabelstep", 1, 1e6, 1)),
        .names_periods = axis->type == FIG_DATE && attr_is(attrs, "ticklabelmode", "period"),
        .inside = strstr(place, "inside") != NULL,
        .side = (strstr(place, axis->vertical ? "top" : "right") != NULL) -
                (strstr(place, axis->vertical ? "bottom" : "left") != NULL),
        .standoff = attr_within(attrs, "ticklabelstandoff", -1e4, 1e4, 0),
        .shift = attr_within(attrs, "ticklabelshift", -1e4, 1e4, 0),
    };
    if (labels->angles.count == 0) {
        labels->angles = (FigNumbers){0, USUAL_ANGLES, PR_COUNT(USUAL_ANGLES)};
    }
    read_label_wording(axis, attrs, labels);
}

static void read_minor_ticks(FigAxis *axis, Attrs attrs, FigLine grid, Color background)
{
    if (attrs.layers[0] == NULL && attrs.layers[1] == NULL) {
        return;
    }
    FigTickRule *minor = &axis->minor;
    minor->length = 0.6 * (axis->major.length != 0 ? fabs(axis->major.length) : 5);
    minor->line = axis->major.line;
    read_tick_places(axis, attrs, minor);
    read_tick_marks(attrs, false, minor);
    grid.color = fig_color_between(grid.color, background, 0.67);
    minor->grid = read_optional_line(attrs, "showgrid", "grid", false, grid);
}

static void read_lines(FigAxis *axis, const AxisDraft *draft, Color color)
{
    Attrs attrs = draft->attrs;
    const Fig *figure = attrs.reading->figure;
    bool is_polar = axis->radial || axis->angular;
    Color background = fig_color_over(figure->background, figure->paper);
    FigLine plain = {color, .width = 1};
    FigLine grid = {fig_color_between(color, background, is_polar ? 0.6 : 10.0 / 11), .width = 1};
    axis->line = read_optional_line(attrs, "showline", "line", is_polar, plain);
    axis->major.grid = read_optional_line(attrs, "showgrid", "grid", !draft->lacks_grid, grid);
    axis->zero_line = read_optional_line(attrs, "zeroline", "zeroline", !draft->lacks_grid, plain);
    axis->dividers = read_optional_line(attrs, "showdividers", "divider", true, plain);
    int mirror = attr_choice(attrs, "mirror", "false|true|all|ticks|allticks", 0);
    axis->mirror = mirror == 0 ? FIG_MIRROR_NONE : mirror <= 2 ? FIG_MIRROR_LINE : FIG_MIRROR_TICKS;
    read_minor_ticks(axis, attrs_in(attrs, "minor"), read_line(attrs, "grid", grid), background);
}

void read_axis_ticks(FigAxis *axis, const AxisDraft *draft)
{
    Attrs attrs = draft->attrs;
    FigFont font = attrs.reading->font;
    Color color = attr_color(attrs, "color", FIG_GREY);
    font.color = attr_color(attrs, "color", font.color);
    axis->visible = attr_flag(attrs, "visible", true);
    axis->major = (FigTickRule){.length = 5, .line = {color, .width = 1}};
    read_tick_places(axis, attrs, &axis->major);
    read_tick_marks(attrs, draft->has_outer_ticks, &axis->major);
    read_labels(axis, attrs, font);
    read_lines(axis, draft, color);
    axis->ticks_between =
        fig_has_categories(axis) &&
        attr_choice(attrs, "tickson", "labels|boundaries", axis->type == FIG_MULTICATEGORY) == 1;
    axis->title = read_title(attrs, title_font(font, 1.2));
    axis->title_standoff = attr_size(attrs, "title.standoff", NAN);
}
