/* Taking paths apart and putting them together. Part of <perfreport/kit.h>. */
#ifndef PERFREPORT_KIT_PATHS_H
#define PERFREPORT_KIT_PATHS_H

#include "../plugin.h"

/* These last as long as the process, or as `path` where they are part of it. */

/* What follows the last slash. */
const char *pr_path_name(const char *path);
/* What precedes the last component, or NULL if nothing does. */
const char *pr_path_folder(const char *path);
/* The last component, without a compression suffix and one further extension. */
const char *pr_path_stem(const char *path);
const char *pr_path_join(const char *folder, const char *name);

#endif
