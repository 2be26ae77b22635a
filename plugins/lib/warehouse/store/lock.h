/* Keeps `rebuild` and `prune` from running at once. In a folder it is a file lock, which ends with
 * the process. On S3 it is an object with a time in it, which lapses unless it is renewed. */
#ifndef LIB_WAREHOUSE_STORE_LOCK_H
#define LIB_WAREHOUSE_STORE_LOCK_H

#include "lib/warehouse/store/store.h"

#define LOCK_KEY ".lock"

/* Start from all zeros. */
typedef struct StoreLock {
    Store *store; /* NULL unless it is held */
    PrLock *file;
    PrTime renewed;
} StoreLock;

bool lock_take(Store *store, StoreLock *lock);
/* Call before each step of the work. Does nothing if it is not held. */
bool lock_renew(StoreLock *lock);
void lock_release(StoreLock *lock);

#endif
