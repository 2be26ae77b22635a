/* A child process that runs a plugin, seen from perfreport. */
#ifndef HOST_ISOLATION_CHILD_H
#define HOST_ISOLATION_CHILD_H

#include "host/isolation/wire.h"

/* The first argument of a child. The others are the numbers of its socket and its log. */
#define CHILD_ARGUMENT "--serve-plugin"

typedef struct Child Child;

/* Starts a child and sends it `request`, which is released. `plugin` names it in messages. It is
 * killed once `timeout_s` have passed. NULL on failure. */
Child *child_start(const char *plugin, Wire *request, MessageKind kind, double timeout_s,
                   PrError *error);
/* Kills it and whatever it started. Accepts NULL. */
void child_destroy(Child *child);

/* Counts the timeout anew from now. */
void child_renew_timeout(Child *child);

/* Waits for a message and sets message->in, which lasts until the next call. MESSAGE_NONE, with the
 * reason, if the child crashed, exited, hung or sent nonsense. */
MessageKind child_receive(Child *child, Wire *message, PrError *error);
/* Fails with the reason for a message that could not be understood. */
bool child_refuse_message(const Child *child, PrError *error);

/* The start of what it printed so far, on one line; NULL if it printed nothing. Interned. */
const char *child_printed(Child *child);
const char *child_printed_errors(Child *child);

#endif
