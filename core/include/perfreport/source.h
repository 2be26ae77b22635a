/* What a plugin is asked to read, and where its results go. Part of <perfreport/plugin.h>.
 *
 * Strings passed in are borrowed for the call. What is returned lasts until `read` returns.
 * Make these calls from one thread at a time (`read` itself, or a `deliver` step), except those
 * that only ask: the options, the settings, the period and the zone. */
#ifndef PERFREPORT_SOURCE_H
#define PERFREPORT_SOURCE_H

#include "basics.h"

/* One [source] of the config, or one run of a subcommand. */
typedef struct PrSource PrSource;

/* An open table that takes rows. */
typedef struct PrTable PrTable;

typedef struct PrFile {
    const char *path; /* to open */
    const char *name; /* to show: the path, or "standard input" */
    int64_t size;     /* bytes as stored */
    bool named;       /* given by its own name, not found through a folder or a glob */
} PrFile;

typedef enum PrFileChoice {
    PR_FILES_CLAIMED, /* named files, and found ones that the plugin's probe accepts */
    PR_FILES_ALL
} PrFileChoice;

/* Rows with start <= time < end are reported on. Summaries and findings should count only those.
 * Tables with a PR_ROLE_TIME column get all rows: comparisons use the earlier ones. */
typedef struct PrPeriod {
    bool is_set; /* if not, the bounds admit every time */
    PrTime start;
    PrTime end;
    PrTime previous_start; /* the period before is [previous_start, start) */
    PrTime now;            /* --now, or the start of the run */
} PrPeriod;

typedef struct PrSettings {
    const char *source_name;
    const char *out_dir;
    bool offline;
    bool verbose;
    bool no_files; /* --dump: write no file of your own and print nothing */
} PrSettings;

/* Receives another plugin's tables in read_with. Either call may be NULL. */
typedef struct PrReceiver {
    void *context;
    /* Called once per table, before its rows. */
    bool (*open)(void *context, const char *table, const PrColumn *columns, size_t column_count,
                 PrError *error);
    /* values[column][row], borrowed for the call; text is interned. */
    bool (*rows)(void *context, const char *table, const PrValue *const *values, size_t row_count,
                 PrError *error);
} PrReceiver;

typedef struct PrSourceApi {
    /* Options by name, already validated: the user's value, else the environment's, else the
     * default. Unset gives NULL, NaN, false or no items. Durations are in seconds. */
    const char *(*option_text)(const PrSource *source, const char *name);
    double (*option_number)(const PrSource *source, const char *name);
    bool (*option_flag)(const PrSource *source, const char *name);
    const char *const *(*option_list)(const PrSource *source, const char *name, size_t *count);

    const PrSettings *(*settings)(const PrSource *source);
    const PrPeriod *(*period)(const PrSource *source);
    /* For times written without a zone. */
    const PrZone *(*zone)(const PrSource *source);

    /* The source's `path` as given, with folders and globs unexpanded. There may be none. */
    const char *const *(*paths)(const PrSource *source, size_t *count);
    /* The files under those paths, in natural order, each of which can be opened many times.
     * Fails if no path was given, or one does not exist or matches nothing. */
    bool (*files)(PrSource *source, PrFileChoice choice, const PrFile **files, size_t *count,
                  PrError *error);
    /* Counts an input that `files` did not list, such as a download. */
    void (*count_file)(PrSource *source, const char *path, int64_t size);

    /* Counts `rows` as skipped at this place. `file` may be NULL and `line` 0. The report gives
     * the total and the first few places. */
    void (*skip)(PrSource *source, const char *file, int64_t line, int64_t rows, const char *format,
                 ...) PR_PRINTF(5, 6);
    /* A remark for the data-health section. PR_WARNING and above also reach the terminal. */
    void (*note)(PrSource *source, PrSeverity severity, const char *file, int64_t line,
                 const char *format, ...) PR_PRINTF(5, 6);
    /* Adds a row to the source's `findings` table. */
    void (*finding)(PrSource *source, const PrFinding *finding);
    /* Lines for standard output. Control codes other than newline are made visible. */
    void (*print)(PrSource *source, PrText text);
    /* Progress other than reading, which the host follows itself. `total` is 0 if unknown. */
    void (*progress)(PrSource *source, const char *activity, int64_t done, int64_t total);
    /* There is nothing to report, and that is no fault. If every source says so, the run prints
     * `message`, writes nothing and exits 0. */
    void (*nothing_found)(PrSource *source, const char *message);

    /* Reads `path` through the plugin called `plugin`, or through whichever claims it if that is
     * NULL, over all time. `options` is NULL or name, value, ..., NULL. The name "timezone" sets
     * the zone, which is otherwise that of `source`. Skipped rows and notes count for `source`. */
    bool (*read_with)(PrSource *source, const char *plugin, const char *path,
                      const char *const *options, const PrReceiver *receiver, PrError *error);
    /* The name of the plugin that claims `path`, or NULL. */
    const char *(*claimant)(PrSource *source, const char *path);
    /* Records where `table` came from, for the report's appendix and JSON. */
    void (*provenance)(PrSource *source, const char *table, const char *key, const char *value);

    /* Memory that the host releases when `read` returns. Since revision 2. */
    PrArena *(*arena)(PrSource *source);
    /* Whether the user passed -q. Then print only lines that the config asks for. */
    bool (*is_quiet)(const PrSource *source);
    /* For caches: a number that changes whenever one of the source's `files` does, from when they
     * were listed. It is 0 if that cannot be promised. Any thread may call. */
    uint64_t (*stamp)(const PrSource *source, const PrFile *file);
} PrSourceApi;

/* Which of a table's rows this run uses. */
typedef enum PrDemand {
    PR_DEMAND_NONE,
    PR_DEMAND_PERIODS, /* those of the period and of the one before it */
    PR_DEMAND_ALL_TIME
} PrDemand;

typedef struct PrRowCount {
    int64_t rows;
    int64_t in_period;
    PrTime first; /* both PR_NULL_INT if the rows have no times */
    PrTime last;
} PrRowCount;

/* A table's faults, and those of the stages behind it, are the host's to report: once one has
 * occurred the add calls return false, and the plugin may stop or carry on. */
typedef struct PrTableApi {
    /* Opens a table that the descriptor declares, once. `columns` is copied; NULL means the
     * declared ones. Never returns NULL. Tables close when `read` returns; one that was never
     * opened is empty. */
    PrTable *(*open)(PrSource *source, const char *name, const PrColumn *columns, size_t count);
    /* Whether this run uses the table at all, so that costly ones can be left out. */
    bool (*is_wanted)(const PrSource *source, const char *name);
    /* A value per column. Text may be any NUL-terminated string. */
    bool (*add_row)(PrTable *table, const PrValue *row);
    /* values[column][row], for any number of rows. Text must come from `intern`. A NULL column
     * is all null. */
    bool (*add_batch)(PrTable *table, const PrValue *const *values, size_t row_count);

    /* Finer than `is_wanted`. Rows of the first table that are left out for lack of demand must be
     * counted for data health with `count_rows`. Both since revision 2. */
    PrDemand (*demand)(const PrSource *source, const char *name);
    void (*count_rows)(PrSource *source, const PrRowCount *count);
} PrTableApi;

#endif
