/* One pass over all the input, block by block, whatever its formats. */
#ifndef TABLE_READ_PASS_H
#define TABLE_READ_PASS_H

#include "table/read/block.h"

typedef struct Pass {
    void *context;
    /* On any worker, before the block's first line is known. */
    void (*work)(void *context, Block *block, size_t worker);
    /* In input order and one at a time, after `work` on the same worker. */
    bool (*deliver)(void *context, const Block *block, size_t worker, PrError *error);
    /* Skipped rows and the like are reported by just one of the passes. */
    bool reports;
} Pass;

bool pass_run(const Settings *settings, Input *inputs, size_t count, const Pass *pass,
              PrError *error);

#endif
