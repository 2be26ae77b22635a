/* What the rules share in reporting a finding. Text that these return is interned. */
#ifndef GPUSTATS_ANALYSE_FACTS_H
#define GPUSTATS_ANALYSE_FACTS_H

#include "cluster.h"

#define XID_ADVICE \
    "Drain the node, and look for Xid errors in `dmesg`; the GPU needs a reset or a reboot."

#define ABOUT_GPU(gpu) PR_ABOUT({"job", (gpu)->job}, {"node", (gpu)->node}, {"gpu", (gpu)->label})

typedef enum Evidence { NO_EVIDENCE, EVIDENCE_UTILIZATION, EVIDENCE_TEMPERATURE } Evidence;

/* Reports `fact` as having held over `span` on the tracks' clock, with that series of theirs. */
void report_with_evidence(const Cluster *cluster, PrFact *fact, Tracks tracks, Span span,
                          Evidence evidence);
/* The same for a fact about one GPU, which gets its entities here. */
void report_on_gpu(const Cluster *cluster, Gpu *gpu, PrFact *fact, Span span, Evidence evidence);
void examined_gpu(const Cluster *cluster, const Gpu *gpu, const char *rule);

/* "Wed 16 Dec at 09:00". */
const char *words_for_time(const Cluster *cluster, PrTime time);
/* "on Wed 16 Dec at 09:00 (gpu.csv:63)", or "at line 63 of gpu.csv". */
const char *words_for_sighting(const Cluster *cluster, const Sighting *sighting);

#endif
