/* Building the tree, from libyaml's events or the host's JSON. */
#include "lib/warehouse/contract/node.h"

#include <stdlib.h>
#include <yaml.h>

enum { MAX_DEPTH = 40, MAX_WEIGHT = 4 * DOCUMENT_LIMIT };

typedef struct Reader {
    Context *context;
    Forest *forest;
    const char *name;
    yaml_parser_t parser;
    yaml_event_t event;
    PrDict *anchor_names;
    const Node **anchors;
    size_t anchor_capacity;
} Reader;

static Node *add_node(Forest *forest)
{
    Node *node = pr_allocate(1, sizeof *node);
    node->number = NAN;
    node->weight = 1;
    forest->nodes = pr_array_append(forest->nodes, forest->count, sizeof(Node *));
    forest->nodes[forest->count++] = node;
    return node;
}

void forest_release(Forest *forest)
{
    for (size_t i = 0; i < forest->count; i++) {
        free(forest->nodes[i]);
    }
    free(forest->nodes);
}

static bool refuse(const Reader *reader, int64_t line, const char *cause)
{
    return pr_fail(reader->context->error, "%s:%lld: %s", reader->name, (long long)line, cause);
}

static bool advance(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) != 0 ||
           refuse(reader, (int64_t)parser->problem_mark.line + 1,
                  pr_keep_format(reader->context->source, "not valid YAML: %s",
                                 parser->problem != NULL ? parser->problem : "unreadable"));
}

static void read_scalar(const Reader *reader, Node *node)
{
    const yaml_event_t *event = &reader->event;
    PrText text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    double number = NAN;
    node->kind = NODE_TEXT;
    node->text = pr_intern(text);
    node->weight += text.size;
    if (event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || event->data.scalar.tag != NULL) {
        return;
    }
    if (text.size == 0 || words_have("~, null, Null, NULL", node->text)) {
        node->kind = NODE_NULL;
        node->text = NULL;
    } else if (words_have("true, True, TRUE, false, False, FALSE", node->text)) {
        node->kind = NODE_FLAG;
        node->number = text.data[0] == 't' || text.data[0] == 'T';
    } else if (pr_parse_number(text, &number) && isfinite(number)) {
        node->kind = NODE_NUMBER;
        node->number = number;
    }
}

static Node *read_node(Reader *reader, int depth);

static Node *read_member(Reader *reader, PrDict *keys, int depth)
{
    const Node *key = read_node(reader, depth);
    if (key == NULL) {
        return NULL;
    }
    size_t known = pr_dict_count(keys);
    if (key->text == NULL || same(key->text, "<<")) {
        refuse(reader, key->line, "a key must be a plain name; merges with << are not read");
        return NULL;
    }
    if (pr_dict_add(keys, pr_text_of(key->text)) < known) {
        refuse(reader, key->line,
               pr_keep_format(reader->context->source, "the key '%s' is given twice", key->text));
        return NULL;
    }
    Node *member = advance(reader) ? read_node(reader, depth) : NULL;
    if (member != NULL) {
        member->key = key->text;
        member->line = key->line;
        member->weight += key->weight;
    }
    return member;
}

static bool read_children(Reader *reader, Node *parent, int depth)
{
    if (depth > MAX_DEPTH) {
        return refuse(reader, parent->line, "nested deeper than the limit of 40");
    }
    PrDict *keys = pr_dict_create();
    Node **tail = &parent->child;
    bool ok = advance(reader);
    while (ok && reader->event.type != YAML_MAPPING_END_EVENT &&
           reader->event.type != YAML_SEQUENCE_END_EVENT) {
        *tail = parent->kind == NODE_MAPPING ? read_member(reader, keys, depth + 1)
                                             : read_node(reader, depth + 1);
        ok = *tail != NULL && advance(reader);
        if (ok) {
            parent->weight += (*tail)->weight;
            tail = &(*tail)->next;
            ok = parent->weight <= MAX_WEIGHT ||
                 refuse(reader, parent->line, "its aliases expand beyond the limit of 4 MiB");
        }
    }
    pr_dict_destroy(keys);
    return ok;
}

