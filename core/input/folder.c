#include "input/folder.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

bool path_is_hidden(const char *path)
{
    const char *name = pr_path_name(path);
    return name[0] == '.' && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

int path_compare(const void *a, const void *b)
{
    return text_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

/* readdir tells the end from a failure only through errno. */
static const struct dirent *next_entry(DIR *directory)
{
    errno = 0;
    return readdir(directory);
}

bool folder_read(const char *folder, const char ***paths, size_t *count, PrError *error)
{
    *paths = NULL;
    *count = 0;
    const char *name = folder[0] != '\0' ? folder : ".";
    DIR *directory = opendir(name);
    if (directory == NULL) {
        return error_errno(error, "list", name);
    }
    const struct dirent *entry = NULL;
    while ((entry = next_entry(directory)) != NULL) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            *paths = mem_append(*paths, *count, sizeof **paths);
            (*paths)[(*count)++] = folder[0] != '\0' ? pr_path_join(folder, entry->d_name)
                                                     : intern_path(pr_text_of(entry->d_name));
        }
    }
    bool ok = errno == 0 || error_errno(error, "list", name);
    closedir(directory);
    if (!ok) {
        free(*paths);
        *paths = NULL;
        *count = 0;
    } else if (*count > 1) {
        qsort(*paths, *count, sizeof **paths, path_compare);
    }
    return ok;
}

bool folder_list(const char *folder, PrEntry **entries, size_t *count, PrError *error)
{
    *entries = NULL;
    *count = 0;
    const char **paths = NULL;
    size_t path_count = 0;
    if (!folder_read(folder, &paths, &path_count, error)) {
        return false;
    }
    *entries = mem_allocate(path_count + 1, sizeof **entries);
    for (size_t i = 0; i < path_count; i++) {
        struct stat status;
        if (!path_is_hidden(paths[i]) && stat(paths[i], &status) == 0 &&
            (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
            (*entries)[(*count)++] = (PrEntry){.name = pr_path_name(paths[i]),
                                               .path = paths[i],
                                               .size = status.st_size,
                                               .is_folder = S_ISDIR(status.st_mode)};
        }
    }
    free(paths);
    return true;
}
