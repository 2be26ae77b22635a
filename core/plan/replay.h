/* Feeding a graph with a part of what a source gave to another: for `filter` and `each`. */
#ifndef PLAN_REPLAY_H
#define PLAN_REPLAY_H

#include "graph/recording.h"
#include "host/record.h"
#include "plan/wiring.h"

/* Start from all zeros. */
typedef struct SourceRecording {
    const SourcePlan *source;
    Recording **tables; /* for each of the plugin's; NULL if it is not recorded */
    size_t count;
    const Node *findings;
} SourceRecording;

/* Records in `from`, which may be `needs` itself, the tables that `needs` uses. Of a reviewer it is
 * only the first, since the review can be repeated. */
void source_recording_start(SourceRecording *recording, const SourcePlan *source, Wiring *from,
                            Wiring *needs, bool with_first);
void source_recording_release(SourceRecording *recording);

const char *source_recording_name(const SourceRecording *recording, size_t table);
/* Why rows could not be recorded, or the source failed; or NULL. */
const char *source_recording_failure(const SourceRecording *recording);

/* Whether the plugin is to make its other tables and its findings anew from the first table. */
bool source_is_remade(const SourcePlan *source, const SourceRecord *record);
/* Once the first table has been fed, and kept. A reviewer is left to reviews_run. */
void replay_remake(Wiring *wiring, const SourcePlan *source, SourceRecord *record);

/* Whether to keep the finding, which it may change. For a rule's examination it is given a finding
 * that has only `about`. */
typedef bool (*FindingSieve)(void *context, Finding *finding);

/* Feeds the source's `findings`, and adds to `kept` the facts that pass. Their lists are borrowed.
 */
void replay_findings(const SourceRecording *recording, const Facts *facts, FindingSieve sieve,
                     void *context, Wiring *wiring, Facts *kept);
/* Ends the tables that have not been fed: as failed, or as absent if `failure` is NULL. */
void replay_end(const SourceRecording *recording, Wiring *wiring, const char *failure);

/* A sink that pushes to a root that is open. */
Sink root_sink(Node *root);

#endif
