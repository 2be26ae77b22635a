#include "plan/detect.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "host/probe.h"
#include "input/copies.h"
#include "input/encoding.h"
#include "input/paths.h"
#include "input/wildcard.h"
#include "plan/sampled_claims.h"
#include "plotly/recognise.h"
#include "text/log.h"
#include "text/quote.h"
#include "text/text.h"
#include <perfreport/kit.h>

/* Unrelated tables in a folder become sources of their own, up to this many. */
enum { MOST_GENERIC_SOURCES = 12, MOST_WARNINGS = 5 };

typedef struct Survey {
    PathList list;
    Claim *claims;
} Survey;

/* The files that one source will read. */
typedef struct Party {
    const Plugin *plugin;
    uint64_t heading;
    size_t section;
} Party;

typedef struct Detection {
    Config *config;
    Party *parties;
    size_t count;
    size_t unclaimed;
} Detection;

/* The end of a message, which says why the first file that could not be read could not. */
static const char *first_hindrance(const Survey *survey)
{
    for (size_t i = 0; i < survey->list.count; i++) {
        if (survey->claims[i].fault != NULL) {
            return intern_format(" (%s)", survey->claims[i].fault);
        }
    }
    return survey->list.passed_over_count > 0
               ? intern_format(" (%s)", paths_describe(&survey->list.passed_over[0]))
               : "";
}

/* For the files that the survey has listed. */
static bool probe_survey(Catalog *catalog, const char *path, Survey *survey, PrError *error)
{
    size_t plugin_count = 0;
    const Plugin *plugins = catalog_load_all(catalog, &plugin_count);
    survey->claims =
        claims_by_sample(plugins, plugin_count, survey->list.files, survey->list.count);
    for (size_t i = 0; i < survey->list.count; i++) {
        if (survey->claims[i].plugin != NULL) {
            return true;
        }
    }
    if (survey->list.count != 1) {
        return error_set(error, "%s holds no file that a plugin recognises%s", path,
                         first_hindrance(survey));
    }
    if (survey->claims[0].fault != NULL) {
        return error_set(error, "%s", survey->claims[0].fault);
    }
    return error_set(error, "%s: %s", survey->list.files[0].name,
                     survey->claims[0].is_empty
                         ? "the file is empty"
                         : "no plugin recognises this file; name one with -p or 'plugin =' "
                           "(perfreport plugins lists them)");
}

static void survey_release(Survey *survey)
{
    paths_release(&survey->list);
    free(survey->claims);
}

/* Tables found in a folder belong together only if they start alike. */
static uint64_t heading_of(const Survey *survey, size_t file)
{
    const Claim *claim = &survey->claims[file];
    bool is_loose = claim->strength == PR_CLAIM_GENERIC && !survey->list.files[file].named;
    return is_loose ? claim->heading : 0;
}

/* The first claimed file of these, if all the claimed ones belong to one source; else PR_NOT_FOUND.
 */
static size_t sole_party(const Survey *survey, size_t start, size_t end)
{
    size_t first = PR_NOT_FOUND;
    for (size_t i = start; i < end; i++) {
        if (survey->claims[i].plugin == NULL) {
            continue;
        }
        first = first == PR_NOT_FOUND ? i : first;
        if (survey->claims[i].plugin != survey->claims[first].plugin ||
            heading_of(survey, i) != heading_of(survey, first)) {
            return PR_NOT_FOUND;
        }
    }
    return first;
}

static bool has_section(const Config *config, const char *name)
{
    for (size_t i = 0; i < config->count; i++) {
        if (text_equal(config->sections[i].name, name)) {
            return true;
        }
    }
    return false;
}

static ConfigSection *add_named(Config *config, const char *kind, const char *wish)
{
    PrBuffer plain = {0};
    quote_add(&plain, strcmp(wish, "-") == 0 ? "input" : wish, PR_QUOTE_FILE_NAME);
    for (char *dot = plain.data; (dot = strchr(dot, '.')) != NULL;) {
        *dot = '_';
    }
    const char *stem = buffer_intern(&plain);
    const char *name = stem;
    for (int number = 2; has_section(config, name); number++) {
        name = intern_format("%s_%d", stem, number);
    }
    return config_add_section(config, kind, name, (Place){0});
}

static void add_path(ConfigSection *section, const char *path)
{
    config_add_entry(section, &(ConfigEntry){.key = "path", .value = path, .verbatim = true});
}

