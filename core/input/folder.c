#include "input/folder.h"

#include "base/dict.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/text.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>

static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;
static PrDict *kept_paths;

const char *path_keep(const char *path)
{
    pthread_mutex_lock(&kept_lock);
    if (kept_paths == NULL) {
        kept_paths = dict_create();
    }
    const char *kept = dict_key(kept_paths, dict_add(kept_paths, pr_text_of(path))).data;
    pthread_mutex_unlock(&kept_lock);
    return kept;
}

int path_compare(const void *a, const void *b)
{
    return text_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

static const char *keep_joined(const char *folder, const char *name)
{
    bool needs_slash = folder[0] != '\0' && !pr_text_ends(pr_text_of(folder), "/");
    char *path = mem_format("%s%s%s", folder, needs_slash ? "/" : "", name);
    const char *kept = path_keep(path);
    free(path);
    return kept;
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
        if (entry->d_name[0] != '.') {
            *paths = mem_append(*paths, *count, sizeof **paths);
            (*paths)[(*count)++] = keep_joined(folder, entry->d_name);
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
        if (stat(paths[i], &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
            const char *slash = strrchr(paths[i], '/');
            (*entries)[(*count)++] = (PrEntry){.name = slash != NULL ? slash + 1 : paths[i],
                                               .path = paths[i],
                                               .size = status.st_size,
                                               .is_folder = S_ISDIR(status.st_mode)};
        }
    }
    free(paths);
    return true;
}
