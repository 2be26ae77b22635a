/* YAML and JSON documents as one kind of tree. */
#ifndef LIB_WAREHOUSE_CONTRACT_NODE_H
#define LIB_WAREHOUSE_CONTRACT_NODE_H

#include "lib/warehouse/context.h"

enum { DOCUMENT_LIMIT = 1 << 20 };

typedef enum NodeKind {
    NODE_NULL,
    NODE_FLAG,
    NODE_NUMBER,
    NODE_TEXT,
    NODE_LIST,
    NODE_MAPPING
} NodeKind;

typedef struct Node {
    NodeKind kind;
    const char *key;  /* in a mapping */
    const char *text; /* of a flag, number or text, as written; else NULL */
    double number;    /* of a number; 0 or 1 for a flag; else NaN */
    int64_t line;     /* of its key, if it has one; 0 in JSON */
    size_t weight;    /* about how long it is with its aliases written out */
    struct Node *child;
    struct Node *next;
} Node;

/* Owns the nodes of any number of documents. Start from all zeros. */
typedef struct Forest {
    Node **nodes;
    size_t count;
} Forest;

/* The first document, whose `next` is the second. JSON if `name` ends in ".json". */
const Node *node_parse(Context *context, Forest *forest, const char *text, const char *name);
/* The text of a file that is at most DOCUMENT_LIMIT long. */
const char *small_file_read(Context *context, const char *path);
void forest_release(Forest *forest);

/* These accept a NULL node, and return NULL if there is no such thing. */
const Node *node_member(const Node *node, PrText key);
const Node *node_at(const Node *node, const char *dotted_path);
const char *node_text(const Node *node, const char *dotted_path);
const Node *node_first(const Node *node, const char *dotted_path);
bool node_is_true(const Node *node, const char *dotted_path);

/* JSON without blanks, with keys in byte order and numbers in their shortest form. */
const char *node_canonical(Context *context, const Node *node);

#endif
