/* Keeps apart the modules of a project, whose reports have the same names in different folders. */
#ifndef GHBALANCE_READ_MODULES_H
#define GHBALANCE_READ_MODULES_H

#include "ghbalance/jobs.h"

/* Where a suite's reports are of several modules, each module becomes a suite: "core/test" and
 * "web/test". Jobs must have their suites, and attempts their tests. */
void modules_separate(History *history);

/* The module whose reports Maven or Gradle wrote under `folder`, interned. NULL for other layouts.
 */
const char *module_name(const char *folder);
/* Whether, as "run" or "build", it says nothing of what was tested. */
bool is_run_word(PrText word);

#endif
