/* One comment on a GitHub pull request, found again by the marker that it starts with. */
#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "notify/channel.h"
#include "notify/digest.h"
#include <perfreport/kit.h>

#include <glib.h>
#include <inttypes.h>

enum { MOST_PAGES = 100, MOST_SECONDS = 60, HTTP_OK = 200, HTTP_REDIRECT = 300 };

static bool check(const char *target, const Options *options, PrError *error)
{
    (void)options;
    return g_regex_match_simple("^\\w[\\w-]*/(?!\\.+#)[\\w.-]+#\\d+\\z", target, G_REGEX_RAW, 0) ||
           error_set(error, "write the pull request as OWNER/REPO#NUMBER, not '%s'", target);
}

static const char *marker_of(const Delivery *delivery)
{
    return intern_format("<!-- perfreport %s -->\n", delivery->identity);
}

static bool compose(const Delivery *delivery, PrBuffer *message, PrError *error)
{
    (void)error;
    buffer_add(message, marker_of(delivery));
    digest_append(message, delivery->document, DIGEST_MARKDOWN, delivery->link);
    return true;
}

/* `attempts` is 0 for the usual number. */
static PrHttpReply *ask(const Delivery *delivery, const PrHttpRequest *request, int attempts,
                        PrError *error)
{
    static const char *const HEADERS[] = {"Accept", "application/vnd.github+json", "Content-Type",
                                          "application/json", NULL};
    PrHttpService service = {options_text(delivery->options, "api_url"),
                             PR_AUTH_BEARER,
                             .secret = options_text(delivery->options, "token"),
                             .headers = HEADERS,
                             .total_seconds = MOST_SECONDS,
                             .wait_seconds = MOST_SECONDS,
                             .attempts = attempts};
    PrHttpClient *client = pr_http_open(&(PrSettings){0}, &service, error);
    PrHttpReply *reply = client != NULL ? pr_http_send(client, request, error) : NULL;
    pr_http_close(client);
    if (reply != NULL && (reply->status < HTTP_OK || reply->status >= HTTP_REDIRECT)) {
        error_set(error, "%s: HTTP %d; the token must be allowed to write to pull requests",
                  reply->place, reply->status);
        pr_http_release(reply);
        return NULL;
    }
    return reply;
}

/* *id stays PR_NULL_INT if there is no such comment. */
static bool find_comment(const Delivery *delivery, const char *comments, int64_t *id,
                         PrError *error)
{
    const char *url = intern_format("%s?per_page=100", comments);
    for (int page = 0; url != NULL && *id == PR_NULL_INT && page < MOST_PAGES; page++) {
        PrHttpReply *reply = ask(delivery, &(PrHttpRequest){.url = url}, 0, error);
        PrJson *list = reply != NULL ? pr_json_parse(reply->body, reply->place, error) : NULL;
        url = list != NULL ? intern_string(pr_http_next_link(reply)) : NULL;
        pr_http_release(reply);
        if (list == NULL) {
            return false;
        }
        for (const PrJson *comment = list->child; comment != NULL; comment = comment->next) {
            if (pr_text_starts(pr_text_of(pr_json_text(comment, "body")), marker_of(delivery))) {
                *id = pr_json_integer(comment, "id");
            }
        }
        pr_json_release(list);
    }
    return true;
}

static bool needs_attention(const Document *document)
{
    FindingCounts counts = document_count_findings(document);
    return counts.open[PR_WARNING] + counts.open[PR_CRITICAL] > 0;
}

/* A comment that exists is always updated, or it would tell of trouble that has been mended. */
static bool send_message(const Delivery *delivery, PrText message, PrError *error)
{
    if (options_text(delivery->options, "token") == NULL) {
        return error_set(error, "a pull request needs GITHUB_TOKEN or 'token'");
    }
    PrText number = pr_text_of(delivery->targets[0]);
    const char *issues = intern_format("/repos/%s/issues", intern(pr_text_cut(&number, '#')));
    const char *comments = intern_format("%s/%s/comments", issues, number.data);
    int64_t id = PR_NULL_INT;
    if (!find_comment(delivery, comments, &id, error)) {
        return false;
    }
    bool is_first = id == PR_NULL_INT;
    if (is_first && !needs_attention(delivery->document) &&
        strcmp(options_text(delivery->options, "when"), "new") == 0) {
        return true;
    }
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(&json, "body", message.data);
    pr_json_close(&json, '}');
    PrHttpRequest request = {is_first ? "POST" : "PATCH",
                             is_first ? comments
                                      : intern_format("%s/comments/%" PRId64, issues, id),
                             .body = buffer_text(&json.text)};
    /* A repeated POST could leave two comments. */
    PrHttpReply *reply = ask(delivery, &request, is_first ? 1 : 0, error);
    bool ok = reply != NULL;
    pr_http_release(reply);
    buffer_release(&json.text);
    return ok;
}

const Channel PULL_REQUEST_CHANNEL = {.key = "pull_request",
                                      .updates = true,
                                      .check = check,
                                      .compose = compose,
                                      .send = send_message};
