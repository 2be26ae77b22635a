/* A folder may stand for a module (core/, web/) or for a run (build-17/, main/). Maven's and
 * Gradle's layout names the module. Elsewhere, the runs of one module have mostly the same tests.
 */
#include "ghbalance/read/modules.h"

#include <perfreport/kit/file_names.h>
#include <stdlib.h>

/* Without a word of these, or any word, a folder's name tells only the run. */
static const char RUN_WORDS[] = "run runs job jobs attempt pipeline nightly night ci pr shard "
                                "artifact artifacts before after baseline main master r";
static const char BUILD_FOLDERS[] = "target build";

/* Where reports lie, less the folders that tell the run. All interned. */
typedef struct Place {
    const char *suite;
    const char *path;   /* each folder with its slash */
    const char *module; /* the folder above target/ or build/; NULL in any other layout */
} Place;

typedef struct Sorting {
    PrDict *places; /* numbers `module_at` */
    size_t *module_at;
    Place *modules;
    size_t module_count;
    PrDict *tests; /* numbers `module_with` */
    size_t *module_with;
} Sorting;

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_run_word(PrText word)
{
    return pr_word_is_among(word, RUN_WORDS) || pr_word_is_among(word, BUILD_FOLDERS);
}

/* A word with three digits or more is an id or a commit. */
static bool tells_the_run(PrText folder)
{
    enum { DIGITS_OF_AN_ID = 3 };
    for (PrText words = pr_text_of(pr_path_series(pr_intern(folder))); words.size > 0;) {
        PrText word = pr_text_cut(&words, ' ');
        PrText letters = {word.data, 0};
        size_t digits = 0;
        for (size_t i = 0; i < word.size; i++) {
            digits += pr_is_digit(word.data[i]);
            letters.size += letters.size == i && is_letter(word.data[i]);
        }
        if (digits >= DIGITS_OF_AN_ID) {
            return true;
        }
        if (digits < word.size && !is_run_word(letters)) {
            return false;
        }
    }
    return true;
}

static Place place_of(const char *suite, const char *report_folder)
{
    Place place = {.suite = suite};
    PrBuffer path = {0};
    PrText above = pr_text_of("");
    size_t module_end = 0;
    for (PrText rest = pr_text_of(report_folder); rest.size > 0;) {
        PrText folder = pr_text_cut(&rest, '/');
        if (pr_word_is_among(folder, BUILD_FOLDERS)) {
            place.module = pr_intern(above);
            module_end = path.size;
        } else if (!tells_the_run(folder)) {
            pr_append_format(&path, "%.*s/", (int)folder.size, folder.data);
            above = folder;
        }
    }
    place.path = pr_intern(
        (PrText){path.size > 0 ? path.data : "", place.module != NULL ? module_end : path.size});
    free(path.data);
    return place;
}

const char *module_name(const char *folder)
{
    return place_of(NULL, folder).module;
}

/* Two modules may each have one class of a name, but app-12/ and app-13/ with several are runs. */
static const char *module_to_match(const Place *place, const Attempt *attempts, size_t count)
{
    if (place->module == NULL || attempts[0].group == attempts[count - 1].group) {
        return place->module;
    }
    return pr_intern((PrText){place->module, strcspn(place->module, "0123456789")});
}

/* The module that has over half of these tests already, or a new one, which is given the rest. */
static size_t find_module(Sorting *sorting, const Place *place, const Attempt *attempts,
                          size_t count)
{
    const char *name = module_to_match(place, attempts, count);
    size_t known = pr_dict_count(sorting->tests);
    size_t *votes = pr_allocate(sorting->module_count + 1, sizeof *votes);
    size_t module = sorting->module_count;
    for (size_t i = 0; i < count; i++) {
        const char *key[] = {place->suite, name, attempts[i].test};
        size_t test = pr_dict_add(sorting->tests, (PrText){(const char *)key, sizeof key});
        if (test < known && ++votes[sorting->module_with[test]] * 2 > count) {
            module = sorting->module_with[test];
        }
    }
    free(votes);
    for (size_t test = known; test < pr_dict_count(sorting->tests); test++) {
        sorting->module_with[test] = module;
    }
    if (module == sorting->module_count) {
        sorting->modules[sorting->module_count++] = *place;
    }
    return module;
}

static size_t module_of(Sorting *sorting, const Job *job, const Attempt *attempts, size_t count)
{
    Place place = place_of(job->suite, job->folder);
    size_t known = pr_dict_count(sorting->places);
    size_t number = pr_dict_add(sorting->places, (PrText){(const char *)&place, sizeof place});
    if (number == known) {
        sorting->module_at[number] = find_module(sorting, &place, attempts, count);
    }
    return sorting->module_at[number];
}

/* Its path, less the folders that all modules of its suite lie in, and then that suite. */
static const char *suite_for(const Sorting *sorting, const Place *module)
{
    const char *path = module->path;
    size_t shared = strlen(path);
    for (size_t i = 0; i < sorting->module_count; i++) {
        const Place *other = &sorting->modules[i];
        while (other->suite == module->suite && shared > 0 &&
               (path[shared - 1] != '/' || strncmp(path, other->path, shared) != 0)) {
            shared--;
        }
    }
    return pr_intern_format("%s%s", path + shared, module->suite);
}

static void rename_suites(const Sorting *sorting, History *history, const size_t *modules)
{
    const char **suites = pr_allocate(sorting->module_count + 1, sizeof *suites);
    for (size_t i = 0; i < sorting->module_count; i++) {
        suites[i] = suite_for(sorting, &sorting->modules[i]);
    }
    for (size_t i = 0; i < history->job_count; i++) {
        if (modules[i] > 0) {
            history->jobs[i].suite = suites[modules[i] - 1];
        }
    }
    free(suites);
}

void modules_separate(History *history)
{
    size_t job_count = history->job_count + 1;
    Sorting sorting = {.places = pr_dict_create(),
                       .module_at = pr_allocate(job_count, sizeof(size_t)),
                       .modules = pr_allocate(job_count, sizeof(Place)),
                       .tests = pr_dict_create(),
                       .module_with = pr_allocate(history->attempt_count + 1, sizeof(size_t))};
    size_t *modules = pr_allocate(job_count, sizeof *modules); /* from 1 */
    for (size_t first = 0, end = 0; first < history->attempt_count; first = end) {
        size_t job = history->attempts[first].job;
        while (end < history->attempt_count && history->attempts[end].job == job) {
            end++;
        }
        if (history->jobs[job].is_report) {
            modules[job] = 1 + module_of(&sorting, &history->jobs[job], &history->attempts[first],
                                         end - first);
        }
    }
    rename_suites(&sorting, history, modules);
    free(modules);
    free(sorting.module_with);
    pr_dict_destroy(sorting.tests);
    free(sorting.modules);
    free(sorting.module_at);
    pr_dict_destroy(sorting.places);
}
