/* Ids that are safe in file names and links, and the names by which findings point at them. */
#ifndef REPORT_COMPOSE_NAMES_H
#define REPORT_COMPOSE_NAMES_H

#include <perfreport/basics.h>

typedef struct BlockNames {
    PrDict *ids;
    PrDict *targets;
    const char **target_ids;
} BlockNames;

void names_init(BlockNames *names);
void names_release(BlockNames *names);

/* An id like `wish` that is not yet in `taken`, whatever the case of its letters. Interned. */
const char *names_make_id(PrDict *taken, const char *wish);

/* `part` may be NULL. A chart takes a name over from a table. */
void names_add_target(BlockNames *names, const char *name, const char *part, const char *id,
                      bool is_chart);
/* The id that `name` stands for in `source`, else in the user's config. Either may be NULL. */
const char *names_find_target(const BlockNames *names, const char *source, const char *name);

#endif
