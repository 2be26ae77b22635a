/* The ways in which a run may be worse than its baseline, whichever playbook was asked. */
#ifndef PLAYBOOK_SETBACKS_H
#define PLAYBOOK_SETBACKS_H

#include "playbook/check.h"

/* Adds a check for each that holds, unless the symptom says so already. */
bool setbacks_check(Comparison *comparison, PrError *error);
/* For waits that are known only from a metric. */
void setbacks_add_longer_waits(Comparison *comparison, Figure figure);

#endif
