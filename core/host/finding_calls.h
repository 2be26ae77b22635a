/* host->findings: a plugin's facts, as rows of its source's tables. */
#ifndef HOST_FINDING_CALLS_H
#define HOST_FINDING_CALLS_H

#include <perfreport/plugin.h>

extern const PrFindingsApi findings_api;

/* The contract is that of PrSourceApi.finding. */
void findings_add_plain(PrSource *source, const PrFinding *what);

#endif
