/* Amazon's Signature Version 4, for S3. libcurl's own signing is wrong in the versions that RHEL 9,
 * Ubuntu 22.04 and Debian 13 ship, each in another way. */
#ifndef HTTP_SIGV4_H
#define HTTP_SIGV4_H

#include <perfreport/types.h>

typedef struct Sigv4Request {
    const char *method;
    const char *url; /* whole, and percent-encoded */
    /* "Name: value". Host, x-amz-date and x-amz-content-sha256 must be among them. Those that start
     * with x-amz- are signed, and Host. */
    const char *const *headers;
    size_t header_count;
    const char *region;
    const char *access_key;
    const char *secret_key;
} Sigv4Request;

/* The value of the Host header for `url`. The caller frees it. */
char *sigv4_host(const char *url);
/* The value of the Authorization header. The caller frees it. */
char *sigv4_authorization(const Sigv4Request *request);

#endif
