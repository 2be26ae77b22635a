#include "http/client.h"

#include "base/error.h"
#include "text/log.h"

static const PrHttpService DEFAULTS = {
    .connect_seconds = 10,
    .stall_seconds = 30,
    .total_seconds = 600,
    .wait_seconds = 330, /* outlasts the Hugging Face Hub's five-minute window */
    .attempts = 5,
};

enum { ASCII_DELETE = 0x7F };

bool http_is_token(const char *text)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789!#$%&'*+-.^_`|~";
    return text[0] != '\0' && text[strspn(text, ALLOWED)] == '\0';
}

static bool has_control_code(const char *text)
{
    for (const char *c = text; c != NULL && *c != '\0'; c++) {
        if (((unsigned char)*c < ' ' && *c != '\t') || *c == ASCII_DELETE) {
            return true;
        }
    }
    return false;
}

bool http_check_headers(const char *const *headers, PrError *error)
{
    for (; headers != NULL && headers[0] != NULL; headers += 2) {
        if (!http_is_token(headers[0])) {
            return error_set(error, "a header's name holds a character that is not allowed");
        }
        if (headers[1] == NULL || has_control_code(headers[1])) {
            return error_set(error, "the header %s has no value, or a control code in it",
                             headers[0]);
        }
    }
    return true;
}

static bool check_service(const PrHttpService *service, PrError *error)
{
    if (service->url == NULL) {
        return error_set(error, "no address is set for the service");
    }
    if (has_control_code(service->user) || has_control_code(service->secret) ||
        has_control_code(service->region)) {
        return error_set(error, "the credentials hold a line break or other control code; "
                                "copy them again");
    }
    if (service->auth == PR_AUTH_AWS && (service->region == NULL || service->user == NULL)) {
        return error_set(error, "signing for S3 needs an access key and a region");
    }
    return http_check_headers(service->headers, error);
}

static const char *keep_text(PrArena *arena, const char *text)
{
    return arena_copy(arena, pr_text_of(text != NULL ? text : ""));
}

static const char *const *keep_headers(PrArena *arena, const char *const *headers)
{
    size_t count = 0;
    while (headers != NULL && headers[count] != NULL) {
        count++;
    }
    const char **kept = arena_allocate(arena, count + 1, sizeof *kept);
    for (size_t i = 0; i < count; i++) {
        kept[i] = keep_text(arena, headers[i]);
    }
    return kept;
}

static double positive_or(double value, double fallback)
{
    return value > 0 ? value : fallback;
}

static PrHttpService keep_service(PrArena *arena, const PrHttpService *service)
{
    PrText url = pr_text_of(service->url);
    while (pr_text_ends(url, "/")) {
        url.size--;
    }
    return (PrHttpService){
        .url = arena_copy(arena, url),
        .auth = service->auth,
        .user = keep_text(arena, service->user),
        .secret = keep_text(arena, service->secret),
        .region = keep_text(arena, service->region),
        .headers = keep_headers(arena, service->headers),
        .connect_seconds = positive_or(service->connect_seconds, DEFAULTS.connect_seconds),
        .stall_seconds = positive_or(service->stall_seconds, DEFAULTS.stall_seconds),
        .total_seconds = positive_or(service->total_seconds, DEFAULTS.total_seconds),
        .wait_seconds = positive_or(service->wait_seconds, DEFAULTS.wait_seconds),
        .attempts = service->attempts > 0 ? service->attempts : DEFAULTS.attempts,
    };
}

static double scale_from(const char *variable)
{
    const char *text = getenv(variable);
    double scale = text != NULL ? strtod(text, NULL) : 1;
    return isfinite(scale) ? positive_or(scale, 1) : 1;
}

PrHttpClient *http_open(const PrSettings *settings, const PrHttpService *service, PrError *error)
{
    if (service->secret != NULL && service->secret[0] != '\0') {
        log_add_secret(service->secret);
    }
    if (settings->offline) {
        error_set(error, "this needs the network, and --offline forbids it");
        return NULL;
    }
    if (!check_service(service, error) || !libcurl_load(error)) {
        return NULL;
    }
    Address address;
    PrError cause;
    if (!address_parse(&address, NULL, service->url, &cause)) {
        error_set(error, "the service's endpoint is %s", cause.message);
        return NULL;
    }
    PrHttpClient *client = mem_allocate(1, sizeof *client);
    client->service = keep_service(&client->arena, service);
    client->address = address;
    client->time_scale = scale_from("PERFREPORT_HTTP_TIME_SCALE");
    client->wait_scale = scale_from("PERFREPORT_HTTP_WAIT_SCALE") * client->time_scale;
    pthread_mutex_init(&client->lock, NULL);
    return client;
}

void http_close(PrHttpClient *client)
{
    if (client == NULL) {
        return;
    }
    for (size_t i = 0; i < client->idle_count; i++) {
        libcurl.easy_cleanup(client->idle[i]);
    }
    free(client->idle);
    pthread_mutex_destroy(&client->lock);
    address_release(&client->address);
    arena_release(&client->arena);
    free(client);
}

CURL *client_borrow(PrHttpClient *client)
{
    pthread_mutex_lock(&client->lock);
    CURL *handle = client->idle_count > 0 ? client->idle[--client->idle_count] : NULL;
    pthread_mutex_unlock(&client->lock);
    if (handle == NULL && (handle = libcurl.easy_init()) == NULL) {
        mem_exhausted();
    }
    return handle;
}

void client_give_back(PrHttpClient *client, CURL *handle)
{
    /* This forgets the credentials, and keeps the connections. */
    libcurl.easy_reset(handle);
    pthread_mutex_lock(&client->lock);
    client->idle = mem_reserve(client->idle, &client->idle_capacity, client->idle_count + 1,
                               sizeof *client->idle);
    client->idle[client->idle_count++] = handle;
    pthread_mutex_unlock(&client->lock);
}
