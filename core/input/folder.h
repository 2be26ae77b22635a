/* The names in a folder. Any thread may call. */
#ifndef INPUT_FOLDER_H
#define INPUT_FOLDER_H

#include <perfreport/input.h>

/* Whether the last name in the path starts with a dot. */
bool path_is_hidden(const char *path);

/* The lasting paths of what is directly in `folder`, in natural order. "" is the working directory,
 * and adds no prefix. Release the array with free(). */
bool folder_read(const char *folder, const char ***paths, size_t *count, PrError *error);

/* The contract is that of PrInputApi.list_folder. */
bool folder_list(const char *folder, PrEntry **entries, size_t *count, PrError *error);

/* For qsort on an array of paths. */
int path_compare(const void *a, const void *b);

#endif
