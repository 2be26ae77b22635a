#include "file_names.h"

#include "naming.h"

enum { HOURS_PER_DAY = 24 };

/* gpu.log.0 and gpu.log.1 may also be the logs of two ranks. */
static bool has_parallel_parts(const Logs *logs)
{
    for (size_t i = 1; i < logs->count; i++) {
        const Log *earlier = &logs->items[i - 1];
        const Log *log = &logs->items[i];
        if (log->clock == CLOCK_STAMP && log->surveyed.first < earlier->surveyed.last &&
            time_between(earlier->surveyed.first, log->surveyed.first) < SAME_START &&
            pr_text_equal(unrotated_path(log->file.name), unrotated_path(earlier->file.name))) {
            return true;
        }
    }
    return false;
}

/* 20260302 may be a job's number too, but hardly that of a job which ran on that day. */
static bool is_day_of(PrText digits, const Log *log)
{
    PrTime day;
    return digits.size >= strlen("20260302") && log->surveyed.first != PR_NULL_INT &&
           pr_parse_time((PrText){digits.data, strlen("20260302")}, "%Y%m%d", NULL, &day) &&
           llabs(time_between(day, log->surveyed.first)) < 2 * PR_DAY;
}

static void cut_named_job(Naming *naming, LogPath *path)
{
    Log *log = path->log;
    bool is_given = naming->options->name_pattern != NULL;
    path->is_unmatched = naming_find(naming, SEEK_JOB, pr_text_of(log->file.name)).data == NULL;
    if (path->is_unmatched) {
        return;
    }
    PrText job = naming_group(naming, SEEK_JOB, "job");
    log->node = interned(naming_group(naming, SEEK_JOB, "node"));
    log->job = is_given || !is_day_of(job, log) ? interned(job) : NULL;
    if (log->job != NULL && job.data + job.size <= path->rest.data + path->rest.size) {
        naming_cut(naming, path, job);
    }
}

/* `hour` is a separator and two digits. After a date, those may as well be a node's. */
static bool is_hour_of(PrText hour, const Log *log, const PrZone *zone)
{
    PrTime start = log_start(log).first;
    return start != PR_NULL_INT &&
           time_after(start, pr_zone_offset(zone, start)) / PR_HOUR % HOURS_PER_DAY ==
               (hour.data[1] - '0') * 10 + hour.data[2] - '0';
}

static void cut_dates(Naming *naming, LogPath *path)
{
    for (PrText date; (date = naming_find(naming, SEEK_DATE, path->rest)).size > 0;) {
        PrText hour = naming_group(naming, SEEK_DATE, "hour");
        if (hour.size > 0 && !is_hour_of(hour, path->log, naming->options->zone)) {
            date.size -= hour.size;
        }
        naming_cut(naming, path, date);
    }
}

/* The path need not tell the node of a job that had only one. */
static void cut_known_node(Naming *naming, LogPath *path)
{
    PrSource *source = naming->options->source;
    Log *log = path->log;
    path->has_shared_number = log->job != NULL && job_number_is_shared(source, log->job);
    if (log->node != NULL) {
        return;
    }
    if (log->job != NULL && !path->has_shared_number) {
        size_t count;
        const char *const *nodes = job_relatives(source, log->job, "node", log_start(log), &count);
        if (count <= 1) {
            log->node = count == 1 ? nodes[0] : NULL;
            return;
        }
    }
    log->node = naming_cut(naming, path, known_node_in(&naming->known_nodes, path->rest));
}

static bool is_job(const Naming *naming, const Log *log, PrText number)
{
    PrSource *source = naming->options->source;
    return job_is_accounted(source, pr_intern(number), log_start(log)) ||
           job_number_is_shared(source, pr_intern(number));
}

/* A number without a word before it, as in 81234/gpu.csv. One that lies in the first `shared`
 * bytes, which all paths have, is a job's only if the accounting says so. */
