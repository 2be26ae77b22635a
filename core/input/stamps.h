/* Telling whether files have changed, from what listing them showed anyway. */
#ifndef INPUT_STAMPS_H
#define INPUT_STAMPS_H

#include <perfreport/basics.h>

#include <sys/stat.h>

/* Start from all zeros. */
typedef struct Stamps {
    PrDict *paths;
    uint64_t *values; /* for each of `paths` */
} Stamps;

void stamps_add(Stamps *stamps, const char *path, const struct stat *status);
/* The contract is that of PrSourceApi.stamp. */
uint64_t stamps_find(const Stamps *stamps, const char *path);
void stamps_release(Stamps *stamps);

#endif
