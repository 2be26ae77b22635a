/* What the command line asks for, and the exit statuses. */
#ifndef PLAN_REQUEST_H
#define PLAN_REQUEST_H

#include "config/config.h"
#include "document/mark.h"

typedef enum Status {
    STATUS_OK = 0,
    STATUS_NO_REPORT = 1,
    STATUS_USAGE = 2,
    STATUS_PARTIAL = 3,
    STATUS_FINDING = 4
} Status;

typedef struct Request {
    const char *config_path;
    const char *plugin;
    const char **paths;
    size_t path_count;
    const char **plugin_folders;
    size_t plugin_folder_count;
    ConfigSection defines; /* -D, with the names' case kept */
    ConfigSection flags;   /* --KEY VALUE, for [report] or a source */
    const char *now;
    const char *dump;
    bool check;
    bool strict;
    bool offline;
    bool verbose;
    bool has_fail_on;
    PrSeverity fail_on;
    const Mark *const *marks; /* the types of chart that can be drawn; NULL ends the list */
} Request;

#endif
