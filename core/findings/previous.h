/* Following findings from one run to the next. */
#ifndef FINDINGS_PREVIOUS_H
#define FINDINGS_PREVIOUS_H

#include "document/document.h"

/* Marks each finding new or ongoing, by its source and id, against the JSON report at `path`, and
 * appends those that have recovered. Nothing recovers in a source that failed or is gone. Without
 * a file there, all are new. Call once the sources and findings are complete; on failure the
 * document is unchanged. */
bool previous_mark_findings(Document *document, const char *path, PrError *error);

#endif
