/* Page one as a message. Text from the data stays text, and mentions nobody. */
#ifndef NOTIFY_DIGEST_H
#define NOTIFY_DIGEST_H

#include "document/document.h"

typedef enum DigestForm {
    DIGEST_CHAT,     /* short, in Slack's escaping and without markup */
    DIGEST_MARKDOWN, /* for GitHub */
    DIGEST_PLAIN,
    DIGEST_HTML
} DigestForm;

/* The verdict and the report's title. Interned. */
const char *digest_subject(const Document *document);
/* `link` is the report's safe address, or NULL. */
void digest_append(PrBuffer *text, const Document *document, DigestForm form, const char *link);

#endif
