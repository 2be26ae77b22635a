#include "ghbalance/github/objects.h"

static const char *const USED_MEMBERS[] = {
    "total_count", "workflow_runs", "jobs",        "id",         "name",          "path",
    "workflow_id", "run_number",    "run_attempt", "event",      "status",        "conclusion",
    "head_branch", "head_sha",      "head_commit", "author",     "pull_requests", "number",
    "html_url",    "created_at",    "updated_at",  "started_at", "completed_at",  "workflows",
};

static bool is_used(const char *key)
{
    for (size_t i = 0; i < PR_COUNT(USED_MEMBERS); i++) {
        if (strcmp(key, USED_MEMBERS[i]) == 0) {
            return true;
        }
    }
    return false;
}

void objects_copy(PrJsonWriter *json, const char *key, const PrJson *value)
{
    bool is_object = value->kind == PR_JSON_OBJECT;
    if (value->kind == PR_JSON_NUMBER) {
        pr_json_put_integer(json, key, value->integer);
    } else if (!is_object && value->kind != PR_JSON_ARRAY) {
        pr_json_put_text(json, key, value->text);
    } else {
        pr_json_open(json, key, is_object ? '{' : '[', PR_JSON_LINE_EACH);
        for (const PrJson *child = value->child; child != NULL; child = child->next) {
            if (!is_object || is_used(child->key)) {
                objects_copy(json, child->key, child);
            }
        }
        pr_json_close(json, is_object ? '}' : ']');
    }
}

static const char *text_of(const PrJson *object, const char *key)
{
    return pr_intern_string(pr_json_text(object, key));
}

static PrTime time_of(const PrJson *object, const char *key)
{
    return time_or_null(pr_text_of(pr_json_text(object, key)), NULL);
}

static bool is_completed(const PrJson *object)
{
    return pr_text_is(pr_text_of(pr_json_text(object, "status")), "completed");
}

ListedRun objects_run(const PrJson *object)
{
    ListedRun listed = {.id = pr_json_integer(object, "id"),
                        .workflow_id = pr_json_integer(object, "workflow_id"),
                        .attempts = pr_json_integer(object, "run_attempt")};
    listed.run = (Run){
        .key = pr_intern_format("%lld", (long long)listed.id),
        .workflow = text_of(object, "name"),
        .branch = text_of(object, "head_branch"),
        .event = text_of(object, "event"),
        .commit = text_of(object, "head_sha"),
        .author = text_of(pr_json_member(pr_json_member(object, "head_commit"), "author"), "name"),
        .url = text_of(object, "html_url"),
        .number = pr_json_integer(object, "run_number"),
        .pull_request = pr_json_integer(pr_json_first(object, "pull_requests"), "number"),
        .created = time_of(object, "created_at"),
    };
    if (is_completed(object)) {
        listed.state = pr_intern_format("%lld %lld", (long long)listed.attempts,
                                        (long long)time_of(object, "updated_at"));
    }
    return listed;
}

Job objects_job(const PrJson *object, const Run *run)
{
    Job job = job_unknown();
    job.run = *run;
    job.id = pr_json_integer(object, "id");
    job.run_attempt = pr_json_integer(object, "run_attempt");
    job.name = text_of(object, "name");
    job.conclusion = text_of(object, "conclusion");
    job.url = text_of(object, "html_url");
    job.created = time_of(object, "created_at");
    job.started = time_of(object, "started_at");
    job.completed = time_of(object, "completed_at");
    job.log = is_completed(object) ? LOG_NOT_FETCHED : LOG_NONE;
    if (job.url == NULL && run->url != NULL) {
        job.url = pr_intern_format("%s/job/%lld", run->url, (long long)job.id);
    }
    /* A job that waits for a runner has a start time already, which means nothing. */
    if (pr_text_is(pr_text_of(pr_json_text(object, "status")), "queued")) {
        job.started = PR_NULL_INT;
    }
    return job;
}
