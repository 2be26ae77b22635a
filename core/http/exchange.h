/* One request and its reply, with no redirect followed and no second try. */
#ifndef HTTP_EXCHANGE_H
#define HTTP_EXCHANGE_H

#include "http/client.h"
#include "http/reply.h"

typedef enum Outcome {
    OUTCOME_REPLY,   /* a whole reply came, whatever its status */
    OUTCOME_SETBACK, /* none came, but another attempt may succeed */
    OUTCOME_FAILURE
} Outcome;

/* Sends `request`, which has a method, to the reply's address, and fills the reply. The error
 * gives the cause alone. */
Outcome exchange_run(PrHttpClient *client, const PrHttpRequest *request, Reply *reply,
                     PrError *error);

#endif
