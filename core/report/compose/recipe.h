/* The part of the config from which figures drawn from recorded queries can be made again. */
#ifndef REPORT_COMPOSE_RECIPE_H
#define REPORT_COMPOSE_RECIPE_H

#include "document/document.h"
#include "plan/plan.h"

/* Fills document->recipe, once it has its sources. It stays empty unless one of them recorded a
 * query. It holds no path, address or secret. */
void recipe_write(const Plan *plan, Document *document);

#endif
