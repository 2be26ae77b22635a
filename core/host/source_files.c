/* From a source's paths to the files that its plugin reads. */
#include "base/intern.h"
#include "host/probe.h"
#include "host/source.h"
#include "host/source_calls.h"
#include "text/log.h"

static void remark_on(PrSource *source, PrSeverity severity, const char *file, const char *message)
{
    record_add_remark(source->record, (Remark){severity, file, .message = message});
}

static bool expand_paths(PrSource *source, PrError *error)
{
    const SourceSetup *setup = source->setup;
    if (setup->path_count == 0) {
        return error_set(error, "%s has nothing to read; give it a path", setup->plugin->name);
    }
    for (size_t i = 0; i < setup->path_count; i++) {
        if (!paths_expand(setup->paths[i], &source->found, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < source->found.passed_over_count; i++) {
        const PassedOver *passed = &source->found.passed_over[i];
        remark_on(source, PR_WARNING, passed->path, intern_format("%s; not read", passed->reason));
    }
    source->has_listed = true;
    return true;
}

static void remark_on_unclaimed(PrSource *source, const PrFile *file, const Claim *claim)
{
    if (claim->fault != NULL) {
        remark_on(source, PR_WARNING, NULL, claim->fault);
    } else if (claim->is_empty) {
        remark_on(source, PR_INFO, file->name, "empty; not read");
    } else {
        remark_on(source, PR_INFO, file->name,
                  intern_format("not recognised by %s; not read", source->setup->plugin->name));
    }
}

/* If the probe accepts nothing, the plugin's options may still make the files readable, and if
 * not its reader has the better message: so it then gets them all. */
static void choose_claimed(PrSource *source)
{
    const PathList *found = &source->found;
    bool all_named = true;
    for (size_t i = 0; i < found->count; i++) {
        all_named = all_named && found->files[i].named;
    }
    size_t probed = all_named ? 0 : found->count;
    Claim *claims = probe_files(source->setup->plugin, 1, found->files, probed);
    bool claims_any = false;
    for (size_t i = 0; i < probed; i++) {
        claims_any = claims_any || claims[i].plugin != NULL;
    }
    source->claimed = mem_allocate(found->count, sizeof *source->claimed);
    for (size_t i = 0; i < found->count; i++) {
        if (!claims_any || found->files[i].named || claims[i].plugin != NULL) {
            source->claimed[source->claimed_count++] = found->files[i];
        } else {
            remark_on_unclaimed(source, &found->files[i], &claims[i]);
        }
    }
    free(claims);
}

bool source_list_files(PrSource *source, PrFileChoice choice, const PrFile **files, size_t *count,
                       PrError *error)
{
    if (!source->has_listed && !expand_paths(source, error)) {
        return false;
    }
    if (choice == PR_FILES_CLAIMED && source->claimed == NULL) {
        choose_claimed(source);
    }
    *files = choice == PR_FILES_CLAIMED ? source->claimed : source->found.files;
    *count = choice == PR_FILES_CLAIMED ? source->claimed_count : source->found.count;
    if (choice == PR_FILES_CLAIMED && *count == 0) {
        return error_set(error, "%s holds no files", source->setup->paths[0]);
    }
    if (source->depth == 0) {
        for (size_t i = 0; i < *count; i++) {
            record_add_file(source->record, &(*files)[i]);
        }
        progress_begin(intern_format("Reading %s", source->setup->settings.source_name),
                       source->record->health.bytes);
    }
    return true;
}
