/* libcurl's functions. It brings thirty libraries with it, so it is loaded on first use. */
#ifndef HTTP_LIBCURL_H
#define HTTP_LIBCURL_H

#include <perfreport/types.h>

#include <curl/curl.h>

typedef struct Libcurl {
    __typeof__(curl_global_init) *global_init;
    __typeof__(curl_easy_init) *easy_init;
    __typeof__(curl_easy_reset) *easy_reset;
    __typeof__(curl_easy_setopt) *easy_setopt;
    __typeof__(curl_easy_perform) *easy_perform;
    __typeof__(curl_easy_cleanup) *easy_cleanup;
    __typeof__(curl_easy_strerror) *easy_strerror;
    __typeof__(curl_slist_append) *slist_append;
    __typeof__(curl_slist_free_all) *slist_free_all;
    __typeof__(curl_url) *url;
    __typeof__(curl_url_set) *url_set;
    __typeof__(curl_url_get) *url_get;
    __typeof__(curl_url_cleanup) *url_cleanup;
    __typeof__(curl_getdate) *getdate;
    __typeof__(curl_free) *free;
} Libcurl;

/* Usable once libcurl_load has succeeded. */
extern Libcurl libcurl;

/* Any thread may call, any number of times. */
bool libcurl_load(PrError *error);
/* Applies SSL_CERT_FILE and SSL_CERT_DIR. */
void libcurl_trust_from_environment(CURL *handle);

#endif
