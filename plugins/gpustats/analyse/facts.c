#include "facts.h"

#include "gpu_names.h"

#include <inttypes.h>

void report_with_evidence(const Cluster *cluster, PrFact *fact, Tracks tracks, Span span,
                          Evidence evidence)
{
    bool is_dated = tracks.count == 0 || track_is_dated(cluster, tracks.items[0]);
    if (is_dated && span.first != PR_NULL_INT) {
        fact->start = span.first;
        fact->end = span.last;
    }
    Bins bins = evidence != NO_EVIDENCE ? tracks_in_period(cluster, tracks) : (Bins){0};
    PrTime *times = pr_allocate(bins.count + 1, sizeof *times);
    double *values = pr_allocate(bins.count + 1, sizeof *values);
    bool is_heat = evidence == EVIDENCE_TEMPERATURE;
    size_t count = 0;
    size_t known = 0; /* up to the last value */
    for (size_t i = 0; i < bins.count; i++) {
        times[count] = grid_time(&cluster->calendar, bins.first + (int64_t)i);
        values[count] = is_heat ? bins.items[i].heat : bin_utilization(&bins.items[i]);
        /* One empty bin may come of uneven sampling. More are a gap, which no line may bridge. */
        bool is_gap = is_dated && known > 0 && bins.items[i - 1].weight + bins.items[i].weight == 0;
        known = isnan(values[count]) ? known : count + 1;
        count += !isnan(values[count]) || is_gap;
    }
    if (known > 1) {
        fact->evidence = (PrEvidence){is_heat ? "Temperature" : "GPU utilization",
                                      is_heat ? "°C" : "%", is_dated ? times : NULL, values, known};
    }
    pr_report(cluster->options->source, fact);
    free(values);
    free(times);
    free(bins.items);
}

void report_on_gpu(const Cluster *cluster, Gpu *gpu, PrFact *fact, Span span, Evidence evidence)
{
    PrFact about_gpu = *fact;
    about_gpu.about = ABOUT_GPU(gpu);
    about_gpu.concerns = PR_ABOUT({"uuid", gpu->uuid});
    about_gpu.has_ended = gpu->job != NULL || gpu->is_of_one_log;
    report_with_evidence(cluster, &about_gpu, gpu->tracks, span, evidence);
    if (fact->says.severity >= PR_WARNING) {
        /* Heat shows nowhere else, while the heat map shows use. */
        double attention =
            fact->says.severity + fact->says.weight + (evidence == EVIDENCE_TEMPERATURE);
        gpu->attention = fmax(gpu->attention, attention);
    }
}

void examined_gpu(const Cluster *cluster, const Gpu *gpu, const char *rule)
{
    pr_examined(cluster->options->source, rule, ABOUT_GPU(gpu));
    /* An earlier run may have lacked the accounting, and so the node. */
    if (gpu->uuid != NULL && gpu->node != NULL) {
        pr_examined(cluster->options->source, rule, PR_ABOUT({"gpu", uuid_tail(gpu->uuid)}));
    }
}

const char *words_for_time(const Cluster *cluster, PrTime time)
{
    PrBuffer words = {0};
    pr_append_time(&words, time, cluster->options->zone, "%a %-d %b at %H:%M");
    return pr_buffer_intern(&words);
}

const char *words_for_sighting(const Cluster *cluster, const Sighting *sighting)
{
    const char *file = pr_path_name(sighting->log->file.name);
    if (sighting->time == PR_NULL_INT) {
        return pr_intern_format("at line %" PRId64 " of %s", sighting->line, file);
    }
    const char *time = words_for_time(cluster, sighting->time);
    /* The file's name would show one team's job in the report of another that used the GPU. */
    if (sighting->log->job != NULL && cluster->has_many_jobs) {
        return pr_intern_format("on %s", time);
    }
    return pr_intern_format("on %s (%s:%" PRId64 ")", time, file, sighting->line);
}
