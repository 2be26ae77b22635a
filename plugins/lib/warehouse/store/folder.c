/* A store in a folder. */
#include "lib/warehouse/store/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool put(Store *store, const char *key, Content *content, bool *taken)
{
    PrError *error = store->context->error;
    const char *path = store_place(store, key);
    if (taken != NULL && access(path, F_OK) == 0) {
        *taken = true;
        return true;
    }
    PrDraft *draft = pr_draft_open(path, error);
    bool ok = draft != NULL;
    do {
        PrText part;
        ok = ok && content_next(content, CONTENT_PART, &part) && pr_draft_write(draft, part, error);
    } while (ok && content->left > 0);
    ok = ok && pr_draft_publish(draft, PR_WRITE_DURABLE, taken, error);
    pr_draft_close(draft);
    return ok;
}

static bool get(Store *store, const char *key, const PrHttpSink *sink, bool *found)
{
    Context *context = store->context;
    const char *path = store_place(store, key);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *found = descriptor >= 0;
    if (!*found) {
        return errno == ENOENT || fail_errno(context, "read", path);
    }
    char buffer[1 << 16];
    bool ok = sink->start(sink->context, context->error);
    for (ssize_t size; ok && (size = read(descriptor, buffer, sizeof buffer)) != 0;) {
        ok = size > 0 ? sink->write(sink->context, (PrText){buffer, (size_t)size}, context->error)
                      : errno == EINTR || fail_errno(context, "read", path);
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
        return fail_errno(store->context, "remove", path);
    }
    const char *top = strchr(key, '/');
    for (const char *slash = strrchr(key, '/'); slash != NULL && slash != top;
         slash = memrchr(key, '/', (size_t)(slash - key))) {
        const char *parent = keep(store->context, (PrText){key, (size_t)(slash - key)});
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
    path = here != NULL ? keep_format(context, "%s/%s", here, path) : path;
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
