/* The calls by which a plugin relates entities, and learns what other sources said. */
#ifndef HOST_ENTITY_CALLS_H
#define HOST_ENTITY_CALLS_H

#include <perfreport/entities.h>

extern const PrEntitiesApi entities_api;

/* The contract is that of PrFindingsApi.relate. */
void entities_relate(PrSource *source, PrEntity entity, const PrEntity *others, PrTime start,
                     PrTime end);

#endif
