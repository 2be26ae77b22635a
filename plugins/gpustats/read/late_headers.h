/* Finding the columns that a header far down a log adds, before `samples` is opened. The figures
 * and findings use such columns whether or not they are found here. */
#ifndef GPUSTATS_READ_LATE_HEADERS_H
#define GPUSTATS_READ_LATE_HEADERS_H

#include "logs.h"

/* Which logs are searched. That means reading them twice. */
typedef enum HeaderSearch {
    SEARCH_NONE,
    SEARCH_CHANGED, /* those whose last row does not fit their first header */
    SEARCH_ALL
} HeaderSearch;

HeaderSearch choose_header_search(const Options *options, const Logs *logs);
/* Adds to the logs' `fields`. */
bool find_late_headers(const Options *options, HeaderSearch search, Logs *logs, PrError *error);

#endif
