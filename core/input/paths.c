#include "input/paths.h"

#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/folder.h"
#include "input/spool.h"
#include "input/wildcard.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The search for the files of one folder or glob. Links are followed last, so that something that
 * is reached both directly and through a link, such as "latest", counts once, under its own name.
 */
typedef struct Search {
    PathList *list;
    PrDict *reached; /* the identities of files and folders */
    const char **links;
    size_t link_count;
} Search;

static void visit(Search *search, const char *path);

static void add_file(PathList *list, PrFile file)
{
    PrText key = pr_text_of(file.path);
    while (pr_text_starts(key, "./")) {
        key = pr_text_after(key, 2);
    }
    size_t index = dict_add(list->seen, key);
    if (index < list->count) {
        list->files[index].named |= file.named;
        return;
    }
    list->files = mem_append(list->files, list->count, sizeof *list->files);
    list->files[list->count++] = file;
}

static void pass_over(PathList *list, const char *path, const char *reason)
{
    list->passed_over =
        mem_append(list->passed_over, list->passed_over_count, sizeof *list->passed_over);
    list->passed_over[list->passed_over_count++] = (PassedOver){path, reason};
}

static void pass_over_unreadable(PathList *list, const char *path)
{
    pass_over(list, path, intern_format("cannot be read (%s)", strerror(errno)));
}

static bool was_reached(const Search *search, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    PrText key = {(const char *)identity, sizeof identity};
    return dict_find(search->reached, key) != PR_NOT_FOUND;
}

static void mark_reached(Search *search, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    dict_add(search->reached, (PrText){(const char *)identity, sizeof identity});
}

static void visit_folder(Search *search, const char *folder)
{
    const char **paths = NULL;
    size_t count = 0;
    PrError ignored;
    if (!folder_read(folder, &paths, &count, &ignored)) {
        pass_over_unreadable(search->list, folder);
    }
    for (size_t i = 0; i < count; i++) {
        visit(search, paths[i]);
    }
    free(paths);
}

static void visit_target(Search *search, const char *path, const struct stat *status)
{
    if (S_ISDIR(status->st_mode)) {
        if (!was_reached(search, status)) {
            mark_reached(search, status);
            visit_folder(search, path);
        }
    } else if (S_ISREG(status->st_mode)) {
        add_file(search->list, (PrFile){.path = path, .name = path, .size = status->st_size});
    } else {
        pass_over(search->list, path, "is a pipe, socket or device");
    }
}

static void visit(Search *search, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        pass_over_unreadable(search->list, path);
    } else if (S_ISLNK(status.st_mode)) {
        search->links = mem_append(search->links, search->link_count, sizeof *search->links);
        search->links[search->link_count++] = path;
    } else {
        if (S_ISREG(status.st_mode)) {
            mark_reached(search, &status);
        }
        visit_target(search, path, &status);
    }
}

/* Following a link to a folder may add further links. */
static void follow_links(Search *search)
{
    for (size_t i = 0; i < search->link_count; i++) {
        const char *path = search->links[i];
        struct stat status;
        if (stat(path, &status) != 0) {
            pass_over(search->list, path, "is a link to nothing");
        } else if (was_reached(search, &status)) {
            pass_over(search->list, path, "is a link to something that is read already");
        } else {
            visit_target(search, path, &status);
        }
    }
}

static int compare_files(const void *a, const void *b)
{
    return path_compare(&((const PrFile *)a)->path, &((const PrFile *)b)->path);
}

static void add_found(PathList *list, const char *const *paths, size_t count)
{
    PathList found = {.seen = dict_create()};
    Search search = {.list = &found, .reached = dict_create()};
    for (size_t i = 0; i < count; i++) {
        visit(&search, paths[i]);
    }
    follow_links(&search);
    if (found.count > 1) {
        qsort(found.files, found.count, sizeof *found.files, compare_files);
    }
    for (size_t i = 0; i < found.count; i++) {
        add_file(list, found.files[i]);
    }
    for (size_t i = 0; i < found.passed_over_count; i++) {
        pass_over(list, found.passed_over[i].path, found.passed_over[i].reason);
    }
    free(search.links);
    dict_destroy(search.reached);
    paths_release(&found);
}

static bool add_matches(const char *pattern, PathList *list, PrError *error)
{
    size_t count = 0;
    const char **paths = wildcard_match(pattern, &count);
    add_found(list, paths, count);
    free(paths);
    return count > 0 || error_set(error, "no file matches %s", pattern);
}

static bool add_spooled(const char *path, PathList *list, PrError *error)
{
    PrFile file;
    if (!spool_find(path, &file, error)) {
        return false;
    }
    add_file(list, file);
    return true;
}

static bool add_named(const char *path, const struct stat *status, PathList *list, PrError *error)
{
    if (S_ISREG(status->st_mode)) {
        add_file(list, (PrFile){path, spool_display_name(path), status->st_size, .named = true});
        return true;
    }
    if (S_ISDIR(status->st_mode)) {
        if (access(path, R_OK | X_OK) != 0) {
            return error_errno(error, "list", path);
        }
        add_found(list, &path, 1);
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

bool paths_expand(const char *pattern, PathList *list, PrError *error)
{
    if (list->seen == NULL) {
        list->seen = dict_create();
    }
    if (strcmp(pattern, "-") == 0) {
        return add_spooled(pattern, list, error);
    }
    struct stat status;
    if (stat(pattern, &status) == 0) {
        return add_named(path_keep(pattern), &status, list, error);
    }
    if (wildcard_is_in(pattern)) {
        return add_matches(pattern, list, error);
    }
    if (errno == ENOENT && lstat(pattern, &status) == 0) {
        return error_set(error, "cannot open %s: it is a link to a file that does not exist",
                         pattern);
    }
    return error_errno(error, "open", pattern);
}

void paths_release(PathList *list)
{
    free(list->files);
    free(list->passed_over);
    dict_destroy(list->seen);
    *list = (PathList){0};
}
