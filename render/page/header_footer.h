/* What can be set only once the pages are known: headers, footers and page references. */
#ifndef RENDER_PAGE_HEADER_FOOTER_H
#define RENDER_PAGE_HEADER_FOOTER_H

#include "render/page/layout.h"

void page_add(Layout *layout, Page *page, Item item);

void furnish_paper(Layout *layout, const Document *document);
void furnish_sheets(Layout *layout, const Document *document);

#endif
