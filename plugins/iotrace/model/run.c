#include "iotrace/model/run.h"

#define PERIOD_LIMIT 1e18

Run *run_create(const Context *context, Tracer tracer)
{
    Run *run = pr_allocate(1, sizeof *run);
    run->context = context;
    run->tracer = tracer;
    run->start = PR_NULL_INT;
    run->traced_calls = tracer == TRACER_DARSHAN ? NAN : 0;
    run->file_names = pr_dict_create();
    run->process_keys = pr_dict_create();
    run->period_keys = pr_dict_create();
    run->mount_points = pr_dict_create();
    return run;
}

void run_destroy(Run *run)
{
    if (run == NULL) {
        return;
    }
    pr_dict_destroy(run->file_names);
    pr_dict_destroy(run->process_keys);
    pr_dict_destroy(run->period_keys);
    pr_dict_destroy(run->mount_points);
    cells_release(&run->cells);
    activity_release(&run->busy);
    for (size_t layer = 0; layer < INTERFACE_COUNT; layer++) {
        activity_release(&run->transfers[layer]);
    }
    for (size_t i = 0; i < run->remark_count; i++) {
        free(run->remarks[i].text);
    }
    free(run->remarks);
    free(run->files);
    free(run->processes);
    free(run->periods);
    free(run->spans);
    free(run->mount_types);
    free(run->modules);
    free(run);
}

const char *tracer_name(Tracer tracer)
{
    static const char *const NAMES[] = {"none", "Darshan", "DFTracer", "Recorder"};
    return NAMES[tracer];
}

/* "pipe:[4026]", "worker.fifo" and "pipe_17", but not "pipe_flow.dat" or "pipeline". */
static bool is_pipe_name(const char *path)
{
    const char *name = pr_path_name(path);
    const char *extension = strrchr(name, '.');
    const char *word = extension != NULL ? extension + 1 : name;
    while (*word != '\0') {
        PrText text = {word, strcspn(word, "_-:0123456789")};
        if (pr_text_is(text, "pipe") || pr_text_is(text, "fifo")) {
            return true;
        }
        word += text.size + (word[text.size] != '\0');
    }
    return pr_text_starts(pr_text_of(name), "socket:[");
}

uint32_t run_file(Run *run, PrText name)
{
    size_t number = pr_dict_add(run->file_names, name);
    if (number == run->file_count) {
        run->files = pr_array_append(run->files, run->file_count++, sizeof *run->files);
        run->files[number].is_named_as_pipe =
            is_pipe_name(run_file_name(run, (uint32_t)number).data);
    }
    return (uint32_t)number;
}

uint32_t run_period(Run *run, double period)
{
    int64_t whole = fabs(period) < PERIOD_LIMIT ? (int64_t)period : 0;
    if (run->period_count > 0 && run->periods[run->latest_period] == whole) {
        return run->latest_period;
    }
    size_t number = pr_dict_add(run->period_keys, (PrText){(const char *)&whole, sizeof whole});
    if (number == run->period_count) {
        run->periods = pr_array_append(run->periods, number, sizeof *run->periods);
        run->periods[run->period_count++] = whole;
    }
    run->latest_period = (uint32_t)number;
    return run->latest_period;
}

uint32_t run_process(Run *run, PrText key)
{
    size_t number = pr_dict_add(run->process_keys, key);
    if (number == run->process_count) {
        run->processes =
            pr_array_append(run->processes, run->process_count++, sizeof *run->processes);
    }
    return (uint32_t)number;
}

void run_remark(Run *run, PrSeverity severity, const char *file, char *owned_text)
{
    enum { MOST_REMARKS = 100 };
    bool is_wanted = run->remark_count < MOST_REMARKS;
    for (size_t i = 0; is_wanted && i < run->remark_count; i++) {
        is_wanted = strcmp(run->remarks[i].text, owned_text) != 0;
    }
    if (!is_wanted) {
        free(owned_text);
        return;
    }
    run->remarks = pr_array_append(run->remarks, run->remark_count, sizeof *run->remarks);
    run->remarks[run->remark_count++] = (Remark){severity, file, owned_text};
}

void run_report_remarks(const Run *run)
{
    const Context *context = run->context;
    for (size_t i = 0; i < run->remark_count; i++) {
        const Remark *remark = &run->remarks[i];
        pr_note(context->source, remark->severity, remark->file, 0, "%s", remark->text);
    }
    if (run->pipe_time >= 1) {
        pr_note(context->source, PR_INFO, NULL, 0,
                "calls on pipes took %s; they wait for other processes, so that is not counted as "
                "I/O time",
                pr_figure(run->pipe_time, "s"));
    }
}

size_t run_id_count(const Run *run, Dimension dimension)
{
    const size_t counts[DIMENSION_COUNT] = {run->file_count, run->process_count, run->period_count};
    return counts[dimension];
}

PrText run_file_name(const Run *run, uint32_t file)
{
    return pr_dict_key(run->file_names, file);
}

const char *run_process_name(const Run *run, uint32_t process)
{
    const Process *named = &run->processes[process];
    return pr_intern_format("%s#%s#%s#%s", named->app, named->host, named->rank, named->thread);
}

const char *run_process_label(const Run *run, uint32_t process)
{
    const Process *named = &run->processes[process];
    if (run->tracer != TRACER_DFTRACER) {
        return pr_intern_format("rank %s", named->rank);
    }
    if (named->thread == named->rank) {
        return pr_intern_format("process %s", named->rank);
    }
    return pr_intern_format("process %s/%s", named->rank, named->thread);
}

double run_period_start(const Run *run, uint32_t period)
{
    return fmax(0, (double)(run->periods[period] - run->first_period) * run->context->granularity);
}

PrTime run_end(const Run *run)
{
    if (run->start == PR_NULL_INT) {
        return PR_NULL_INT;
    }
    double room = ((double)INT64_MAX - fabs((double)run->start)) / 2;
    return run->start + (PrTime)fmax(fmin(run->runtime * (double)PR_SECOND, room), 0);
}

const char *run_partial_module(const Run *run)
{
    for (size_t i = 0; i < run->module_count; i++) {
        const Module *module = &run->modules[i];
        if (module->is_partial &&
            pr_word_is_among(pr_text_of(module->name), "posix mpi-io stdio dfs daos")) {
            return module->name;
        }
    }
    return NULL;
}
