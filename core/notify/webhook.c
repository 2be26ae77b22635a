/* A Slack-compatible incoming webhook. */
#include "base/buffer.h"
#include "base/error.h"
#include "http/client.h"
#include "http/http.h"
#include "notify/channel.h"
#include "notify/digest.h"
#include "text/log.h"
#include "text/quote.h"
#include <perfreport/kit.h>

enum {
    SHORTEST_SECRET_PATH = 12,
    ATTEMPTS = 3,
    MOST_SECONDS = 60,
    HTTP_OK = 200,
    HTTP_REDIRECT = 300
};

static bool check(const char *target, const Options *options, PrError *error)
{
    (void)options;
    return (url_is_safe(target) && pr_text_starts(pr_text_of(target), "http")) ||
           error_set(error, "a webhook's address starts with https:// and has no blanks");
}

static bool compose(const Delivery *delivery, PrBuffer *message, PrError *error)
{
    (void)error;
    PrBuffer text = {0};
    digest_append(&text, delivery->document, DIGEST_CHAT, delivery->link);
    text.data[pr_text_trim(buffer_text(&text)).size] = '\0';
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_ONE_LINE);
    pr_json_put_text(&json, "text", text.data);
    pr_json_put_flag(&json, "mrkdwn", false);
    pr_json_put_flag(&json, "unfurl_links", false);
    pr_json_close(&json, '}');
    buffer_release(&text);
    *message = json.text;
    return true;
}

/* Messages show an address without its query, and a server's answer may quote the path alone. */
static void hide_address(const Address *address)
{
    const char *path = strchr(strstr(address->place, "://") + strlen("://"), '/');
    log_add_secret(address->url);
    log_add_secret(address->place);
    /* A short path, such as /hook, is no secret, and may well be a word of the report. */
    log_add_secret(pr_text_of(path).size >= SHORTEST_SECRET_PATH ? path : NULL);
}

static bool judge(const PrHttpClient *client, const PrHttpReply *reply, PrError *error)
{
    /* Slack sends a request for a webhook that does not exist on to its home page. */
    if (!pr_text_starts(pr_text_of(reply->place), client->address.place)) {
        return error_set(error, "the webhook redirects elsewhere; check its address");
    }
    return (reply->status >= HTTP_OK && reply->status < HTTP_REDIRECT) ||
           error_set(error, "the webhook answered HTTP %d: %.100s", reply->status,
                     log_redact(reply->body.data));
}

static bool send_message(const Delivery *delivery, PrText message, PrError *error)
{
    static const char *const HEADERS[] = {"Content-Type", "application/json", NULL};
    const char *url = delivery->targets[0];
    PrHttpService service = {url, .total_seconds = MOST_SECONDS, .wait_seconds = MOST_SECONDS,
                             .attempts = ATTEMPTS};
    PrHttpClient *client = http_open(&(PrSettings){0}, &service, error);
    if (client == NULL) {
        return false;
    }
    hide_address(&client->address);
    PrHttpReply *reply =
        http_send(client, &(PrHttpRequest){"POST", url, HEADERS, .body = message}, error);
    bool ok = reply != NULL && judge(client, reply, error);
    pr_http_release(reply);
    http_close(client);
    return ok;
}

const Channel WEBHOOK_CHANNEL = {
    .key = "webhook", .check = check, .compose = compose, .send = send_message};