static bool read_alias(const Reader *reader, Node *node)
{
    PrText name = pr_text_of((const char *)reader->event.data.alias.anchor);
    size_t number = pr_dict_find(reader->anchor_names, name);
    if (number == PR_NOT_FOUND) {
        return refuse(reader, node->line, "an alias without an anchor before it");
    }
    int64_t line = node->line;
    *node = *reader->anchors[number];
    node->line = line;
    node->key = NULL;
    node->next = NULL;
    return true;
}

static void set_anchor(Reader *reader, const char *name, const Node *node)
{
    size_t number = pr_dict_add(reader->anchor_names, pr_text_of(name));
    reader->anchors =
        pr_array_reserve(reader->anchors, &reader->anchor_capacity, number + 1, sizeof(Node *));
    reader->anchors[number] = node;
}

/* Reads from the current event, and stops at the node's last. */
static Node *read_node(Reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    Node *node = add_node(reader->forest);
    node->line = (int64_t)event->start_mark.line + 1;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(reader, node) ? node : NULL;
    }
    /* Every kind of event that starts a node has its anchor in this place. */
    const char *anchor =
        pr_keep(reader->context->source, pr_text_of((const char *)event->data.scalar.anchor));
    if (event->type == YAML_SCALAR_EVENT) {
        read_scalar(reader, node);
    } else {
        node->kind = event->type == YAML_MAPPING_START_EVENT ? NODE_MAPPING : NODE_LIST;
        if (!read_children(reader, node, depth)) {
            return NULL;
        }
    }
    if (anchor[0] != '\0') {
        set_anchor(reader, anchor, node);
    }
    return node;
}

static const Node *read_documents(Reader *reader)
{
    Node *first = NULL;
    Node **tail = &first;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            if (first == NULL) {
                refuse(reader, 1, "the document is empty");
            }
            return first;
        }
        if (reader->event.type == YAML_DOCUMENT_START_EVENT) {
            Node *document = advance(reader) ? read_node(reader, 0) : NULL;
            if (document == NULL) {
                return NULL;
            }
            if (document->kind != NODE_NULL) {
                *tail = document;
                tail = &document->next;
            }
        }
    }
    return NULL;
}

static Node *from_json(Context *context, Forest *forest, const PrJson *value)
{
    static const NodeKind KINDS[] = {
        [PR_JSON_NULL] = NODE_NULL,   [PR_JSON_BOOL] = NODE_FLAG,  [PR_JSON_NUMBER] = NODE_NUMBER,
        [PR_JSON_STRING] = NODE_TEXT, [PR_JSON_ARRAY] = NODE_LIST, [PR_JSON_OBJECT] = NODE_MAPPING};
    Node *node = add_node(forest);
    node->kind = KINDS[value->kind];
    node->key = value->key != NULL ? pr_intern(pr_text_of(value->key)) : NULL;
    node->text = value->text != NULL ? pr_intern(pr_text_of(value->text)) : NULL;
    node->number = value->number;
    Node **tail = &node->child;
    for (const PrJson *child = value->child; child != NULL; child = child->next) {
        *tail = from_json(context, forest, child);
        tail = &(*tail)->next;
    }
    return node;
}

const Node *node_parse(Context *context, Forest *forest, const char *text, const char *name)
{
    if (pr_text_ends(pr_text_of(name), ".json")) {
        PrJson *root = pr_json_parse(pr_text_of(text), name, context->error);
        const Node *node = root != NULL ? from_json(context, forest, root) : NULL;
        pr_json_release(root);
        return node;
    }
    Reader reader = {context, forest, name, .anchor_names = pr_dict_create()};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    const Node *first = read_documents(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    pr_dict_destroy(reader.anchor_names);
    free(reader.anchors);
    return first;
}

const char *small_file_read(Context *context, const char *path)
{
    PrBuffer content = {0};
    bool ok = pr_read_file(path, PR_READ_TEXT, DOCUMENT_LIMIT, &content, context->error);
    size_t size = content.size;
    const char *text = pr_keep_buffer(context->source, &content);
    ok = ok && (strlen(text) == size ||
                pr_fail(context->error, "%s: it holds a NUL, so is not text", path));
    return ok ? text : NULL;
}
