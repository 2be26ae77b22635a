#include "lib/warehouse/store/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

bool walk_folder(Context *context, const char *folder, const char *prefix, Listing *files,
                 Names *others)
{
    const char *path = pr_keep_format(context->source, "%s/%s", folder, prefix);
    DIR *stream = opendir(path);
    if (stream == NULL) {
        return errno == ENOENT || pr_fail_errno(context->error, "list", path);
    }
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (entry == NULL) {
            ok = errno == 0 || errno == ENOENT || pr_fail_errno(context->error, "list", path);
            break;
        }
        if (same(entry->d_name, ".") || same(entry->d_name, "..")) {
            continue;
        }
        const char *key = pr_keep_format(context->source, "%s%s", prefix, entry->d_name);
        struct stat status;
        if (fstatat(dirfd(stream), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            ok = errno == ENOENT || pr_fail_errno(context->error, "list", path);
        } else if (S_ISDIR(status.st_mode)) {
            ok = walk_folder(context, folder, pr_keep_format(context->source, "%s/", key), files,
                             others);
        } else if (S_ISREG(status.st_mode)) {
            StoreEntry file = {key, status.st_size, status.st_mtime * PR_SECOND,
                               pr_keep_format(context->source, "%ju-%ld", (uintmax_t)status.st_ino,
                                              status.st_mtim.tv_nsec)};
            files->items = pr_array_append(files->items, files->count, sizeof file);
            files->items[files->count++] = file;
        } else if (others != NULL) {
            names_add(others, key);
        }
    }
    closedir(stream);
    return ok;
}
