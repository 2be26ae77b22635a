/* Web addresses, read by the parser that libcurl itself connects with. */
#ifndef HTTP_ADDRESS_H
#define HTTP_ADDRESS_H

#include <perfreport/types.h>

typedef struct Address {
    char *url;
    char *origin; /* scheme://host:port in lower case */
    char *place;  /* for messages: without user, password or query */
} Address;

/* Reads `text`, which may be relative if `base` is not NULL. Only http and https are accepted.
 * The error does not quote the text, which may hold a signature. Needs libcurl loaded. */
bool address_parse(Address *address, const char *base, const char *text, PrError *error);
bool address_is_secure(const Address *address);
/* Leaves it all zeros, and accepts that. */
void address_release(Address *address);

#endif
