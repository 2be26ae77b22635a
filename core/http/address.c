#include "http/address.h"

#include "base/error.h"
#include "base/memory.h"
#include "http/libcurl.h"

/* Empty if the address has no such part. */
static char *copy_part(CURLU *parsed, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    libcurl.url_get(parsed, part, &text, flags);
    char *copy = mem_copy(pr_text_of(text != NULL ? text : ""));
    libcurl.free(text);
    return copy;
}

static char *origin_of(CURLU *parsed)
{
    char *scheme = copy_part(parsed, CURLUPART_SCHEME, 0);
    char *host = copy_part(parsed, CURLUPART_HOST, 0);
    char *port = copy_part(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    char *origin = mem_format("%s://%s:%s", scheme, host, port);
    for (char *c = origin; *c != '\0'; c++) {
        if (*c >= 'A' && *c <= 'Z') {
            *c += 'a' - 'A';
        }
    }
    free(scheme);
    free(host);
    free(port);
    return origin;
}

static char *strip_to_place(CURLU *parsed)
{
    static const CURLUPart PRIVATE[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
                                        CURLUPART_FRAGMENT};
    for (size_t i = 0; i < PR_COUNT(PRIVATE); i++) {
        libcurl.url_set(parsed, PRIVATE[i], NULL, 0);
    }
    return copy_part(parsed, CURLUPART_URL, 0);
}

bool address_parse(Address *address, const char *base, const char *text, PrError *error)
{
    *address = (Address){0};
    CURLU *parsed = libcurl.url();
    if (parsed == NULL) {
        mem_exhausted();
    }
    bool ok = (base == NULL || libcurl.url_set(parsed, CURLUPART_URL, base, 0) == CURLUE_OK) &&
              libcurl.url_set(parsed, CURLUPART_URL, text, 0) == CURLUE_OK;
    if (ok) {
        address->url = copy_part(parsed, CURLUPART_URL, 0);
        address->origin = origin_of(parsed);
        address->place = strip_to_place(parsed);
        ok = address_is_secure(address) || pr_text_starts(pr_text_of(address->origin), "http://");
    }
    libcurl.url_cleanup(parsed);
    if (!ok) {
        address_release(address);
        return error_set(error, "not a valid address that starts with https:// or http://");
    }
    return true;
}

bool address_is_secure(const Address *address)
{
    return pr_text_starts(pr_text_of(address->origin), "https://");
}

void address_release(Address *address)
{
    free(address->url);
    free(address->origin);
    free(address->place);
    *address = (Address){0};
}
