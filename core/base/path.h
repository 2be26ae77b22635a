/* Where a path leads. Results last as long as the process. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* `path` as seen from `folder`, which may be NULL. "~/" is the home folder; "-" stays as it is. */
const char *path_resolve(const char *folder, const char *path);

/* This program's own file, with links resolved; NULL if the system does not tell. */
const char *path_of_program(void);

#endif
