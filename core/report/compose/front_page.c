#include "report/compose/front_page.h"

#include "base/dict.h"
#include "base/intern.h"
#include "explain/moves.h"
#include "table/unit.h"

/* The user's own tiles may fill two rows. Those of default reports only fill up the first. */
enum { MOST_HEADLINES = 8, MOST_OFFERED = 4 };

typedef struct Candidate {
    Tile *tile;
    double merit;
    size_t position;
} Candidate;

typedef struct Candidates {
    Candidate *items;
    size_t count;
    size_t asked_count;
    PrDict *sources;
    size_t *turns;
    size_t turn_capacity;
} Candidates;

/* A default report lists its tiles by importance. A figure gains by having a past to be set
 * against, and more by having got better or worse. */
static double merit_of(const Tile *tile, size_t turn)
{
    bool has_past = tile->change != NULL || tile->trend_count > 0;
    bool is_news = tile_has_moved(tile) && tile->verdict != VERDICT_NEUTRAL;
    return 1 / (double)(turn + 1) + (has_past ? 0.75 : 0) + (is_news ? 0.4 : 0) +
           (tile->split.sentence != NULL ? 0.15 : 0);
}

static bool is_money(const Tile *tile)
{
    return unit_currency_sign(tile->unit) != NULL;
}

static bool is_first_money(const Candidates *candidates, const Tile *tile)
{
    size_t i = 0;
    while (i < candidates->count && !is_money(candidates->items[i].tile)) {
        i++;
    }
    return is_money(tile) && i == candidates->count;
}

/* As hours and their cost do. */
static bool moves_like_another(const Candidates *candidates, const Tile *tile)
{
    for (size_t i = 0; tile_has_moved(tile) && i < candidates->count; i++) {
        const Tile *other = candidates->items[i].tile;
        if (other->source == tile->source && other->change == tile->change) {
            return true;
        }
    }
    return false;
}

static void nominate(Candidates *candidates, Tile *tile)
{
    size_t source = dict_add(candidates->sources, pr_text_of(tile->source));
    candidates->turns =
        mem_reserve(candidates->turns, &candidates->turn_capacity, source + 1, sizeof(size_t));
    double merit =
        tile->claim == CLAIM_ASKED ? (double)INFINITY : merit_of(tile, candidates->turns[source]++);
    if (tile->claim == CLAIM_OFFERED && is_first_money(candidates, tile)) {
        merit += 1; /* whoever sets a price wants to see a sum */
    } else if (tile->claim == CLAIM_OFFERED && moves_like_another(candidates, tile)) {
        merit = 0;
    }
    candidates->items = mem_append(candidates->items, candidates->count, sizeof(Candidate));
    candidates->items[candidates->count] = (Candidate){tile, merit, candidates->count};
    candidates->count++;
    candidates->asked_count += tile->claim == CLAIM_ASKED;
}

static int compare_positions(const void *a, const void *b)
{
    size_t first = ((const Candidate *)a)->position;
    size_t second = ((const Candidate *)b)->position;
    return (first > second) - (first < second);
}

static int compare_merits(const void *a, const void *b)
{
    double first = ((const Candidate *)a)->merit;
    double second = ((const Candidate *)b)->merit;
    if (first != second) {
        return first > second ? -1 : 1;
    }
    return compare_positions(a, b);
}

/* Away from its section, a figure of one of two clusters would pass for that of both. */
static void name_source_if_unclear(const Candidates *candidates, Tile *tile)
{
    for (size_t i = 0; tile->claim == CLAIM_OFFERED && i < candidates->count; i++) {
        const Tile *other = candidates->items[i].tile;
        tile->has_namesake |= other->label == tile->label && other->source != tile->source;
    }
    if (tile->has_namesake) {
        tile->note = tile->note != NULL ? intern_format("In %s. %s", tile->source, tile->note)
                                        : intern_format("In %s", tile->source);
    }
}

/* A tile that was taken is left behind without its id. */
static void take(Document *document, Candidates *candidates)
{
    size_t count = candidates->asked_count > MOST_OFFERED ? candidates->asked_count : MOST_OFFERED;
    count = count < MOST_HEADLINES ? count : MOST_HEADLINES;
    count = count < candidates->count ? count : candidates->count;
    if (count == 0) {
        return;
    }
    qsort(candidates->items, candidates->count, sizeof(Candidate), compare_merits);
    qsort(candidates->items, count, sizeof(Candidate), compare_positions);
    document->tiles = arena_allocate(&document->arena, count, sizeof(Tile));
    document->tile_count = count;
    for (size_t i = 0; i < count; i++) {
        document->tiles[i] = *candidates->items[i].tile;
        name_source_if_unclear(candidates, &document->tiles[i]);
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

void front_page_take_tiles(Document *document)
{
    Candidates candidates = {.sources = dict_create()};
    for (size_t s = 0; s < document->section_count; s++) {
        for (size_t b = 0; b < document->sections[s].block_count; b++) {
            const Block *block = &document->sections[s].blocks[b];
            for (size_t i = 0; i < block->tile_count; i++) {
                if (block->tiles[i].claim != CLAIM_NONE) {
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
