/* Cancels a statement that would otherwise keep the cluster busy after perfreport has left it.
 *
 * While a canceller exists, SIGINT, SIGTERM and SIGHUP first cancel the statement and then take
 * their usual course. There is one at a time. */
#ifndef LIB_WAREHOUSE_TRINO_CANCELLER_H
#define LIB_WAREHOUSE_TRINO_CANCELLER_H

#include <perfreport/kit.h>

typedef struct Canceller Canceller;

Canceller *canceller_start(PrHttpClient *client);
/* `path` is the statement's next page, or NULL if it has ended. It is copied. */
void canceller_aim(Canceller *canceller, const char *path);
/* Cancels the statement unless it has ended, and releases the canceller. */
void canceller_end(Canceller *canceller);

#endif
