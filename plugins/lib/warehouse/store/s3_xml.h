/* The XML of S3's replies, as a flat list of elements. */
#ifndef LIB_WAREHOUSE_STORE_S3_XML_H
#define LIB_WAREHOUSE_STORE_S3_XML_H

#include "lib/warehouse/context.h"

typedef struct XmlElement {
    const char *name;
    const char *text;
} XmlElement;

/* In the order in which they end, so the root is last. Release `items` with free(). */
typedef struct Xml {
    XmlElement *items;
    size_t count;
} Xml;

/* Empty unless `body` is well-formed XML without a DOCTYPE. */
Xml xml_parse(PrText body);
/* The text of the first element of that name, or NULL. */
const char *xml_text(Xml xml, const char *name);

#endif
