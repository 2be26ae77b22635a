#include "input/paths.h"

#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/archive.h"
#include "input/encoding.h"
#include "input/folder.h"
#include "input/folder_walk.h"
#include "input/report_files.h"
#include "input/spool.h"
#include "input/wildcard.h"
#include <perfreport/kit.h>

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* A larger archive in a folder is more likely a data set than logs, and would fill TMPDIR. */
enum { LARGEST_FOUND_ARCHIVE_GIB = 1 };

void paths_pass_over(PathList *list, PrSeverity severity, const char *path, const char *reason)
{
    list->passed_over =
        mem_append(list->passed_over, list->passed_over_count, sizeof *list->passed_over);
    list->passed_over[list->passed_over_count++] = (PassedOver){severity, path, reason};
}

const char *paths_describe(const PassedOver *passed)
{
    return passed->path != NULL ? intern_format("%s: %s", passed->path, passed->reason)
                                : passed->reason;
}

static int compare_files(const void *a, const void *b)
{
    return path_compare(&((const PrFile *)a)->name, &((const PrFile *)b)->name);
}

void paths_sort(PrFile *files, size_t count)
{
    size_t in_order = 1;
    while (in_order < count && compare_files(&files[in_order - 1], &files[in_order]) <= 0) {
        in_order++;
    }
    if (in_order < count) {
        qsort(files, count, sizeof *files, compare_files);
    }
}

/* The file's number in the list, which is `next` if it is not there yet. */
static size_t identify(PathList *list, const char *path, size_t next)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    uint64_t identity[] = {exists ? status.st_dev : 0, exists ? status.st_ino : next};
    return dict_add(list->identities, (PrText){(const char *)identity, sizeof identity});
}

/* One pattern gives no file twice, so a source with a single path is spared a stat for each. */
static void start_identifying(PathList *list)
{
    list->identities = dict_create();
    for (size_t i = 0; i < list->count; i++) {
        if (identify(list, list->files[i].path, i) != i) {
            identify(list, "", i); /* it was replaced meanwhile, and still needs its number */
        }
    }
}

static void add_file(PathList *list, PrFile file)
{
    size_t index = list->identities != NULL ? identify(list, file.path, list->count) : list->count;
    if (index < list->count) {
        PrFile *first = &list->files[index];
        first->named |= file.named;
        if (strcmp(first->name, file.name) != 0) {
            paths_pass_over(list, PR_INFO, file.name,
                            intern_format("is the same file as %s", first->name));
        }
        return;
    }
    if (list->encoding != NULL) {
        encoding_assign(file.path, list->encoding);
    }
    list->files = mem_append(list->files, list->count, sizeof *list->files);
    list->files[list->count++] = file;
}

/* A sole member is as good as named, if its archive is. Returns how many there are. */
static size_t add_members(PathList *list, const char *pattern, bool is_named)
{
    size_t count = 0;
    PrFile *members = archive_members(pattern, &count);
    paths_sort(members, count);
    for (size_t i = 0; i < count; i++) {
        members[i].named = is_named && count == 1;
        add_file(list, members[i]);
    }
    free(members);
    return count;
}

static void add_found_archive(PathList *list, const PrFile *archive)
{
    PrError error;
    if (archive->size > (int64_t)LARGEST_FOUND_ARCHIVE_GIB << 30) {
        paths_pass_over(list, PR_WARNING, archive->name,
                        intern_format("is an archive of over %d GiB, which must be given by name",
                                      LARGEST_FOUND_ARCHIVE_GIB));
    } else if (!archive_unpack(archive, &error)) {
        paths_pass_over(list, PR_WARNING, NULL, intern_string(error.message));
    } else {
        add_members(list, pr_path_join(archive->name, ""), false);
    }
}

/* Reports are read if a glob matches nothing else, since then they are what was meant. */
static void drop_reports(PathList *found, bool may_all_stay)
{
    ReportFinder finder = {0};
    PrFile *others = mem_allocate(found->count, sizeof *others);
    size_t other_count = 0;
    const char *first = NULL;
    for (const PrFile *file = found->files; file < found->files + found->count; file++) {
        if (!report_finder_knows(&finder, file->path, file->size)) {
            others[other_count++] = *file;
        } else if (first == NULL) {
            first = file->name;
        }
    }
    size_t more = found->count - other_count - 1;
    if (first != NULL && (other_count > 0 || !may_all_stay)) {
        paths_pass_over(found, PR_INFO, first,
                        more == 0
                            ? "was written by perfreport"
                            : intern_format("was written by perfreport, like %zu more", more));
        memcpy(found->files, others, other_count * sizeof *others);
        found->count = other_count;
    }
    free(others);
    report_finder_release(&finder);
}

