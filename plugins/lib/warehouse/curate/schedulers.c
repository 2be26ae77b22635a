#include "lib/warehouse/curate/schedulers.h"

#include "lib/warehouse/curate/metadata.h"

#include <stdlib.h>

enum { FILE_LIMIT = 1 << 30, HEAD_SIZE = 8192, MAX_PAIRS = 8 };

/* Hands over an event and the `pairs` of a name and a text that have one; a NULL name ends them. */
static bool emit(Context *context, const RecordFile *file, PrTime time, const char *event,
                 const char *const (*pairs)[2])
{
    if (time == PR_NULL_INT) {
        return true;
    }
    Field fields[MAX_PAIRS] = {{"time", pr_text_of(keep_time(context, time, NULL))},
                               {"event", pr_text_of(event)}};
    Record record = {fields, .count = 2};
    for (; (*pairs)[0] != NULL; pairs++) {
        if (pr_text_of((*pairs)[1]).size > 0) {
            fields[record.count++] = (Field){(*pairs)[0], pr_text_of((*pairs)[1])};
        }
    }
    const char *fault = NULL;
    bool ok = file->take(file->reader, &record, &fault);
    if (fault != NULL) {
        pr_skip(context->source, file->path, 0, 1, "%s", fault);
    }
    return ok;
}

static void warn_unread(Context *context, const RecordFile *file, const PrError *cause)
{
    pr_note(context->source, PR_WARNING, NULL, 0,
            "%s is stored, but not all of it is in the tables: %s", file->path, cause->message);
}

/* The columns of the slurm plugin's table `runs` that are used. */
enum { JOB, PARTITION, STATE, SUBMIT, START, END, GPUS, JOB_COLUMN_COUNT };
static const char *const JOB_COLUMNS[] = {"job",   "partition", "state", "submit",
                                          "start", "end",       "gpus"};

typedef struct Jobs {
    Context *context;
    const RecordFile *file;
    size_t columns[JOB_COLUMN_COUNT];
    bool has_failed;
} Jobs;

static bool find_job_columns(void *argument, const char *table, const PrColumn *columns,
                             size_t count, PrError *error)
{
    Jobs *jobs = argument;
    for (size_t i = 0; same(table, "runs") && i < JOB_COLUMN_COUNT; i++) {
        size_t at = 0;
        while (at < count && !same(columns[at].name, JOB_COLUMNS[i])) {
            at++;
        }
        if (at == count) {
            return pr_fail(error, "the slurm plugin gives no column '%s'", JOB_COLUMNS[i]);
        }
        jobs->columns[i] = at;
    }
    return true;
}

static bool take_jobs(void *argument, const char *table, const PrValue *const *values, size_t count,
                      PrError *error)
{
    Jobs *jobs = argument;
    Context *context = jobs->context;
    for (size_t row = 0; same(table, "runs") && !jobs->has_failed && row < count; row++) {
        PrValue job[JOB_COLUMN_COUNT];
        for (size_t i = 0; i < JOB_COLUMN_COUNT; i++) {
            job[i] = values[jobs->columns[i]][row];
        }
        const char *const pairs[][2] = {
            {"reason", job[STATE].text},
            {"job_uid", job[JOB].text},
            {"queue", job[PARTITION].text},
            {"gpus", isnan(job[GPUS].real) ? NULL : keep_number(context, job[GPUS].real)},
            {NULL, NULL}};
        jobs->has_failed =
            !emit(context, jobs->file, job[SUBMIT].integer, "submitted", pairs + 1) ||
            !emit(context, jobs->file, job[START].integer, "started", pairs + 1) ||
            !emit(context, jobs->file, job[END].integer, "finished", pairs);
    }
    return !jobs->has_failed || pr_fail(error, "%s", context->error->message);
}

bool sacct_read(Context *context, const RecordFile *file, const char *zone)
{
    Jobs jobs = {context, .file = file};
    PrError cause;
    if (!pr_read_with(context->source, "slurm", file->path,
                      (const char *[]){"timezone", zone, NULL},
                      &(PrReceiver){&jobs, find_job_columns, take_jobs}, &cause)) {
        warn_unread(context, file, &cause);
    }
    return !jobs.has_failed;
}

bool is_kubernetes_events(const char *path)
{
    char bytes[HEAD_SIZE];
    PrError ignored;
    PrStream *stream = pr_stream_open(path, PR_READ_TEXT, &ignored);
    if (stream == NULL) {
        return false;
    }
    PrText head = {bytes, pr_stream_read(stream, bytes, sizeof bytes)};
    pr_stream_close(stream, NULL);
    return pr_text_holds(head, "\"involvedObject\"") ||
           (pr_text_holds(head, "\"regarding\"") && pr_text_holds(head, "events.k8s.io"));
}

/* What the events say of one pod's wait. */
typedef struct Pod {
    const char *id;
    PrTime first_refusal; /* by the scheduler */
    PrTime last_refusal;
    PrTime scheduled;
} Pod;

typedef struct Cluster {
    Context *context;
    const RecordFile *file;
    PrDict *ids; /* numbers `pods` */
    Pod *pods;
    size_t count;
} Cluster;

static const char *first_text(const PrJson *object, const char *keys)
{
    for (PrText rest = pr_text_of(keys); rest.size > 0;) {
        const char *text = pr_json_text(object, pr_intern(pr_text_cut(&rest, ' ')));
        if (text != NULL) {
            return text;
        }
    }
    return NULL;
}

