#include "render/page/brief.h"

#include "base/intern.h"
#include "base/memory.h"
#include <perfreport/kit.h>

enum { FEWEST_CHARTS = 6 };

static bool is_brief(const Block *block)
{
    return block->kind == BLOCK_CHART && block->chart->interest != INTEREST_UNRATED;
}

/* Every chart of a change, and others to make up the fewest or to complete a pair. */
static void add_charts(Section *brief, const Block *blocks, size_t count)
{
    size_t shown = 0;
    for (Interest interest = INTEREST_CHANGED; interest <= INTEREST_FLAT; interest++) {
        for (size_t i = 0; i < count; i++) {
            bool has_room =
                shown < FEWEST_CHARTS || (shown % 2 == 1 && blocks[i].chart->half_width);
            if (blocks[i].chart->interest == interest &&
                (interest == INTEREST_CHANGED || has_room)) {
                brief->blocks[brief->block_count++] = blocks[i];
                shown++;
            }
        }
    }
    if (shown < count) {
        brief->blocks[brief->block_count++] =
            (Block){BLOCK_TEXT,
                    .text = intern_format("Not drawn here: %s with no lasting change. The HTML and "
                                          "PNG formats have every chart.",
                                          pr_counted((int64_t)(count - shown), "chart"))};
    }
}

Section brief_section(const Section *section, PrArena *arena)
{
    Section brief = *section;
    brief.blocks = arena_allocate(arena, section->block_count, sizeof(Block));
    brief.block_count = 0;
    for (size_t first = 0, end = 0; first < section->block_count; first = end) {
        while (end < section->block_count && is_brief(&section->blocks[end])) {
            end++;
        }
        if (end > first) {
            add_charts(&brief, &section->blocks[first], end - first);
        } else {
            brief.blocks[brief.block_count++] = section->blocks[end++];
        }
    }
    return brief;
}
