#include "lib/warehouse/contract/node.h"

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

static void put_canonical(PrJsonWriter *writer, const char *key, const Node *node);

static void put_children(PrJsonWriter *writer, const char *key, const Node *node)
{
    bool is_mapping = node->kind == NODE_MAPPING;
    const Node **children = NULL;
    size_t count = 0;
    for (const Node *child = node->child; child != NULL; child = child->next) {
        children = pr_array_append(children, count, sizeof(Node *));
        children[count++] = child;
    }
    if (is_mapping && count > 1) {
        qsort(children, count, sizeof(Node *), compare_keys);
    }
    pr_json_open(writer, key, is_mapping ? '{' : '[', PR_JSON_ONE_LINE);
    for (size_t i = 0; i < count; i++) {
        put_canonical(writer, is_mapping ? children[i]->key : NULL, children[i]);
    }
    pr_json_close(writer, is_mapping ? '}' : ']');
    free(children);
}

static void put_canonical(PrJsonWriter *writer, const char *key, const Node *node)
{
    int64_t whole = 0;
    if (node->kind == NODE_LIST || node->kind == NODE_MAPPING) {
        put_children(writer, key, node);
    } else if (node->kind == NODE_FLAG) {
        pr_json_put_flag(writer, key, node->number != 0);
    } else if (node->kind != NODE_NUMBER) {
        pr_json_put_text(writer, key, node->text);
    } else if (pr_parse_integer(pr_text_of(node->text), &whole)) {
        /* A seed may have more digits than a double keeps. */
        pr_json_put_integer(writer, key, whole);
    } else {
        pr_json_put_number(writer, key, node->number);
    }
}

const char *node_canonical(Context *context, const Node *node)
{
    PrJsonWriter writer = {.is_compact = true};
    put_canonical(&writer, NULL, node);
    return pr_keep_buffer(context->source, &writer.text);
}
