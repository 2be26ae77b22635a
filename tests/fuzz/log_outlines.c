/* gpustats' cache, past the digest that keeps damage from its reader. */
#include "gpustats/read/log_outline.h"
#include "targets.h"

/* An outline is read only for a log with its stamp, which is the first number of its body. */
static uint64_t stamp_in(PrText body)
{
    uint64_t stamp = 0;
    bool goes_on = true;
    for (size_t i = 0; i < body.size && goes_on; i++) {
        stamp |= (uint64_t)(body.data[i] & INT8_MAX) << 7 * i % 64;
        goes_on = (uint8_t)body.data[i] > INT8_MAX;
    }
    return stamp;
}

void fuzz_log_outlines(PrText input)
{
    enum { LINES_BEFORE_OUTLINES = 9 }; /* the format, the settings and the checksum */
    for (int line = 0; line < LINES_BEFORE_OUTLINES; line++) {
        pr_text_cut(&input, '\n');
    }
    Outlines outlines = {0};
    PrArena arena = {0};
    outlines_open(&outlines, input);
    for (size_t i = 0; i < pr_dict_count(outlines.paths); i++) {
        Log log = {.file = {pr_dict_key(outlines.paths, i).data},
                   .stamp = stamp_in(outlines.bodies[i])};
        if (outlines_find(&outlines, &log, &arena)) {
            PrBuffer again = {0};
            outlines_write(&again, &(const Log *){&log}, 1);
            free(again.data);
        }
    }
    pr_arena_release(&arena);
    outlines_release(&outlines);
}
