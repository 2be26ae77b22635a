#include "http/exchange.h"

#include "base/buffer.h"
#include "base/error.h"
#include "http/sigv4.h"
#include "store/digest.h"
#include "text/text.h"
#include "time/calendar.h"

#include <time.h>

enum {
    DEFAULT_MAX_BYTES = 256 << 20,
    MAX_HEAD_BYTES = 256 << 10,
    KEPT_ERROR_BYTES = 64 << 10,
    /* Less than this in stall_seconds is a stall, so a trickle cannot hold a run up. */
    LEAST_PROGRESS_BYTES = 256
};

typedef struct Exchange {
    const PrHttpClient *client;
    const PrHttpRequest *request;
    Reply *reply;
    CURL *handle;
    struct curl_slist *headers;
    size_t head_bytes;
    int64_t body_bytes;
    bool sink_has_started;
    int64_t bytes_at_progress;
    double progress_seconds;
    Outcome outcome; /* set, with `error`, by a callback that stops the transfer */
    PrError *error;
    char curl_message[CURL_ERROR_SIZE];
} Exchange;

static double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / (double)PR_SECOND;
}

static size_t on_header(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    Exchange *exchange = context;
    exchange->head_bytes += size;
    if (exchange->head_bytes > MAX_HEAD_BYTES) {
        exchange->outcome = OUTCOME_FAILURE;
        error_set(exchange->error, "the reply's headers pass the limit of %d KiB",
                  MAX_HEAD_BYTES >> 10);
        return 0;
    }
    reply_add_line(exchange->reply, (PrText){data, size});
    return size;
}

static bool start_sink(Exchange *exchange)
{
    const PrHttpSink *sink = exchange->request->sink;
    if (sink == NULL || sink->start == NULL || exchange->sink_has_started) {
        return true;
    }
    exchange->sink_has_started = true;
    return sink->start(sink->context, exchange->error);
}

static int64_t body_limit(const Exchange *exchange)
{
    const PrHttpRequest *request = exchange->request;
    if (!reply_is_success(exchange->reply)) {
        return DEFAULT_MAX_BYTES;
    }
    if (request->max_bytes > 0) {
        return request->max_bytes;
    }
    return request->sink != NULL ? INT64_MAX : DEFAULT_MAX_BYTES;
}

static bool take_body(Exchange *exchange, PrText bytes)
{
    const PrHttpSink *sink = exchange->request->sink;
    PrBuffer *body = &exchange->reply->body;
    exchange->body_bytes += (int64_t)bytes.size;
    if (exchange->body_bytes > body_limit(exchange)) {
        return error_set(exchange->error, "the reply passes the limit of %lld bytes",
                         (long long)body_limit(exchange));
    }
    if (!reply_is_success(exchange->reply)) {
        size_t room = KEPT_ERROR_BYTES - body->size;
        bytes.size = bytes.size < room ? bytes.size : room;
    } else if (sink != NULL) {
        return start_sink(exchange) && sink->write(sink->context, bytes, exchange->error);
    }
    buffer_append(body, bytes);
    return true;
}

static size_t on_body(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    Exchange *exchange = context;
    if (!take_body(exchange, (PrText){data, size})) {
        exchange->outcome = OUTCOME_FAILURE;
        return 0;
    }
    return size;
}

/* libcurl calls this at least once a second. */
static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive;
    (void)to_send;
    Exchange *exchange = context;
    double limit = exchange->client->service.stall_seconds;
    int64_t moved = received + sent + (int64_t)exchange->head_bytes;
    double now = monotonic_seconds();
    if (moved - exchange->bytes_at_progress >= LEAST_PROGRESS_BYTES) {
        exchange->bytes_at_progress = moved;
        exchange->progress_seconds = now;
    } else if (now - exchange->progress_seconds > limit * exchange->client->time_scale) {
        exchange->outcome = OUTCOME_SETBACK;
        error_set(exchange->error, "timed out: the server stalled for %g s", limit);
        return 1;
    }
    return 0;
}

