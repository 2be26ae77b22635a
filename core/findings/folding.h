/* From all findings to the lists that people read. */
#ifndef FINDINGS_FOLDING_H
#define FINDINGS_FOLDING_H

#include "document/document.h"

/* Fills `listed` and `muted` from the ranked findings. Among those of one rule, severity and
 * status, the parts of one whole become a line ("8 GPUs of node17"), and so do all after the first
 * few. Every finding is in exactly one line. */
void findings_fold(Document *document);

#endif
