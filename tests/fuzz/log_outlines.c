/* gpustats' cache, past the digest that keeps damage from its reader. */
#include "gpustats/read/log_outline.h"
#include "targets.h"

/* An outline is read only for a log with its stamp, which is the first four numbers of its body. */
static FileStamp stamp_in(PrText body)
{
    uint64_t numbers[4] = {0};
    unsigned shift = 0;
    for (size_t i = 0, number = 0; i < body.size && number < PR_COUNT(numbers); i++) {
        uint8_t byte = (uint8_t)body.data[i];
        numbers[number] |= (uint64_t)(byte & INT8_MAX) << shift % 64;
        shift = byte > INT8_MAX ? shift + 7 : 0;
        number += shift == 0;
    }
    return (FileStamp){(int64_t)numbers[0], (int64_t)numbers[1], (PrTime)numbers[2],
                       (PrTime)numbers[3]};
}

void fuzz_log_outlines(PrText input)
{
    pr_text_cut(&input, '\n');
    pr_text_cut(&input, '\n');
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
