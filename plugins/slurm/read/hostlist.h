/* Slurm's short lists of nodes, such as "node[01-03,07],gpu[1-2]-ib". */
#ifndef SLURM_READ_HOSTLIST_H
#define SLURM_READ_HOSTLIST_H

#include <perfreport/kit.h>

enum { MOST_HOSTS = 65536 };

/* Start from all zeros, and release `names` with free(). */
typedef struct Hosts {
    const char **names; /* interned */
    size_t count;
    size_t capacity;
} Hosts;

/* Replaces the content of `hosts`. False, with none, if the list is malformed or too long. */
bool hostlist_expand(PrText list, Hosts *hosts);

#endif
