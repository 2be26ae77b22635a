#include "lib/warehouse/contract/node.h"

#include "lib/warehouse/json_text.h"

#include <stdlib.h>

const Node *node_member(const Node *node, PrText key)
{
    const Node *member = node != NULL && node->kind == NODE_MAPPING ? node->child : NULL;
    while (member != NULL && !pr_text_is(key, member->key)) {
        member = member->next;
    }
    return member;
}

const Node *node_at(const Node *node, const char *dotted_path)
{
    for (PrText rest = pr_text_of(dotted_path); rest.size > 0;) {
        node = node_member(node, pr_text_cut(&rest, '.'));
    }
    return node;
}

const char *node_text(const Node *node, const char *dotted_path)
{
    node = node_at(node, dotted_path);
    return node != NULL ? node->text : NULL;
}

const Node *node_first(const Node *node, const char *dotted_path)
{
    node = node_at(node, dotted_path);
    return node != NULL ? node->child : NULL;
}

bool node_is_true(const Node *node, const char *dotted_path)
{
    node = node_at(node, dotted_path);
    return node != NULL && node->kind == NODE_FLAG && node->number != 0;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp((*(const Node *const *)a)->key, (*(const Node *const *)b)->key);
}

static const char *canonical_children(Context *context, const Node *node)
{
    const Node **children = NULL;
    size_t count = 0;
    for (const Node *child = node->child; child != NULL; child = child->next) {
        children = pr_array_append(children, count, sizeof(Node *));
        children[count++] = child;
    }
    if (node->kind == NODE_MAPPING && count > 1) {
        qsort(children, count, sizeof(Node *), compare_keys);
    }
    PrBuffer text = {0};
    for (size_t i = 0; i < count; i++) {
        pr_append(&text, pr_text_of(i > 0 ? "," : ""));
        if (node->kind == NODE_MAPPING) {
            pr_append_format(&text, "%s:", json_string(context, children[i]->key));
        }
        pr_append(&text, pr_text_of(node_canonical(context, children[i])));
    }
    free(children);
    return keep_buffer(context, &text);
}

const char *node_canonical(Context *context, const Node *node)
{
    int64_t whole = 0;
    switch (node->kind) {
    case NODE_FLAG:
        return node->number != 0 ? "true" : "false";
    case NODE_NUMBER:
        /* A seed may have more digits than a double keeps. */
        return pr_parse_integer(pr_text_of(node->text), &whole)
                   ? keep_format(context, "%lld", (long long)whole)
                   : keep_number(context, node->number);
    case NODE_LIST:
        return keep_format(context, "[%s]", canonical_children(context, node));
    case NODE_MAPPING:
        return keep_format(context, "{%s}", canonical_children(context, node));
    default:
        return json_string(context, node->text);
    }
}
