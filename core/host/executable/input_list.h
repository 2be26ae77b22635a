/* The files that an executable plugin is to read, as a list for its standard input. It needs to
 * know nothing of compression, encodings or pipes: where they are used, it gets a plain copy. */
#ifndef HOST_EXECUTABLE_INPUT_LIST_H
#define HOST_EXECUTABLE_INPUT_LIST_H

#include <perfreport/source.h>

/* Start from all zeros. */
typedef struct InputList {
    const PrFile *files;
    size_t count;
    const char *path;   /* of the list: a line of PATH, a tab and NAME for each file */
    const char *folder; /* holds the list and the copies */
} InputList;

/* Release it even after a failure. */
bool input_list_make(InputList *list, PrSource *source, PrError *error);
void input_list_release(InputList *list);

#endif
