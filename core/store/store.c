#include "store/store.h"

#include "base/atomic_file.h"
#include "base/error.h"
#include "base/memory.h"
#include "store/digest.h"
#include "text/log.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, LOCK_POLLS_PER_SECOND = 50, ASCII_DELETE = 0x7F };

struct PrLock {
    int descriptor;
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value != NULL && value[0] != '\0' ? value : NULL;
}

static char *cache_root(void)
{
    const char *chosen = variable("PERFREPORT_CACHE");
    if (chosen != NULL) {
        return mem_copy(pr_text_of(chosen));
    }
    /* The XDG specification has relative paths ignored. */
    const char *shared = variable("XDG_CACHE_HOME");
    if (shared != NULL && shared[0] == '/') {
        return mem_format("%s/perfreport", shared);
    }
    const char *home = variable("HOME");
    return home != NULL ? mem_format("%s/.cache/perfreport", home) : NULL;
}

static bool make_parent_folders(const char *path, PrError *error)
{
    const char *slash = strrchr(path, '/');
    if (slash == NULL || slash == path) {
        return true;
    }
    char *parent = mem_copy((PrText){path, (size_t)(slash - path)});
    bool ok = make_folders(parent, error);
    free(parent);
    return ok;
}

/* What is cached may come from private repositories, so other users are kept out. */
static bool make_private_folder(const char *path, PrError *error)
{
    if (!make_parent_folders(path, error)) {
        return false;
    }
    if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST) {
        return error_errno(error, "create", path);
    }
    return access(path, W_OK | X_OK) == 0 || error_errno(error, "write to", path);
}

char *store_cache_folder(const char *name, PrError *error)
{
    char *root = cache_root();
    char *folder = NULL;
    PrError cause = {.message = "HOME is not set"};
    if (root != NULL) {
        folder = mem_format("%s/%s", root, name);
        free(root);
    }
    if (folder == NULL || !make_private_folder(folder, &cause)) {
        error_set(error, "no cache folder: %s; set PERFREPORT_CACHE to a folder you can write to",
                  cause.message);
        free(folder);
        return NULL;
    }
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool store_remove_tree(const char *path, PrError *error)
{
    if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT) {
        return error_errno(error, "remove", path);
    }
    return true;
}

bool store_stays_inside(PrText path)
{
    if (path.size == 0 || pr_text_ends(path, "/")) {
        return false;
    }
    for (size_t i = 0; i < path.size; i++) {
        unsigned char c = (unsigned char)path.data[i];
        if (c < ' ' || c == ASCII_DELETE || c == '\\') {
            return false;
        }
    }
    while (path.size > 0) {
        PrText part = pr_text_cut(&path, '/');
        if (part.size == 0 || pr_text_is(part, ".") || pr_text_is(part, "..")) {
            return false;
        }
    }
    return true;
}

static PrDraft *draft_open(const char *path, PrError *error)
{
    return (PrDraft *)atomic_file_create(path, error);
}

static bool draft_write(PrDraft *draft, PrText bytes, PrError *error)
{
    return atomic_file_write((AtomicFile *)draft, bytes, error);
}

static bool draft_publish(PrDraft *draft, PrDurability durability, bool *taken, PrError *error)
{
    AtomicFile *file = (AtomicFile *)draft;
    if (!atomic_file_close(file, durability == PR_WRITE_DURABLE, error)) {
        return false;
    }
    return taken == NULL ? atomic_file_publish(file, error)
                         : atomic_file_publish_new(file, taken, error);
}

static void draft_close(PrDraft *draft)
{
    atomic_file_free((AtomicFile *)draft);
}

bool store_write(const char *path, PrText bytes, PrDurability durability, PrError *error)
{
    PrDraft *draft = draft_open(path, error);
    bool ok = draft != NULL && draft_write(draft, bytes, error) &&
              draft_publish(draft, durability, NULL, error);
    draft_close(draft);
    return ok;
}

/* Returns a descriptor, or -1. */
static int open_creating(const char *path, int flags, PrError *error)
{
    if (!make_parent_folders(path, error)) {
        return -1;
    }
    int descriptor = open(path, flags | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0) {
        error_errno(error, "open", path);
    }
    return descriptor;
}

bool store_append(const char *path, PrText bytes, PrError *error)
{
    int descriptor = open_creating(path, O_WRONLY | O_APPEND, error);
    if (descriptor < 0) {
        return false;
    }
    bool ok = write_whole(descriptor, bytes) || error_errno(error, "write", path);
    if (close(descriptor) != 0 && ok) {
        return error_errno(error, "write", path);
    }
    return ok;
}

static bool wait_for_lock(int descriptor, const char *path, double seconds, PrError *error)
{
    const struct timespec pause = {.tv_nsec = PR_SECOND / LOCK_POLLS_PER_SECOND};
    for (int64_t polls = 0; flock(descriptor, LOCK_EX | LOCK_NB) != 0; polls++) {
        if (errno != EWOULDBLOCK && errno != EINTR) {
            return error_errno(error, "lock", path);
        }
        if ((double)polls >= seconds * LOCK_POLLS_PER_SECOND) {
            return error_set(error, "%s: another run still holds this lock after %g s; try again",
                             path, seconds);
        }
        if (polls == LOCK_POLLS_PER_SECOND) {
            log_line(LOG_INFO, "waiting for another run to release %s", path);
        }
        nanosleep(&pause, NULL);
    }
    return true;
}

PrLock *store_lock(const char *path, double wait_seconds, PrError *error)
{
    /* NFS grants an exclusive lock only on a file that is open for writing. */
    int descriptor = open_creating(path, O_RDWR | O_NOFOLLOW, error);
    if (descriptor < 0) {
        return NULL;
    }
    if (!wait_for_lock(descriptor, path, wait_seconds, error)) {
        close(descriptor);
        return NULL;
    }
    PrLock *lock = mem_allocate(1, sizeof *lock);
    lock->descriptor = descriptor;
    return lock;
}

void store_unlock(PrLock *lock)
{
    if (lock != NULL) {
        close(lock->descriptor);
        free(lock);
    }
}

const PrStoreApi store_api = {
    .cache_folder = store_cache_folder,
    .make_folders = make_folders,
    .remove_tree = store_remove_tree,
    .stays_inside = store_stays_inside,
    .write = store_write,
    .append = store_append,
    .draft_open = draft_open,
    .draft_write = draft_write,
    .draft_publish = draft_publish,
    .draft_close = draft_close,
    .lock = store_lock,
    .unlock = store_unlock,
    .digest_open = digest_open,
    .digest_add = digest_add,
    .digest_close = digest_close,
};