/* The first of the tables that start like `file` and is no copy of another. */
static const char *first_original(const Survey *survey, size_t file)
{
    PathList alike = {.files = mem_allocate(survey->list.count, sizeof(PrFile))};
    for (size_t i = file; i < survey->list.count; i++) {
        if (heading_of(survey, i) == heading_of(survey, file)) {
            alike.files[alike.count++] = survey->list.files[i];
        }
    }
    free(copies_drop(&alike, false).items);
    const char *name = alike.files[0].name;
    paths_release(&alike);
    return name;
}

static ConfigSection *section_for(Detection *detection, const Survey *survey, size_t file)
{
    Party party = {survey->claims[file].plugin, heading_of(survey, file), detection->config->count};
    size_t siblings = 0;
    for (size_t i = 0; i < detection->count; i++) {
        const Party *known = &detection->parties[i];
        if (known->plugin == party.plugin &&
            (known->heading == party.heading || ++siblings == MOST_GENERIC_SOURCES)) {
            return &detection->config->sections[known->section];
        }
    }
    detection->parties = mem_append(detection->parties, detection->count, sizeof party);
    detection->parties[detection->count++] = party;
    const char *name =
        party.heading != 0 ? pr_path_stem(first_original(survey, file)) : party.plugin->name;
    ConfigSection *section = add_named(detection->config, "source", name);
    config_add_entry(section, &(ConfigEntry){.key = "plugin", .value = party.plugin->name});
    return section;
}

static void tell_not_read(Detection *detection, const char *why)
{
    if (++detection->unclaimed <= MOST_WARNINGS) {
        log_line(LOG_WARNING, "%s; not read", why);
    }
}

/* A source tells of what it passes over. This is for what lies under the path of none. */
static void tell_passed_over(Detection *detection, const Survey *survey)
{
    for (size_t i = 0; i < survey->list.passed_over_count; i++) {
        const PassedOver *passed = &survey->list.passed_over[i];
        if (passed->severity > PR_INFO) {
            tell_not_read(detection, paths_describe(passed));
        } else {
            log_line(LOG_INFO, "%s; not read", paths_describe(passed));
        }
    }
}

static void share_file(Detection *detection, const Survey *survey, size_t index)
{
    const PrFile *file = &survey->list.files[index];
    if (survey->claims[index].plugin != NULL) {
        add_path(section_for(detection, survey, index), file->name);
    } else if (survey->claims[index].fault != NULL) {
        tell_not_read(detection, survey->claims[index].fault);
    } else if (!survey->claims[index].is_own_output) {
        tell_not_read(detection, intern_format("%s: no plugin recognises this file", file->name));
    }
}

/* For the files from `start` to `end`, which lie under `path`. A source that has all of a folder
 * gets the folder, so that a config from `init` also reads tomorrow's files. */
static void share_out(Detection *detection, const Survey *survey, const char *path, size_t start,
                      size_t end)
{
    size_t sole = sole_party(survey, start, end);
    if (sole != PR_NOT_FOUND) {
        add_path(section_for(detection, survey, sole), path);
        return;
    }
    const PrFile *files = survey->list.files;
    for (size_t next; start < end; start = next) {
        const char *name = files[start].name;
        bool is_inside = pr_text_starts(pr_text_of(name), path) && name[strlen(path)] != '\0';
        const char *slash = is_inside ? strchr(name + strlen(path) + 1, '/') : NULL;
        next = start + 1;
        if (slash == NULL) {
            share_file(detection, survey, start);
            continue;
        }
        const char *folder = intern_path((PrText){name, (size_t)(slash + 1 - name)});
        while (next < end && pr_text_starts(pr_text_of(files[next].name), folder)) {
            next++;
        }
        share_out(detection, survey, folder, start, next);
    }
}

static void add_figure(Config *config, const char *path)
{
    add_path(add_named(config, "figure", pr_path_stem(path)), path);
}

static bool is_figure(const Survey *survey, size_t file)
{
    return survey->claims[file].strength != PR_CLAIM_SURE &&
           fig_file_is_figure(survey->list.files[file].path);
}