static void add_header(Exchange *exchange, const char *name, const char *value)
{
    /* libcurl takes "Name:" for a header to leave out, and "Name;" for an empty one. */
    char *line = value[0] != '\0' ? mem_format("%s: %s", name, value) : mem_format("%s;", name);
    exchange->headers = libcurl.slist_append(exchange->headers, line);
    free(line);
    if (exchange->headers == NULL) {
        mem_exhausted();
    }
}

static bool has_header(const Exchange *exchange, const char *name)
{
    for (const struct curl_slist *line = exchange->headers; line != NULL; line = line->next) {
        if (text_is_word((PrText){line->data, strcspn(line->data, ":;")}, name)) {
            return true;
        }
    }
    return false;
}

static void add_missing_headers(Exchange *exchange, const char *const *headers)
{
    for (; headers != NULL && headers[0] != NULL; headers += 2) {
        if (!has_header(exchange, headers[0])) {
            add_header(exchange, headers[0], headers[1]);
        }
    }
}

static void add_signature(Exchange *exchange)
{
    const PrHttpService *service = &exchange->client->service;
    const char **lines = NULL;
    size_t count = 0;
    for (const struct curl_slist *line = exchange->headers; line != NULL; line = line->next) {
        lines = mem_append(lines, count, sizeof *lines);
        lines[count++] = line->data;
    }
    char *value = sigv4_authorization(&(Sigv4Request){.method = exchange->request->method,
                                                      .url = exchange->reply->address.url,
                                                      .headers = lines,
                                                      .header_count = count,
                                                      .region = service->region,
                                                      .access_key = service->user,
                                                      .secret_key = service->secret});
    add_header(exchange, "Authorization", value);
    free(value);
    free(lines);
}

static bool sign_for_s3(Exchange *exchange)
{
    static const char BODY_HASH[] = "x-amz-content-sha256";
    if (!has_header(exchange, BODY_HASH)) {
        PrDigest *digest = digest_open(PR_SHA256, exchange->error);
        if (digest == NULL) {
            return false;
        }
        digest_add(digest, exchange->request->body);
        add_header(exchange, BODY_HASH, digest_close(digest).hex);
    }
    /* Both are set here, so that what is signed is what is sent. */
    char *host = sigv4_host(exchange->reply->address.url);
    PrBuffer date = {0};
    time_append(&date, time(NULL) * PR_SECOND, NULL, "%Y%m%dT%H%M%SZ");
    add_missing_headers(exchange, (const char *[]){"Host", host, "x-amz-date", date.data, NULL});
    buffer_release(&date);
    free(host);
    add_signature(exchange);
    return true;
}

/* Adds everything that only the service's own origin may see. */
static bool identify(Exchange *exchange)
{
    const PrHttpService *service = &exchange->client->service;
    add_missing_headers(exchange, exchange->request->headers);
    add_missing_headers(exchange, service->headers);
    if (service->auth == PR_AUTH_BEARER && service->secret[0] != '\0') {
        char *value = mem_format("Bearer %s", service->secret);
        add_header(exchange, "Authorization", value);
        free(value);
    } else if (service->auth == PR_AUTH_BASIC) {
        libcurl.easy_setopt(exchange->handle, CURLOPT_USERNAME, service->user);
        libcurl.easy_setopt(exchange->handle, CURLOPT_PASSWORD, service->secret);
    }
    return service->auth != PR_AUTH_AWS || sign_for_s3(exchange);
}

static void set_method(Exchange *exchange)
{
    static const char *const UNTYPED[] = {"Content-Type", "application/octet-stream", NULL};
    const PrHttpRequest *request = exchange->request;
    if (request->body.data != NULL) {
        libcurl.easy_setopt(exchange->handle, CURLOPT_POSTFIELDSIZE_LARGE,
                            (curl_off_t)request->body.size);
        libcurl.easy_setopt(exchange->handle, CURLOPT_POSTFIELDS, request->body.data);
        add_missing_headers(exchange, UNTYPED);
    }
    libcurl.easy_setopt(exchange->handle, CURLOPT_NOBODY,
                        (long)text_equal(request->method, "HEAD"));
    libcurl.easy_setopt(exchange->handle, CURLOPT_CUSTOMREQUEST, request->method);
}

