/* Running a plugin over one source. */
#ifndef HOST_SOURCE_H
#define HOST_SOURCE_H

#include "base/background.h"
#include "config/options.h"
#include "entities/relations.h"
#include "host/catalog.h"
#include "host/invalid_text.h"
#include "host/record.h"
#include "input/paths.h"
#include "table/table.h"

/* Where a source's tables go. */
typedef struct Listener {
    void *context;
    bool (*wants)(void *context, const char *table);
    /* Called once for each table that the plugin opens. `schema` lasts until the source ends. */
    bool (*open)(void *context, const char *table, const Schema *schema, Sink *sink,
                 PrError *error);
    /* Takes what the plugin prints. NULL leaves it to standard output. */
    void (*print)(void *context, PrText text);
    /* NULL if a table that is wanted is wanted whole. */
    PrDemand (*demand)(void *context, const char *table);
} Listener;

enum { DEFAULT_TIMEOUT_S = 3600 };

/* Everything is borrowed. */
typedef struct SourceSetup {
    Catalog *catalog;
    const Plugin *plugin;
    const Options *options;
    const char *const *paths;
    size_t path_count;
    PrSettings settings;
    PrPeriod period;
    const PrZone *zone;
    Listener listener;      /* all zeros if nothing takes the tables */
    bool is_isolated;       /* even if the plugin is in this process; one that is not always is */
    double timeout_s;       /* when isolated */
    Relations *relations;   /* of all sources, which this one adds to; may be NULL */
    const PrReview *review; /* NULL unless this is the review */
    Background *earlier;    /* the source before, if that may still be being read */
} SourceSetup;

/* Call before touching what sources share: the graph, the relations or the catalog. */
void source_await_turn(const SourceSetup *setup);

/* Calls the plugin's `read`, and adds what happened to `record`. Fails if the plugin did, if it
 * misused a table, or if the listener did. */
bool source_read(const SourceSetup *setup, SourceRecord *record, PrError *error);

/* Runs a subcommand of a plugin that is in this process, and returns its exit status. */
int source_run_command(const SourceSetup *setup, const PrCommand *command, SourceRecord *record,
                       PrError *error);

/* For the files that implement the plugin's calls. */
struct PrSource {
    const SourceSetup *setup;
    SourceRecord *record;
    size_t depth; /* how many read_with calls this one is inside */
    PrArena arena;
    PrArena answers; /* of `related`, which any thread may call */
    PathList found;
    bool has_listed;
    PathList claimed; /* and `all`: what each PrFileChoice leaves of those found */
    PathList all;
    Suspects suspects;
    PrTable **tables;
    size_t table_count;
    bool has_fault;
    PrError fault; /* the first of a table or the listener */
};

/* source_read, inside `depth` read_with calls. */
bool source_read_at_depth(const SourceSetup *setup, size_t depth, SourceRecord *record,
                          PrError *error);
/* The contract is that of PrSourceApi.print. */
void source_print(const SourceSetup *setup, PrText text);

#endif
