/* What the reader should know or do. Use is judged within a job; heat and faults belong to a GPU.
 */
#ifndef GPUSTATS_ANALYSE_FINDINGS_H
#define GPUSTATS_ANALYSE_FINDINGS_H

#include "cluster.h"

/* Unused, idle, underused and lagging GPUs; full memory. */
void findings_on_use(const Cluster *cluster);
/* Throttling, lost GPUs and errors. */
void findings_on_hardware(const Cluster *cluster);
/* GPUs whose rows stop while those of their neighbours go on. */
void findings_on_vanishing(const Cluster *cluster);
/* Logs that stop or have gaps; the driver's messages. */
void findings_on_logs(const Cluster *cluster);

#endif
