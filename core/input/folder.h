/* The names in a folder, and paths that outlive their lists. Any thread may call. */
#ifndef INPUT_FOLDER_H
#define INPUT_FOLDER_H

#include <perfreport/input.h>

/* A copy with exactly these bytes that lasts as long as the process. */
const char *path_keep(const char *path);

/* The lasting paths of what is directly in `folder`, in natural order, without the names that start
 * with a dot. "" is the working directory, and adds no prefix. Release the array with free(). */
bool folder_read(const char *folder, const char ***paths, size_t *count, PrError *error);

/* The contract is that of PrInputApi.list_folder. */
bool folder_list(const char *folder, PrEntry **entries, size_t *count, PrError *error);

/* For qsort on an array of paths. */
int path_compare(const void *a, const void *b);

#endif
