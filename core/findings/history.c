#include "findings/history.h"

#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "findings/follow.h"
#include "findings/run_file.h"
#include "input/folder.h"
#include "store/store.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <errno.h>
#include <unistd.h>

static const double LOCK_WAIT_S = 120;

static void add_run(History *history, PastRun run)
{
    history->runs = arena_append(&history->arena, history->runs, history->count, sizeof run);
    history->runs[history->count++] = run;
}

/* Of an entry and a report of one run, the entry comes first. */
static int compare_runs(const void *a, const void *b)
{
    const PastRun *first = a;
    const PastRun *second = b;
    if (first->generated != second->generated) {
        return first->generated < second->generated ? -1 : 1;
    }
    return first->is_report != second->is_report ? first->is_report - second->is_report
                                                 : strcmp(first->path, second->path);
}

static void put_in_order(History *history)
{
    if (history->count > 1) {
        qsort(history->runs, history->count, sizeof(PastRun), compare_runs);
    }
    size_t kept = 0;
    for (size_t i = 0; i < history->count; i++) {
        if (kept == 0 || history->runs[i].generated != history->runs[kept - 1].generated) {
            history->runs[kept++] = history->runs[i];
        }
    }
    history->count = kept;
}

/* A file that could not be read. */
typedef struct Unread {
    const char *path;
    const char *reason;
} Unread;

typedef struct Listing {
    History *history;
    Home home;
    const char *name; /* of the report's files, with {date} and the like not filled in */
    PrDict *claimed;  /* the files of the entries' own reports, which need not be read */
    Unread *unread;
    size_t unread_count;
} Listing;

static void list_file(Listing *listing, const char *path)
{
    PastRun run;
    PrError error;
    PrArena *arena = &listing->history->arena;
    RunFileOutcome outcome = run_file_is_entry(path) ? run_file_read_head(path, arena, &run, &error)
                                                     : run_file_read(path, arena, &run, &error);
    if (outcome == RUN_FILE_READ) {
        for (size_t i = 0; i < run.file_count; i++) {
            dict_add(listing->claimed, pr_text_of(run.files[i]));
        }
        add_run(listing->history, run);
    } else if ((run_file_is_entry(path) || outcome != RUN_FILE_FOREIGN) &&
               access(path, F_OK) == 0) {
        listing->unread =
            arena_append(arena, listing->unread, listing->unread_count, sizeof(Unread));
        listing->unread[listing->unread_count++] = (Unread){path, intern_string(error.message)};
    }
}

static bool is_named_alike(const PastRun *run, const char *name)
{
    const char *file = pr_path_name(run->path);
    size_t fixed = strcspn(name, "{");
    return strncmp(file, name, fixed) == 0 &&
           (name[fixed] != '\0' ? pr_is_digit(file[fixed]) : strcmp(file + fixed, ".json") == 0);
}

/* A JSON report does not say whose it is, so those with the report's own name are preferred. One of
 * version 1 is older than any history, and cannot be the work of a config that shares this one. */
static void drop_others_reports(const Listing *listing)
{
    History *history = listing->history;
    bool has_alike = false;
    for (size_t i = 0; i < history->count; i++) {
        has_alike |= history->runs[i].is_report && is_named_alike(&history->runs[i], listing->name);
    }
    size_t kept = 0;
    for (size_t i = 0; i < history->count; i++) {
        const PastRun *run = &history->runs[i];
        if (!run->is_report || is_named_alike(run, listing->name) ||
            (!has_alike && (!listing->home.is_shared || run->format_version == 1))) {
            history->runs[kept++] = *run;
        }
    }
    history->count = kept;
}

