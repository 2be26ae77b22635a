/* The config, understood: every key, plugin and table name is checked before any input is read. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "config/variables.h"
#include "host/catalog.h"
#include "plan/request.h"
#include "plan/settings.h"

/* The keys of a [source] that no plugin may have. Plugins rely on this list never growing. */
extern const PrOption SOURCE_OPTIONS[];
/* Its other keys. A plugin's own option of the same name takes the place of one. */
extern const PrOption SOURCE_YIELDING_OPTIONS[];

typedef struct SourceCommand SourceCommand;
typedef struct TableName TableName;

typedef struct SourcePlan {
    const char *name;
    const char *title;
    const Plugin *plugin; /* NULL only if there is a failure */
    const char *failure;  /* why it cannot be read, if that is known already */
    Place place;
    Options options;
    const char **paths;
    size_t path_count;
    SourceCommand *command; /* NULL if it has none */
    const PrZone *zone;
    bool is_isolated;
    double timeout_s;
    Config report; /* its plugin's default, unless that is switched off */
    TableName *reviewed;
    size_t reviewed_count;
} SourcePlan;

typedef struct Definition Definition;
typedef struct Plan Plan;

/* What one kind of section, such as [chart], may hold. */
typedef struct SectionType {
    const char *kind;
    const PrOption *options;
    bool reads_rows; /* it takes `from` and stage lines */
    bool needs_from; /* without that it reads none, and not a source's main table */
} SectionType;

/* What a plan needs from the code that will run it. */
typedef struct Runner {
    const SectionType *const *types; /* NULL ends the list */
    /* Runs the plan on the columns that its plugins declare, without rows. Adds to *unchecked the
     * user's blocks whose columns only the data can tell. */
    bool (*rehearse)(const Plan *plan, size_t *unchecked, PrError *error);
} Runner;

/* A source's table, or a derived one. */
struct TableName {
    const SourcePlan *source;
    const char *table;
    Definition *definition; /* if set, the others are not */
};

/* One section of the config or of a default report. */
struct Definition {
    const SectionType *type;
    const char *local_name;
    const char *name;        /* in a default report, "SOURCE." comes first */
    const SourcePlan *scope; /* whose default report it is in; NULL for the user's own */
    Place place;
    Options options;
    ConfigEntry *lines; /* stage lines */
    size_t line_count;
    TableName *inputs;
    size_t input_count;
    TableName *sides; /* the further tables that its stage lines read */
    size_t side_count;
    bool is_read; /* by another definition */
    size_t index;
};

struct Plan {
    const Plan *whole; /* if this is one team's part of a plan; names are looked up there */
    const Runner *runner;
    const Request *request;
    Config config;
    Catalog *catalog;
    Settings settings;
    SourcePlan **sources;
    size_t source_count;
    size_t *reading_order;    /* indices into `sources` */
    Definition **definitions; /* in reading order */
    size_t definition_count;
    PrDict *definition_names; /* "KIND NAME", numbered as `definitions` */
};

/* Start from all zeros, and release the plan even after a failure. */
bool plan_build(Plan *plan, const Request *request, const Runner *runner, PrError *error);
/* The same in two steps. After the first, the settings hold only what [report] says. */
bool plan_read_config(Plan *plan, const Request *request, const Runner *runner, PrError *error);
bool plan_complete(Plan *plan, PrError *error);
void plan_release(Plan *plan);
/* What -D gives the user's config. */
Variables plan_variables(const Plan *plan);

/* In resolve_settings.c. Once the sources and definitions have been added. */
bool plan_resolve_settings(Plan *plan, PrError *error);
/* Only the zone and the period, for a command that must run before the rest is known. */
bool plan_resolve_period(Plan *plan, PrError *error);
/* Whether `png` in [report] names this definition. */
bool plan_is_figure(const Plan *plan, const Definition *definition);

/* In sources.c. Adds the source and reads its default report. */
bool plan_add_source(Plan *plan, const ConfigSection *section, PrError *error);
/* What can be checked only once the settings are resolved. */
bool source_plan_check(const Plan *plan, const SourcePlan *source, PrError *error);
bool source_plugin_has_option(const SourcePlan *source, const char *name);
/* The value of one of SOURCE_YIELDING_OPTIONS; NULL if it is unset, or has yielded. */
const char *source_yielding_text(const SourcePlan *source, const char *name);
/* The source will not be read, and loses its default report. */
void source_plan_fail(SourcePlan *source, const PrError *reason);
void source_plan_destroy(SourcePlan *source);

/* In definitions.c. */
bool plan_add_definition(Plan *plan, const ConfigSection *section, const SourcePlan *scope,
                         PrError *error);
bool definition_is(const Definition *definition, const char *kind);
void definition_destroy(Definition *definition);
/* NULL if there is none. */
Definition *plan_find_definition(const Plan *plan, const char *kind, const char *name);

/* In table_names.c. Looks `name` up as a definition in `scope` would. */
bool plan_find_table(const Plan *plan, const SourcePlan *scope, const char *name, TableName *found,
                     PrError *error);
/* Resolves `from` and parses the stage lines, once every definition has been added. */
bool plan_link_definition(Plan *plan, Definition *definition, PrError *error);
/* The source at the end of the chain of first inputs, or NULL. */
const SourcePlan *definition_source(const Definition *definition);

#endif
