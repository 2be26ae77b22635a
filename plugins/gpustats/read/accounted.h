/* What the cluster's accounting says of the names in a log's path, where another source has read
 * it. Without such a source, every answer is that nothing is known. */
#ifndef GPUSTATS_READ_ACCOUNTED_H
#define GPUSTATS_READ_ACCOUNTED_H

#include "log.h"

/* The times of the log's first rows; empty unless it has dates. */
Span log_start(const Log *log);

/* The job's entities of `kind` at about that time, or at any if the span is empty. */
const char *const *job_relatives(PrSource *source, const char *job, const char *kind, Span when,
                                 size_t *count);
/* Its only one, or NULL. */
const char *job_relative(PrSource *source, const char *job, const char *kind, Span when);
/* Whether there was such a job at about that time, or ever. */
bool job_is_accounted(PrSource *source, const char *job, Span when);
/* The same for exactly that time. */
bool job_ran_in(PrSource *source, const char *job, Span when);

/* Whether several jobs have this number, and so have other names in the accounting. */
bool job_number_is_shared(PrSource *source, const char *number);
/* Which of them a log is of that starts `when`, on `node` unless that is NULL. If that cannot be
 * told, the number and a question mark. */
const char *job_numbered(PrSource *source, const char *number, Span when, const char *node);

/* Remembers answers. Start from {.source = SOURCE}. */
typedef struct KnownNodes {
    PrSource *source;
    PrDict *asked;
    bool *answers;
} KnownNodes;

/* The longest run of whole words in `path` that is the name of a node; or no text. */
PrText known_node_in(KnownNodes *nodes, PrText path);
void known_nodes_release(KnownNodes *nodes);

#endif
