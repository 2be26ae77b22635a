#include "lib/warehouse/store/readers.h"

#include <sys/stat.h>
#include <unistd.h>

Readers readers_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (Readers){.circle = CIRCLE_OWNER};
    }
    bool is_folder = S_ISDIR(status.st_mode);
    if ((status.st_mode & (is_folder ? S_IXGRP : S_IRGRP)) == 0) {
        return (Readers){.circle = CIRCLE_OWNER};
    }
    bool is_open = (status.st_mode & (is_folder ? S_IXOTH : S_IROTH)) != 0;
    return (Readers){is_open ? CIRCLE_ANYONE : CIRCLE_GROUP, status.st_gid};
}

Readers readers_common(Readers a, Readers b)
{
    if (a.circle == CIRCLE_GROUP && b.circle == CIRCLE_GROUP && a.group != b.group) {
        return (Readers){.circle = CIRCLE_OWNER};
    }
    return a.circle > b.circle ? a : b;
}

bool readers_admit(Readers readers, const char *path, PrError *error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return pr_fail_errno(error, "examine", path);
    }
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    bool is_folder = S_ISDIR(status.st_mode);
    mode_t mode = is_folder ? S_IRWXU : S_IRUSR | S_IWUSR;
    if (readers.circle == CIRCLE_GROUP && chown(path, (uid_t)-1, readers.group) == 0) {
        mode |= (is_folder ? S_IRGRP | S_IXGRP : S_IRGRP) & ~mask;
    }
    return chmod(path, mode) == 0 || pr_fail_errno(error, "set the permissions of", path);
}
