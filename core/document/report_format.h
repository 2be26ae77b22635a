/* What marks a JSON report and an entry of the history, for their writers and their reader. */
#ifndef DOCUMENT_REPORT_FORMAT_H
#define DOCUMENT_REPORT_FORMAT_H

#define REPORT_FORMAT_NAME "perfreport"
#define HISTORY_FORMAT_NAME "perfreport-history"

/* Members may be added within a version. It is raised when one is removed or changes meaning. */
enum { REPORT_FORMAT_VERSION = 2, HISTORY_FORMAT_VERSION = 1 };

#endif
