/* Tests of whether two symptoms belong together. */
#ifndef EXPLAIN_TIES_H
#define EXPLAIN_TIES_H

#include "explain/symptoms.h"

/* The node that it is about, else the only one that it concerns, else NULL. */
const char *symptom_node(const Symptom *symptom);

/* Of two symptoms with one anchor: whether they are one trouble of one thing. */
bool tie_same_thing(const Symptom *a, const Symptom *b);
/* Whether `slowdown` came when `fault` held, and has nothing in its own records to go by. The
 * caller has matched their nodes. */
bool tie_ran_there(const Symptom *fault, const Symptom *slowdown);
/* Whether both began with one change of one field, such as a driver upgrade. */
bool tie_same_change(const Symptom *a, const Symptom *b);
/* Of two symptoms on one node or anchor that are not tied: whether `other` is worth a mention. */
bool tie_is_neighbour(const Symptom *symptom, const Symptom *other);

#endif
