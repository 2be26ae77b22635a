#include "lib/warehouse/store/s3.h"

#include <stdlib.h>
#include <time.h>

enum { HTTP_OK = 200, HTTP_REDIRECT = 300, HTTP_CONFLICT = 409, CONFLICT_ATTEMPTS = 5 };

const char *s3_encode(const char *text)
{
    PrBuffer encoded = {0};
    pr_append_quoted(&encoded, pr_text_of(text), PR_QUOTE_URL);
    return pr_buffer_intern(&encoded);
}

static const char *address_of(const S3 *s3, S3Request request)
{
    PrBuffer address = {0};
    pr_append_format(&address, "%s/%s", s3->endpoint, s3_encode(s3->bucket));
    const char *key = request.key != NULL ? pr_intern_format("%s%s", s3->prefix, request.key) : "";
    for (PrText rest = pr_text_of(key); rest.size > 0;) {
        pr_append(&address, pr_text_of("/"));
        pr_append_quoted(&address, pr_text_cut(&rest, '/'), PR_QUOTE_URL);
    }
    if (request.query != NULL) {
        pr_append_format(&address, "?%s", request.query);
    }
    return pr_buffer_intern(&address);
}

/* Amazon answers 409 while another conditional write of the key is under way. */
static PrHttpReply *send_past_conflicts(const S3 *s3, Context *context,
                                        const PrHttpRequest *request)
{
    for (int attempt = 1;; attempt++) {
        PrHttpReply *reply = pr_http_send(s3->client, request, context->error);
        if (reply == NULL || reply->status != HTTP_CONFLICT || attempt == CONFLICT_ATTEMPTS) {
            return reply;
        }
        pr_http_release(reply);
        nanosleep(&(struct timespec){.tv_nsec = attempt * PR_SECOND / 10}, NULL);
    }
}

static void explain(const S3 *s3, Context *context, S3Request request, const S3Reply *reply)
{
    const char *message = xml_text(reply->xml, "Message");
    bool is_about_keys = words_have("SignatureDoesNotMatch, InvalidAccessKeyId", reply->code);
    pr_fail(context->error, "%s %s/%s: HTTP %d %s%s%.200s%s", request.method, s3->store.root,
            request.key != NULL ? request.key : "", reply->status,
            reply->code != NULL ? reply->code : "without an S3 error", message != NULL ? ": " : "",
            message != NULL ? message : "",
            is_about_keys ? "; check s3_access_key and s3_secret_key" : "");
}

bool s3_send(const S3 *s3, Context *context, S3Request request, S3Reply *reply)
{
    static const char *const IF_NEW[] = {"If-None-Match", "*", NULL};
    PrHttpRequest sent = {request.method, address_of(s3, request),
                          .headers = request.only_if_new ? IF_NEW : NULL, .body = request.body,
                          .sink = request.sink};
    PrHttpReply *answer = send_past_conflicts(s3, context, &sent);
    *reply = (S3Reply){0};
    if (answer == NULL) {
        return false;
    }
    reply->status = answer->status;
    reply->etag = pr_intern_path(pr_text_of(pr_http_header(answer, "ETag")));
    reply->xml = xml_parse(answer->body);
    /* Completing an upload can fail under status 200. */
    bool has_error = xml_text(reply->xml, "Error") != NULL;
    reply->code = has_error ? xml_text(reply->xml, "Code") : NULL;
    reply->is_success = answer->status >= HTTP_OK && answer->status < HTTP_REDIRECT && !has_error;
    if (!reply->is_success) {
        explain(s3, context, request, reply);
    }
    pr_http_release(answer);
    return true;
}

/* Succeeds also if there is no such key. */
static bool send_for_key(const S3 *s3, Context *context, S3Request request, bool *found)
{
    S3Reply reply;
    s3_send(s3, context, request, &reply);
    free(reply.xml.items);
    *found = reply.is_success;
    return reply.is_success || same(reply.code, "NoSuchKey");
}

bool s3_get(const S3 *s3, Context *context, const char *key, const PrHttpSink *sink, bool *found)
{
    return send_for_key(s3, context, (S3Request){"GET", key, .sink = sink}, found);
}

static bool get(Store *store, const char *key, const PrHttpSink *sink, bool *found)
{
    return s3_get((S3 *)store, store->context, key, sink, found);
}

static bool remove_object(Store *store, const char *key)
{
    bool found = false;
    return send_for_key((S3 *)store, store->context, (S3Request){"DELETE", .key = key}, &found);
}

