/* The cache, atomic writes and locks. The contracts are those of PrStoreApi. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include <perfreport/store.h>

char *store_cache_folder(const char *name, PrError *error);
bool store_remove_tree(const char *path, PrError *error);
bool store_stays_inside(PrText path);

bool store_write(const char *path, PrText bytes, PrDurability durability, PrError *error);
bool store_append(const char *path, PrText bytes, PrError *error);

PrLock *store_lock(const char *path, double wait_seconds, PrError *error);
void store_unlock(PrLock *lock);

extern const PrStoreApi store_api;

#endif
