/* [notify]. It adds nothing to the document, and acts once the report is written. */
#include "notify/notify.h"
#include "report/blocks/block.h"

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    return notify_check(wiring->plan, part->definition, error);
}

static void compose(Part *part, Composer *composer)
{
    (void)part;
    (void)composer;
}

const BlockType NOTIFY_BLOCK = {
    .section = {.kind = "notify", .options = NOTIFY_OPTIONS}, .start = start, .compose = compose};
