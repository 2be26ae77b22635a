#include "render/chart/legend.h"

#include "base/dict.h"
#include "base/intern.h"
#include "render/chart/marks/marks.h"
#include "render/chart/typefaces.h"
#include "text/text.h"

enum {
    MOST_ROWS = 5,
    ROW_HEIGHT = 19,
    SWATCH_WIDTH = 14,
    SWATCH_ROOM = 20,
    ENTRY_GAP = 16,
    LONGEST_NAME = 340,
    REST_ROOM = 76 /* for "+123 more" */
};

typedef struct Entry {
    const char *name;
    Color color;
    Swatch swatch;
    bool is_highlighted;
} Entry;

typedef struct Entries {
    Entry *items;
    size_t count;
    PrDict *names;
    PrDict *crowd; /* the names of muted series */
    Swatch crowd_swatch;
} Entries;

static void add_entry(Entries *entries, Entry entry)
{
    if (dict_add(entries->names, pr_text_of(entry.name)) == entries->count) {
        entries->items = mem_append(entries->items, entries->count, sizeof entry);
        entries->items[entries->count++] = entry;
    }
}

static Swatch swatch_of(const Panel *panel, const Series *series)
{
    if (series->guide) {
        return SWATCH_DASHES;
    }
    return series->dots ? SWATCH_DOT : mark_type(panel)->swatch;
}

/* A series on its own needs no entry if a title or the axis names it. */
static bool needs_entry(const Chart *chart, const Panel *panel, const Series *series, bool is_layer)
{
    if (series->name == NULL || panel->series_count > 1 || is_layer) {
        return series->name != NULL;
    }
    return !text_equal(series->name, panel->y.label) && !text_equal(series->name, chart->title) &&
           !pr_text_starts(pr_text_of(panel->title), series->name);
}

static void add_panel_entries(Entries *entries, const Theme *theme, const Chart *chart,
                              const Panel *panel, bool is_layer)
{
    for (size_t i = 0; i < panel->state_count; i++) {
        add_entry(entries, (Entry){panel->states[i], theme_series(theme, i), .swatch = SWATCH_BOX});
    }
    for (size_t i = 0; i < panel->series_count && !panel->mark->has_lanes; i++) {
        const Series *series = &panel->series[i];
        if (series->muted) {
            dict_add(entries->crowd, pr_text_of(series->name));
            entries->crowd_swatch = swatch_of(panel, series);
        } else if (needs_entry(chart, panel, series, is_layer)) {
            const char *name = panel->is_on_second_axis
                                   ? intern_format("%s (right axis)", series->name)
                                   : series->name;
            add_entry(entries, (Entry){name,
                                       is_layer && panel->mark->can_lie_down
                                           ? shared_bar_color(theme, series)
                                           : series_color(theme, series),
                                       swatch_of(panel, series), series->highlight > 0});
        }
    }
}

/* NULL if there is none. A crowd that was merged into one series has its own name. */
static const char *name_crowd(const Entries *entries)
{
    size_t count = 0;
    PrText name = {0};
    for (size_t i = 0; i < dict_count(entries->crowd); i++) {
        if (dict_find(entries->names, dict_key(entries->crowd, i)) == PR_NOT_FOUND) {
            name = dict_key(entries->crowd, i);
            count++;
        }
    }
    if (count <= 1) {
        return name.size > 0 ? intern(name) : NULL;
    }
    return intern_format("%zu %s", count, entries->count > 0 ? "others" : "series");
}

/* The caller frees the array. */
static Entry *list_entries(const Theme *theme, const Chart *chart, size_t *count)
{
    Entries entries = {.names = dict_create(), .crowd = dict_create()};
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (const Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            add_panel_entries(&entries, theme, chart, layer, chart->panels[i].overlay != NULL);
        }
    }
    const char *crowd = name_crowd(&entries);
    if (crowd != NULL) {
        add_entry(&entries, (Entry){crowd, theme->muted, .swatch = entries.crowd_swatch});
    }
    dict_destroy(entries.names);
    dict_destroy(entries.crowd);
    bool is_plain = chart->interest != INTEREST_UNRATED && entries.count == 1 &&
                    entries.items[0].swatch == SWATCH_LINE;
    *count = is_plain ? 0 : entries.count;
    return entries.items;
}

