/* A reply's status line, headers and body. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/address.h"

#include <perfreport/http.h>

typedef struct Reply {
    PrHttpReply shown; /* first, so that the two share an address */
    Address address;
    Address next;     /* from the Link header, or all zeros */
    PrBuffer headers; /* name, NUL, value, NUL, ... */
    PrBuffer body;
} Reply;

/* Takes over `address`. */
Reply *reply_create(Address address);
/* Takes one line of the head. A status line drops the interim reply before it. */
void reply_add_line(Reply *reply, PrText line);
/* Fills in the rest of `shown`, and `next`, once everything has arrived. */
bool reply_finish(Reply *reply, PrError *error);
bool reply_is_success(const Reply *reply);

/* The contracts of these are those of PrHttpApi. */
void http_release(PrHttpReply *reply);
const char *http_header(const PrHttpReply *reply, const char *name);
const char *http_next_link(const PrHttpReply *reply);

/* The target of the entry with rel="next" in a Link header; its data is NULL if there is none. */
PrText link_find_next(PrText header);

#endif
