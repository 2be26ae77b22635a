/* Taking the logs' paths apart. Each step cuts out of a path what it has recognised, and what is
 * left in the end may name the node. */
#ifndef GPUSTATS_READ_NAMING_H
#define GPUSTATS_READ_NAMING_H

#include "accounted.h"
#include "logs.h"

#define SEPARATORS "/-_. "

/* Logs that start this close together and overlap were written side by side. */
#define SAME_START (10 * PR_SECOND)

typedef enum Sought {
    SEEK_JOB, /* by the user's pattern, if there is one */
    SEEK_NUMBER,
    SEEK_DATE,
    SEEK_GPU,
    SEEK_RUN,
    SEEK_NODE,
    SOUGHT_COUNT
} Sought;

typedef struct LogPath {
    Log *log;
    PrText rest;
    bool has_shared_number; /* several jobs have its job's */
    bool is_unmatched;      /* by the pattern for jobs */
    const char *run;        /* "run2" */
    const char *guess;      /* its node, as the rests of all paths suggest */
} LogPath;

typedef struct Naming {
    const Options *options;
    LogPath *paths; /* in the order of the logs */
    size_t count;
    PrPattern *patterns[SOUGHT_COUNT];
    PrMatcher *matchers[SOUGHT_COUNT];
    KnownNodes known_nodes;
    PrArena arena;
    struct Naming *helpers; /* one for each worker */
} Naming;

/* Start from zeros, with `options` set. Fails if the `name_pattern` option is wrong. */
bool naming_open(Naming *naming, Logs *logs, PrError *error);
void naming_close(Naming *naming);
/* Takes a step that concerns one path alone for all of them, on the workers. Each worker has a
 * Naming of its own, which may find and cut. */
void naming_for_each(Naming *naming, void (*step)(Naming *naming, LogPath *path));

/* The whole of the first match; or no text. */
PrText naming_find(const Naming *naming, Sought sought, PrText subject);
/* A group of the match just found; or no text. */
PrText naming_group(const Naming *naming, Sought sought, const char *group);
/* `part` lies in the path's rest, or is empty. Returns it interned, or NULL. */
const char *naming_cut(Naming *naming, LogPath *path, PrText part);

/* In gpu_in_path.c. Sets `gpu_number` in logs that are one GPU's each, such as gpu-3.csv. */
void cut_gpu_numbers(Naming *naming);
/* In node_in_path.c. Sets `guess` in the paths, unless every log has its node. */
void guess_nodes(Naming *naming);
/* In path_variants.c. A path that is another with words like "backup" added becomes that other. */
void drop_copy_marks(PrText *paths, size_t count);
/* The same file. Whether their first rows are equal, down to fractions of a second. */
bool logs_start_as_one(const Log *one, const Log *other);
/* The same file. node1-gpu and node1-restart become node1; without such a pair, nothing changes. */
void drop_words_after_hosts(const Naming *naming, PrText *hosts, size_t count);

static inline const char *interned(PrText text)
{
    return text.size > 0 ? pr_intern(text) : NULL;
}

#endif
