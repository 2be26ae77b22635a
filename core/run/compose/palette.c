#include "run/compose/palette.h"

#include "base/dict.h"
#include "base/memory.h"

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

/* A heat map's rows take their colours from the values. */
static bool is_entity(const Panel *panel, const Series *series)
{
    return series->name != NULL && !series->muted && panel->mark != MARK_HEATMAP &&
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

void palette_color_chart(Palette *palette, Chart *chart)
{
    if (palette->entities == NULL) {
        palette->entities = dict_create();
    }
    Cast cast = {.names = dict_create()};
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        for (size_t i = 0; i < panel->series_count; i++) {
            if (is_entity(panel, &panel->series[i])) {
                dict_add(cast.names, pr_text_of(panel->series[i].name));
            }
        }
    }
    assign(palette, &cast);
    for (const Panel *panel = chart->panels; panel < chart->panels + chart->panel_count; panel++) {
        for (size_t i = 0; i < panel->series_count; i++) {
            Series *series = &panel->series[i];
            if (is_entity(panel, series)) {
                series->color = cast.colors[dict_find(cast.names, pr_text_of(series->name))];
            }
        }
    }
    dict_destroy(cast.names);
    free(cast.colors);
}
