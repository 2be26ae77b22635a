/* The interface between perfreport and an input plugin: all that a plugin must include.
 * <perfreport/kit.h> offers the same as plain functions.
 *
 * A plugin is a shared object NAME.so that exports one PrPlugin called perfreport_plugin. It links
 * nothing of perfreport's: every service comes through the PrHost it is handed. It keeps no state
 * in globals, since one plugin may serve several sources.
 *
 * Compatibility. Within one PR_ABI the host's tables only grow at their ends, and the structs a
 * plugin lays out do not change, so a compiled plugin runs on every later release. */
#ifndef PERFREPORT_PLUGIN_H
#define PERFREPORT_PLUGIN_H

#include "basics.h"
#include "csv.h"
#include "entities.h"
#include "findings.h"
#include "http.h"
#include "input.h"
#include "json.h"
#include "parse.h"
#include "pattern.h"
#include "source.h"
#include "stats.h"
#include "store.h"
#include "types.h"

#define PR_ABI 1
/* Raised when calls are added. A host refuses a plugin built for a later revision than its own. */
#define PR_ABI_REVISION 2

/* Valid for the life of the process. */
typedef struct PrHost {
    uint32_t abi;
    uint32_t revision;
    const char *version; /* of perfreport */
    const struct PrSourceApi *source;
    const struct PrTableApi *table;
    const struct PrMemoryApi *memory;
    const struct PrDictApi *dict;
    const struct PrTextApi *text;
    const struct PrWorkersApi *workers;
    const struct PrInputApi *input;
    const struct PrParseApi *parse;
    const struct PrCsvApi *csv;
    const struct PrJsonApi *json;
    const struct PrPatternApi *pattern;
    const struct PrHttpApi *http;
    const struct PrStoreApi *store;
    const struct PrStatsApi *stats;
    const struct PrFindingsApi *findings; /* since revision 2 */
    const struct PrEntitiesApi *entities; /* since revision 2 */
} PrHost;

typedef enum PrOptionType {
    PR_OPTION_TEXT,
    PR_OPTION_INTEGER,
    PR_OPTION_NUMBER,
    PR_OPTION_FLAG,     /* yes or no; on the command line the value may be left out */
    PR_OPTION_DURATION, /* "90", "5s", "2min", "1h"; read as seconds */
    PR_OPTION_PATH,     /* made relative to the config file */
    PR_OPTION_LIST,     /* items between commas; repeating the option adds more */
    PR_OPTION_LINES,    /* an item each time the option is given, commas and all */
    PR_OPTION_TABLES    /* a list of tables to review; "*.NAME" is every source's. See entities.h */
} PrOptionType;

/* One row drives the config key, the flag, --help and the manual. */
typedef struct PrOption {
    const char *name; /* lower case with underscores; NULL ends the table */
    PrOptionType type;
    const char *help;        /* one sentence */
    const char *fallback;    /* the default, as a user would write it; or NULL */
    const char *choices;     /* "a, b, c" if only those are allowed; or NULL */
    const char *environment; /* "A, B": the first that is not empty stands in; or NULL */
    double min;              /* for numbers and durations, if min < max */
    double max;
    bool required;
    bool secret; /* never shown or stored */
} PrOption;

/* A table the plugin may open. Every plugin also has `findings`, declared or not. */
typedef struct PrTableSpec {
    const char *name; /* NULL ends the list */
    const char *summary;
    const PrColumn *columns; /* every column it can have; NULL if only the input can tell */
    size_t column_count;
    bool bulk; /* a row per sample or event: too many for the JSON report */
} PrTableSpec;

/* The start of a file, decompressed, and as UTF-8 if it is text. Borrowed for the call. */
typedef struct PrSample {
    const char *path;
    PrText head;
    bool is_whole; /* head is all there is */
} PrSample;

typedef enum PrClaim {
    PR_CLAIM_NO,
    PR_CLAIM_GENERIC, /* readable, but any plugin that knows the content is better */
    PR_CLAIM_LIKELY,
    PR_CLAIM_SURE
} PrClaim;

/* perfreport PLUGIN NAME [OPTIONS] [ARGUMENTS]. The arguments arrive as the source's paths. */
typedef struct PrCommand {
    const char *name;      /* NULL ends the list */
    const char *arguments; /* for the usage line, as "RUN_DIR" */
    const char *summary;
    const PrOption *options; /* may be NULL */
    /* Returns the exit status. A message left in `error` is printed. */
    int (*run)(const PrHost *host, PrSource *source, PrError *error);
} PrCommand;

typedef struct PrPlugin {
    uint32_t abi; /* these three come from PR_PLUGIN_HEAD */
    uint32_t revision;
    size_t size;
    const char *name; /* the file's name without ".so" */
    const char *summary;
    const PrOption *options;   /* may be NULL */
    const PrTableSpec *tables; /* data health counts the rows and times of the first */
    /* Is this file mine? May be NULL, and may be called from several threads at once. */
    PrClaim (*probe)(const PrHost *host, const PrSample *sample);
    /* Reads one source into its tables. Returning false fails that source alone. */
    bool (*read)(const PrHost *host, PrSource *source, PrError *error);
    const PrCommand *commands; /* may be NULL */
    const char *report;        /* the default report, as config text; may be NULL */
    bool is_generic; /* `probe` says PR_CLAIM_GENERIC at most, so it need not see claimed files */
} PrPlugin;

#define PR_PLUGIN_HEAD .abi = PR_ABI, .revision = PR_ABI_REVISION, .size = sizeof(PrPlugin)

#ifdef __cplusplus
extern "C" {
#endif
extern PR_EXPORT const PrPlugin perfreport_plugin;
#ifdef __cplusplus
}
#endif

#endif
