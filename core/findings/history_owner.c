#include "findings/history_owner.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "findings/run_file.h"
#include "input/folder.h"
#include "text/fingerprint.h"
#include "text/take.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DIGEST_DIGITS = 8 };

static const char FOLDER_START[] = "config-";

static const char *written_name(const Settings *settings)
{
    const char *name = options_text(&settings->options, "name");
    return name != NULL ? name : settings->name;
}

/* Months differ in length, and a day may have 25 hours. */
static const char *length_of(const PrPeriod *period)
{
    PrTime days = period->is_set ? period->end / PR_DAY - period->start / PR_DAY : 0;
    return !period->is_set ? "all time" : days <= 2 ? "a day" : days <= 10 ? "a week" : "longer";
}

static RunOwner owner_of_plan(const Plan *plan)
{
    const char *config = plan->request->config_path != NULL ? plan->request->config_path : "";
    const char *title = options_text(&plan->settings.options, "title");
    PrBuffer sources = {0};
    for (size_t i = 0; i < plan->source_count; i++) {
        buffer_format(&sources, "%s%s", i > 0 ? ", " : "", plan->sources[i]->name);
    }
    return (RunOwner){
        config, buffer_intern(&sources),
        intern_format("%s: %s", length_of(&plan->settings.period), title != NULL ? title : "")};
}

HistoryUser history_user(const Plan *plan)
{
    return (HistoryUser){options_text(&plan->settings.options, "history"),
                         owner_of_plan(plan->whole != NULL ? plan->whole : plan),
                         written_name(&plan->settings)};
}

const char *way_between(const char *folder, const char *path)
{
    PrBuffer way = {0};
    PrText source = pr_text_of(folder);
    PrText target = pr_text_of(path);
    bool has_parted = false;
    while (source.size > 0) {
        PrText rest = target;
        has_parted =
            !pr_text_equal(pr_text_cut(&source, '/'), pr_text_cut(&rest, '/')) || has_parted;
        target = has_parted ? target : rest;
        buffer_add(&way, has_parted ? "../" : "");
    }
    buffer_append(&way, target);
    return buffer_intern(&way);
}

/* Links are not followed, since one such as `current` is what stays the same over releases. */
static const char *absolute(const char *path)
{
    char *whole = g_canonicalize_filename(path, NULL);
    const char *kept = intern_path(pr_text_of(whole));
    g_free(whole);
    return kept;
}

static const char *seen_from(const char *folder, const char *path)
{
    return path[0] != '\0' ? way_between(absolute(folder), absolute(path)) : "";
}

RunOwner owner_seen_from(const char *folder, const RunOwner *owner)
{
    return (RunOwner){seen_from(folder, owner->config), owner->sources, owner->subject};
}

/* That of the newest entry that can be read and names one; else all zeros. */
static RunOwner owner_of(const char *folder)
{
    const char **paths = NULL;
    size_t count = 0;
    PrError unused; /* reading the history meets the same faults, and tells of them */
    folder_read(folder, &paths, &count, &unused);
    PrArena arena = {0};
    PastRun run = {0};
    while (run.owner.config == NULL && count-- > 0) {
        if (run_file_is_entry(paths[count])) {
            run_file_read_head(paths[count], &arena, &run, &unused);
        }
    }
    arena_release(&arena);
    free(paths);
    return run.owner;
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* How well a folder suits a config, the worst first. */
typedef enum Fit { FIT_NONE, FIT_VACANT, FIT_INHERITED, FIT_OWN } Fit;

static bool share_a_name(const char *names, const char *others)
{
    for (PrText rest = pr_text_of(names); rest.size > 0;) {
        if (is_listed(pr_text_trim(pr_text_cut(&rest, ',')), others != NULL ? others : "")) {
            return true;
        }
    }
    return false;
}

/* A config that was renamed, moved or copied inherits the runs of the same report. */
static Fit fit_of(const char *folder, const RunOwner *owner)
{
    RunOwner held = owner_of(folder);
    if (held.config == NULL) {
        return FIT_VACANT;
    }
    RunOwner own = owner_seen_from(folder, owner);
    if (held.config[0] == '\0' || own.config[0] == '\0') {
        return text_equal(held.config, own.config) ? FIT_OWN : FIT_NONE;
    }
    const char *config = absolute(pr_path_join(folder, held.config));
    if (text_equal(held.config, own.config) || is_same_file(config, owner->config)) {
        return FIT_OWN;
    }
    bool was_moved =
        access(config, F_OK) != 0 && text_equal(pr_path_name(config), pr_path_name(own.config));
    bool inherits = was_moved || (text_equal(held.subject, own.subject) &&
                                  share_a_name(own.sources, held.sources));
    return inherits ? FIT_INHERITED : FIT_NONE;
}

static const char *new_folder(const char *history, const RunOwner *owner)
{
    const char *stem = owner->config[0] != '\0' ? pr_path_stem(owner->config) : "none";
    const char *folder = pr_path_join(history, intern_format("%s%s", FOLDER_START, stem));
    return owner_of(folder).config == NULL
               ? folder
               : intern_format("%s-%s", folder,
                               text_fingerprint(seen_from(history, owner->config), DIGEST_DIGITS));
}

Home history_home(const HistoryUser *user)
{
    const char *history = user->folder;
    const RunOwner *owner = &user->owner;
    const char **paths = NULL;
    size_t count = 0;
    PrError unused;
    folder_read(history, &paths, &count, &unused);
    const char *chosen = history;
    Fit best = fit_of(history, owner);
    bool has_others = false;
    for (size_t i = 0; i < count; i++) {
        Fit fit = pr_text_starts(pr_text_of(pr_path_name(paths[i])), FOLDER_START)
                      ? fit_of(paths[i], owner)
                      : FIT_VACANT;
        has_others |= fit != FIT_VACANT;
        if (fit != FIT_VACANT && fit > best) {
            chosen = paths[i];
            best = fit;
        }
    }
    free(paths);
    if (best == FIT_NONE) {
        return (Home){new_folder(history, owner), .is_new = true};
    }
    return (Home){chosen, .is_shared = has_others && chosen == history};
}
