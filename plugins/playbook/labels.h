/* The labels of a scraped series, and the node that they name. */
#ifndef PLAYBOOK_LABELS_H
#define PLAYBOOK_LABELS_H

#include "playbook/comparison.h"

/* Of labels written `name="value",...`, which may be NULL. It is empty if there is no such label,
 * and keeps its escapes. */
PrText label_value(const char *labels, const char *name);

/* The node exporter names no node, and Prometheus knows it only by its address. This gives such
 * slices the name that node_uname_info or DCGM has for the address, or else its host part. */
void labels_name_nodes(Rows *slices);

/* "node1" is "node1.example.org" too. NULL is no node. */
bool is_same_node(const char *a, const char *b);

#endif
