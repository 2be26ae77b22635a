/* From a source's paths to the files that its plugin reads. */
#include "base/intern.h"
#include "host/descriptor.h"
#include "host/probe.h"
#include "host/source.h"
#include "host/source_calls.h"
#include "input/copies.h"
#include "input/encoding.h"
#include "input/folder.h"
#include "text/log.h"

static void remark_on_passed_over(PrSource *source, const PathList *list)
{
    for (size_t i = 0; i < list->passed_over_count; i++) {
        const PassedOver *passed = &list->passed_over[i];
        record_add_remark(source->record,
                          (Remark){passed->severity, passed->path,
                                   .message = intern_format("%s; not read", passed->reason)});
    }
}

/* A plugin that reads for another finds the file in the encoding that the other's source named. */
static const char *encoding_of(const PrSource *source)
{
    const char *encoding = intern_string(options_text(source->setup->options, "encoding"));
    if (source->depth > 0) {
        return NULL;
    }
    bool is_plugins =
        descriptor_find_option(source->setup->plugin->descriptor->options, "encoding") != NULL;
    return encoding != NULL && !is_plugins ? encoding : ENCODING_UTF8;
}

static bool expand_paths(PrSource *source, PrError *error)
{
    const SourceSetup *setup = source->setup;
    if (setup->path_count == 0) {
        return error_set(error, "%s has nothing to read; give it a path", setup->plugin->name);
    }
    source->found.encoding = encoding_of(source);
    for (size_t i = 0; i < setup->path_count; i++) {
        if (!paths_expand(setup->paths[i], &source->found, error)) {
            return false;
        }
    }
    remark_on_passed_over(source, &source->found);
    source->has_listed = true;
    return true;
}

static void pass_over_unclaimed(const PrSource *source, PathList *chosen, const PrFile *file,
                                const Claim *claim)
{
    if (claim->fault != NULL) {
        paths_pass_over(chosen, PR_WARNING, NULL, claim->fault);
    } else if (claim->is_own_output) {
        paths_pass_over(chosen, PR_INFO, file->name, "was written by perfreport");
    } else {
        paths_pass_over(chosen, PR_INFO, file->name,
                        claim->is_empty
                            ? "empty"
                            : intern_format("not recognised by %s", source->setup->plugin->name));
    }
}

/* Even a plugin that asks for all files does not mean .DS_Store or an editor's swap file. */
static bool needs_claim(const PrFile *file, PrFileChoice choice)
{
    return !file->named && (choice == PR_FILES_CLAIMED || path_is_hidden(file->name));
}

static bool names_are_keys(const SourceSetup *setup)
{
    return descriptor_find_option(setup->plugin->descriptor->options, "file_column") != NULL &&
           options_text(setup->options, "file_column") != NULL;
}

/* If the probe accepts nothing, the plugin's options may still make the files readable, and if
 * not its reader has the better message: so it then gets all that are not hidden. */
static void choose(const PrSource *source, PrFileChoice choice, PathList *chosen)
{
    const PathList *found = &source->found;
    bool needs_probe = false;
    for (size_t i = 0; i < found->count; i++) {
        needs_probe = needs_probe || needs_claim(&found->files[i], choice);
    }
    size_t probed = needs_probe ? found->count : 0;
    Claim *claims = probe_files(source->setup->plugin, 1, found->files, probed);
    bool claims_any = false;
    for (size_t i = 0; i < probed; i++) {
        claims_any = claims_any || claims[i].plugin != NULL;
    }
    chosen->files = mem_allocate(found->count, sizeof *chosen->files);
    for (size_t i = 0; i < found->count; i++) {
        const PrFile *file = &found->files[i];
        if (!needs_claim(file, choice) || claims[i].plugin != NULL ||
            (!claims_any && !path_is_hidden(file->name) && !claims[i].is_own_output)) {
            chosen->files[chosen->count++] = *file;
        } else {
            pass_over_unclaimed(source, chosen, file, &claims[i]);
        }
    }
    free(claims);
}

static void drop_copies(PrSource *source, PathList *chosen)
{
    Doubts doubts = copies_drop(chosen, names_are_keys(source->setup));
    for (size_t i = 0; i < doubts.count; i++) {
        const Doubt *doubt = &doubts.items[i];
        record_add_remark(source->record,
                          (Remark){PR_WARNING, doubt->name, .message = doubt->remark});
    }
    free(doubts.items);
}

static bool fail_for_no_files(const PrSource *source, const PathList *chosen, PrError *error)
{
    const char *path = source->setup->paths[0];
    const PathList *list = chosen->passed_over_count > 0 ? chosen : &source->found;
    if (list->passed_over_count == 0) {
        return error_set(error, "%s holds no files", path);
    }
    return error_set(error, "%s holds no files to read (%s)", path,
                     paths_describe(&list->passed_over[0]));
}

bool source_list_files(PrSource *source, PrFileChoice choice, const PrFile **files, size_t *count,
                       PrError *error)
{
    if (!source->has_listed && !expand_paths(source, error)) {
        return false;
    }
    PathList *chosen = choice == PR_FILES_CLAIMED ? &source->claimed : &source->all;
    if (chosen->files == NULL) {
        choose(source, choice, chosen);
        drop_copies(source, chosen);
        remark_on_passed_over(source, chosen);
    }
    *files = chosen->files;
    *count = chosen->count;
    if (choice == PR_FILES_CLAIMED && *count == 0) {
        return fail_for_no_files(source, chosen, error);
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
