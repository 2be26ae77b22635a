/* What one [notify] remembers, in a folder of its own: the findings that it has told of, in
 * told.json, and the messages that wait to be sent, in outbox-1/. The 1 is their format's version.
 */
#ifndef NOTIFY_LEDGER_H
#define NOTIFY_LEDGER_H

#include "notify/channel.h"

/* Whether any run has been noted there. */
bool ledger_exists(const char *folder);
/* Whether the document has a warning or worse that was not told of at that severity, or one that
 * was told of has recovered. Without a ledger, `trusts_statuses` takes ongoing findings as told. */
bool ledger_has_news(const char *folder, const Document *document, bool trusts_statuses);
/* Whether a later run has been here, so that this one is repeated or filled in, and out of date. */
bool ledger_is_ahead(const char *folder, const Document *document);
/* From now on exactly the document's open findings count as told. */
bool ledger_note(const char *folder, const Document *document, PrError *error);

/* Puts the message last in the outbox, which drops its oldest when it is full. */
bool ledger_queue(const char *folder, PrText message, PrError *error);
/* Sends what waits, oldest first. What could not be sent stays. */
bool ledger_send(const char *folder, const Channel *channel, const Delivery *delivery,
                 PrError *error);

#endif