static void drop_bookkeeping(PathList *found)
{
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (!report_files_is_bookkeeping(found->files[i].path)) {
            found->files[kept++] = found->files[i];
        }
    }
    found->count = kept;
}

static void add_found(PathList *list, PathList *found, bool is_glob)
{
    drop_bookkeeping(found);
    drop_reports(found, is_glob);
    for (const PrFile *file = found->files; file < found->files + found->count; file++) {
        if (archive_is_named_so(file->name) && !path_is_hidden(file->name)) {
            add_found_archive(list, file);
        } else {
            add_file(list, *file);
        }
    }
    for (size_t i = 0; i < found->passed_over_count; i++) {
        const PassedOver *passed = &found->passed_over[i];
        paths_pass_over(list, passed->severity, passed->path, passed->reason);
    }
    paths_release(found);
}

static bool add_matches(const char *pattern, PathList *list, PrError *error)
{
    size_t count = 0;
    const char **paths = wildcard_match(pattern, &count);
    PathList found = {0};
    folder_walk(paths, count, path_is_hidden(pattern), &found, &list->stamps);
    add_found(list, &found, true);
    free(paths);
    return count > 0 || error_set(error, "no file matches %s", pattern);
}

static bool add_named_file(PrFile file, PathList *list, PrError *error)
{
    if (!archive_starts_so(file.path) && !archive_is_named_so(file.name)) {
        add_file(list, file);
        return true;
    }
    if (!archive_unpack(&file, error)) {
        return false;
    }
    add_members(list, pr_path_join(file.name, ""), true);
    return true;
}

static bool add_spooled(const char *path, PathList *list, PrError *error)
{
    PrFile file;
    return spool_find(path, &file, error) && add_named_file(file, list, error);
}

static bool add_named(const char *path, const struct stat *status, PathList *list, PrError *error)
{
    if (S_ISREG(status->st_mode)) {
        PrFile file = {path, spool_display_name(path), status->st_size, .named = true};
        stamps_add(&list->stamps, path, status);
        return add_named_file(file, list, error);
    }
    if (S_ISDIR(status->st_mode)) {
        if (access(path, R_OK | X_OK) != 0) {
            return error_errno(error, "list", path);
        }
        PathList found = {0};
        folder_walk(&path, 1, true, &found, &list->stamps);
        add_found(list, &found, false);
        return true;
    }
    if (strcmp(path, "/dev/stdin") == 0) {
        return add_spooled("-", list, error);
    }
    if (S_ISFIFO(status->st_mode) || strcmp(path, "/dev/null") == 0) {
        return add_spooled(path, list, error);
    }
    return error_set(error, "%s is a device or socket; give a file, a folder or a pipe", path);
}

/* For a path that leads through a file, such as run.zip/logs. */
static bool unpack_enclosing_archive(const char *pattern, PrError *error)
{
    struct stat status;
    const char *path = pattern;
    while (path != NULL && stat(path, &status) != 0) {
        path = pr_path_folder(path);
    }
    if (path == NULL || !S_ISREG(status.st_mode) || !archive_starts_so(path)) {
        return true;
    }
    return archive_unpack(&(PrFile){path, path, .size = status.st_size}, error);
}

bool paths_expand(const char *pattern, PathList *list, PrError *error)
{
    if (list->identities == NULL && list->count > 0) {
        start_identifying(list);
    }
    if (strcmp(pattern, "-") == 0) {
        return add_spooled(pattern, list, error);
    }
    struct stat status;
    if (stat(pattern, &status) == 0) {
        return add_named(intern_path(pr_text_of(pattern)), &status, list, error);
    }
    int cause = errno;
    if (cause == ENOTDIR && !unpack_enclosing_archive(pattern, error)) {
        return false;
    }
    bool is_glob = wildcard_is_in(pattern);
    if ((cause == ENOTDIR || !is_glob) && add_members(list, pattern, true) > 0) {
        return true;
    }
    if (is_glob) {
        return add_matches(pattern, list, error);
    }
    if (cause == ENOENT && lstat(pattern, &status) == 0) {
        return error_set(error, "cannot open %s: it is a link to a file that does not exist",
                         pattern);
    }
    errno = cause;
    return error_errno(error, "open", pattern);
}

void paths_release(PathList *list)
{
    free(list->files);
    free(list->passed_over);
    dict_destroy(list->identities);
    stamps_release(&list->stamps);
    *list = (PathList){0};
}
