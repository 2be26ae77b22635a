/* Who may read a file, so that its copy is kept from everyone else. */
#ifndef LIB_WAREHOUSE_STORE_READERS_H
#define LIB_WAREHOUSE_STORE_READERS_H

#include <perfreport/kit.h>

#include <sys/types.h>

typedef enum Circle { CIRCLE_ANYONE, CIRCLE_GROUP, CIRCLE_OWNER } Circle;

/* All zeros is anyone whom the umask lets in. */
typedef struct Readers {
    Circle circle;
    gid_t group; /* for CIRCLE_GROUP */
} Readers;

/* Of a file, or those who may enter a folder. What cannot be examined counts as private. */
Readers readers_of(const char *path);
/* Those who are among both. */
Readers readers_common(Readers a, Readers b);
/* Gives a file or folder that only its owner can read to `readers`, as far as the umask allows.
 * If it cannot be handed to their group, it stays private. */
bool readers_admit(Readers readers, const char *path, PrError *error);

#endif
