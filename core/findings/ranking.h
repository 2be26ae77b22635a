/* The order of findings. */
#ifndef FINDINGS_RANKING_H
#define FINDINGS_RANKING_H

#include "document/document.h"

/* Open findings come first, by severity and then by impact. Good news, recovered findings and muted
 * ones follow. */
void findings_rank(Document *document);
/* From 0 to 1, with a notable impact at one half; 0 if it is unknown. */
double impact_score(const Document *document, const PrImpact *impact);

#endif
