/* Every file below a folder, hidden ones included. */
#ifndef LIB_WAREHOUSE_STORE_WALK_H
#define LIB_WAREHOUSE_STORE_WALK_H

#include "lib/warehouse/store/store.h"

/* Adds the regular files below `folder`/`prefix`, with keys relative to `folder`. `prefix` is empty
 * or ends in a slash. No link below it is followed: links and devices go to `others`, which may be
 * NULL. What is missing or vanishes meanwhile is no failure. */
bool walk_folder(Context *context, const char *folder, const char *prefix, Listing *files,
                 Names *others);

#endif
