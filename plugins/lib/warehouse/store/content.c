#include "lib/warehouse/store/content.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

Content content_of_bytes(Context *context, PrText bytes)
{
    int64_t size = (int64_t)bytes.size;
    return (Content){context, size, size, .text = bytes.data, .descriptor = -1};
}

bool content_open(Context *context, const char *path, const char *hex, Content *content)
{
    *content = (Content){context, .hex = hex, .path = path};
    content->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (content->descriptor < 0 || fstat(content->descriptor, &status) != 0) {
        return pr_fail_errno(context->error, "read", path);
    }
    content->size = status.st_size;
    content->left = status.st_size;
    content->digest = pr_digest_open(PR_SHA256, context->error);
    return content->digest != NULL;
}

static bool fail_changed(const Content *content)
{
    return pr_fail(content->context->error,
                   "%s changed while it was read; ingest a run after it has ended", content->path);
}

static bool fill_buffer(Content *content, size_t size)
{
    content->buffer = pr_array_reserve(content->buffer, &content->capacity, size + 1, 1);
    for (size_t filled = 0; filled < size;) {
        ssize_t count = read(content->descriptor, content->buffer + filled, size - filled);
        if (count == 0) {
            return fail_changed(content);
        }
        if (count < 0 && errno != EINTR) {
            return pr_fail_errno(content->context->error, "read", content->path);
        }
        filled += count > 0 ? (size_t)count : 0;
    }
    pr_digest_add(content->digest, (PrText){content->buffer, size});
    return true;
}

bool content_next(Content *content, size_t most, PrText *part)
{
    size_t size = (int64_t)most < content->left ? most : (size_t)content->left;
    int64_t offset = content->size - content->left;
    content->left -= (int64_t)size;
    if (content->text != NULL) {
        *part = (PrText){content->text + offset, size};
        return true;
    }
    if (!fill_buffer(content, size)) {
        return false;
    }
    *part = (PrText){content->buffer, size};
    if (content->left > 0) {
        return true;
    }
    const char *expected = content->hex;
    content->hex = keep_hex(content->context, content->digest);
    content->digest = NULL;
    return expected == NULL || same(expected, content->hex) || fail_changed(content);
}

void content_close(Content *content)
{
    if (content->descriptor >= 0) {
        close(content->descriptor);
    }
    pr_digest_close(content->digest);
    free(content->buffer);
}

const char *hash_file(Context *context, const char *path, int64_t *size)
{
    Content content;
    PrText part;
    bool ok = content_open(context, path, NULL, &content);
    while (ok && content.hex == NULL) {
        ok = content_next(&content, CONTENT_PART, &part);
    }
    if (size != NULL) {
        *size = content.size;
    }
    content_close(&content);
    return ok ? content.hex : NULL;
}

const char *keep_hex(Context *context, PrDigest *digest)
{
    PrDigestText text = pr_digest_close(digest);
    return pr_keep(context->source, pr_text_of(text.hex));
}

const char *hash_text(Context *context, const char *text)
{
    PrDigest *digest = pr_digest_open(PR_SHA256, context->error);
    if (digest == NULL) {
        return NULL;
    }
    pr_digest_add(digest, pr_text_of(text));
    return keep_hex(context, digest);
}

const char *digest_text(Context *context, const char *text)
{
    const char *hex = hash_text(context, text);
    return hex != NULL ? pr_keep_format(context->source, DIGEST_PREFIX "%s", hex) : NULL;
}

bool is_hex(PrText text)
{
    return text.size == HEX_LENGTH && strspn(text.data, "0123456789abcdef") >= HEX_LENGTH;
}

bool is_digest(const char *text)
{
    PrText whole = pr_text_of(text);
    return pr_text_starts(whole, DIGEST_PREFIX) &&
           is_hex(pr_text_after(whole, strlen(DIGEST_PREFIX)));
}
