/* What the messages hold. Each call writes or reads, as its wire does. */
#ifndef HOST_ISOLATION_MESSAGES_H
#define HOST_ISOLATION_MESSAGES_H

#include "host/isolation/wire.h"
#include "host/source.h"
#include "input/spool.h"

/* The start of every request. */
typedef struct Errand {
    const char *plugin;
    const char *const *folders;
    size_t folder_count;
    const Spool *spools;
    size_t spool_count;
    size_t workers;
    int log_level;
    size_t depth; /* of read_with calls */
} Errand;

void carry_errand(Wire *wire, Errand *errand);

/* Without its functions, which a reader leaves NULL. */
void carry_descriptor(Wire *wire, PrPlugin *descriptor);
/* `member` points to a pointer to the columns. */
void carry_columns(Wire *wire, void *member, size_t *count);

/* The paths, settings, period, zone and options. A reader's options lack their rows, and are in
 * the arena. */
void carry_setup(Wire *wire, SourceSetup *setup, Options *options);

/* The fields that a plugin's calls change. A reader's arrays are in the arena. */
void carry_record(Wire *wire, SourceRecord *record);

#endif