static PrTime time_at(const PrJson *object, const char *keys, PrTime otherwise)
{
    PrTime time = 0;
    return parse_moment(pr_text_of(first_text(object, keys)), NULL, &time) ? time : otherwise;
}

static PrTime earlier(PrTime known, PrTime time)
{
    return known == PR_NULL_INT || time < known ? time : known;
}

static void follow_pod(Cluster *cluster, const char *id, const char *reason, PrTime first,
                       PrTime last)
{
    size_t number = pr_dict_add(cluster->ids, pr_text_of(id));
    if (number == cluster->count) {
        cluster->pods = pr_array_append(cluster->pods, cluster->count, sizeof(Pod));
        cluster->pods[cluster->count++] =
            (Pod){pr_intern_string(id), PR_NULL_INT, PR_NULL_INT, PR_NULL_INT};
    }
    Pod *pod = &cluster->pods[number];
    if (same(reason, "Scheduled")) {
        pod->scheduled = earlier(pod->scheduled, first);
    } else {
        pod->first_refusal = earlier(pod->first_refusal, first);
        pod->last_refusal = last > pod->last_refusal ? last : pod->last_refusal;
    }
}

/* In the form of the core API, or of events.k8s.io. One that recurred is given for its first and
 * its last time. */
static bool take_event(Cluster *cluster, const PrJson *event)
{
    const PrJson *object = pr_json_member(event, "involvedObject");
    object = object != NULL ? object : pr_json_member(event, "regarding");
    const char *reason = pr_json_text(event, "reason");
    PrTime first =
        time_at(event, "firstTimestamp deprecatedFirstTimestamp eventTime lastTimestamp",
                time_at(pr_json_member(event, "metadata"), "creationTimestamp", PR_NULL_INT));
    PrTime last = time_at(pr_json_member(event, "series"), "lastObservedTime",
                          time_at(event, "lastTimestamp deprecatedLastTimestamp", first));
    if (first == PR_NULL_INT || pr_text_of(reason).size == 0) {
        pr_skip(cluster->context->source, cluster->file->path, 0, 1,
                "an event lacks its time or its reason");
        return true;
    }
    const char *id = first_text(object, "uid name");
    bool is_pod = same(pr_json_text(object, "kind"), "Pod");
    bool is_node = same(pr_json_text(object, "kind"), "Node");
    if (id != NULL && words_have("FailedScheduling, Scheduled", reason)) {
        follow_pod(cluster, id, reason, first, last);
    }
    const char *const pairs[][2] = {
        {"job_uid", is_node ? NULL : id},
        {"pod_uid", is_pod ? id : NULL},
        {"node_name", is_node ? pr_json_text(object, "name")
                              : pr_json_text(pr_json_member(event, "source"), "host")},
        {"message", first_text(event, "message note")},
        {NULL, NULL}};
    return emit(cluster->context, cluster->file, first, reason, pairs) &&
           (last <= first || emit(cluster->context, cluster->file, last, reason, pairs));
}

/* A pod waits from the scheduler's first word on it. If it was never placed, nothing is known past
 * the last. */
static bool add_wait(const Cluster *cluster, const Pod *pod)
{
    const char *const pairs[][2] = {{"job_uid", pod->id}, {"pod_uid", pod->id}, {NULL, NULL}};
    bool is_placed = pod->scheduled != PR_NULL_INT;
    PrTime submitted = is_placed ? earlier(pod->first_refusal, pod->scheduled) : pod->first_refusal;
    return emit(cluster->context, cluster->file, submitted, "submitted", pairs) &&
           emit(cluster->context, cluster->file, is_placed ? pod->scheduled : pod->last_refusal,
                is_placed ? "started" : "last_seen", pairs);
}

/* A list, or with --watch one event after another. */
static bool take_value(Cluster *cluster, const PrJson *root)
{
    const PrJson *list = root->kind == PR_JSON_ARRAY ? root : pr_json_member(root, "items");
    bool ok = list != NULL || take_event(cluster, root);
    for (const PrJson *item = list != NULL ? list->child : NULL; ok && item != NULL;
         item = item->next) {
        ok = take_event(cluster, item);
    }
    return ok;
}

bool kubernetes_events_read(Context *context, const RecordFile *file)
{
    Cluster cluster = {context, file, .ids = pr_dict_create()};
    PrBuffer text = {0};
    PrError cause;
    bool is_sound = pr_read_file(file->path, PR_READ_TEXT, FILE_LIMIT, &text, &cause);
    PrJsonCursor cursor = {pr_buffer_text(&text), file->path, 1};
    bool ok = true;
    while (ok && is_sound && pr_json_has_next(&cursor)) {
        PrJson *root = pr_json_next(&cursor, &cause);
        is_sound = root != NULL;
        ok = root == NULL || take_value(&cluster, root);
        pr_json_release(root);
    }
    if (!is_sound) {
        warn_unread(context, file, &cause);
    }
    for (size_t i = 0; ok && i < cluster.count; i++) {
        ok = add_wait(&cluster, &cluster.pods[i]);
    }
    free(cluster.pods);
    free(text.data);
    pr_dict_destroy(cluster.ids);
    return ok;
}
