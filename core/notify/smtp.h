/* Handing one message to a mail server, through libcurl. */
#ifndef NOTIFY_SMTP_H
#define NOTIFY_SMTP_H

#include <perfreport/types.h>

typedef struct SmtpMail {
    const char *url;  /* smtp://HOST[:PORT] or smtps://HOST[:PORT] */
    const char *user; /* NULL if the server asks for none */
    const char *password;
    const char *sender;
    const char *const *recipients;
    size_t recipient_count;
    PrText message; /* with its headers */
} SmtpMail;

bool smtp_check_url(const char *url, PrError *error);
/* A password goes only over TLS, or to this machine. */
bool smtp_send(const SmtpMail *mail, PrError *error);

#endif
