#include "findings/blind_spots.h"

#include "base/memory.h"
#include "text/text.h"
#include <perfreport/kit.h>

BlindSpots blind_spots_among(const Finding *findings, size_t count)
{
    BlindSpots spots = {0};
    for (size_t i = 0; i < count; i++) {
        if (finding_is_blind_spot(&findings[i])) {
            spots.items = mem_append(spots.items, spots.count, sizeof(Finding *));
            spots.items[spots.count++] = &findings[i];
        } else if (text_list_has("log-stopped, vanished", findings[i].what.id) &&
                   entities_count(findings[i].about) > 0) {
            spots.stops = mem_append(spots.stops, spots.stop_count, sizeof(Finding *));
            spots.stops[spots.stop_count++] = &findings[i];
        }
    }
    return spots;
}

void blind_spots_release(BlindSpots *spots)
{
    free(spots->items);
    free(spots->stops);
}

static bool hides(const Finding *spot, const Finding *finding)
{
    if (!text_equal(spot->source, finding->source)) {
        return false;
    }
    /* A plain finding might be about anything that its plugin could not check. */
    bool is_plain = finding->about == NULL && !spot->is_from_check;
    if (is_plain || !text_equal(spot->what.id, RULE_COULD_NOT_CHECK)) {
        return true;
    }
    for (const PrEntity *entity = spot->about; entity->kind != NULL; entity++) {
        const char *own = text_equal(entity->kind, "rule")
                              ? finding->what.id
                              : entities_find(finding->about, entity->kind);
        if (!text_equal(own, entity->name)) {
            return false;
        }
    }
    return true;
}

const Finding *blind_spot_over(const BlindSpots *spots, const Finding *finding)
{
    for (size_t i = 0; i < spots->count; i++) {
        if (hides(spots->items[i], finding)) {
            return spots->items[i];
        }
    }
    return NULL;
}

/* A check calls a node by the name of its column. */
static const char *usual_kind(const char *kind)
{
    return pr_name_has_word(kind, "host hostname nodename node") ? "node" : kind;
}

static bool has_all(const PrEntity *list, const PrEntity *part)
{
    for (; part->kind != NULL; part++) {
        const PrEntity *own = list;
        while (own->kind != NULL && !(text_equal(own->name, part->name) &&
                                      text_equal(usual_kind(own->kind), usual_kind(part->kind)))) {
            own++;
        }
        if (own->kind == NULL) {
            return false;
        }
    }
    return true;
}

const Finding *stop_under(const BlindSpots *spots, const Finding *finding, PrTime start)
{
    for (size_t i = 0; entities_count(finding->about) > 0 && i < spots->stop_count; i++) {
        const Finding *stop = spots->stops[i];
        bool is_recent = stop->start == PR_NULL_INT || stop->start >= start;
        if (is_recent && text_equal(stop->source, finding->source) &&
            !text_equal(stop->what.id, finding->what.id) &&
            (has_all(finding->about, stop->about) || has_all(stop->about, finding->about))) {
            return stop;
        }
    }
    return NULL;
}
