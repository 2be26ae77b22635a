/* Points in any order, for a scatter or a state timeline. */
#ifndef REDUCE_CLOUD_H
#define REDUCE_CLOUD_H

#include <perfreport/basics.h>

typedef struct Speck {
    double x;
    double y;
    size_t note; /* the caller's */
} Speck;

/* Start from all zeros, and release `specks` with free(). */
typedef struct Cloud {
    Speck *specks;
    size_t count;
    size_t capacity;
} Cloud;

enum { CLOUD_MOST_SPECKS = 16384 };

void cloud_add(Cloud *cloud, Speck speck);
/* Halves the cloud at least, by keeping one of the points that would be drawn on the same spot.
 * A point that stands alone always stays. */
void cloud_thin(Cloud *cloud, bool log_x, bool log_y);
/* By x, then by note. */
void cloud_sort(Cloud *cloud);

#endif
