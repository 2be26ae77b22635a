#include "hfbench/hub/api.h"

#include "hfbench/load.h"

#include <stdlib.h>

enum {
    STATUS_OK = 200,
    STATUS_UNAUTHORIZED = 401,
    STATUS_FORBIDDEN = 403,
    /* The Hub advises under 100,000 files, and lists 1,000 to a page. */
    MAX_PATHS = 1000000,
    MAX_PAGES = 2000,
    MAX_PAGES_WITHOUT_NEWS = 3,
    MAX_REPLY_BYTES = 32 << 20,
    DOWNLOAD_ATTEMPTS = 2,
    /* So that a proxy's page in place of a small file is reported as damage, and tried again. */
    SIZE_MARGIN_BYTES = 64 << 10
};

static const char *cure_for(const PrHttpReply *reply, PrText code, PrText message)
{
    if (reply->is_rate_limited) {
        return "the rate limit is used up; run again later, or with a token for a higher one";
    }
    if (pr_text_is(code, "GatedRepo")) {
        return "the dataset is gated; accept its terms on the Hub, and set HF_TOKEN";
    }
    if (pr_text_is(code, "RevisionNotFound")) {
        return "the dataset has no such revision";
    }
    if (pr_text_is(code, "EntryNotFound")) {
        return "the file is listed but missing";
    }
    if (pr_text_starts(message, "Invalid credentials")) {
        return "the token is not valid; make a new one";
    }
    if (pr_text_is(code, "RepoNotFound") || reply->status == STATUS_UNAUTHORIZED) {
        return "the dataset does not exist or is private; check its name, and set HF_TOKEN";
    }
    if (reply->status == STATUS_FORBIDDEN) {
        return "the dataset is disabled, or the token may not read it";
    }
    return "the request failed";
}

static void explain_refusal(const PrHttpReply *reply, PrError *error)
{
    PrError unused;
    PrJson *body = pr_json_parse(reply->body, NULL, &unused);
    const char *message = pr_http_header(reply, "X-Error-Message");
    message = message != NULL ? message : pr_json_text(body, "error");
    PrText code = pr_text_of(pr_http_header(reply, "X-Error-Code"));
    pr_fail(error, "%s: %s (HTTP %d%s%.200s)", reply->place,
            cure_for(reply, code, pr_text_of(message)), reply->status, message != NULL ? ": " : "",
            message != NULL ? message : "");
    pr_json_release(body);
}

/* A reply with status 200, or NULL. */
static PrHttpReply *get(const Hub *hub, const char *url, int64_t max_bytes, PrError *error)
{
    PrHttpRequest request = {.url = url, .max_bytes = max_bytes};
    PrHttpReply *reply = pr_http_send(hub->client, &request, error);
    if (reply != NULL && reply->status != STATUS_OK) {
        explain_refusal(reply, error);
        pr_http_release(reply);
        return NULL;
    }
    return reply;
}

static bool fail_as_foreign(const PrHttpReply *reply, PrError *error)
{
    return pr_fail(error,
                   "%s: the reply is not what the Hub sends; check the endpoint and any proxy",
                   reply->place);
}

const char *hub_resolve(const Hub *hub, const char *revision, PrError *error)
{
    PrBuffer url = {0};
    pr_append_format(&url, "/api/datasets/%s/revision/", hub->repo);
    pr_append_quoted(&url, pr_text_of(revision), PR_QUOTE_URL);
    pr_append(&url, pr_text_of("?expand=sha"));
    PrHttpReply *reply = get(hub, url.data, MAX_REPLY_BYTES, error);
    free(url.data);
    if (reply == NULL) {
        return NULL;
    }
    PrJson *root = pr_json_parse(reply->body, NULL, error);
    const char *commit = NULL;
    if (is_commit(pr_json_text(root, "sha"))) {
        commit = pr_intern(pr_text_of(pr_json_text(root, "sha")));
    } else {
        fail_as_foreign(reply, error);
    }
    pr_json_release(root);
    pr_http_release(reply);
    return commit;
}

