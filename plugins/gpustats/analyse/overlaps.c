#include "overlaps.h"

#include "gpu_names.h"
#include "gpustats/read/contradiction.h"
#include "gpustats/read/file_names.h"

/* A logger may start just before the last one ends, by up to this fraction of that one's time. */
enum { HANDOVER_PARTS = 100 };

/* The earlier log that has the first GPU of this one when this one starts; or NULL. */
static const Log *find_overlapped(Cluster *cluster, const Log *log)
{
    const Options *options = cluster->options;
    if (log->first_gpu_count == 0 || log->first_gpus[0].field == FIELD_UUID ||
        log->clock != CLOCK_STAMP || options->one_node || log->node != NULL ||
        log->first_gpus[0].node != NULL) {
        return NULL;
    }
    const Log *earlier = find_gpu(cluster, log, &log->first_gpus[0])->last_ending_log;
    bool overlaps = earlier != NULL && earlier->job == log->job && earlier->clock == CLOCK_STAMP &&
                    time_between(log->surveyed.first, earlier->span.last) >
                        time_between(earlier->span.first, earlier->span.last) / HANDOVER_PARTS;
    return overlaps && log_matters(log, options, (Span){log->surveyed.first, earlier->span.last})
               ? earlier
               : NULL;
}

/* Its path from the first folder that the other's lacks, without the extension. */
static const char *own_name(const Log *log, const Log *other)
{
    PrText path = uncompressed_path(log->file.name);
    size_t start = 0;
    for (size_t i = 0; i < path.size && path.data[i] == other->file.name[i]; i++) {
        start = path.data[i] == '/' ? i + 1 : start;
    }
    path = pr_text_after(path, start);
    path.size -= pr_text_ends(path, ".csv") || pr_text_ends(path, ".log") ? strlen(".csv") : 0;
    return pr_intern(path);
}

void overlaps_judge(Cluster *cluster, Log *log)
{
    const Log *earlier = find_overlapped(cluster, log);
    if (earlier != NULL &&
        logs_contradict(cluster->options, earlier, log, &cluster->bytes_compared)) {
        log->suffix = own_name(log, earlier);
        pr_note(cluster->options->source, PR_WARNING, log->file.name, 0,
                "covers the same time as %s without repeating its rows, so its GPUs are counted as "
                "others. If both are of one machine, set `one_node`",
                earlier->file.name);
    }
}
