/* What the reader should know or do. A finding covers every GPU it applies to and names the worst,
 * so a cluster gives no more findings than a workstation. */
#ifndef GPUSTATS_FINDINGS_H
#define GPUSTATS_FINDINGS_H

#include "logs.h"
#include "roster.h"

/* Unused, underused and lagging GPUs; throttling; full memory. */
void findings_on_use(const Roster *roster);
/* Lost GPUs, errors, and holes in the log. */
void findings_on_faults(const Roster *roster, const Logs *logs);

#endif
