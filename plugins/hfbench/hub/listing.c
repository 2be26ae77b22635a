#include "hfbench/hub/listing.h"

#include <stdlib.h>

enum { SHA1_DIGITS = 40, SHA256_DIGITS = 64 };

static bool is_digest(const char *text, size_t digits)
{
    return text != NULL && strspn(text, "0123456789abcdef") == digits && text[digits] == '\0';
}

bool is_commit(const char *text)
{
    return is_digest(text, SHA1_DIGITS);
}

bool listing_add(Listing *listing, const char *path, const char *checksum, int64_t size)
{
    if (path == NULL || size < 0 ||
        !(is_digest(checksum, SHA1_DIGITS) || is_digest(checksum, SHA256_DIGITS))) {
        return false;
    }
    listing->entries = pr_array_append(listing->entries, listing->count, sizeof(Entry));
    listing->entries[listing->count++] = (Entry){
        .path = pr_intern(pr_text_of(path)),
        .checksum = pr_intern(pr_text_of(checksum)),
        .size = size,
    };
    return true;
}

void listing_release(Listing *listing)
{
    free(listing->entries);
    *listing = (Listing){0};
}

PrDigest *entry_start_digest(const Entry *entry, PrError *error)
{
    bool is_blob = strlen(entry->checksum) == SHA1_DIGITS;
    PrDigest *digest = pr_digest_open(is_blob ? PR_SHA1 : PR_SHA256, error);
    if (digest != NULL && is_blob) {
        char *header = pr_format("blob %lld", (long long)entry->size);
        pr_digest_add(digest, (PrText){header, strlen(header) + 1});
        free(header);
    }
    return digest;
}
