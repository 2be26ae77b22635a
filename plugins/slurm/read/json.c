/* Each job and step is turned into the record that sacct's other shapes would give. */
#include "slurm/read/json.h"

enum { LARGEST_FILE = 256 << 20 };

static const double MEBIBYTE = 1 << 20;

PrClaim json_probe(PrText head)
{
    bool has_job =
        pr_text_holds(head, "\"allocation_nodes\"") && pr_text_holds(head, "\"account\"");
    bool has_meta = pr_text_holds(head, "\"meta\"") && pr_text_holds(head, "Slurm OpenAPI DB");
    return pr_text_holds(head, "\"jobs\"") && (has_job || has_meta) ? PR_CLAIM_SURE : PR_CLAIM_NO;
}

/* The member at a path such as "time.limit". Later versions wrap a number in an object that says
 * whether it is set, and a state in a list. */
static const PrJson *find(const PrJson *value, const char *path)
{
    for (PrText rest = pr_text_of(path); rest.size > 0 && value != NULL;) {
        PrText key = pr_text_cut(&rest, '.');
        value = value->kind == PR_JSON_OBJECT ? value->child : NULL;
        while (value != NULL && !pr_text_is(key, value->key)) {
            value = value->next;
        }
    }
    if (pr_json_member(value, "number") == NULL) {
        return value;
    }
    bool is_set = pr_json_flag(value, "set", true) && !pr_json_flag(value, "infinite", false);
    return is_set ? pr_json_member(value, "number") : NULL;
}

static const PrJson *first_at(const PrJson *object, const char *path)
{
    const PrJson *list = find(object, path);
    return list != NULL ? list->child : NULL;
}

static double number_at(const PrJson *object, const char *path)
{
    const PrJson *value = find(object, path);
    bool is_fit = value != NULL && value->number >= 0 && value->number < 1e18;
    return is_fit ? value->number : NAN;
}

static PrText text_at(const PrJson *object, const char *path)
{
    const PrJson *value = find(object, path);
    value = value != NULL && value->kind == PR_JSON_ARRAY ? value->child : value;
    return pr_text_of(value != NULL && value->text != NULL ? value->text : "");
}

static PrValue time_at(const PrJson *object, const char *path)
{
    double seconds = number_at(object, path);
    return pr_int(seconds > 0 && seconds < LATEST_EPOCH ? llround(seconds) * PR_SECOND
                                                        : PR_NULL_INT);
}

static PrValue cpu_time_of(const PrJson *object)
{
    return pr_real(number_at(object, "time.total.seconds") +
                   fmax(number_at(object, "time.total.microseconds"), 0) / 1e6);
}

/* As "cpu=8,gres/gpu=2". `memory_unit` is in bytes. */
static PrText write_tres(PrBuffer *list, const PrJson *item, double memory_unit)
{
    list->size = 0;
    for (; item != NULL; item = item->next) {
        PrText type = text_at(item, "type");
        PrText name = text_at(item, "name");
        pr_append_format(list, "%s%s%s=%.0f,", type.data, name.size > 0 ? "/" : "", name.data,
                         number_at(item, "count") * (pr_text_is(type, "mem") ? memory_unit : 1));
    }
    return pr_buffer_text(list);
}

static const char *id_of(PrSource *source, const PrJson *job)
{
    double array = number_at(job, "array.job_id");
    double task = number_at(job, "array.task_id");
    double whole = number_at(job, "het.job_id");
    if (array > 0 && !isnan(task)) {
        return pr_keep_format(source, "%.0f_%.0f", array, task);
    }
    if (whole > 0) {
        return pr_keep_format(source, "%.0f+%.0f", whole,
                              fmax(number_at(job, "het.job_offset"), 0));
    }
    return pr_keep_format(source, "%.0f", number_at(job, "job_id"));
}

/* Slurm 22.05 writes 0 for a job that failed. */
static PrText exit_code_of(const PrJson *job)
{
    double status = fmax(number_at(job, "exit_code.return_code"), 0);
    double signal = fmax(
        fmax(number_at(job, "exit_code.signal.signal_id"), number_at(job, "exit_code.signal.id")),
        0);
    bool is_wrong = status + signal == 0 && pr_text_is(text_at(job, "state.current"), "FAILED");
    return pr_text_of(is_wrong ? "" : pr_intern_format("%.0f:%.0f", status, signal));
}