/* Every entry, and the JSON reports that lie in the folder. */
static bool list_runs(Listing *listing, PrError *error)
{
    const char **paths = NULL;
    size_t count = 0;
    if (!folder_read(listing->home.folder, &paths, &count, error)) {
        return false;
    }
    listing->claimed = dict_create();
    for (size_t i = 0; i < count; i++) {
        if (run_file_is_entry(paths[i])) {
            list_file(listing, paths[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        PrText name = pr_text_of(pr_path_name(paths[i]));
        if (pr_text_ends(name, ".json") && dict_find(listing->claimed, name) == PR_NOT_FOUND) {
            list_file(listing, paths[i]);
        }
    }
    drop_others_reports(listing);
    put_in_order(listing->history);
    dict_destroy(listing->claimed);
    free(paths);
    return true;
}

static bool read_findings(History *history, PastRun *run, PrError *error)
{
    return run->findings != NULL ||
           run_file_read(run->path, &history->arena, run, error) == RUN_FILE_READ;
}

void history_read(History *history, const HistoryUser *user, PrTime now)
{
    Listing listing = {history, history_home(user), .name = user->name};
    const char *folder = listing.home.folder;
    PrError error;
    if (access(folder, F_OK) != 0 && errno == ENOENT) {
        return;
    }
    if (!list_runs(&listing, &error)) {
        history->trouble = intern_string(error.message);
        return;
    }
    while (history->count > 0 && history->runs[history->count - 1].generated >= now) {
        history->count--;
    }
    while (history->count > 0 &&
           !read_findings(history, &history->runs[history->count - 1], &error)) {
        history->trouble = intern_string(error.message);
        history->count--;
    }
    const char *last =
        history->count > 0 ? run_file_entry_path(folder, history_last(history)->generated) : "";
    for (size_t i = 0; i < listing.unread_count; i++) {
        const char *name = pr_path_name(listing.unread[i].path);
        if (run_file_is_entry(name) && strcmp(name, pr_path_name(last)) > 0 &&
            strcmp(name, pr_path_name(run_file_entry_path(folder, now))) < 0) {
            history->trouble = listing.unread[i].reason;
        } else {
            log_line(LOG_WARNING, "a file of the history is passed over: %s",
                     listing.unread[i].reason);
        }
    }
}

void history_release(History *history)
{
    arena_release(&history->arena);
    *history = (History){0};
}

const PastRun *history_last(const History *history)
{
    return history->count > 0 ? &history->runs[history->count - 1] : NULL;
}

/* Months differ in length, and a nightly run does not start on the second. */
const PastRun *history_period(const History *history, const PrPeriod *period, size_t back)
{
    static const double LEEWAY = 0.25;
    if (!period->is_set) {
        return back <= history->count ? &history->runs[history->count - back] : NULL;
    }
    double length = (double)period->end - (double)period->start;
    double wanted = (double)period->start - (double)back * length;
    const PastRun *nearest = NULL;
    double least = 2 * LEEWAY * length;
    for (const PastRun *run = history->runs; run < history->runs + history->count; run++) {
        double distance = fabs((double)run->start - wanted);
        bool is_alike = run->start != PR_NULL_INT &&
                        fabs((double)run->end - (double)run->start - length) < LEEWAY * length;
        if (is_alike && distance <= least) {
            nearest = run;
            least = distance;
        }
    }
    return nearest;
}

const PastFigure *past_run_figure(const PastRun *run, const char *id)
{
    for (size_t i = 0; run != NULL && i < run->figure_count; i++) {
        if (strcmp(run->figures[i].id, id) == 0) {
            return &run->figures[i];
        }
    }
    return NULL;
}

/* From the run at `first` on, each entry is restated against the run before it. The run itself is
 * among them, since another may have been added while it was reading its sources. */
static bool restate_from(History *history, size_t first, PrError *error)
{
    for (size_t i = first > 0 ? first : 1; i < history->count; i++) {
        PastRun *run = &history->runs[i];
        PrError unread;
        if (run->is_report || !read_findings(history, run - 1, &unread) ||
            !read_findings(history, run, &unread)) {
            break;
        }
        bool has_changed = findings_restate(run, run - 1, &history->arena);
        if (has_changed && !run_file_write(run, error)) {
            return false;
        }
        if (!has_changed && i > first) {
            break;
        }
    }
    return true;
}

static bool remove_oldest(History *history, size_t most, PrError *error)
{
    size_t excess = history->count > most ? history->count - most : 0;
    for (size_t i = 0; i < excess; i++) {
        const PastRun *run = &history->runs[i];
        if (!run->is_report && unlink(run->path) != 0 && errno != ENOENT) {
            return error_errno(error, "remove", run->path);
        }
    }
    history->runs += excess;
    history->count -= excess;
    return true;
}

/* A file that several runs wrote is now the newest one's. */
static void keep_live_files(History *history, const char *folder)
{
    PrDict *taken = dict_create();
    for (size_t r = history->count; r-- > 0;) {
        PastRun *run = &history->runs[r];
        size_t kept = 0;
        for (size_t i = 0; i < run->file_count; i++) {
            size_t count = dict_count(taken);
            if (dict_add(taken, pr_text_of(run->files[i])) == count &&
                access(pr_path_join(folder, run->files[i]), F_OK) == 0) {
                run->files[kept++] = run->files[i];
            }
        }
        run->file_count = kept;
    }
    dict_destroy(taken);
}

static bool write_index(const Keeping *keeping, const char *folder, History *history,
                        PrError *error)
{
    keep_live_files(history, folder);
    PrBuffer page = {0};
    keeping->write_index(&page, history->runs, history->count, keeping->zone);
    bool ok =
        store_write(pr_path_join(folder, "index.html"), buffer_text(&page), PR_WRITE_FAST, error);
    buffer_release(&page);
    return ok;
}

static const char *relative_path(const char *folder, const char *path)
{
    char *from = realpath(folder, NULL);
    char *to = realpath(path, NULL);
    const char *way = way_between(from, to);
    free(from);
    free(to);
    return way;
}

static bool add_locked(const Keeping *keeping, Listing *listing, PastRun run, PrError *error)
{
    History *history = listing->history;
    const char *folder = listing->home.folder;
    const char **files = arena_allocate(&history->arena, run.file_count, sizeof *files);
    for (size_t i = 0; i < run.file_count; i++) {
        files[i] = relative_path(folder, run.files[i]);
    }
    run.files = files;
    run.path = run_file_entry_path(folder, run.generated);
    run.owner = owner_seen_from(folder, &keeping->user->owner);
    PastRun earlier;
    if (run_file_read_head(run.path, &history->arena, &earlier, error) == RUN_FILE_NEWER ||
        !run_file_write(&run, error) || !list_runs(listing, error)) {
        return false;
    }
    size_t own = 0;
    while (own < history->count && history->runs[own].generated < run.generated) {
        own++;
    }
    return restate_from(history, own, error) && remove_oldest(history, keeping->most_runs, error) &&
           write_index(keeping, folder, history, error);
}

static PrLock *lock_folder(const char *folder, PrError *error)
{
    return make_folders(folder, error)
               ? store_lock(pr_path_join(folder, ".lock"), LOCK_WAIT_S, error)
               : NULL;
}

/* The home is chosen again under the lock, since two configs may both have found the folder empty.
 * An inner folder has a lock too, as another config may name it as its history. */
bool history_add(const Keeping *keeping, PastRun run, PrError *error)
{
    const HistoryUser *user = keeping->user;
    PrLock *lock = lock_folder(user->folder, error);
    if (lock == NULL) {
        return false;
    }
    History history = {0};
    Listing listing = {&history, history_home(user), .name = user->name};
    if (listing.home.is_new) {
        log_line(LOG_INFO, "%s holds another config's runs, so this one's history starts in %s",
                 user->folder, listing.home.folder);
    }
    bool is_inner = listing.home.folder != user->folder;
    PrLock *inner = is_inner ? lock_folder(listing.home.folder, error) : NULL;
    bool ok = (!is_inner || inner != NULL) && add_locked(keeping, &listing, run, error);
    store_unlock(inner);
    store_unlock(lock);
    history_release(&history);
    return ok;
}
