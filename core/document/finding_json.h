/* Findings as the JSON report and the history store them. */
#ifndef DOCUMENT_FINDING_JSON_H
#define DOCUMENT_FINDING_JSON_H

#include "document/finding.h"

#include <perfreport/kit.h>

/* An object in the array that is open. */
void finding_put_json(PrJsonWriter *writer, const Finding *finding);
/* The members `concerns` and `impact`. */
void concerns_put_json(PrJsonWriter *writer, const PrEntity *list);
void impact_put_json(PrJsonWriter *writer, const PrImpact *impact);
/* Reads what any version wrote, but for the chart. False if the object is no finding. */
bool finding_from_json(const PrJson *object, PrArena *arena, Finding *finding);

/* A member that holds a time, or PR_NULL_INT. */
PrTime json_time(const PrJson *object, const char *key);

#endif
