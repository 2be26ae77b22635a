#include "report/compose/palette.h"

#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/suggest.h"

/* The entities of one chart. */
typedef struct Cast {
    PrDict *names;
    size_t *colors;
    size_t uses[PALETTE_SIZE];
} Cast;

void palette_release(Palette *palette)
{
    dict_destroy(palette->entities);
    free(palette->colors);
}

size_t palette_find(PrText name, PrError *error)
{
    static const char *const NAMES[PALETTE_SIZE] = {"blue",   "orange", "green", "red",  "sky",
                                                    "purple", "pink",   "brown", "lime", "grey"};
    Suggestion suggestion = {.typed = intern(name)};
    for (size_t color = 0; color < PALETTE_SIZE; color++) {
        if (pr_text_is(name, NAMES[color])) {
            return color;
        }
        suggest_offer(&suggestion, NAMES[color]);
    }
    error_set(error, "'%s' is no colour%s", suggestion.typed, suggest_hint(&suggestion));
    return PR_NOT_FOUND;
}

void palette_choose(Palette *palette, PrText entity, size_t color)
{
    if (palette->entities == NULL) {
        palette->entities = dict_create();
    }
    size_t known = dict_count(palette->entities);
    size_t number = dict_add(palette->entities, entity);
    if (number == known) {
        palette->colors = mem_append(palette->colors, known, sizeof(size_t));
    }
    palette->colors[number] = color;
}

/* A heat map's rows take their colours from the values. */
static bool is_entity(const Panel *panel, const Series *series)
{
    return series->name != NULL && !series->muted && !panel->mark->is_colored_by_value &&
           panel->state_count == 0;
}

static size_t least_used(const Cast *cast)
{
    size_t best = 0;
    for (size_t color = 1; color < PALETTE_SIZE; color++) {
        best = cast->uses[color] < cast->uses[best] ? color : best;
    }
    return best;
}

static void assign(Palette *palette, Cast *cast)
{
    size_t count = dict_count(cast->names);
    cast->colors = mem_allocate(count, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        size_t known = dict_find(palette->entities, dict_key(cast->names, i));
        cast->colors[i] = PR_NOT_FOUND;
        if (known != PR_NOT_FOUND &&
            (cast->uses[palette->colors[known]] == 0 || count > PALETTE_SIZE)) {
            cast->colors[i] = palette->colors[known];
            cast->uses[cast->colors[i]]++;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (cast->colors[i] != PR_NOT_FOUND) {
            continue;
        }
        cast->colors[i] = least_used(cast);
        cast->uses[cast->colors[i]]++;
        size_t known = dict_count(palette->entities);
        if (dict_add(palette->entities, dict_key(cast->names, i)) == known) {
            palette->colors = mem_append(palette->colors, known, sizeof(size_t));
            palette->colors[known] = cast->colors[i];
        }
    }
}

/* The series that take a colour, in all panels and layers. The caller frees the array. */
static Series **list_entities(const Chart *chart, size_t *count)
{
    Series **list = NULL;
    for (size_t p = 0; p < chart->panel_count; p++) {
        for (const Panel *layer = &chart->panels[p]; layer != NULL; layer = layer->overlay) {
            for (size_t i = 0; i < layer->series_count; i++) {
                if (is_entity(layer, &layer->series[i])) {
                    list = mem_append(list, *count, sizeof(Series *));
                    list[(*count)++] = &layer->series[i];
                }
            }
        }
    }
    return list;
}

void palette_color_chart(Palette *palette, Chart *chart)
{
    if (palette->entities == NULL) {
        palette->entities = dict_create();
    }
    Cast cast = {.names = dict_create()};
    size_t count = 0;
    Series **series = list_entities(chart, &count);
    for (size_t i = 0; i < count; i++) {
        dict_add(cast.names, pr_text_of(series[i]->name));
    }
    assign(palette, &cast);
    for (size_t i = 0; i < count; i++) {
        series[i]->color = cast.colors[dict_find(cast.names, pr_text_of(series[i]->name))];
    }
    free(series);
    dict_destroy(cast.names);
    free(cast.colors);
}
