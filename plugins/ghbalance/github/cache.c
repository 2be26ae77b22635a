#include "ghbalance/github/cache.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { CACHE_VERSION = 1 };
enum { LARGEST_FILE = 256 << 20, DAY_SECONDS = 86400 };

static const struct {
    const char *folder;
    int kept_days;
} SHELVES[SHELF_COUNT] = {
    [SHELF_RUN_PAGES] = {"run-pages", 7},
    [SHELF_RUNS] = {"runs", 400},
    [SHELF_JOB_PAGES] = {"job-pages", 400},
    [SHELF_LOGS] = {"logs", 400},
};

static void note_fault(Cache *cache, const PrError *error)
{
    if (!atomic_exchange(&cache->has_fault, true)) {
        cache->fault = *error;
    }
}

static PrDigestText digest_of(const char *text, PrError *error)
{
    PrDigest *digest = pr_digest_open(PR_SHA1, error);
    if (digest != NULL) {
        pr_digest_add(digest, pr_text_of(text));
    }
    return pr_digest_close(digest);
}

void cache_open(Cache *cache, PrSource *source, const char *identity)
{
    *cache = (Cache){.source = source};
    if (!pr_option_flag(source, "cache")) {
        return;
    }
    PrError error;
    PrDigestText name = digest_of(identity, &error);
    if (name.hex[0] != '\0') {
        cache->folder = pr_cache_folder(pr_intern_format("ghbalance/%s", name.hex), &error);
    }
    if (cache->folder == NULL) {
        note_fault(cache, &error);
    }
}

static PrEntry *list_shelf(const Cache *cache, Shelf shelf, size_t *count)
{
    PrEntry *entries = NULL;
    PrError ignored;
    if (cache->folder == NULL || !pr_list_folder(pr_path_join(cache->folder, SHELVES[shelf].folder),
                                                 &entries, count, &ignored)) {
        *count = 0;
    }
    return entries;
}

static void prune(const Cache *cache, Shelf shelf)
{
    time_t oldest = time(NULL) - (time_t)SHELVES[shelf].kept_days * DAY_SECONDS;
    size_t count = 0;
    PrEntry *entries = list_shelf(cache, shelf, &count);
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        PrError ignored;
        if (stat(entries[i].path, &status) == 0 && status.st_mtime < oldest) {
            pr_remove_tree(entries[i].path, &ignored);
        }
    }
    free(entries);
}

void cache_close(Cache *cache)
{
    for (Shelf shelf = 0; shelf < SHELF_COUNT && !pr_settings(cache->source)->offline; shelf++) {
        prune(cache, shelf);
    }
    if (cache->has_fault) {
        pr_note(cache->source, PR_WARNING, NULL, 0,
                "the next run will have to fetch this again: %s", cache->fault.message);
    }
    free(cache->folder);
}

static char *path_of(const Cache *cache, Shelf shelf, const char *key)
{
    PrError ignored;
    return pr_format("%s/%s/%s.json", cache->folder, SHELVES[shelf].folder,
                     digest_of(key, &ignored).hex);
}

static PrJson *load_file(const char *path)
{
    PrBuffer content = {0};
    PrError ignored;
    PrJson *entry = NULL;
    if (pr_read_file(path, PR_READ_BINARY, LARGEST_FILE, &content, &ignored)) {
        entry = pr_json_parse((PrText){content.data, content.size}, NULL, &ignored);
    }
    free(content.data);
    if (pr_json_integer(entry, "version") != CACHE_VERSION) {
        pr_json_release(entry);
        return NULL;
    }
    return entry;
}

PrJson *cache_load(const Cache *cache, Shelf shelf, const char *key)
{
    if (cache->folder == NULL) {
        return NULL;
    }
    char *path = path_of(cache, shelf, key);
    PrJson *entry = load_file(path);
    free(path);
    return entry;
}

PrJsonWriter cache_new_entry(void)
{
    PrJsonWriter entry = {.is_compact = true};
    pr_json_open(&entry, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_integer(&entry, "version", CACHE_VERSION);
    return entry;
}

void cache_store(Cache *cache, Shelf shelf, const char *key, PrJsonWriter *entry)
{
    pr_json_close(entry, '}');
    pr_append_string(&entry->text, "\n");
    if (cache->folder == NULL) {
        return;
    }
    char *path = path_of(cache, shelf, key);
    PrError error;
    if (!pr_write_file(path, pr_buffer_text(&entry->text), PR_WRITE_FAST, &error)) {
        note_fault(cache, &error);
    }
    free(path);
}

void cache_visit(const Cache *cache, Shelf shelf, void (*take)(void *context, const PrJson *entry),
                 void *context)
{
    size_t count = 0;
    PrEntry *entries = list_shelf(cache, shelf, &count);
    for (size_t i = 0; i < count; i++) {
        PrJson *entry = load_file(entries[i].path);
        if (entry != NULL) {
            take(context, entry);
        }
        pr_json_release(entry);
    }
    free(entries);
}
