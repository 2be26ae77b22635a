/* Writing an object to S3, in one request or in parts. */
#include "lib/warehouse/store/s3.h"

#include <stdlib.h>

enum { MEBIBYTE = 1 << 20, MAX_PARTS = 10000, HTTP_PRECONDITION_FAILED = 412 };

/* Sends the request that makes the object appear. */
static bool publish(const S3 *s3, S3Request request, bool *taken)
{
    S3Reply reply;
    request.only_if_new = taken != NULL;
    s3_send(s3, s3->store.context, request, &reply);
    free(reply.xml.items);
    if (taken != NULL) {
        *taken = reply.status == HTTP_PRECONDITION_FAILED;
    }
    return reply.is_success || (taken != NULL && *taken);
}

/* Returns the query that names the upload. */
static const char *begin_upload(const S3 *s3, const char *key)
{
    Context *context = s3->store.context;
    S3Reply reply;
    s3_send(s3, context, (S3Request){"POST", key, "uploads=", .body = pr_text_of("")}, &reply);
    const char *id = reply.is_success ? xml_text(reply.xml, "UploadId") : NULL;
    free(reply.xml.items);
    if (reply.is_success && id == NULL) {
        pr_fail(context->error, "%s: the store began no upload", store_place(&s3->store, key));
    }
    return id != NULL ? pr_keep_format(context->source, "uploadId=%s", s3_encode(id)) : NULL;
}

/* Returns the body that completes the upload. */
static const char *send_parts(const S3 *s3, const char *key, const char *upload, Content *content,
                              size_t part_size)
{
    Context *context = s3->store.context;
    PrBuffer parts = {0};
    bool ok = true;
    for (int number = 1; ok && content->left > 0; number++) {
        S3Request request = {
            "PUT", key,
            .query = pr_keep_format(context->source, "partNumber=%d&%s", number, upload)};
        S3Reply reply = {0};
        ok = content_next(content, part_size, &request.body) &&
             s3_send(s3, context, request, &reply) && reply.is_success;
        free(reply.xml.items);
        pr_append_format(&parts, "<Part><PartNumber>%d</PartNumber><ETag>", number);
        pr_append_quoted(&parts, pr_text_of(ok ? reply.etag : ""), PR_QUOTE_HTML);
        pr_append(&parts, pr_text_of("</ETag></Part>"));
    }
    const char *list = pr_keep_buffer(context->source, &parts);
    return ok ? pr_keep_format(context->source,
                               "<CompleteMultipartUpload>%s</CompleteMultipartUpload>", list)
              : NULL;
}

/* Parts cost money until their upload is given up. The first error stays the one to report. */
static void abandon_upload(const S3 *s3, const char *key, const char *upload)
{
    Context *context = s3->store.context;
    PrError first = *context->error;
    S3Reply reply;
    s3_send(s3, context, (S3Request){"DELETE", key, .query = upload}, &reply);
    free(reply.xml.items);
    *context->error = first;
}

static bool put_in_parts(const S3 *s3, const char *key, Content *content, size_t part_size,
                         bool *taken)
{
    const char *upload = begin_upload(s3, key);
    if (upload == NULL) {
        return false;
    }
    const char *parts = send_parts(s3, key, upload, content, part_size);
    bool ok = parts != NULL &&
              publish(s3, (S3Request){"POST", key, upload, .body = pr_text_of(parts)}, taken);
    if (!ok || (taken != NULL && *taken)) {
        abandon_upload(s3, key, upload);
    }
    return ok;
}

bool s3_put(Store *store, const char *key, Content *content, bool *taken)
{
    const S3 *s3 = (S3 *)store;
    const Context *context = store->context;
    double wanted = pr_option_number(context->source, "s3_part_size") * MEBIBYTE;
    size_t part_size = (size_t)fmax(wanted, ceil((double)content->size / MAX_PARTS));
    if (content->size > (int64_t)part_size) {
        return put_in_parts(s3, key, content, part_size, taken);
    }
    S3Request request = {"PUT", .key = key};
    return content_next(content, part_size, &request.body) && publish(s3, request, taken);
}
