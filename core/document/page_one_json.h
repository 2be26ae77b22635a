/* Page one in the JSON report, as docs/page-one.md describes it. */
#ifndef DOCUMENT_PAGE_ONE_JSON_H
#define DOCUMENT_PAGE_ONE_JSON_H

#include "document/page_one.h"

#include <perfreport/kit.h>

/* The members `page_one`, `split` and `shown_in`. */
void page_one_put_json(PrJsonWriter *writer, const PageOne *page);
void breakdown_put_json(PrJsonWriter *writer, const Breakdown *split);
void reference_put_json(PrJsonWriter *writer, const Reference *reference);

#endif