/* Keys that no file could have, such as the folder marks of some tools, are left out. */
static void add_entries(const S3 *s3, Xml xml, const char *prefix, Listing *listing)
{
    StoreEntry entry = {0};
    for (size_t i = 0; i < xml.count; i++) {
        const char *name = xml.items[i].name;
        PrText text = pr_text_of(xml.items[i].text);
        if (same(name, "Key") && pr_text_starts(text, prefix)) {
            entry.key = text.data + strlen(s3->prefix);
        } else if (same(name, "Size")) {
            pr_parse_integer(text, &entry.size);
        } else if (same(name, "LastModified")) {
            pr_parse_time(text, NULL, NULL, &entry.modified);
        } else if (same(name, "ETag")) {
            entry.version = text.data;
        } else if (same(name, "Contents")) {
            if (pr_stays_inside(pr_text_of(entry.key))) {
                listing->items = pr_array_append(listing->items, listing->count, sizeof entry);
                listing->items[listing->count++] = entry;
            }
            entry = (StoreEntry){0};
        }
    }
}

/* *token says where the page starts, and then where the next does; it is NULL at either end. */
static bool list_page(const S3 *s3, const char *prefix, const char **token, Listing *listing)
{
    Context *context = s3->store.context;
    const char *query = pr_intern_format("list-type=2&prefix=%s", s3_encode(prefix));
    if (*token != NULL) {
        query = pr_intern_format("continuation-token=%s&%s", s3_encode(*token), query);
    }
    S3Reply reply;
    bool ok = s3_send(s3, context, (S3Request){"GET", .query = query}, &reply) && reply.is_success;
    bool has_more = same(xml_text(reply.xml, "IsTruncated"), "true");
    const char *next = has_more ? xml_text(reply.xml, "NextContinuationToken") : NULL;
    if (ok && (xml_text(reply.xml, "ListBucketResult") == NULL || (has_more && next == NULL) ||
               same(next, *token))) {
        ok = pr_fail(context->error, "%s: the reply is not a whole S3 listing", s3->store.root);
    }
    add_entries(s3, reply.xml, prefix, listing);
    *token = next;
    free(reply.xml.items);
    return ok;
}

static bool list(Store *store, const char *prefix, Listing *listing)
{
    const S3 *s3 = (S3 *)store;
    const char *whole = pr_intern_format("%s%s", s3->prefix, prefix);
    const char *token = NULL;
    bool ok = true;
    do {
        ok = list_page(s3, whole, &token, listing);
    } while (ok && token != NULL);
    return ok;
}

static void close_s3(Store *store)
{
    pr_http_close(((S3 *)store)->client);
    free(store);
}

static PrHttpClient *open_client(Context *context, const char *root)
{
    const char *token = option(context, "s3_session_token");
    const char *const headers[] = {"x-amz-security-token", token, NULL};
    PrHttpService service = {
        option(context, "s3_endpoint"),   PR_AUTH_AWS,
        option(context, "s3_access_key"), option(context, "s3_secret_key"),
        option(context, "s3_region"),     .headers = token != NULL ? headers : NULL};
    if (service.url == NULL) {
        pr_fail(context->error,
                "%s needs s3_endpoint or AWS_ENDPOINT_URL; Amazon's is "
                "https://s3.REGION.amazonaws.com",
                root);
        return NULL;
    }
    if (service.user == NULL || service.secret == NULL) {
        pr_fail(context->error,
                "%s needs s3_access_key and s3_secret_key, or AWS_ACCESS_KEY_ID and "
                "AWS_SECRET_ACCESS_KEY",
                root);
        return NULL;
    }
    return pr_http_open(pr_settings(context->source), &service, context->error);
}

Store *s3_open(Context *context, const char *root)
{
    const char *path = without_final_slashes(context, root + strlen("s3://"));
    if (!pr_stays_inside(pr_text_of(path))) {
        pr_fail(context->error, "'%s' is not s3://BUCKET or s3://BUCKET/PREFIX", root);
        return NULL;
    }
    PrHttpClient *client = open_client(context, root);
    if (client == NULL) {
        return NULL;
    }
    S3 *s3 = pr_allocate(1, sizeof *s3);
    s3->store = (Store){context,       pr_intern_format("s3://%s", path),
                        NULL,          s3_put,
                        get,           list,
                        remove_object, s3_localize,
                        close_s3};
    s3->client = client;
    s3->endpoint = without_final_slashes(context, option(context, "s3_endpoint"));
    PrText rest = pr_text_of(pr_intern_format("%s/", path));
    s3->bucket = pr_intern_path(pr_text_cut(&rest, '/'));
    s3->prefix = pr_intern_path(rest);
    return &s3->store;
}
