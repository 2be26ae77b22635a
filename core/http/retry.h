/* Whether a reply is worth asking for again, and when. */
#ifndef HTTP_RETRY_H
#define HTTP_RETRY_H

#include <perfreport/http.h>

/* Sets the reply's is_rate_limited and retry_seconds, and says whether another attempt may fare
 * better. `attempt` counts from 1. */
bool retry_judge(PrHttpReply *reply, int attempt);

/* The wait after `attempt` when the server named none: about 1, 2, 4, 8, 8... seconds. */
double retry_back_off(int attempt);

#endif
