#include "hfbench/hub/sync.h"

#include "hfbench/hub/api.h"
#include "hfbench/hub/copy.h"
#include "hfbench/hub/settings.h"
#include "hfbench/load.h"
#include "hfbench/wording.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { DOWNLOAD_THREADS = 8, LOCK_WAIT_SECONDS = 900 };

typedef struct Sync {
    Hub hub;
    const char *revision;
    char *folder;
    Manifest manifest; /* the copy as it stands */
    Listing *wanted;
    Entry **missing;
    size_t missing_count;
} Sync;

/* The clock, whatever --now says: it tells how old the copy is. */
static PrTime clock_time(void)
{
    return time(NULL) * PR_SECOND;
}

static double age_seconds(const Sync *sync)
{
    return ((double)clock_time() - (double)sync->manifest.synced_at) / (double)PR_SECOND;
}

/* A store may be shared, so the copy is hidden from its readers and closed to other users. */
static char *choose_folder(const Sync *sync, PrError *error)
{
    const char *store = pr_option_text(sync->hub.source, "store");
    PrText name = pr_text_of(sync->hub.repo);
    PrText owner = pr_text_cut(&name, '/');
    PrBuffer path = {0};
    pr_append_format(&path, "%s%s/%.*s--%s@", store != NULL ? store : "hfbench",
                     store != NULL ? "/.perfreport" : "", (int)owner.size, owner.data, name.data);
    pr_append_quoted(&path, pr_text_of(sync->revision), PR_QUOTE_URL);
    if (store != NULL && pr_make_folders(path.data, error)) {
        chmod(path.data, S_IRWXU);
        return path.data;
    }
    char *folder = store == NULL ? pr_cache_folder(path.data, error) : NULL;
    free(path.data);
    return folder;
}

/* An endpoint may hold a password, so only this is stored. */
static const char *endpoint_digest(const Hub *hub, PrError *error)
{
    PrDigest *digest = pr_digest_open(PR_SHA256, error);
    if (digest != NULL) {
        pr_digest_add(digest, pr_text_of(pr_option_text(hub->source, "endpoint")));
    }
    return keep_text(pr_digest_close(digest).hex);
}

static bool download(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Sync *sync = context;
    Entry *entry = sync->missing[item];
    PrHttpReply *reply = hub_download(&sync->hub, sync->wanted->commit, entry, error);
    char *path = copy_file_path(sync->folder, entry);
    entry->is_held = reply != NULL && pr_write_file(path, reply->body, PR_WRITE_FAST, error);
    free(path);
    pr_http_release(reply);
    return entry->is_held;
}

static bool show_progress(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    const Sync *sync = context;
    pr_progress(sync->hub.source, "Downloading", (int64_t)item + 1, (int64_t)sync->missing_count);
    return true;
}

/* What a sync that fails has fetched stays, so the next one goes on from there. */
static bool fetch_missing(Sync *sync, Listing *wanted, PrError *error)
{
    if (!copy_verify(sync->folder, wanted, error)) {
        return false;
    }
    sync->wanted = wanted;
    sync->missing = pr_allocate(wanted->count, sizeof(Entry *));
    for (size_t i = 0; i < wanted->count; i++) {
        if (!wanted->entries[i].is_held && wanted->entries[i].size <= MAX_FILE_BYTES) {
            sync->missing[sync->missing_count++] = &wanted->entries[i];
        }
    }
    bool ok = pr_http_overlap(DOWNLOAD_THREADS, sync->missing_count, download, show_progress, sync,
                              error);
    free(sync->missing);
    return ok;
}

static bool move_to(Sync *sync, const char *commit, const char *endpoint, PrError *error)
{
    bool is_same = commit == sync->manifest.listing.commit;
    Manifest next = {.listing = is_same ? sync->manifest.listing : (Listing){.commit = commit},
                     .synced_at = clock_time(),
                     .endpoint_digest = endpoint};
    bool ok = (is_same || hub_list(&sync->hub, &next.listing, error)) &&
              fetch_missing(sync, &next.listing, error) &&
              copy_write_manifest(sync->folder, &next, error);
    if (!is_same) {
        listing_release(ok ? &sync->manifest.listing : &next.listing);
    }
    if (!ok) {
        return false;
    }
    sync->manifest = next;
    PrError cause;
    if (!is_same && !copy_prune(sync->folder, &next.listing, &cause)) {
        pr_note(sync->hub.source, PR_WARNING, NULL, 0, "%s", cause.message);
    }
    return true;
}

static bool is_fresh(const Sync *sync, const char *endpoint)
{
    double limit = pr_option_number(sync->hub.source, "sync_every");
    return sync->manifest.listing.commit != NULL && sync->manifest.endpoint_digest == endpoint &&
           age_seconds(sync) >= 0 && age_seconds(sync) < limit;
}

