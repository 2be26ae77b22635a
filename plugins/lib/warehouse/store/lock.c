#include "lib/warehouse/store/lock.h"

#include <time.h>

enum { WAIT_SECONDS = 3600, LEASE_MINUTES = 30 };

/* Not --now, which two writers may set differently. */
static PrTime real_time(void)
{
    return time(NULL) * PR_SECOND;
}

static bool write_lease(Store *store, StoreLock *lock, bool *taken)
{
    lock->renewed = real_time();
    const char *end = keep_time(store->context, lock->renewed + LEASE_MINUTES * PR_MINUTE, NULL);
    return store_put_text(store, LOCK_KEY, end, taken);
}

static bool take_lease(Store *store, StoreLock *lock)
{
    const char *text = NULL;
    PrTime end = 0;
    bool taken = false;
    bool ok = store_get_text(store, LOCK_KEY, &text);
    bool has_lapsed =
        text != NULL && (!pr_parse_time(pr_text_of(text), NULL, NULL, &end) || end < real_time());
    return ok && (!has_lapsed || store->remove(store, LOCK_KEY)) &&
           write_lease(store, lock, &taken) &&
           (!taken || pr_fail(store->context->error,
                              "another rebuild or prune is at work; if it was killed, delete %s "
                              "or wait %d minutes",
                              store_place(store, LOCK_KEY), LEASE_MINUTES));
}

bool lock_take(Store *store, StoreLock *lock)
{
    if (store->folder != NULL) {
        lock->file = pr_lock(store_place(store, LOCK_KEY), WAIT_SECONDS, store->context->error);
    }
    bool ok = store->folder != NULL ? lock->file != NULL : take_lease(store, lock);
    lock->store = ok ? store : NULL;
    return ok;
}

bool lock_renew(StoreLock *lock)
{
    return lock->store == NULL || lock->file != NULL || real_time() - lock->renewed < PR_MINUTE ||
           write_lease(lock->store, lock, NULL);
}

void lock_release(StoreLock *lock)
{
    if (lock->store != NULL && lock->file == NULL) {
        PrError outcome = *lock->store->context->error;
        lock->store->remove(lock->store, LOCK_KEY);
        *lock->store->context->error = outcome;
    }
    pr_unlock(lock->file);
}