/* False if the item is malformed. */
static bool take_file(const Hub *hub, const PrJson *item, const char *path, Listing *listing)
{
    const PrJson *large = pr_json_member(item, "lfs");
    const PrJson *content = large != NULL && large->kind == PR_JSON_OBJECT ? large : item;
    int64_t size = pr_json_integer(content, "size");
    if (!pr_stays_inside(pr_text_of(path))) {
        pr_skip(hub->source, hub->repo, 0, 1, "\"%.200s\" is not a path inside the dataset", path);
        return true;
    }
    if (path[0] == '.' || strstr(path, "/.") != NULL) {
        return true;
    }
    return listing_add(listing, path, pr_json_text(content, "oid"), size);
}

/* `seen` holds every path so far, as a page may repeat some. */
static bool take_page(const Hub *hub, const PrHttpReply *reply, PrDict *seen, Listing *listing,
                      PrError *error)
{
    PrJson *root = pr_json_parse(reply->body, NULL, error);
    bool ok = root != NULL && root->kind == PR_JSON_ARRAY;
    for (const PrJson *item = ok ? root->child : NULL; ok && item != NULL; item = item->next) {
        const char *path = pr_json_text(item, "path");
        const char *type = pr_json_text(item, "type");
        size_t known = pr_dict_count(seen);
        ok = path != NULL && type != NULL;
        if (ok && pr_dict_add(seen, pr_text_of(path)) == known && strcmp(type, "file") == 0 &&
            has_result_name(path)) {
            ok = take_file(hub, item, path, listing);
        }
    }
    pr_json_release(root);
    return ok || fail_as_foreign(reply, error);
}

static bool may_go_on(size_t pages, size_t pages_without_news, size_t paths, PrError *error)
{
    if (pages_without_news >= MAX_PAGES_WITHOUT_NEWS) {
        return pr_fail(error, "the list of files does not end: its pages repeat");
    }
    return (pages < MAX_PAGES && paths < MAX_PATHS) ||
           pr_fail(error, "the list of files passes the limit of %d pages or %d paths", MAX_PAGES,
                   MAX_PATHS);
}

bool hub_list(const Hub *hub, Listing *listing, PrError *error)
{
    PrDict *seen = pr_dict_create();
    char *url = pr_format("/api/datasets/%s/tree/%s?recursive=true&expand=false", hub->repo,
                          listing->commit);
    size_t pages_without_news = 0;
    bool ok = true;
    for (size_t pages = 1; ok && url != NULL; pages++) {
        size_t known = pr_dict_count(seen);
        PrHttpReply *reply = get(hub, url, MAX_REPLY_BYTES, error);
        ok = reply != NULL && take_page(hub, reply, seen, listing, error);
        pages_without_news = pr_dict_count(seen) > known ? 0 : pages_without_news + 1;
        const char *next = ok ? pr_http_next_link(reply) : NULL;
        free(url);
        url = next != NULL ? pr_copy(pr_text_of(next)) : NULL;
        ok =
            ok && (url == NULL || may_go_on(pages, pages_without_news, pr_dict_count(seen), error));
        pr_http_release(reply);
    }
    free(url);
    pr_dict_destroy(seen);
    return ok;
}

static bool check_content(const Entry *entry, PrText content, PrError *error)
{
    PrDigest *digest = entry_start_digest(entry, error);
    if (digest == NULL) {
        return false;
    }
    pr_digest_add(digest, content);
    PrDigestText found = pr_digest_close(digest);
    return (strcmp(found.hex, entry->checksum) == 0 && (int64_t)content.size == entry->size) ||
           pr_fail(error, "%s arrived damaged: its checksum is not the one listed", entry->path);
}

PrHttpReply *hub_download(const Hub *hub, const char *commit, const Entry *entry, PrError *error)
{
    PrBuffer url = {0};
    pr_append_format(&url, "/datasets/%s/resolve/%s", hub->repo, commit);
    for (PrText rest = pr_text_of(entry->path); rest.size > 0;) {
        pr_append(&url, pr_text_of("/"));
        pr_append_quoted(&url, pr_text_cut(&rest, '/'), PR_QUOTE_URL);
    }
    PrHttpReply *reply = NULL;
    for (int attempt = 0; attempt < DOWNLOAD_ATTEMPTS; attempt++) {
        reply = get(hub, url.data, entry->size + SIZE_MARGIN_BYTES, error);
        if (reply == NULL || check_content(entry, reply->body, error)) {
            break;
        }
        pr_http_release(reply);
        reply = NULL;
    }
    free(url.data);
    return reply;
}
