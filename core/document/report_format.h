/* What marks a JSON report, for its writer and its reader. */
#ifndef DOCUMENT_REPORT_FORMAT_H
#define DOCUMENT_REPORT_FORMAT_H

#define REPORT_FORMAT_NAME "perfreport"

/* Members may be added within a version. It is raised when one is removed or changes meaning. */
enum { REPORT_FORMAT_VERSION = 1 };

#endif
