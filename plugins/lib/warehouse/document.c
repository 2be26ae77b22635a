#include "lib/warehouse/document.h"

enum { FORMAT_VERSION = 1 };

PrJsonWriter document_begin(void)
{
    PrJsonWriter writer = {0};
    pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(&writer, "format_version", FORMAT_VERSION);
    return writer;
}

const char *document_end(Context *context, PrJsonWriter *writer)
{
    pr_json_close(writer, '}');
    pr_append_string(&writer->text, "\n");
    return pr_keep_buffer(context->source, &writer->text);
}

PrJson *document_parse(Context *context, const char *text, const char *name)
{
    PrJson *root = pr_json_parse(pr_text_of(text), name, context->error);
    if (root == NULL || pr_json_integer(root, "format_version") == FORMAT_VERSION) {
        return root;
    }
    const PrJson *version = pr_json_member(root, "format_version");
    pr_fail(context->error, "%s has format version %s, and this perfreport reads version %d", name,
            version != NULL && version->text != NULL ? version->text : "none", FORMAT_VERSION);
    pr_json_release(root);
    return NULL;
}
