/* Files in the order of their decompressed content, which puts a file just before those that it is
 * all or the start of. */
#ifndef INPUT_CONTENT_ORDER_H
#define INPUT_CONTENT_ORDER_H

#include <perfreport/source.h>

/* How the content of one file compares with another's. */
typedef struct Likeness {
    int order;
    int64_t shared; /* bytes, from the start */
    bool is_start;  /* the one that comes first ends there, as both do if `order` is 0 */
} Likeness;

typedef struct Content {
    PrFile *file;
    PrText head;
    const struct Content *compared_with; /* most lately, which gave `likeness` */
    Likeness likeness;
} Content;

/* Opens each file. Those that are empty or cannot be read have an empty head. Afterwards each
 * `likeness` is that to the next in the array. */
void contents_sort(Content **contents, size_t count);
void content_release(Content *content);

#endif
