#include "prometheus/query_reply.h"

#include <stdlib.h>

enum { STATUS_OK = 200, STATUS_UNAUTHORIZED = 401, STATUS_FORBIDDEN = 403, SAVED_LIMIT = 1 << 30 };

typedef struct Answer {
    Collection *collection;
    Query *query;
    const PrHttpReply *reply;
    PrTime first;
    PrTime last;
} Answer;

static bool refuse_shape(const Answer *answer, PrError *error)
{
    return pr_fail(error, "%s: the reply is not a Prometheus range result; check 'url'",
                   answer->reply->place);
}

static bool explain_failure(const Answer *answer, const PrJson *root, PrError *error)
{
    const PrHttpReply *reply = answer->reply;
    const char *reason = pr_json_text(root, "error");
    if (reply->status == STATUS_UNAUTHORIZED || reply->status == STATUS_FORBIDDEN) {
        return pr_fail(error, "%s: HTTP %d; check 'token', or 'user' and 'password'", reply->place,
                       reply->status);
    }
    if (reason != NULL) {
        return pr_fail(error, "Prometheus refused the query %.200s: %s", answer->query->expression,
                       reason);
    }
    if (reply->status == STATUS_OK) {
        return refuse_shape(answer, error);
    }
    return pr_fail(error, "%s: HTTP %d; is 'url' the server's base address?", reply->place,
                   reply->status);
}

static void show_remarks(const Answer *answer, const PrJson *first, PrSeverity severity)
{
    PrDict *shown = answer->query->warnings;
    for (const PrJson *remark = first; remark != NULL; remark = remark->next) {
        size_t count = pr_dict_count(shown);
        if (remark->text != NULL && pr_dict_add(shown, pr_text_of(remark->text)) == count) {
            pr_note(answer->collection->source, severity, NULL, 0, "Prometheus says of %.200s: %s",
                    answer->query->expression, remark->text);
        }
    }
}

static bool find_series(const Answer *answer, const PrJson *result, size_t *number, PrError *error)
{
    const Query *query = answer->query;
    SeriesName name = {.origin = query->expression, .meaning = {.kind = KIND_GAUGE}};
    for (const PrJson *item = pr_json_first(result, "metric"); item != NULL; item = item->next) {
        if (item->key == NULL || item->text == NULL || name.label_count == MAX_LABELS) {
            return refuse_shape(answer, error);
        }
        Label label = {pr_intern(pr_text_of(item->key)), pr_intern(pr_text_of(item->text))};
        if (strcmp(label.name, "__name__") == 0) {
            name.origin = label.value;
            name.meaning = metric_meaning(label.value, KIND_UNKNOWN);
        } else {
            name.labels[name.label_count++] = label;
        }
    }
    name.metric = query->name != NULL ? query->name : name.origin;
    if (!collection_find(answer->collection, &name, number, error)) {
        return false;
    }
    const char *earlier = answer->collection->series[*number].origin;
    return earlier == name.origin ||
           pr_fail(error, "both %.200s and %.200s would be called '%s'; name them apart", earlier,
                   name.origin, name.metric);
}

/* Seconds as a number, then the value as a string. */
static bool read_pair(const PrJson *pair, Point *point)
{
    return pair->count == 2 &&
           pr_parse_time(pr_text_of(pair->child->text), "epoch_s", NULL, &point->time) &&
           pr_parse_number(pr_text_of(pair->child->next->text), &point->value);
}

static bool read_result(const Answer *answer, const PrJson *result, PrError *error)
{
    Collection *collection = answer->collection;
    size_t number = 0;
    if (!find_series(answer, result, &number, error)) {
        return false;
    }
    const PrJson *native = pr_json_member(result, "histograms");
    if (native != NULL && !answer->query->is_quiet) {
        pr_skip(collection->source, NULL, 0, (int64_t)native->count,
                "%s is a native histogram; ask for its histogram_quantile()",
                collection->series[number].metric);
    }
    for (const PrJson *pair = pr_json_first(result, "values"); pair != NULL; pair = pair->next) {
        Point point = {0};
        if (!read_pair(pair, &point)) {
            return refuse_shape(answer, error);
        }
        if (point.time >= answer->first && point.time <= answer->last) {
            collection_add(collection, number, point);
            answer->query->point_count++;
        }
    }
    return true;
}

static bool read_root(const Answer *answer, const PrJson *root, PrError *error)
{
    if (answer->reply->status != STATUS_OK ||
        !pr_text_is(pr_text_of(pr_json_text(root, "status")), "success")) {
        return explain_failure(answer, root, error);
    }
    const PrJson *data = pr_json_member(root, "data");
    if (!pr_text_is(pr_text_of(pr_json_text(data, "resultType")), "matrix")) {
        return refuse_shape(answer, error);
    }
    if (!answer->query->is_quiet) {
        show_remarks(answer, pr_json_first(root, "warnings"), PR_WARNING);
        show_remarks(answer, pr_json_first(root, "infos"), PR_INFO);
    }
    bool ok = true;
    for (const PrJson *each = pr_json_first(data, "result"); ok && each != NULL;
         each = each->next) {
        ok = read_result(answer, each, error);
    }
    return ok;
}

bool query_reply_read(Collection *collection, Query *query, const PrHttpReply *reply, PrTime first,
                      PrTime last, PrError *error)
{
    Answer answer = {collection, query, reply, first, last};
    PrJson *root = pr_json_parse(reply->body, NULL, error);
    bool ok = read_root(&answer, root, error);
    pr_json_release(root);
    return ok;
}

bool query_reply_is_saved(PrText head)
{
    return pr_text_starts(pr_text_trim(head), "{") && pr_text_holds(head, "\"resultType\"") &&
           pr_text_holds(head, "\"matrix\"");
}

bool query_reply_read_saved(Collection *collection, const PrFile *file, PrError *error)
{
    PrBuffer text = {0};
    PrJson *root = pr_read_file(file->path, PR_READ_TEXT, SAVED_LIMIT, &text, error)
                       ? pr_json_parse(pr_buffer_text(&text), file->name, error)
                       : NULL;
    Query query = {.expression = pr_intern_string(pr_path_stem(file->name)),
                   .warnings = pr_dict_create()};
    PrHttpReply reply = {.status = STATUS_OK, .place = file->name};
    bool ok = root != NULL &&
              read_root(&(Answer){collection, &query, &reply, INT64_MIN, INT64_MAX}, root, error);
    pr_dict_destroy(query.warnings);
    pr_json_release(root);
    free(text.data);
    return ok;
}
