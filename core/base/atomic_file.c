#include "base/atomic_file.h"

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FILE_MODE = 0666, FOLDER_MODE = 0777, PERMISSION_BITS = 0777 };
enum { ORPHANED_AFTER_S = 86400, NOT_PUBLISHING = -1, LOCK_TRIES = 1000, LOCK_PAUSE_US = 10000 };
#define TEMPORARY_START ".perfreport-"

/* The temporaries in existence. Entries are reused but never freed, so that a signal handler can
 * walk the list without the lock. */
typedef struct Registration {
    struct Registration *next;
    struct Registration *next_unused;
    _Atomic(char *) temporary;
} Registration;

static _Atomic(Registration *) registrations;
static Registration *unused_registrations;
static pthread_mutex_t registration_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool abandoning;
static atomic_int creating_threads;
static _Thread_local atomic_int is_creating;
static atomic_uint serial;
static atomic_int deferred_signal = NOT_PUBLISHING;

struct AtomicFile {
    char *path;
    char *temporary;
    int descriptor;
    bool temporary_exists;
    Registration *registration;
};

static Registration *register_temporary(char *temporary)
{
    pthread_mutex_lock(&registration_lock);
    Registration *entry = unused_registrations;
    if (entry != NULL) {
        unused_registrations = entry->next_unused;
    } else {
        entry = mem_allocate(1, sizeof *entry);
        entry->next = registrations;
        registrations = entry;
    }
    entry->temporary = temporary;
    pthread_mutex_unlock(&registration_lock);
    return entry;
}

static void unregister_temporary(Registration *entry)
{
    pthread_mutex_lock(&registration_lock);
    char *temporary = atomic_exchange(&entry->temporary, NULL);
    entry->next_unused = unused_registrations;
    unused_registrations = entry;
    pthread_mutex_unlock(&registration_lock);
    if (!abandoning) {
        free(temporary);
    }
}

void atomic_file_abandon_all(void)
{
    abandoning = true;
    creating_threads -= atomic_exchange(&is_creating, 0); /* if a signal came in between */
    while (creating_threads > 0) {
        sched_yield();
    }
    for (Registration *entry = registrations; entry != NULL; entry = entry->next) {
        const char *temporary = entry->temporary;
        if (temporary != NULL) {
            unlink(temporary);
        }
    }
    for (Registration *entry = registrations; entry != NULL; entry = entry->next) {
        const char *temporary = entry->temporary;
        if (temporary != NULL) {
            rmdir(temporary);
        }
    }
}

static void abandon_at_exit(void)
{
    atexit(atomic_file_abandon_all);
}

const char *temporary_keep(const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, abandon_at_exit);
    return register_temporary(mem_copy(pr_text_of(path)))->temporary;
}

/* The part of `path` up to and including its last slash. */
static PrText folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return (PrText){path, slash != NULL ? (size_t)(slash - path) + 1 : 0};
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_folders(const char *path, PrError *error)
{
    if (path[0] == '\0' || is_folder(path)) {
        return true;
    }
    char *partial = mem_format("%s/", path);
    bool ok = true;
    for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(partial, FOLDER_MODE) == 0 ? 0 : errno;
        if (cause != 0 && !is_folder(partial)) {
            errno = cause == EEXIST ? ENOTDIR : cause;
            ok = error_errno(error, "create the folder", partial);
        }
        *slash = '/';
    }
    free(partial);
    return ok;
}

/* Once another thread has begun to end the process, a new file would be left behind. */
static int create_unless_abandoning(const char *path)
{
    is_creating = 1;
    creating_threads++;
    bool may_create = !abandoning;
    int descriptor =
        may_create ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE) : -1;
    creating_threads--;
    is_creating = 0;
    while (!may_create && abandoning) {
        pause();
    }
    return descriptor;
}

/* A name can be taken by a killed run, or by another host that shares the folder. */
static bool open_temporary(AtomicFile *file, const char *folder)
{
    do {
        if (file->registration != NULL) {
            unregister_temporary(file->registration);
        }
        file->temporary =
            mem_format("%s" TEMPORARY_START "%d-%u.tmp", folder, (int)getpid(), serial++);
        file->registration = register_temporary(file->temporary);
        file->descriptor = create_unless_abandoning(file->temporary);
    } while (file->descriptor < 0 && errno == EEXIST);
    file->temporary_exists = file->descriptor >= 0;
    return file->temporary_exists;
}

