#include "notify/smtp.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "http/libcurl.h"

#include <glib.h>

enum { CONNECT_SECONDS = 10, TOTAL_SECONDS = 180 };

bool smtp_check_url(const char *url, PrError *error)
{
    return g_regex_match_simple("^smtps?://[][\\w.:-]+/?\\z", url, G_REGEX_RAW, 0) ||
           error_set(error, "write the mail server as smtp://HOST:PORT or smtps://HOST:PORT, and "
                            "give a login in smtp_user and smtp_password");
}

static size_t give_bytes(char *bytes, size_t one, size_t room, void *context)
{
    PrText *rest = context;
    size_t size = MIN(one * room, rest->size);
    memcpy(bytes, rest->data, size);
    *rest = pr_text_after(*rest, size);
    return size;
}

/* This machine's own server seldom has a certificate for "localhost", and needs none. */
static long tls_wanted(const SmtpMail *mail)
{
    if (g_regex_match_simple("^smtp://(localhost|127(\\.\\d+){3}|\\[::1\\])(:\\d+)?/?\\z",
                             mail->url, G_REGEX_RAW, 0)) {
        return CURLUSESSL_NONE;
    }
    return mail->user != NULL ? CURLUSESSL_ALL : CURLUSESSL_TRY;
}

static void set_options(CURL *handle, const SmtpMail *mail, PrText *rest)
{
    libcurl.easy_setopt(handle, CURLOPT_URL, mail->url);
    libcurl.easy_setopt(handle, CURLOPT_PROXY, "");
    libcurl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    libcurl.easy_setopt(handle, CURLOPT_TIMEOUT, (long)TOTAL_SECONDS);
    libcurl.easy_setopt(handle, CURLOPT_USE_SSL, tls_wanted(mail));
    libcurl_trust_from_environment(handle);
    if (mail->user != NULL) {
        libcurl.easy_setopt(handle, CURLOPT_USERNAME, mail->user);
        libcurl.easy_setopt(handle, CURLOPT_PASSWORD, mail->password);
    }
    libcurl.easy_setopt(handle, CURLOPT_MAIL_FROM, intern_format("<%s>", mail->sender));
    libcurl.easy_setopt(handle, CURLOPT_UPLOAD, 1L);
    libcurl.easy_setopt(handle, CURLOPT_READFUNCTION, give_bytes);
    libcurl.easy_setopt(handle, CURLOPT_READDATA, rest);
}

bool smtp_send(const SmtpMail *mail, PrError *error)
{
    if (!libcurl_load(error)) {
        return false;
    }
    CURL *handle = libcurl.easy_init();
    struct curl_slist *recipients = NULL;
    for (size_t i = 0; i < mail->recipient_count; i++) {
        recipients = libcurl.slist_append(recipients, intern_format("<%s>", mail->recipients[i]));
    }
    if (handle == NULL || recipients == NULL) {
        mem_exhausted();
    }
    char detail[CURL_ERROR_SIZE] = "";
    PrText rest = mail->message;
    set_options(handle, mail, &rest);
    libcurl.easy_setopt(handle, CURLOPT_MAIL_RCPT, recipients);
    libcurl.easy_setopt(handle, CURLOPT_ERRORBUFFER, detail);
    CURLcode code = libcurl.easy_perform(handle);
    libcurl.easy_cleanup(handle);
    libcurl.slist_free_all(recipients);
    return code == CURLE_OK || error_set(error, "%s: %s", mail->url,
                                         detail[0] != '\0' ? detail : libcurl.easy_strerror(code));
}
