#include "http/sigv4.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "text/quote.h"

#include <glib.h>

enum { SHA256_BYTES = 32, DAY_LENGTH = 8 };

typedef struct Pair {
    const char *name;
    const char *value;
} Pair;

typedef struct Pairs {
    Pair *items;
    size_t count;
} Pairs;

static void add_pair(PrArena *arena, Pairs *pairs, Pair pair)
{
    pairs->items = arena_append(arena, pairs->items, pairs->count, sizeof pair);
    pairs->items[pairs->count++] = pair;
}

static int compare_pairs(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->value, b->value);
}

static Pairs sorted(Pairs pairs)
{
    if (pairs.count > 1) {
        qsort(pairs.items, pairs.count, sizeof(Pair), compare_pairs);
    }
    return pairs;
}

static const char *value_of(Pairs pairs, const char *name)
{
    for (size_t i = 0; i < pairs.count; i++) {
        if (strcmp(pairs.items[i].name, name) == 0) {
            return pairs.items[i].value;
        }
    }
    return "";
}

/* The server decodes the address and encodes it again in this one way. */
static const char *encode_again(PrArena *arena, PrText encoded)
{
    char *plain = g_uri_unescape_segment(encoded.data, encoded.data + encoded.size, NULL);
    PrBuffer buffer = {0};
    quote_append(&buffer, plain != NULL ? pr_text_of(plain) : encoded, PR_QUOTE_URL);
    const char *result = arena_copy(arena, buffer_text(&buffer));
    buffer_release(&buffer);
    g_free(plain);
    return result;
}

/* What lies between "://" and the path. */
static PrText authority_of(const char *url)
{
    const char *start = strstr(url, "://") + strlen("://");
    return (PrText){start, strcspn(start, "/?#")};
}

char *sigv4_host(const char *url)
{
    PrText authority = authority_of(url);
    const char *at = memrchr(authority.data, '@', authority.size);
    return mem_copy(pr_text_after(authority, at != NULL ? (size_t)(at + 1 - authority.data) : 0));
}

static void append_path(PrArena *arena, PrBuffer *canonical, PrText path)
{
    bool ends_in_slash = path.size == 0 || pr_text_ends(path, "/");
    pr_text_cut(&path, '/');
    while (path.size > 0) {
        buffer_format(canonical, "/%s", encode_again(arena, pr_text_cut(&path, '/')));
    }
    buffer_add(canonical, ends_in_slash ? "/\n" : "\n");
}

static void append_query(PrArena *arena, PrBuffer *canonical, PrText query)
{
    Pairs parameters = {0};
    while (query.size > 0) {
        PrText parameter = pr_text_cut(&query, '&');
        const char *name = encode_again(arena, pr_text_cut(&parameter, '='));
        add_pair(arena, &parameters, (Pair){name, encode_again(arena, parameter)});
    }
    parameters = sorted(parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        const Pair *parameter = &parameters.items[i];
        buffer_format(canonical, "%s%s=%s", i > 0 ? "&" : "", parameter->name, parameter->value);
    }
    buffer_add_char(canonical, '\n');
}

static Pairs headers_to_sign(PrArena *arena, const Sigv4Request *request)
{
    Pairs headers = {0};
    for (size_t i = 0; i < request->header_count; i++) {
        PrText line = pr_text_of(request->headers[i]);
        char *name = arena_copy(arena, (PrText){line.data, strcspn(line.data, ":;")});
        for (char *c = name; *c != '\0'; c++) {
            *c = (char)pr_lower(*c);
        }
        if (strcmp(name, "host") == 0 || pr_text_starts(pr_text_of(name), "x-amz-")) {
            PrText value = pr_text_trim(pr_text_after(line, strlen(name) + 1));
            add_pair(arena, &headers, (Pair){name, arena_copy(arena, value)});
        }
    }
    return sorted(headers);
}

/* The digest of the canonical request, in hex. Release it with g_free. */
static char *digest_request(PrArena *arena, const Sigv4Request *request, Pairs headers,
                            const char *signed_names)
{
    PrText authority = authority_of(request->url);
    const char *rest = authority.data + authority.size;
    PrText target = {rest, strcspn(rest, "#")};
    PrBuffer canonical = {0};
    buffer_format(&canonical, "%s\n", request->method);
    append_path(arena, &canonical, pr_text_cut(&target, '?'));
    append_query(arena, &canonical, target);
    for (size_t i = 0; i < headers.count; i++) {
        buffer_format(&canonical, "%s:%s\n", headers.items[i].name, headers.items[i].value);
    }
    buffer_format(&canonical, "\n%s\n%s", signed_names, value_of(headers, "x-amz-content-sha256"));
    char *hex = g_compute_checksum_for_string(G_CHECKSUM_SHA256, canonical.data, -1);
    buffer_release(&canonical);
    return hex;
}

/* The key is the secret, hashed with each part of `scope` in turn. Release with g_free. */
static char *sign(const char *secret_key, const char *scope, const char *message)
{
    char *first_key = mem_format("AWS4%s", secret_key);
    guint8 digest[SHA256_BYTES];
    const guint8 *key = (const guint8 *)first_key;
    gsize size = strlen(first_key);
    for (PrText parts = pr_text_of(scope); parts.size > 0; key = digest) {
        PrText part = pr_text_cut(&parts, '/');
        GHmac *hmac = g_hmac_new(G_CHECKSUM_SHA256, key, size);
        g_hmac_update(hmac, (const guchar *)part.data, (gssize)part.size);
        size = sizeof digest;
        g_hmac_get_digest(hmac, digest, &size);
        g_hmac_unref(hmac);
    }
    char *signature = g_compute_hmac_for_string(G_CHECKSUM_SHA256, key, size, message, -1);
    free(first_key);
    return signature;
}

char *sigv4_authorization(const Sigv4Request *request)
{
    PrArena arena = {0};
    Pairs headers = headers_to_sign(&arena, request);
    PrBuffer names = {0};
    for (size_t i = 0; i < headers.count; i++) {
        buffer_format(&names, "%s%s", i > 0 ? ";" : "", headers.items[i].name);
    }
    const char *date = value_of(headers, "x-amz-date");
    char *scope = mem_format("%.*s/%s/s3/aws4_request", DAY_LENGTH, date, request->region);
    char *digest = digest_request(&arena, request, headers, names.data);
    char *message = mem_format("AWS4-HMAC-SHA256\n%s\n%s\n%s", date, scope, digest);
    char *signature = sign(request->secret_key, scope, message);
    char *value = mem_format("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%s",
                             request->access_key, scope, names.data, signature);
    g_free(signature);
    free(message);
    g_free(digest);
    free(scope);
    buffer_release(&names);
    arena_release(&arena);
    return value;
}
