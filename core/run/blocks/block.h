/* The kinds of section in a config. Each hooks itself into the graph before the sources are read,
 * and adds to the document afterwards. */
#ifndef RUN_BLOCKS_BLOCK_H
#define RUN_BLOCKS_BLOCK_H

#include "host/record.h"
#include "run/compose/composer.h"
#include "run/wiring.h"

/* One definition in one run. */
typedef struct Part {
    const Definition *definition;
    const SourceRecord *record; /* of the source whose default report it is in, or NULL */
    Node *end;                  /* the part fails, or is absent, if this node is; may be NULL */
    void *state;                /* state_size zeroed bytes */
} Part;

typedef struct BlockType {
    const char *kind;
    const PrOption *options;
    bool reads_rows; /* it takes `from` and stage lines */
    size_t state_size;
    /* May be NULL. A failure is a mistake in the config. */
    bool (*start)(Part *part, Wiring *wiring, PrError *error);
    void (*compose)(Part *part, Composer *composer);
    /* May be NULL. Called also if `start` failed or was never called. */
    void (*release)(Part *part);
} BlockType;

extern const BlockType SOURCE_BLOCK;
extern const BlockType TABLE_BLOCK;
extern const BlockType CHART_BLOCK;
extern const BlockType TILE_BLOCK;
extern const BlockType CHECK_BLOCK;
extern const BlockType SECTION_BLOCK;
extern const BlockType TEXT_BLOCK;

#endif
