/* A source, a rule and entities identify a finding from run to run. */
#ifndef FINDINGS_IDENTITY_H
#define FINDINGS_IDENTITY_H

#include "document/finding.h"

typedef struct Identity {
    const char *source;
    const char *rule;
    const PrEntity *about;
} Identity;

static inline Identity identity_of(const Finding *finding)
{
    return (Identity){finding->source, finding->what.id, finding->about};
}

/* The same finding as version 1 of the JSON report named it: "RULE/NAME/NAME", about nothing. */
Identity identity_in_version_1(Identity identity);

/* dict_add and dict_find. */
size_t identity_add(PrDict *identities, Identity identity);
size_t identity_find(const PrDict *identities, Identity identity);

#endif
