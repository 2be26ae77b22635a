/* The kinds of section in a config. Each hooks itself into the graph before the sources are read,
 * and adds to the document afterwards. */
#ifndef REPORT_BLOCKS_BLOCK_H
#define REPORT_BLOCKS_BLOCK_H

#include "host/record.h"
#include "plan/wiring.h"
#include "report/compose/composer.h"

/* One definition in one run. */
typedef struct Part {
    const Definition *definition;
    const SourceRecord *record; /* of the source whose default report it is in, or NULL */
    Node *end;                  /* the part fails, or is absent, if this node is; may be NULL */
    const char *failure;        /* set by `start` if a file that the part reads itself is bad */
    void *state;                /* state_size zeroed bytes */
} Part;

typedef struct BlockType {
    SectionType section; /* first, so that a definition leads to its block */
    size_t state_size;
    /* May be NULL. A failure is a mistake in the config. */
    bool (*start)(Part *part, Wiring *wiring, PrError *error);
    void (*compose)(Part *part, Composer *composer);
    /* May be NULL. Called for each part in turn, once the findings are linked and ranked. */
    void (*finish)(Part *part, Composer *composer);
    /* May be NULL. Called in place of `compose` if the part failed or is absent. */
    void (*compose_missing)(Part *part, Composer *composer);
    /* May be NULL. The part's headline figure, if it has one, for the table `history`. */
    bool (*figure)(const Part *part, PastFigure *figure);
    /* May be NULL. Called also if `start` failed or was never called. */
    void (*release)(Part *part);
} BlockType;

static inline const BlockType *block_type(const Definition *definition)
{
    return (const BlockType *)definition->type;
}

extern const BlockType SOURCE_BLOCK;
extern const BlockType TABLE_BLOCK;
extern const BlockType CHART_BLOCK;
extern const BlockType FIGURE_BLOCK;
extern const BlockType TILE_BLOCK;
extern const BlockType CHECK_BLOCK;
extern const BlockType EVENTS_BLOCK;
extern const BlockType MUTE_BLOCK;
extern const BlockType NOTIFY_BLOCK;
extern const BlockType SECTION_BLOCK;
extern const BlockType TEXT_BLOCK;

#endif
