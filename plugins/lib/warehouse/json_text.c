#include "lib/warehouse/json_text.h"

enum { FORMAT_VERSION = 1 };

const char *json_string(Context *context, const char *text)
{
    if (text == NULL) {
        return "null";
    }
    PrBuffer quoted = {0};
    pr_append_quoted(&quoted, pr_text_of(text), PR_QUOTE_JSON);
    return keep_buffer(context, &quoted);
}

PrJson *json_document(Context *context, const char *text, const char *name)
{
    PrJson *root = pr_json_parse(pr_text_of(text), name, context->error);
    if (root == NULL || pr_json_integer(root, "format_version") == FORMAT_VERSION) {
        return root;
    }
    const PrJson *version = pr_json_member(root, "format_version");
    fail(context, "%s has format version %s, and this perfreport reads version %d", name,
         version != NULL && version->text != NULL ? version->text : "none", FORMAT_VERSION);
    pr_json_release(root);
    return NULL;
}
