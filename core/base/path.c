#include "base/path.h"

#include "base/intern.h"
#include "base/memory.h"
#include <perfreport/kit.h>

const char *path_resolve(const char *folder, const char *path)
{
    if (pr_text_starts(pr_text_of(path), "~/") && getenv("HOME") != NULL) {
        folder = getenv("HOME");
        path += strlen("~/");
    }
    if (folder == NULL || path[0] == '/' || strcmp(path, "-") == 0 || strstr(path, "://") != NULL) {
        return intern_path(pr_text_of(path));
    }
    return pr_path_join(folder, path);
}

const char *path_of_program(void)
{
    char *found = realpath("/proc/self/exe", NULL);
    const char *kept = found != NULL ? intern_path(pr_text_of(found)) : NULL;
    free(found);
    return kept;
}