static long scaled_milliseconds(const PrHttpClient *client, double seconds)
{
    return (long)fmin(ceil(seconds * client->time_scale * 1000), INT32_MAX);
}

static void set_transport(Exchange *exchange)
{
    const PrHttpClient *client = exchange->client;
    CURL *handle = exchange->handle;
    libcurl.easy_setopt(handle, CURLOPT_URL, exchange->reply->address.url);
    libcurl.easy_setopt(handle, CURLOPT_HTTPHEADER, exchange->headers);
    libcurl.easy_setopt(handle, CURLOPT_USERAGENT, "perfreport/" PERFREPORT_VERSION);
    libcurl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    libcurl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS,
                        scaled_milliseconds(client, client->service.connect_seconds));
    libcurl.easy_setopt(handle, CURLOPT_TIMEOUT_MS,
                        scaled_milliseconds(client, client->service.total_seconds));
    /* An S3 object is wanted as it was stored, even if that was compressed. */
    if (client->service.auth != PR_AUTH_AWS) {
        libcurl.easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    }
    libcurl_trust_from_environment(handle);
}

static void set_callbacks(Exchange *exchange)
{
    CURL *handle = exchange->handle;
    libcurl.easy_setopt(handle, CURLOPT_ERRORBUFFER, exchange->curl_message);
    libcurl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    libcurl.easy_setopt(handle, CURLOPT_HEADERDATA, exchange);
    libcurl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    libcurl.easy_setopt(handle, CURLOPT_WRITEDATA, exchange);
    libcurl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    libcurl.easy_setopt(handle, CURLOPT_XFERINFODATA, exchange);
    libcurl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
}

static Outcome outcome_of_fault(const Exchange *exchange, CURLcode code)
{
    switch (code) {
    case CURLE_OPERATION_TIMEDOUT:
        /* A body that used up the whole time would only do so again. */
        return exchange->body_bytes > 0 ? OUTCOME_FAILURE : OUTCOME_SETBACK;
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_BAD_CONTENT_ENCODING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return OUTCOME_SETBACK;
    default:
        return OUTCOME_FAILURE;
    }
}

static Outcome perform(Exchange *exchange)
{
    set_method(exchange);
    set_transport(exchange);
    set_callbacks(exchange);
    exchange->progress_seconds = monotonic_seconds();
    CURLcode code = libcurl.easy_perform(exchange->handle);
    if (exchange->outcome != OUTCOME_REPLY) {
        return exchange->outcome;
    }
    if (code != CURLE_OK) {
        bool has_detail = exchange->curl_message[0] != '\0';
        error_set(exchange->error, "%s%s", code == CURLE_PARTIAL_FILE ? "the reply was cut: " : "",
                  has_detail ? exchange->curl_message : libcurl.easy_strerror(code));
        return outcome_of_fault(exchange, code);
    }
    /* A sink hears of an empty body too. */
    bool ok = (!reply_is_success(exchange->reply) || start_sink(exchange)) &&
              reply_finish(exchange->reply, exchange->error);
    return ok ? OUTCOME_REPLY : OUTCOME_FAILURE;
}

Outcome exchange_run(PrHttpClient *client, const PrHttpRequest *request, Reply *reply,
                     PrError *error)
{
    Exchange exchange = {
        .client = client,
        .request = request,
        .reply = reply,
        .handle = client_borrow(client),
        .error = error,
    };
    bool is_own_origin = text_equal(reply->address.origin, client->address.origin);
    bool is_ready = !is_own_origin || identify(&exchange);
    Outcome outcome = is_ready ? perform(&exchange) : OUTCOME_FAILURE;
    client_give_back(client, exchange.handle);
    libcurl.slist_free_all(exchange.headers);
    return outcome;
}