/* A report that its owner made private stays private when it is written again. */
static bool inherit_permissions(const AtomicFile *file)
{
    struct stat earlier;
    if (stat(file->path, &earlier) != 0) {
        return errno != ENAMETOOLONG;
    }
    if (S_ISDIR(earlier.st_mode)) {
        errno = EISDIR;
        return false;
    }
    (void)!fchmod(file->descriptor, earlier.st_mode & PERMISSION_BITS);
    return true;
}

AtomicFile *atomic_file_create(const char *path, PrError *error)
{
    AtomicFile *file = mem_allocate(1, sizeof *file);
    file->path = mem_copy(pr_text_of(path));
    file->descriptor = -1;
    char *folder = mem_copy(folder_of(path));
    bool ok = make_folders(folder, error);
    if (ok && !(open_temporary(file, folder) && inherit_permissions(file))) {
        ok = error_errno(error, "write", path);
    }
    free(folder);
    if (!ok) {
        atomic_file_free(file);
        return NULL;
    }
    return file;
}

bool write_whole(int descriptor, PrText bytes)
{
    while (bytes.size > 0) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes = pr_text_after(bytes, written > 0 ? (size_t)written : 0);
    }
    return true;
}

bool atomic_file_write(AtomicFile *file, PrText bytes, PrError *error)
{
    return write_whole(file->descriptor, bytes) || error_errno(error, "write", file->path);
}

bool atomic_file_close(AtomicFile *file, bool durable, PrError *error)
{
    if (durable && fsync(file->descriptor) != 0) {
        return error_errno(error, "write", file->path);
    }
    int status = close(file->descriptor);
    file->descriptor = -1;
    return status == 0 || error_errno(error, "write", file->path);
}

bool atomic_file_publish(AtomicFile *file, PrError *error)
{
    if (rename(file->temporary, file->path) != 0) {
        return error_errno(error, "write", file->path);
    }
    file->temporary_exists = false;
    return true;
}

/* The age tells, since a process number says nothing in a folder that hosts share. */
static void remove_orphans(PrText folder)
{
    char *path = mem_format("%.*s.", (int)folder.size, folder.data);
    DIR *listing = opendir(path);
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        PrText name = pr_text_of(entry->d_name);
        struct stat status;
        if (pr_text_starts(name, TEMPORARY_START) && pr_text_ends(name, ".tmp") &&
            fstatat(dirfd(listing), name.data, &status, 0) == 0 &&
            time(NULL) - status.st_mtime > ORPHANED_AFTER_S) {
            unlinkat(dirfd(listing), name.data, 0);
        }
    }
    if (listing != NULL) {
        closedir(listing);
    }
    free(path);
}

/* Without the lock each file is still whole, so a folder that cannot be locked, or whose lock
 * flock(1) holds around the whole run, is no fault. */
int atomic_files_lock(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; i < LOCK_TRIES && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         i++) {
        usleep(LOCK_PAUSE_US);
    }
    return lock;
}

/* The files are whole by now, so a file system that cannot sync a folder is no fault. */
static void sync_folder(PrText folder)
{
    char *path = mem_format("%.*s.", (int)folder.size, folder.data);
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(path);
}

static void for_each_folder(AtomicFile *const *files, size_t count, void (*visit)(PrText folder))
{
    for (size_t i = 0; i < count; i++) {
        PrText own = folder_of(files[i]->path);
        if (i == 0 || own.size != folder_of(files[i - 1]->path).size) {
            visit(own);
        }
    }
}

bool atomic_files_publish(AtomicFile *const *files, size_t count, PrError *error)
{
    for_each_folder(files, count, remove_orphans);
    deferred_signal = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = atomic_file_publish(files[i], error);
    }
    int number = atomic_exchange(&deferred_signal, NOT_PUBLISHING);
    for_each_folder(files, count, sync_folder);
    if (number != 0) {
        raise(number);
    }
    return ok;
}

bool atomic_file_defer_signal(int number)
{
    int waiting = 0;
    return atomic_compare_exchange_strong(&deferred_signal, &waiting, number);
}

bool atomic_file_publish_new(AtomicFile *file, bool *taken, PrError *error)
{
    bool linked = link(file->temporary, file->path) == 0;
    *taken = !linked && errno == EEXIST;
    return linked || *taken || error_errno(error, "write", file->path);
}

const char *atomic_file_path(const AtomicFile *file)
{
    return file->path;
}

void atomic_file_free(AtomicFile *file)
{
    if (file == NULL) {
        return;
    }
    if (file->descriptor >= 0) {
        close(file->descriptor);
    }
    if (file->temporary_exists) {
        unlink(file->temporary);
    }
    if (file->registration != NULL) {
        unregister_temporary(file->registration);
    }
    free(file->path);
    free(file);
}
