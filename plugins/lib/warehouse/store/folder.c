/* A store in a folder. */
#include "lib/warehouse/store/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The draft of a restricted file is private from its first byte, and the folders above it are not.
 */
static PrDraft *open_draft(const char *path, Readers readers, PrError *error)
{
    if (readers.circle == CIRCLE_ANYONE) {
        return pr_draft_open(path, error);
    }
    if (!pr_make_folders(pr_path_folder(path), error)) {
        return NULL;
    }
    mode_t mask = umask(S_IRWXG | S_IRWXO);
    PrDraft *draft = pr_draft_open(path, error);
    umask(mask);
    return draft;
}

static bool put(Store *store, const char *key, Content *content, bool *taken)
{
    PrError *error = store->context->error;
    const char *path = store_place(store, key);
    if (taken != NULL && access(path, F_OK) == 0) {
        *taken = true;
        return true;
    }
    PrDraft *draft = open_draft(path, content->readers, error);
    bool ok = draft != NULL;
    do {
        PrText part;
        ok = ok && content_next(content, CONTENT_PART, &part) && pr_draft_write(draft, part, error);
    } while (ok && content->left > 0);
    ok = ok && pr_draft_publish(draft, PR_WRITE_DURABLE, taken, error);
    pr_draft_close(draft);
    bool is_ours = taken == NULL || !*taken;
    return ok && (content->readers.circle == CIRCLE_ANYONE || !is_ours ||
                  readers_admit(content->readers, path, error));
}

static bool get(Store *store, const char *key, const PrHttpSink *sink, bool *found)
{
    Context *context = store->context;
    const char *path = store_place(store, key);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *found = descriptor >= 0;
    if (!*found) {
        return errno == ENOENT || pr_fail_errno(context->error, "read", path);
    }
    char buffer[1 << 16];
    bool ok = sink->start(sink->context, context->error);
    for (ssize_t size; ok && (size = read(descriptor, buffer, sizeof buffer)) != 0;) {
        ok = size > 0 ? sink->write(sink->context, (PrText){buffer, (size_t)size}, context->error)
                      : errno == EINTR || pr_fail_errno(context->error, "read", path);
    }
    close(descriptor);
    return ok;
}

static bool list(Store *store, const char *prefix, Listing *listing)
{
    return walk_folder(store->context, store->root, prefix, listing, NULL);
}

/* Folders that this empties go too, except the one just below the root. */
static bool remove_object(Store *store, const char *key)
{
    const char *path = store_place(store, key);
    if (unlink(path) != 0 && errno != ENOENT) {
        return pr_fail_errno(store->context->error, "remove", path);
    }
    for (const char *parent = pr_path_folder(key); parent != NULL && pr_path_folder(parent) != NULL;
         parent = pr_path_folder(parent)) {
        if (rmdir(store_place(store, parent)) != 0) {
            break;
        }
    }
    return true;
}

static bool localize(Store *store, Listing entries, const char **paths)
{
    for (size_t i = 0; i < entries.count; i++) {
        paths[i] = store_place(store, entries.items[i].key);
    }
    return true;
}

static void close_folder(Store *store)
{
    free(store);
}

static const char *absolute(Context *context, const char *path)
{
    char *real = realpath(path, NULL);
    char *here = real == NULL && path[0] != '/' ? getcwd(NULL, 0) : NULL;
    path = here != NULL ? pr_keep_format(context->source, "%s/%s", here, path) : path;
    const char *kept = without_final_slashes(context, real != NULL ? real : path);
    free(here);
    free(real);
    return kept;
}

Store *folder_open(Context *context, const char *path)
{
    const char *root = absolute(context, path);
    Store *store = pr_allocate(1, sizeof *store);
    *store = (Store){context, root, root, put, get, list, remove_object, localize, close_folder};
    return store;
}
