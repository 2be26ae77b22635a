/* Local copies of S3 objects, since DuckDB and the plugins read files. */
#include "lib/warehouse/store/s3.h"

#include <sys/stat.h>

enum { DOWNLOADS_AT_ONCE = 8 };

typedef struct Downloads {
    const S3 *s3;
    Listing entries;
    const char **paths;
} Downloads;

typedef struct Copy {
    const char *path;
    PrDraft *draft;
} Copy;

static bool start_copy(void *context, PrError *error)
{
    Copy *copy = context;
    pr_draft_close(copy->draft);
    copy->draft = pr_draft_open(copy->path, error);
    return copy->draft != NULL;
}

static bool write_copy(void *context, PrText bytes, PrError *error)
{
    Copy *copy = context;
    return pr_draft_write(copy->draft, bytes, error);
}

static bool download(void *argument, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Downloads *downloads = argument;
    const Store *store = &downloads->s3->store;
    const StoreEntry *entry = &downloads->entries.items[item];
    Copy copy = {.path = downloads->paths[item]};
    struct stat status;
    if (stat(copy.path, &status) == 0 && status.st_size == entry->size) {
        return true;
    }
    Context context = {store->context->source, .error = error};
    PrHttpSink sink = {&copy, start_copy, write_copy};
    bool found = false;
    bool ok = start_copy(&copy, error) &&
              s3_get(downloads->s3, &context, entry->key, &sink, &found) &&
              (found || pr_fail(context.error, "%s/%s is missing", store->root, entry->key)) &&
              pr_draft_publish(copy.draft, PR_WRITE_FAST, NULL, error);
    pr_draft_close(copy.draft);
    return ok;
}

/* An entry with a version is cached under it. One without goes to the scratch folder, under its
 * own name. */
static const char *local_path(const S3 *s3, const char *cache, const StoreEntry *entry)
{
    Context *context = s3->store.context;
    if (entry->version == NULL) {
        const char *scratch = scratch_folder(context);
        return scratch != NULL
                   ? pr_keep_format(context->source, "%s/" COPIES_FOLDER "/%s", scratch, entry->key)
                   : NULL;
    }
    const char *name =
        hash_text(context, pr_keep_format(context->source, "%s\n%s/%s\n%s", s3->endpoint,
                                          s3->store.root, entry->key, entry->version));
    return name != NULL ? pr_keep_format(context->source, "%s/%s", cache, name) : NULL;
}

bool s3_localize(Store *store, Listing entries, const char **paths)
{
    Context *context = store->context;
    Downloads downloads = {(S3 *)store, entries, paths};
    PrBuffer folder = {.data = pr_cache_folder("warehouse/1", context->error)};
    if (folder.data == NULL) {
        return false;
    }
    folder.size = strlen(folder.data);
    const char *cache = pr_keep_buffer(context->source, &folder);
    for (size_t i = 0; i < entries.count; i++) {
        paths[i] = local_path(downloads.s3, cache, &entries.items[i]);
        if (paths[i] == NULL) {
            return false;
        }
    }
    return pr_http_overlap(DOWNLOADS_AT_ONCE, entries.count, download, NULL, &downloads,
                           context->error);
}
