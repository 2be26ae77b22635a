#include "input/folder_walk.h"

#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/workers.h"
#include "input/folder.h"

#include <errno.h>
#include <sys/stat.h>

/* The workers ask about this many paths each at a time; a network file system answers slowly. */
enum { BATCH_SIZE = 256 };

/* Links are followed last, so that something that is reached both directly and through a link, such
 * as "latest", counts under its own name. */
typedef struct Walk {
    PathList *found;
    Stamps *stamps;
    PrDict *reached; /* the device and inode of each file and folder */
    const char **links;
    size_t link_count;
} Walk;

/* What lstat says of a path. */
typedef struct Entry {
    const char *path;
    int failure; /* errno, or 0 */
    struct stat status;
} Entry;

typedef struct Entries {
    Entry *items;
    size_t count;
} Entries;

static void visit_all(Walk *walk, const char *const *paths, size_t count, bool enters_hidden);

static void pass_over_unreadable(Walk *walk, const char *path, int failure)
{
    paths_pass_over(walk->found, PR_WARNING, path,
                    intern_format("cannot be read (%s)", strerror(failure)));
}

static bool is_reached_first(Walk *walk, const struct stat *status)
{
    uint64_t identity[] = {status->st_dev, status->st_ino};
    size_t known = dict_count(walk->reached);
    return dict_add(walk->reached, (PrText){(const char *)identity, sizeof identity}) == known;
}

static void visit_folder(Walk *walk, const char *folder)
{
    const char **paths = NULL;
    size_t count = 0;
    PrError ignored;
    if (!folder_read(folder, &paths, &count, &ignored)) {
        pass_over_unreadable(walk, folder, errno);
    }
    visit_all(walk, paths, count, false);
    free(paths);
}

static void visit_target(Walk *walk, const char *path, const struct stat *status)
{
    PathList *found = walk->found;
    if (S_ISDIR(status->st_mode)) {
        visit_folder(walk, path);
    } else if (S_ISREG(status->st_mode)) {
        found->files = mem_append(found->files, found->count, sizeof *found->files);
        found->files[found->count++] = (PrFile){path, path, .size = status->st_size};
        stamps_add(walk->stamps, path, status);
    } else {
        paths_pass_over(found, PR_WARNING, path, "is a pipe, socket or device");
    }
}

static bool leads_to_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Hidden folders hold a tool's own data, or snapshots: .git, .venv, .snapshot. */
static void visit(Walk *walk, const Entry *entry, bool enters_hidden)
{
    const char *path = entry->path;
    if (!enters_hidden && path_is_hidden(path) && leads_to_folder(path)) {
        paths_pass_over(walk->found, PR_INFO, path, "is a hidden folder");
    } else if (entry->failure != 0) {
        pass_over_unreadable(walk, path, entry->failure);
    } else if (S_ISLNK(entry->status.st_mode)) {
        walk->links = mem_append(walk->links, walk->link_count, sizeof *walk->links);
        walk->links[walk->link_count++] = path;
    } else if (is_reached_first(walk, &entry->status)) {
        visit_target(walk, path, &entry->status);
    } else if (!S_ISDIR(entry->status.st_mode)) {
        paths_pass_over(walk->found, PR_INFO, path,
                        "is another name for a file that is read already");
    }
}

static bool examine_batch(void *context, size_t batch, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    const Entries *entries = context;
    for (size_t i = batch * BATCH_SIZE; i < (batch + 1) * BATCH_SIZE && i < entries->count; i++) {
        Entry *entry = &entries->items[i];
        entry->failure = lstat(entry->path, &entry->status) != 0 ? errno : 0;
    }
    return true;
}

static void visit_all(Walk *walk, const char *const *paths, size_t count, bool enters_hidden)
{
    Entries entries = {mem_resize(NULL, count, sizeof(Entry)), count};
    for (size_t i = 0; i < count; i++) {
        entries.items[i].path = paths[i];
    }
    PrError unused;
    workers_run((count + BATCH_SIZE - 1) / BATCH_SIZE, examine_batch, NULL, &entries, &unused);
    for (size_t i = 0; i < count; i++) {
        visit(walk, &entries.items[i], enters_hidden);
    }
    free(entries.items);
}

/* Following a link to a folder may add further links. */
static void follow_links(Walk *walk)
{
    for (size_t i = 0; i < walk->link_count; i++) {
        const char *path = walk->links[i];
        struct stat status;
        if (stat(path, &status) != 0) {
            paths_pass_over(walk->found, PR_WARNING, path, "is a link to nothing");
        } else if (!is_reached_first(walk, &status)) {
            paths_pass_over(walk->found, PR_WARNING, path,
                            "is a link to something that is read already");
        } else {
            visit_target(walk, path, &status);
        }
    }
}

void folder_walk(const char *const *paths, size_t count, bool enters_hidden, PathList *found,
                 Stamps *stamps)
{
    Walk walk = {.found = found, .stamps = stamps, .reached = dict_create()};
    visit_all(&walk, paths, count, enters_hidden);
    follow_links(&walk);
    paths_sort(found->files, found->count);
    free(walk.links);
    dict_destroy(walk.reached);
}
