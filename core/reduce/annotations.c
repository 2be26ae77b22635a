#include "reduce/annotations.h"

#include "base/dict.h"
#include "reduce/position.h"
#include "table/unit.h"
#include "table/value.h"

enum { MOST_EVENTS = 50 };

static void add_rule(Panel *panel, Rule rule, PrArena *arena)
{
    panel->annotations =
        arena_append(arena, panel->annotations, panel->annotation_count, sizeof rule);
    panel->annotations[panel->annotation_count++] = rule;
}

static void add_unseen(Panel *panel, const Track *track, PrDict *seen, PrArena *arena)
{
    for (size_t i = 0; i < track->annotation_count; i++) {
        const Rule *rule = &track->annotations[i];
        size_t known = dict_count(seen);
        if (dict_add(seen, (PrText){(const char *)rule, sizeof *rule}) == known) {
            add_rule(panel, *rule, arena);
        }
    }
}

/* Categories are numbered within a split, so their places mean nothing in another. */
static bool belongs_with(const Collection *collection, const Track *loose, const Track *track)
{
    const ChartSpec *spec = collection->spec;
    for (size_t i = 0; i < spec->split.count + spec->facet.count; i++) {
        PrType type = spec->schema.columns[collection->keys.items[i]].type;
        if (!pr_is_null(type, loose->keys[i]) && loose->keys[i].integer != track->keys[i].integer) {
            return false;
        }
    }
    return loose->split == track->split || (loose->split->x_kind != AXIS_CATEGORY &&
                                            loose->split->x_column == track->split->x_column);
}

void annotations_add(Panel *panel, const PanelPlan *plan, PrArena *arena)
{
    const Collection *collection = plan->collection;
    rules_place(collection->spec->options, "annotation", plan->x, collection->spec->zone, arena,
                &panel->annotations, &panel->annotation_count);
    PrDict *seen = dict_create();
    for (size_t i = 0; i < plan->track_count; i++) {
        add_unseen(panel, plan->tracks[i], seen, arena);
    }
    for (size_t i = 0; i < collection->loose_track_count; i++) {
        if (belongs_with(collection, collection->loose_tracks[i], plan->tracks[0])) {
            add_unseen(panel, collection->loose_tracks[i], seen, arena);
        }
    }
    dict_destroy(seen);
}

static Tally time_covered(const Chart *chart)
{
    Tally covered = EMPTY_TALLY;
    for (size_t i = 0; i < chart->panel_count; i++) {
        for (const Panel *layer = &chart->panels[i]; layer != NULL; layer = layer->overlay) {
            for (const Series *own = layer->series; own < layer->series + layer->series_count;
                 own++) {
                for (size_t j = 0; j < own->count; j++) {
                    tally_add(&covered, own->points[j].x);
                    tally_add(&covered, own->points[j].x + own->width);
                }
            }
        }
    }
    return covered;
}

static double seconds_of(const Event *event)
{
    return value_number(PR_TIME, pr_int(event->time));
}

void annotations_add_events(Chart *chart, const Event *events, size_t count, PrArena *arena)
{
    if (chart->x.kind != AXIS_TIME || count == 0) {
        return;
    }
    Tally covered = time_covered(chart);
    size_t first = 0;
    while (first < count && seconds_of(&events[first]) < covered.min) {
        first++;
    }
    while (count > first && seconds_of(&events[count - 1]) > covered.max) {
        count--;
    }
    if (count - first > MOST_EVENTS) {
        chart_add_note(chart, "Of %s events, the last %d are drawn.",
                       unit_figure((double)(count - first), NULL), MOST_EVENTS);
        first = count - MOST_EVENTS;
    }
    for (size_t p = 0; p < chart->panel_count; p++) {
        for (size_t i = first; i < count; i++) {
            chart->panels[p].has_events = p < chart->columns;
            const char *label = p < chart->columns ? events[i].text : NULL;
            add_rule(&chart->panels[p], (Rule){seconds_of(&events[i]), label}, arena);
        }
    }
}
