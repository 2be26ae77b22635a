#include "report/compose/front_page.h"

#include "base/dict.h"

enum { MOST_HEADLINES = 8 };

typedef struct Candidate {
    Tile *tile;
    size_t turn; /* how many of its source come before it */
    size_t position;
} Candidate;

typedef struct Candidates {
    Candidate *items;
    size_t count;
    PrDict *sources;
    size_t *turns;
    size_t turn_capacity;
} Candidates;

static void nominate(Candidates *candidates, Tile *tile)
{
    size_t source = dict_add(candidates->sources, pr_text_of(tile->source));
    candidates->turns =
        mem_reserve(candidates->turns, &candidates->turn_capacity, source + 1, sizeof(size_t));
    candidates->items = mem_append(candidates->items, candidates->count, sizeof(Candidate));
    candidates->items[candidates->count] =
        (Candidate){tile, candidates->turns[source]++, candidates->count};
    candidates->count++;
}

static int compare_positions(const void *a, const void *b)
{
    size_t first = ((const Candidate *)a)->position;
    size_t second = ((const Candidate *)b)->position;
    return (first > second) - (first < second);
}

static int compare_turns(const void *a, const void *b)
{
    size_t first = ((const Candidate *)a)->turn;
    size_t second = ((const Candidate *)b)->turn;
    if (first != second) {
        return first < second ? -1 : 1;
    }
    return compare_positions(a, b);
}

/* A tile that was taken is left behind without its id. */
static void take(Document *document, Candidates *candidates)
{
    size_t count = candidates->count < MOST_HEADLINES ? candidates->count : MOST_HEADLINES;
    if (count == 0) {
        return;
    }
    qsort(candidates->items, candidates->count, sizeof(Candidate), compare_turns);
    qsort(candidates->items, count, sizeof(Candidate), compare_positions);
    document->tiles = arena_allocate(&document->arena, count, sizeof(Tile));
    document->tile_count = count;
    for (size_t i = 0; i < count; i++) {
        document->tiles[i] = *candidates->items[i].tile;
        candidates->items[i].tile->id = NULL;
    }
}

static void close_up(Section *section)
{
    size_t kept_blocks = 0;
    for (size_t b = 0; b < section->block_count; b++) {
        Block block = section->blocks[b];
        block.tile_count = 0;
        for (size_t i = 0; i < section->blocks[b].tile_count; i++) {
            if (block.tiles[i].id != NULL) {
                block.tiles[block.tile_count++] = block.tiles[i];
            }
        }
        if (block.kind != BLOCK_TILES || block.tile_count > 0) {
            section->blocks[kept_blocks++] = block;
        }
    }
    section->block_count = kept_blocks;
}

void front_page_take_tiles(Document *document, const PrDict *minor)
{
    Candidates candidates = {.sources = dict_create()};
    for (size_t s = 0; s < document->section_count; s++) {
        for (size_t b = 0; b < document->sections[s].block_count; b++) {
            const Block *block = &document->sections[s].blocks[b];
            for (size_t i = 0; i < block->tile_count; i++) {
                if (dict_find(minor, pr_text_of(block->tiles[i].id)) == PR_NOT_FOUND) {
                    nominate(&candidates, &block->tiles[i]);
                }
            }
        }
    }
    take(document, &candidates);
    dict_destroy(candidates.sources);
    free(candidates.items);
    free(candidates.turns);

    size_t kept = 0;
    for (size_t s = 0; s < document->section_count; s++) {
        close_up(&document->sections[s]);
        if (document->sections[s].block_count > 0) {
            document->sections[kept++] = document->sections[s];
        }
    }
    document->section_count = kept;
}