static void cut_bare_job(Naming *naming, LogPath *path, size_t shared)
{
    PrText job = {0};
    for (PrText rest = path->rest; naming_find(naming, SEEK_NUMBER, rest).size > 0;) {
        PrText task = naming_group(naming, SEEK_NUMBER, "task");
        PrText number = naming_group(naming, SEEK_NUMBER, "job");
        size_t end = (size_t)(task.data + task.size - path->rest.data);
        bool is_telling = naming_group(naming, SEEK_NUMBER, "telling").data != NULL && end > shared;
        if (is_job(naming, path->log, task)) {
            job = task;
            break;
        }
        if (is_job(naming, path->log, number)) {
            job = number;
            break;
        }
        job = is_telling && job.size == 0 ? task : job;
        rest = pr_text_after(path->rest, end);
    }
    path->log->job = naming_cut(naming, path, job);
    path->has_shared_number =
        job.size > 0 && job_number_is_shared(naming->options->source, path->log->job);
}

static void cut_bare_jobs(Naming *naming)
{
    PrText shared = naming->paths[0].rest;
    for (size_t i = 1; i < naming->count; i++) {
        PrText rest = naming->paths[i].rest;
        size_t same = 0;
        while (same < shared.size && same < rest.size && shared.data[same] == rest.data[same]) {
            same++;
        }
        shared.size = same;
    }
    for (size_t i = 0; i < naming->count; i++) {
        if (naming->paths[i].log->job == NULL) {
            cut_bare_job(naming, &naming->paths[i], shared.size);
        }
    }
}

static const char *node_by_pattern(const Naming *naming, const LogPath *path)
{
    return naming_find(naming, SEEK_NODE, path->rest).size > 0
               ? interned(naming_group(naming, SEEK_NODE, "node"))
               : NULL;
}

static void settle_job(const Naming *naming, const LogPath *path)
{
    PrSource *source = naming->options->source;
    Log *log = path->log;
    if (path->has_shared_number) {
        log->job = job_numbered(source, log->job, log_start(log), log->node);
    }
    log->node =
        log->node != NULL ? log->node : job_relative(source, log->job, "node", log_start(log));
    log->node = log->node != NULL ? log->node : path->guess;
    log->node = log->node != NULL ? log->node : node_by_pattern(naming, path);
}

static void settle(const Naming *naming, const LogPath *path)
{
    Log *log = path->log;
    if (log->job != NULL) {
        settle_job(naming, path);
    } else if (log->node == NULL) {
        log->node = path->guess;
    }
    /* run1.csv and run2.csv name no machine, so nothing says that they share one. */
    if (log->node == NULL && naming->count > 1 && !naming->options->one_node &&
        node_by_pattern(naming, path) == NULL) {
        log->run = path->run;
    }
    /* A task that sees one GPU calls it 0. Any other index is the node's own, unlike a rank. */
    const char *index = log->first_gpu_count > 0 ? log->first_gpus[0].index : NULL;
    if (log->node != NULL && index != NULL && strcmp(index, "0") != 0) {
        log->gpu_number = NULL;
    }
}

static void cut_job_and_dates(Naming *naming, LogPath *path)
{
    cut_named_job(naming, path);
    cut_dates(naming, path);
}

/* This needs the accounting, which may still be being read. */
static void cut_node_and_run(Naming *naming, LogPath *path)
{
    cut_known_node(naming, path);
    path->run = naming_cut(naming, path, naming_find(naming, SEEK_RUN, path->rest));
}

static void name_all(Naming *naming, bool keeps_suffix)
{
    LogPath *end = naming->paths + naming->count;
    for (LogPath *path = naming->paths; path < end; path++) {
        const char *name = path->log->file.name;
        path->rest = keeps_suffix ? uncompressed_path(name) : unrotated_path(name);
    }
    naming_for_each(naming, cut_job_and_dates);
    naming_for_each(naming, cut_node_and_run);
    for (const LogPath *path = naming->paths; path < end; path++) {
        if (path->is_unmatched && naming->options->name_pattern != NULL) {
            pr_note(naming->options->source, PR_WARNING, path->log->file.name, 0,
                    "`name_pattern` does not match this path");
        }
    }
    if (naming->options->name_pattern == NULL) {
        cut_bare_jobs(naming);
    }
    cut_gpu_numbers(naming);
    if (!naming->options->one_node) {
        guess_nodes(naming);
    }
    for (const LogPath *path = naming->paths; path < end; path++) {
        settle(naming, path);
    }
}

bool name_logs(const Options *options, Logs *logs, PrError *error)
{
    Naming naming = {.options = options};
    bool ok = naming_open(&naming, logs, error);
    if (ok) {
        name_all(&naming, has_parallel_parts(logs));
    }
    naming_close(&naming);
    return ok;
}
