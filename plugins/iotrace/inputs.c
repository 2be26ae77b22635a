#include "iotrace/inputs.h"

#include "iotrace/dftracer/dftracer.h"
#include "iotrace/recorder.h"

enum { HEAD_SIZE = 16 << 10 };

typedef struct Sniffed {
    Tracer tracer;
    bool is_empty;
} Sniffed;

typedef struct Sniffing {
    const PrFile *files;
    Sniffed *results;
} Sniffing;

Tracer tracer_of(const PrSample *sample)
{
    if (log_has_magic(sample->head)) {
        return TRACER_DARSHAN;
    }
    if (pr_text_starts(sample->head, "PAR1")) {
        return recorder_is_part(sample) ? TRACER_RECORDER : TRACER_NONE;
    }
    return dftracer_is_trace(sample) ? TRACER_DFTRACER : TRACER_NONE;
}

static bool sniff(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Sniffing *sniffing = context;
    const PrReadMode modes[] = {PR_READ_BINARY, PR_READ_TEXT};
    Sniffed *result = &sniffing->results[item];
    for (size_t i = 0; i < PR_COUNT(modes) && result->tracer == TRACER_NONE; i++) {
        PrSample sample = {.path = sniffing->files[item].path};
        PrStream *stream = pr_stream_open(sample.path, modes[i], error);
        if (stream == NULL) {
            return false;
        }
        char head[HEAD_SIZE];
        sample.head = (PrText){head, pr_stream_read(stream, head, sizeof head)};
        if (!pr_stream_close(stream, error)) {
            return false;
        }
        *result = (Sniffed){tracer_of(&sample), pr_text_trim(sample.head).size == 0};
    }
    return true;
}

static bool refuse_unknown(const PrFile *file, bool is_empty, PrError *error)
{
    const char *cause = "not a Darshan 3 log, a DFTracer trace or Recorder's Parquet";
    if (is_empty) {
        cause = "the file is empty; the job may have ended before its trace was written";
    } else if (strstr(file->name, ".darshan") != NULL) {
        cause = "this has no Darshan 3 header; it is damaged, unfinished or from Darshan 2";
    }
    return pr_fail(error, "%s: %s", file->name, cause);
}

static bool choose_files(const Context *context, const PrFile *files, const Sniffed *results,
                         size_t count, Inputs *inputs, PrError *error)
{
    for (size_t i = 0; i < count; i++) {
        Tracer tracer = results[i].tracer;
        if (tracer == TRACER_NONE) {
            continue;
        }
        if (inputs->count > 0 && tracer != inputs->tracer) {
            return pr_fail(error,
                           "%s is from %s and %s from %s; a mix of tracers would count "
                           "the same I/O twice, so give each its own source or run",
                           inputs->files[0].name, tracer_name(inputs->tracer), files[i].name,
                           tracer_name(tracer));
        }
        inputs->tracer = tracer;
        inputs->files[inputs->count++] = files[i];
    }
    if (inputs->count == 0) {
        return refuse_unknown(&files[0], results[0].is_empty, error);
    }
    for (size_t i = 0; i < count; i++) {
        if (results[i].tracer == TRACER_NONE && files[i].named) {
            PrError cause;
            refuse_unknown(&files[i], results[i].is_empty, &cause);
            pr_note(context->source, PR_WARNING, NULL, 0, "%s; not read", cause.message);
        }
    }
    return true;
}

bool inputs_find(const Context *context, const PrFile *files, size_t count, Inputs *inputs,
                 PrError *error)
{
    Sniffing sniffing = {files, pr_allocate(count, sizeof(Sniffed))};
    inputs->files = pr_allocate(count, sizeof *inputs->files);
    bool ok = pr_workers_run(count, sniff, NULL, &sniffing, error) &&
              choose_files(context, files, sniffing.results, count, inputs, error);
    free(sniffing.results);
    if (ok && inputs->tracer == TRACER_DARSHAN) {
        ok = jobs_find(context, inputs->files, inputs->count, &inputs->jobs, error);
    }
    return ok;
}

void inputs_release(Inputs *inputs)
{
    jobs_release(&inputs->jobs);
    free(inputs->files);
}

Run *inputs_read(const Context *context, const Inputs *inputs, PrError *error)
{
    Run *run = NULL;
    if (inputs->tracer == TRACER_DARSHAN) {
        run = darshan_read(context, inputs->jobs.jobs[0], error);
    } else if (inputs->tracer == TRACER_DFTRACER) {
        run = dftracer_read(context, inputs->files, inputs->count, error);
    } else {
        run = recorder_read(context, inputs->files, inputs->count, error);
    }
    if (run != NULL) {
        run_report_remarks(run);
    }
    return run;
}
