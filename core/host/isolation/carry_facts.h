/* A plugin's facts, between its process and perfreport's. */
#ifndef HOST_ISOLATION_CARRY_FACTS_H
#define HOST_ISOLATION_CARRY_FACTS_H

#include "host/facts.h"
#include "host/isolation/wire.h"

/* A reader's arrays are in the wire's arena, and are fit only for facts_merge. */
void carry_facts(Wire *wire, Facts *facts);

#endif
