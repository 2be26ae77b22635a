#include "host/probe.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/workers.h"
#include "host/executable/description.h"
#include "host/isolation/remote.h"
#include "host/services.h"
#include "input/encoding.h"
#include "input/folder.h"
#include "input/input.h"
#include "input/report_files.h"
#include "text/log.h"
#include <perfreport/kit.h>

typedef struct Probing {
    const Plugin *plugins;
    size_t plugin_count;
    const PrFile *files;
    Claim *claims;
    PrBuffer *heads; /* one for each worker */
} Probing;

/* A first line with a digit first, or a bracket, is data and tells nothing about the columns. */
static uint64_t hash_heading(PrText head)
{
    PrText line = pr_text_trim(pr_text_cut(&head, '\n'));
    if (line.size > 0 && strchr("0123456789[{", line.data[0]) != NULL) {
        line.size = 0;
    }
    return hash_bytes(line) | 1;
}

/* Files such as .env and .gitignore would pass for tables, so a hidden one must be named as data.
 */
static bool may_be_any_table(const PrFile *file)
{
    static const char *const EXTENSIONS[] = {".csv", ".tsv", ".json", ".ndjson", ".parquet"};
    bool may = file->named || !path_is_hidden(file->name);
    for (size_t i = 0; !may && i < PR_COUNT(EXTENSIONS); i++) {
        may = strstr(pr_path_name(file->name), EXTENSIONS[i]) != NULL;
    }
    return may;
}

/* Text that cannot be read as it stands gets its cure named; other binary files are nobody's. */
static const char *find_obstacle(const PrFile *file, PrText head)
{
    const char *obstacle = encoding_obstacle(head);
    bool is_worth_telling = obstacle != NULL && (file->named || !pr_text_starts(head, "PK"));
    return is_worth_telling ? intern_format("cannot read %s: %s", file->name, obstacle) : NULL;
}

/* On a tie, a site's plugin knows better. */
static void ask_executables(const Probing *probing, const PrFile *file, PrText head, Claim *best)
{
    for (size_t i = 0; i < probing->plugin_count; i++) {
        const Plugin *plugin = &probing->plugins[i];
        PrClaim strength = plugin->description != NULL
                               ? description_claim(plugin->description, file->name, head)
                               : PR_CLAIM_NO;
        if (strength > PR_CLAIM_NO && strength >= best->strength) {
            best->plugin = plugin;
            best->strength = strength;
        }
    }
}

static bool probe_file(void *context, size_t item, size_t worker, PrError *error)
{
    const Probing *probing = context;
    Claim *best = &probing->claims[item];
    const PrFile *file = &probing->files[item];
    PrSample sample = {0};
    if (!input_read_head(file->path, &probing->heads[worker], &sample, error)) {
        best->fault = intern_string(error->message);
        return true;
    }
    best->heading = hash_heading(sample.head);
    best->is_empty = sample.is_whole && pr_text_trim(sample.head).size == 0;
    best->is_own_output = !file->named && report_files_is_own_json(sample.head);
    if (best->is_own_output) {
        return true;
    }
    for (size_t i = 0; i < probing->plugin_count && best->strength < PR_CLAIM_SURE; i++) {
        const PrPlugin *descriptor = probing->plugins[i].descriptor;
        if (descriptor == NULL || descriptor->probe == NULL ||
            (descriptor->is_generic && best->plugin != NULL)) {
            continue;
        }
        PrClaim strength = descriptor->probe(&HOST_SERVICES, &sample);
        if (strength > best->strength && (strength > PR_CLAIM_GENERIC || may_be_any_table(file))) {
            best->plugin = &probing->plugins[i];
            best->strength = strength;
        }
    }
    ask_executables(probing, file, sample.head, best);
    best->fault = best->plugin == NULL ? find_obstacle(file, sample.head) : NULL;
    return true;
}

/* A plugin that fails here claims nothing more, and the run goes on. */
static void probe_remotely(const Plugin *plugin, const PrFile *files, size_t count, Claim *best)
{
    PrClaim *claims = mem_allocate(count, sizeof *claims);
    PrError error;
    const char *failure = NULL;
    if (!remote_probe(plugin, files, count, claims, &error)) {
        failure = intern_string(error.message);
        log_line(LOG_WARNING, "%s", failure);
    }
    for (size_t i = 0; i < count; i++) {
        /* On a tie, a site's plugin knows better. */
        if (claims[i] > PR_CLAIM_NO && claims[i] >= best[i].strength && !best[i].is_own_output) {
            best[i].plugin = plugin;
            best[i].strength = claims[i];
        }
        best[i].fault = best[i].fault != NULL ? best[i].fault : failure;
    }
    free(claims);
}

Claim *probe_files(const Plugin *plugins, size_t plugin_count, const PrFile *files, size_t count)
{
    Probing probing = {plugins, plugin_count, files, mem_allocate(count, sizeof(Claim)),
                       mem_allocate(workers_count(), sizeof(PrBuffer))};
    PrError unused;
    workers_run(count, probe_file, NULL, &probing, &unused);
    for (size_t i = 0; i < workers_count(); i++) {
        buffer_release(&probing.heads[i]);
    }
    free(probing.heads);
    for (size_t i = 0; count > 0 && i < plugin_count; i++) {
        if (plugins[i].descriptor != NULL && !plugins[i].is_here) {
            probe_remotely(&plugins[i], files, count, probing.claims);
        }
    }
    return probing.claims;
}