/* False if there is no figure. Else no source can have the whole folder, so each gets its files. */
static bool share_with_figures(Detection *detection, const Survey *survey)
{
    size_t count = survey->claims != NULL ? survey->list.count : 0;
    size_t first = 0;
    while (first < count && !is_figure(survey, first)) {
        first++;
    }
    for (size_t i = 0; first < count && i < count; i++) {
        if (i == first || (i > first && is_figure(survey, i))) {
            add_figure(detection->config, survey->list.files[i].path);
        } else {
            share_file(detection, survey, i);
        }
    }
    return first < count;
}

void detect_sources(Catalog *catalog, const char *const *paths, size_t count, const char *encoding,
                    Config *config)
{
    Detection detection = {.config = config};
    for (size_t i = 0; i < count; i++) {
        Survey survey = {.list.encoding = encoding};
        PrError error;
        if (fig_file_is_figure(paths[i])) {
            add_figure(config, paths[i]);
            continue;
        }
        bool is_claimed = paths_expand(paths[i], &survey.list, &error) &&
                          probe_survey(catalog, paths[i], &survey, &error);
        if (share_with_figures(&detection, &survey)) {
            tell_passed_over(&detection, &survey);
        } else if (!is_claimed) {
            add_path(add_named(config, "source", pr_path_stem(paths[i])), paths[i]);
        } else {
            share_out(&detection, &survey, paths[i], 0, survey.list.count);
            if (sole_party(&survey, 0, survey.list.count) == PR_NOT_FOUND) {
                tell_passed_over(&detection, &survey);
            }
        }
        survey_release(&survey);
    }
    if (detection.unclaimed > MOST_WARNINGS) {
        log_line(LOG_WARNING, "%zu more files were not read", detection.unclaimed - MOST_WARNINGS);
    }
    free(detection.parties);
}

const char *detect_encoding(const ConfigSection *flags, const char *configured)
{
    const ConfigEntry *flag = config_find(flags, "encoding");
    const char *name = flag != NULL ? flag->value : configured;
    return name != NULL ? intern_string(name) : ENCODING_UTF8;
}

/* A plugin that knows the content outranks a generic one. Two that know theirs are a conflict. */
static bool weigh_claim(Claim *best, const Claim *claim, PrError *error)
{
    if (claim->plugin == NULL || claim->plugin == best->plugin) {
        return true;
    }
    if (best->strength > PR_CLAIM_GENERIC && claim->strength > PR_CLAIM_GENERIC) {
        return error_set(error, "there are files for both %s and %s; choose with 'plugin ='",
                         best->plugin->name, claim->plugin->name);
    }
    if (claim->strength > best->strength) {
        *best = *claim;
    }
    return true;
}

/* Lists an even sample of a glob's files, if it has very many. */
static void sample_glob(const char *pattern, PathList *sample)
{
    size_t count = 0;
    const char **paths = wildcard_is_in(pattern) ? wildcard_match(pattern, &count) : NULL;
    for (size_t i = 0; count >= FEWEST_SAMPLED && i < SAMPLE_SIZE; i++) {
        PrError unused;
        paths_expand(paths[sample_place(i, count)], sample, &unused);
    }
    wildcard_keep(pattern, paths, count);
}

/* The files of a large glob need not even be listed, if a sample of them settles the plugin. */
static Claim claim_of_sample(Catalog *catalog, const char *pattern, const char *encoding)
{
    Survey survey = {.list.encoding = encoding};
    sample_glob(pattern, &survey.list);
    PrError unused;
    bool is_claimed = survey.list.count > 0 && probe_survey(catalog, pattern, &survey, &unused);
    Claim common = {is_claimed ? claims_agree(survey.claims, survey.list.count) : NULL,
                    .strength = PR_CLAIM_SURE};
    survey_release(&survey);
    return common;
}

const Plugin *detect_plugin(Catalog *catalog, const char *const *paths, size_t count,
                            const char *encoding, PrError *error)
{
    Claim best = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Claim common = claim_of_sample(catalog, paths[i], encoding);
        if (common.plugin != NULL) {
            ok = weigh_claim(&best, &common, error);
            continue;
        }
        Survey survey = {.list.encoding = encoding};
        ok = paths_expand(paths[i], &survey.list, error) &&
             probe_survey(catalog, paths[i], &survey, error);
        for (size_t file = 0; ok && file < survey.list.count; file++) {
            ok = weigh_claim(&best, &survey.claims[file], error);
        }
        survey_release(&survey);
    }
    return ok ? best.plugin : NULL;
}