static void add_record(Accounting *accounting, const Record *record)
{
    Row row = record_row(record, pr_period(accounting->source)->now);
    accounting_add(accounting, &row);
}

static void add_steps(Accounting *accounting, const PrJson *job, const char *id, PrBuffer *list)
{
    Record record;
    record_clear(&record);
    record.text[FIELD_JOB_ID] = pr_text_of(pr_keep_format(accounting->source, "%s.step", id));
    record.text[FIELD_CLUSTER] = text_at(job, "cluster");
    for (const PrJson *step = pr_json_first(job, "steps"); step != NULL; step = step->next) {
        /* What a step used stands under "requested". */
        record.text[FIELD_USED] = write_tres(list, first_at(step, "tres.requested.total"), 1);
        record.value[FIELD_CPU_TIME] = cpu_time_of(step);
        add_record(accounting, &record);
    }
}

static void add_job(Accounting *accounting, const PrJson *job, PrBuffer *list)
{
    static const char *const TEXTS[FIELD_COUNT] = {[FIELD_RAW_ID] = "job_id",
                                                   [FIELD_NAME] = "name",
                                                   [FIELD_CLUSTER] = "cluster",
                                                   [FIELD_USER] = "user",
                                                   [FIELD_ACCOUNT] = "account",
                                                   [FIELD_PARTITION] = "partition",
                                                   [FIELD_STATE] = "state.current",
                                                   [FIELD_NODE_LIST] = "nodes",
                                                   [FIELD_ADMIN_COMMENT] = "comment.administrator"};
    Record record;
    record_clear(&record);
    for (size_t field = 0; field < FIELD_COUNT; field++) {
        record.text[field] = TEXTS[field] != NULL ? text_at(job, TEXTS[field]) : pr_text_of("");
    }
    const char *id = id_of(accounting->source, job);
    record.text[FIELD_JOB_ID] = pr_text_of(id);
    record.text[FIELD_EXIT_CODE] = exit_code_of(job);
    const PrJson *allocated = first_at(job, "tres.allocated");
    record.text[FIELD_ALLOCATED] =
        write_tres(list, allocated != NULL ? allocated : first_at(job, "tres.requested"), MEBIBYTE);
    record.value[FIELD_SUBMIT] = time_at(job, "time.submission");
    record.value[FIELD_ELIGIBLE] = time_at(job, "time.eligible");
    record.value[FIELD_START] = time_at(job, "time.start");
    record.value[FIELD_END] = time_at(job, "time.end");
    record.value[FIELD_ELAPSED] = pr_real(number_at(job, "time.elapsed"));
    record.value[FIELD_LIMIT_MINUTES] = pr_real(number_at(job, "time.limit"));
    record.value[FIELD_CPU_TIME] = cpu_time_of(job);
    add_record(accounting, &record);
    add_steps(accounting, job, id, list);
}

static bool add_jobs(Accounting *accounting, const PrJson *dump, PrError *error)
{
    const PrJson *jobs = pr_json_member(dump, "jobs");
    if (jobs == NULL || jobs->kind != PR_JSON_ARRAY) {
        return pr_fail(error, "%s:%lld: no list \"jobs\", as sacct --json writes", accounting->file,
                       (long long)accounting->line);
    }
    PrBuffer list = {0};
    for (const PrJson *job = jobs->child; job != NULL; job = job->next) {
        if (number_at(job, "job_id") > 0) {
            add_job(accounting, job, &list);
        } else {
            pr_skip(accounting->source, accounting->file, 0, 1, "a job without a \"job_id\"");
        }
    }
    free(list.data);
    return true;
}

bool json_read(Accounting *accounting, const PrFile *file, PrError *error)
{
    PrBuffer content = {0};
    bool ok = pr_read_file(file->path, PR_READ_TEXT, LARGEST_FILE, &content, error);
    PrJsonCursor cursor = {pr_buffer_text(&content), file->name, 1};
    while (ok && pr_json_has_next(&cursor)) {
        accounting->line = cursor.line;
        PrJson *dump = pr_json_next(&cursor, error);
        ok = dump != NULL && add_jobs(accounting, dump, error);
        pr_json_release(dump);
    }
    free(content.data);
    return ok;
}
