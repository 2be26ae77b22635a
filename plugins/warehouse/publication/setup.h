/* What two runs' metadata say differently of their software, hardware and placement. */
#ifndef WAREHOUSE_PUBLICATION_SETUP_H
#define WAREHOUSE_PUBLICATION_SETUP_H

#include "lib/warehouse/context.h"
#include "lib/warehouse/query/session.h"

/* *changes is NULL if there are none, and else lies in the source's arena. A field that only one
 * of the runs states has not changed. */
bool setup_changes(Context *context, Session *session, const char *baseline, const char *candidate,
                   const PrCoincidence **changes);

#endif
