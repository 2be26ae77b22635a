/* Asking plugins whose a file is. */
#ifndef HOST_PROBE_H
#define HOST_PROBE_H

#include "host/catalog.h"

typedef struct Claim {
    const Plugin *plugin; /* NULL if none claims the file */
    PrClaim strength;
    bool is_empty;
    bool is_own_output; /* a JSON report or history, which nobody is asked about unless it is named
                         */
    uint64_t heading;   /* the same for files that start with the same header; never 0 */
    const char *fault;  /* why the file cannot be read or a plugin could not be asked; or NULL */
} Claim;

/* The strongest claim on each file. Plugins that are not loaded are
 * passed over. Release the array with free(). */
Claim *probe_files(const Plugin *plugins, size_t plugin_count, const PrFile *files, size_t count);

#endif