static bool update(Sync *sync, PrError *error)
{
    Hub *hub = &sync->hub;
    const char *endpoint = endpoint_digest(hub, error);
    if (endpoint == NULL || is_fresh(sync, endpoint)) {
        return endpoint != NULL;
    }
    hub->client = hub_connect(hub->source, error);
    const char *commit = hub->client != NULL ? hub_resolve(hub, sync->revision, error) : NULL;
    bool ok = commit != NULL && move_to(sync, commit, endpoint, error);
    pr_http_close(hub->client);
    return ok;
}

/* `cause` is NULL if the user asked to stay offline. */
static void tell_age(const Sync *sync, const PrError *cause)
{
    PrSource *source = sync->hub.source;
    PrBuffer message = {0};
    pr_append_format(&message, "%s was not synced; this report uses the copy from ",
                     sync->hub.repo);
    pr_append_time(&message, sync->manifest.synced_at, NULL, "%Y-%m-%d %H:%M UTC");
    pr_append_format(&message, ", which is %s old", pr_figure(fmax(age_seconds(sync), 0), "s"));
    PrFinding finding = {
        .severity = cause != NULL ? PR_WARNING : PR_INFO,
        .id = "stale-copy",
        .subject = sync->hub.repo,
        .message = message.data,
        .advice = cause != NULL ? cause->message : "Run it online to see newer records.",
        .weight = 1,
    };
    pr_finding(source, &finding);
    pr_note(source, finding.severity, NULL, 0, "%s: %s", message.data,
            cause != NULL ? cause->message : "the run is offline");
    free(message.data);
}

static int compare_files(const void *left, const void *right)
{
    return strverscmp(((const PrFile *)left)->name, ((const PrFile *)right)->name);
}

static void list_files(const Sync *sync, Dataset *dataset)
{
    PrSource *source = sync->hub.source;
    const Listing *listing = &sync->manifest.listing;
    dataset->files = pr_allocate(listing->count, sizeof *dataset->files);
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        if (entry->is_held) {
            dataset->files[dataset->file_count++] =
                (PrFile){.path = copy_file_path(sync->folder, entry),
                         .name = entry->path,
                         .size = entry->size};
            pr_count_file(source, entry->path, entry->size);
        } else if (entry->size > MAX_FILE_BYTES) {
            pr_skip(source, entry->path, 0, 1, "larger than the limit of %d MiB",
                    MAX_FILE_BYTES >> 20);
        } else {
            pr_skip(source, entry->path, 0, 1,
                    "damaged or missing in the local copy; the next sync fetches it again");
        }
    }
    qsort(dataset->files, dataset->file_count, sizeof *dataset->files, compare_files);
    pr_provenance(source, "records", "dataset",
                  pr_intern_format("%s@%s", sync->hub.repo, listing->commit));
}

/* Without the lock the copy may still be read, as on a disk that cannot be written to. */
static bool open_copy(Sync *sync, Dataset *dataset, PrError *error)
{
    PrError cause;
    char *lock_path = pr_format("%s/lock", sync->folder);
    dataset->lock = pr_lock(lock_path, LOCK_WAIT_SECONDS, &cause);
    free(lock_path);
    sync->manifest = copy_read_manifest(sync->folder);
    bool is_offline = hub_is_offline(sync->hub.source);
    if (is_offline || dataset->lock == NULL || !update(sync, &cause)) {
        if (sync->manifest.listing.commit == NULL) {
            return pr_fail(error, "%s was not synced, and there is no earlier copy: %s",
                           sync->hub.repo, is_offline ? "the run is offline" : cause.message);
        }
        tell_age(sync, is_offline ? NULL : &cause);
    }
    if (!copy_verify(sync->folder, &sync->manifest.listing, error)) {
        return false;
    }
    list_files(sync, dataset);
    return true;
}

DatasetState dataset_open(PrSource *source, const char *repo, Dataset *dataset, PrError *error)
{
    *dataset = (Dataset){0};
    if (!hub_check_name(repo, error)) {
        return DATASET_REFUSED;
    }
    Sync sync = {
        .hub = {.source = source, .repo = repo},
        .revision = pr_option_text(source, "revision"),
    };
    sync.folder = choose_folder(&sync, error);
    bool ok = sync.folder != NULL && open_copy(&sync, dataset, error);
    listing_release(&sync.manifest.listing);
    free(sync.folder);
    return ok ? DATASET_READY : DATASET_OUT_OF_REACH;
}

void dataset_close(Dataset *dataset)
{
    for (size_t i = 0; i < dataset->file_count; i++) {
        free((char *)dataset->files[i].path);
    }
    free(dataset->files);
    pr_unlock(dataset->lock);
}
