/* The words and figures of a [check]'s finding, from the row that met its condition. */
#ifndef REPORT_BLOCKS_CHECK_FINDING_H
#define REPORT_BLOCKS_CHECK_FINDING_H

#include "document/finding.h"
#include "plan/plan.h"
#include "stages/expr/syntax.h"

typedef struct CheckWording {
    const Definition *check;
    const Syntax *condition; /* `when`, or NULL */
    const char *chart;       /* the name of the block to link to, with placeholders; or NULL */
    const Schema *schema;
    const PrZone *zone;
} CheckWording;

PrSeverity check_severity(const Definition *check);
/* Whether every placeholder in the check's texts names a column. */
bool check_wording_fits(const CheckWording *wording, PrError *error);
/* Its entities and times are left to the caller. Its lists lie in `arena`. */
Finding check_finding(const CheckWording *wording, const PrValue *row, PrArena *arena);

#endif
