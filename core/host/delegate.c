/* One plugin reading a file through another. */
#include "base/intern.h"
#include "config/period.h"
#include "host/probe.h"
#include "host/source.h"
#include "host/source_calls.h"
#include "time/calendar.h"

typedef struct Relay {
    const PrReceiver *receiver;
    const char *table;
} Relay;

typedef struct Delegation {
    const PrReceiver *receiver;
    PrArena relays;
} Delegation;

static bool relay_rows(void *context, const Batch *batch, PrError *error)
{
    const Relay *relay = context;
    const PrReceiver *receiver = relay->receiver;
    return receiver->rows == NULL ||
           receiver->rows(receiver->context, relay->table, batch->columns, batch->rows, error);
}

static bool relay_open(void *context, const char *table, const Schema *schema, Sink *sink,
                       PrError *error)
{
    Delegation *delegation = context;
    const PrReceiver *receiver = delegation->receiver;
    Relay *relay = arena_allocate(&delegation->relays, 1, sizeof *relay);
    *relay = (Relay){receiver, table};
    *sink = (Sink){relay, relay_rows};
    return receiver->open == NULL ||
           receiver->open(receiver->context, table, schema->columns, schema->count, error);
}

static bool relay_wants(void *context, const char *table)
{
    (void)context;
    (void)table;
    return true;
}

const char *source_claimant(PrSource *source, const char *path)
{
    source_await_turn(source->setup);
    size_t count = 0;
    const Plugin *plugins = catalog_load_all(source->setup->catalog, &count);
    Claim *claim = probe_files(plugins, count, &(PrFile){.path = path, .name = path}, 1);
    const char *name = claim->plugin != NULL ? claim->plugin->name : NULL;
    free(claim);
    return name;
}

static bool set_options(Options *options, SourceSetup *setup, const char *const *pairs,
                        PrError *error)
{
    const Plugin *plugin = setup->plugin;
    const char *zone = NULL;
    ConfigSection section = {.kind = plugin->name};
    for (; pairs != NULL && pairs[0] != NULL && pairs[1] != NULL; pairs += 2) {
        ConfigEntry entry = {intern_string(pairs[0]), .value = intern_path(pr_text_of(pairs[1]))};
        if (strcmp(pairs[0], "timezone") == 0) {
            zone = pairs[1];
        } else {
            config_add_entry(&section, &entry);
        }
    }
    options_declare(options, plugin->descriptor->options);
    bool ok = (zone == NULL || zone_find(zone, &setup->zone, error)) &&
              options_set_all(options, &section, error) &&
              options_complete(options, (Place){0}, error);
    free(section.entries);
    return ok;
}

bool source_read_with(PrSource *source, const char *plugin, const char *path,
                      const char *const *options, const PrReceiver *receiver, PrError *error)
{
    source_await_turn(source->setup);
    plugin = plugin != NULL ? plugin : source_claimant(source, path);
    if (plugin == NULL) {
        return error_set(error, "%s: no plugin recognises this file", path);
    }
    Options values = {0};
    Delegation delegation = {.receiver = receiver};
    SourceSetup setup = *source->setup;
    setup.plugin = catalog_load(setup.catalog, plugin, error);
    setup.options = &values;
    setup.paths = &path;
    setup.path_count = 1;
    setup.settings.no_files = true;
    setup.listener = (Listener){&delegation, relay_wants, .open = relay_open};
    setup.is_isolated = false;
    setup.review = NULL;
    setup.timeout_s = setup.timeout_s > 0 ? setup.timeout_s : DEFAULT_TIMEOUT_S;
    bool ok = setup.plugin != NULL && set_options(&values, &setup, options, error) &&
              period_parse(NULL, setup.period.now, setup.zone, &setup.period, error) &&
              source_read_at_depth(&setup, source->depth + 1, source->record, error);
    arena_release(&delegation.relays);
    options_release(&values);
    return ok;
}