/* `at` is the middle of its left edge. */
static void add_swatch(Scene *scene, const Entry *entry, Spot at)
{
    const double side = 11;
    Spot middle = {at.x + SWATCH_WIDTH / 2.0, at.y};
    Rect box = {at.x + 2, round(at.y - side / 2), side, side};
    switch (entry->swatch) {
    case SWATCH_LINE:
        scene_segment(scene, LAYER_DATA, (Spot){at.x + 1.5, at.y},
                      (Spot){at.x + SWATCH_WIDTH - 1, at.y}, (Pen){entry->color, 3, false});
        break;
    case SWATCH_DASHES:
        scene_segment(scene, LAYER_DATA, at, (Spot){at.x + SWATCH_WIDTH, at.y},
                      (Pen){entry->color, 1, true});
        break;
    case SWATCH_DOT:
        scene_add(scene,
                  (Shape){SHAPE_DOTS, LAYER_DATA, entry->color, 4, .spots = &middle, .count = 1});
        break;
    case SWATCH_BOX:
        scene_add(scene, (Shape){SHAPE_ROUNDED_BOX, LAYER_DATA, entry->color, 2.5, .boxes = &box,
                                 .count = 1});
        break;
    }
}

/* Names like "0" or "5f3a09bc" need a word before them. Returns the room that it took. */
static double add_heading(Scene *scene, const Theme *theme, const char *heading,
                          const char *first_name, Rect row)
{
    const double gap = 8;
    if (heading == NULL || first_name == NULL ||
        first_name[strspn(first_name, "0123456789abcdef.-")] != '\0') {
        return 0;
    }
    Font font = {.size = FONT_CHART_NOTE.size, .face = FACE_MEDIUM};
    Label label = label_at((Spot){row.x, row.y + row.height / 2}, ALIGN_LEFT, font,
                           theme->soft_text, font_fit(font, heading, row.width / 3, ELLIPSIS_END));
    scene_label(scene, label);
    return ceil(label.box.width + gap);
}

double legend_add(Scene *scene, const Theme *theme, const Chart *chart, Spot corner, double width)
{
    size_t count = 0;
    Entry *entries = list_entries(theme, chart, &count);
    Font font = FONT_CHART_NOTE;
    double longest = fmin(count > 2 ? LONGEST_NAME : width, width - SWATCH_ROOM);
    size_t row = 0;
    double x = add_heading(scene, theme, chart->series_label, count > 0 ? entries[0].name : NULL,
                           (Rect){corner.x, corner.y, width, ROW_HEIGHT});
    for (size_t i = 0; i < count; i++) {
        font.face = entries[i].is_highlighted ? FACE_BOLD : FACE_REGULAR;
        const char *name = font_fit(font, entries[i].name, longest, ELLIPSIS_MIDDLE);
        double needed = SWATCH_ROOM + font_width(font, name);
        if (x > 0 && x + needed > width && row + 1 < MOST_ROWS) {
            row++;
            x = 0;
        }
        Spot at = {round(corner.x + x), corner.y + ((double)row + 0.5) * ROW_HEIGHT};
        if (row + 1 == MOST_ROWS &&
            x + needed > width - (i + 1 < count ? REST_ROOM + ENTRY_GAP : 0)) {
            name = font_fit(font, intern_format("+%zu more", count - i), width - x, ELLIPSIS_END);
            scene_label(scene, label_at(at, ALIGN_LEFT, font, theme->faint_text, name));
            break;
        }
        add_swatch(scene, &entries[i], at);
        at.x += SWATCH_ROOM;
        scene_label(scene,
                    label_at(at, ALIGN_LEFT, font,
                             entries[i].is_highlighted ? theme->text : theme->soft_text, name));
        x = ceil(x + needed + ENTRY_GAP);
    }
    free(entries);
    return count > 0 ? (double)(row + 1) * ROW_HEIGHT : 0;
}
