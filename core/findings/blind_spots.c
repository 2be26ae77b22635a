#include "findings/blind_spots.h"

#include "base/memory.h"
#include "text/text.h"

BlindSpots blind_spots_among(const Finding *findings, size_t count)
{
    BlindSpots spots = {0};
    for (size_t i = 0; i < count; i++) {
        if (finding_is_blind_spot(&findings[i])) {
            spots.items = mem_append(spots.items, spots.count, sizeof(Finding *));
            spots.items[spots.count++] = &findings[i];
        }
    }
    return spots;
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
