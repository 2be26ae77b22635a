/* The ways in which a report's digest reaches people. */
#ifndef NOTIFY_CHANNEL_H
#define NOTIFY_CHANNEL_H

#include "config/options.h"
#include "document/document.h"

/* One report, for one [notify]. */
typedef struct Delivery {
    const Options *options;
    const char *const *targets; /* the value of the channel's key, with the team's name put in */
    size_t target_count;
    const char *identity; /* the same on every run; fit for a file name */
    const Document *document;
    const char *link; /* or NULL */
    const char *pdf;  /* a path, or NULL */
} Delivery;

typedef struct Channel {
    const char *key; /* of a [notify] */
    /* It keeps one message up to date. The others add a message each time, and queue those that
     * fail. */
    bool updates;
    bool attaches_pdf;
    /* Whether one value of the key is well formed. It is asked again once a team's name has been
     * put in. The error does not quote a secret. */
    bool (*check)(const char *target, const Options *options, PrError *error);
    /* The message holds no secret and no recipient, so that it can wait on disk. */
    bool (*compose)(const Delivery *delivery, PrBuffer *message, PrError *error);
    bool (*send)(const Delivery *delivery, PrText message, PrError *error);
} Channel;

extern const Channel WEBHOOK_CHANNEL;
extern const Channel MAIL_CHANNEL;
extern const Channel PULL_REQUEST_CHANNEL;

#endif
