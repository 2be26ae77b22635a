/* What is the same for every backend. */
#include "lib/warehouse/store/store.h"

#include <stdlib.h>

enum { TEXT_LIMIT = 256 << 20 };

typedef struct Taker {
    const char *place;
    PrBuffer text;
    PrDigest *digest;
} Taker;

Store *store_open(Context *context, const char *root)
{
    const char *scheme_end = strstr(root, "://");
    if (pr_text_starts(pr_text_of(root), "s3://")) {
        return s3_open(context, root);
    }
    if (pr_text_starts(pr_text_of(root), "file:///")) {
        return folder_open(context, root + strlen("file://"));
    }
    if (scheme_end != NULL) {
        pr_fail(context->error,
                "perfreport has no backend for '%.*s://'; a root is a folder, file:///PATH "
                "or s3://BUCKET/PREFIX",
                (int)(scheme_end - root), root);
        return NULL;
    }
    return folder_open(context, root);
}

const char *store_place(const Store *store, const char *key)
{
    return pr_keep_format(store->context->source, "%s/%s", store->root, key);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const StoreEntry *)a)->key, ((const StoreEntry *)b)->key);
}

bool store_list(Store *store, const char *prefix, Listing *listing)
{
    bool ok = store->list(store, prefix, listing);
    if (listing->count > 1) {
        qsort(listing->items, listing->count, sizeof *listing->items, compare_entries);
    }
    return ok;
}

bool store_put_text(Store *store, const char *key, const char *text, bool *taken)
{
    Content content = content_of_bytes(store->context, pr_text_of(text));
    return store->put(store, key, &content, taken);
}

bool store_put_file(Store *store, const char *key, const char *path, const char *hex,
                    Readers readers, bool *taken)
{
    Content content;
    bool ok = content_open(store->context, path, hex, &content);
    content.readers = readers;
    ok = ok && store->put(store, key, &content, taken);
    content_close(&content);
    return ok;
}

static bool start_text(void *context, PrError *error)
{
    (void)error;
    ((Taker *)context)->text.size = 0;
    return true;
}

static bool take_text(void *context, PrText bytes, PrError *error)
{
    Taker *taker = context;
    if (taker->text.size + bytes.size > TEXT_LIMIT || memchr(bytes.data, 0, bytes.size) != NULL) {
        return pr_fail(error, "%s is not text of at most 256 MiB", taker->place);
    }
    pr_append(&taker->text, bytes);
    return true;
}

bool store_get_text(Store *store, const char *key, const char **text)
{
    Taker taker = {.place = store_place(store, key)};
    bool found = false;
    bool ok = store->get(store, key, &(PrHttpSink){&taker, start_text, take_text}, &found);
    const char *kept = pr_keep_buffer(store->context->source, &taker.text);
    *text = ok && found ? kept : NULL;
    return ok;
}

static bool start_digest(void *context, PrError *error)
{
    Taker *taker = context;
    pr_digest_close(taker->digest);
    taker->digest = pr_digest_open(PR_SHA256, error);
    return taker->digest != NULL;
}

static bool take_digest(void *context, PrText bytes, PrError *error)
{
    (void)error;
    Taker *taker = context;
    pr_digest_add(taker->digest, bytes);
    return true;
}

bool store_hash(Store *store, const char *key, const char **hex)
{
    Taker taker = {0};
    bool found = false;
    bool ok = start_digest(&taker, store->context->error) &&
              store->get(store, key, &(PrHttpSink){&taker, start_digest, take_digest}, &found);
    const char *kept = keep_hex(store->context, taker.digest);
    *hex = ok && found ? kept : NULL;
    return ok;
}

bool store_is_draft(const char *key)
{
    PrText name = pr_text_of(pr_path_name(key));
    return pr_text_starts(name, ".perfreport-") && pr_text_ends(name, ".tmp");
}
