/* What cells can be grouped by: their file, process or period, or something that those share. */
#ifndef IOTRACE_ANALYSIS_KEYS_H
#define IOTRACE_ANALYSIS_KEYS_H

#include "iotrace/model/run.h"

#define DIGITS "0123456789"
#define UNKNOWN_MOUNT "UNKNOWN"

typedef enum KeyKind {
    KEY_FILE = BY_FILE,
    KEY_PROCESS = BY_PROCESS,
    KEY_PERIOD = BY_PERIOD,
    KEY_APP,
    KEY_NODE,
    KEY_RANK,
    KEY_FOLDER,
    KEY_PATTERN, /* the path, whatever its digits */
    KEY_MOUNT,   /* without a mount table, the first two folders of the path */
} KeyKind;

typedef struct Keys {
    const Run *run;
    KeyKind kind;
    Dimension dimension;
    size_t count;
    uint32_t *of_id; /* both NULL where the ids are the keys */
    PrDict *names;
} Keys;

Keys keys_make(const Run *run, KeyKind kind);
void keys_release(Keys *keys);

/* As in the `views` option and the names of views: "file_name", "node_name". */
const char *key_kind_name(KeyKind kind);
/* For people: "file", "node". */
const char *key_kind_noun(KeyKind kind);
/* Interned. A period goes by its number. */
const char *keys_name(const Keys *keys, uint32_t key);

/* The cell's key, or keys->count if it has none. */
static inline uint32_t keys_of_cell(const Keys *keys, const Cell *cell)
{
    uint32_t id = cell->key.id[keys->dimension];
    if (id == NO_ID) {
        return (uint32_t)keys->count;
    }
    return keys->of_id != NULL ? keys->of_id[id] : id;
}

#endif
