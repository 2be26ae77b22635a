#include "http/libcurl.h"

#include "base/error.h"
#include "input/lazy_library.h"

#include <pthread.h>
#include <stdlib.h>

Libcurl libcurl;

static bool is_loaded;
static PrError load_error;

static void load(void)
{
    const LazySymbol symbols[] = {
        {"curl_global_init", &libcurl.global_init},
        {"curl_easy_init", &libcurl.easy_init},
        {"curl_easy_reset", &libcurl.easy_reset},
        {"curl_easy_setopt", &libcurl.easy_setopt},
        {"curl_easy_perform", &libcurl.easy_perform},
        {"curl_easy_cleanup", &libcurl.easy_cleanup},
        {"curl_easy_strerror", &libcurl.easy_strerror},
        {"curl_slist_append", &libcurl.slist_append},
        {"curl_slist_free_all", &libcurl.slist_free_all},
        {"curl_url", &libcurl.url},
        {"curl_url_set", &libcurl.url_set},
        {"curl_url_get", &libcurl.url_get},
        {"curl_url_cleanup", &libcurl.url_cleanup},
        {"curl_getdate", &libcurl.getdate},
        {"curl_free", &libcurl.free},
        {NULL, NULL},
    };
    if (lazy_library_load("libcurl.so.4", symbols, "libcurl (libcurl4)", &load_error)) {
        is_loaded = libcurl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
                    error_set(&load_error, "libcurl failed to start");
    }
}

bool libcurl_load(PrError *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!is_loaded) {
        *error = load_error;
    }
    return is_loaded;
}

static void set_from_variable(CURL *handle, CURLoption option, const char *variable)
{
    const char *value = getenv(variable);
    if (value != NULL && value[0] != '\0') {
        libcurl.easy_setopt(handle, option, value);
    }
}

void libcurl_trust_from_environment(CURL *handle)
{
    set_from_variable(handle, CURLOPT_CAINFO, "SSL_CERT_FILE");
    set_from_variable(handle, CURLOPT_CAPATH, "SSL_CERT_DIR");
}
