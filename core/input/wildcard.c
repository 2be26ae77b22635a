#include "input/wildcard.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/folder.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <glob.h>
#include <pthread.h>
#include <sys/stat.h>

#define WILDCARDS "*?[{"

typedef struct Matches {
    const char **paths;
    size_t count;
} Matches;

typedef struct KeptMatches {
    const char *pattern; /* NULL once they are taken */
    Matches matches;
} KeptMatches;

static struct {
    pthread_mutex_t lock;
    KeptMatches *items;
    size_t count;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void match_pattern(const char *pattern, Matches *matches);

bool wildcard_is_in(const char *pattern)
{
    return strpbrk(pattern, WILDCARDS) != NULL;
}

/* A pattern for `rest` inside a folder whose name may itself hold wildcards. */
static char *pattern_inside(PrText folder, const char *rest)
{
    PrBuffer pattern = {0};
    for (size_t i = 0; i < folder.size; i++) {
        if (strchr(WILDCARDS "]}\\", folder.data[i]) != NULL) {
            buffer_add_char(&pattern, '\\');
        }
        buffer_add_char(&pattern, folder.data[i]);
    }
    if (folder.size > 0 && !pr_text_ends(folder, "/")) {
        buffer_add_char(&pattern, '/');
    }
    buffer_add(&pattern, rest);
    return pattern.data;
}

static void match_plain(const char *pattern, Matches *matches)
{
    glob_t found = {0};
    if (glob(pattern, GLOB_NOSORT | GLOB_BRACE | GLOB_PERIOD, NULL, &found) == GLOB_NOSPACE) {
        mem_exhausted();
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        PrText path = pr_text_of(found.gl_pathv[i]);
        PrText name = pr_text_of(pr_path_name(path.data));
        if (!pr_text_is(name, ".") && !pr_text_is(name, "..")) {
            matches->paths = mem_append(matches->paths, matches->count, sizeof *matches->paths);
            matches->paths[matches->count++] = intern_path(path);
        }
    }
    globfree(&found);
}

/* Matches `rest` in `folder` and every folder below it. As in a shell, links and hidden folders
 * are not entered. */
static void match_below(const char *folder, const char *rest, Matches *matches)
{
    char *pattern = pattern_inside(pr_text_of(folder), rest);
    match_pattern(pattern, matches);
    free(pattern);

    const char **children = NULL;
    size_t count = 0;
    PrError ignored;
    folder_read(folder, &children, &count, &ignored);
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        if (!path_is_hidden(children[i]) && lstat(children[i], &status) == 0 &&
            S_ISDIR(status.st_mode)) {
            match_below(children[i], rest, matches);
        }
    }
    free(children);
}

/* Where "**" first stands for a whole run of folders, or NULL. */
static const char *find_any_depth(const char *pattern)
{
    if (pr_text_starts(pr_text_of(pattern), "**/")) {
        return pattern;
    }
    const char *found = strstr(pattern, "/**/");
    return found != NULL ? found + 1 : NULL;
}

static void match_pattern(const char *pattern, Matches *matches)
{
    const char *any_depth = find_any_depth(pattern);
    if (any_depth == NULL) {
        match_plain(pattern, matches);
        return;
    }
    const char *rest = any_depth;
    while (find_any_depth(rest) == rest) {
        rest += strlen("**/");
    }
    rest = rest[0] != '\0' ? rest : "*";
    if (any_depth == pattern) {
        match_below("", rest, matches);
        return;
    }
    Matches roots = {0};
    char *root_pattern = mem_copy((PrText){pattern, (size_t)(any_depth - pattern)});
    match_plain(root_pattern, &roots);
    for (size_t i = 0; i < roots.count; i++) {
        match_below(roots.paths[i], rest, matches);
    }
    free(roots.paths);
    free(root_pattern);
}

/* The size of the longest leading part that names a folder as it stands, such as "run[1]/". */
static size_t literal_folder_size(const char *pattern)
{
    size_t size = 0;
    for (const char *slash = strchr(pattern, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        char *folder = mem_copy((PrText){pattern, (size_t)(slash - pattern) + 1});
        struct stat status;
        if (stat(folder, &status) == 0) {
            size = strlen(folder);
        }
        free(folder);
    }
    return size;
}

static Matches match_in_order(const char *pattern)
{
    size_t literal = literal_folder_size(pattern);
    char *escaped = pattern_inside((PrText){pattern, literal}, pattern + literal);
    Matches matches = {0};
    match_pattern(escaped, &matches);
    free(escaped);
    if (matches.count > 1) {
        qsort(matches.paths, matches.count, sizeof *matches.paths, path_compare);
    }
    return matches;
}

static Matches take_kept(const char *pattern)
{
    Matches matches = {0};
    pthread_mutex_lock(&kept.lock);
    for (size_t i = 0; i < kept.count && matches.paths == NULL; i++) {
        if (text_equal(kept.items[i].pattern, pattern)) {
            matches = kept.items[i].matches;
            kept.items[i] = (KeptMatches){0};
        }
    }
    pthread_mutex_unlock(&kept.lock);
    return matches;
}

const char **wildcard_match(const char *pattern, size_t *count)
{
    Matches matches = take_kept(pattern);
    matches = matches.paths != NULL ? matches : match_in_order(pattern);
    *count = matches.count;
    return matches.paths;
}

void wildcard_keep(const char *pattern, const char **paths, size_t count)
{
    pthread_mutex_lock(&kept.lock);
    kept.items = mem_append(kept.items, kept.count, sizeof *kept.items);
    kept.items[kept.count++] = (KeptMatches){intern_path(pr_text_of(pattern)), {paths, count}};
    pthread_mutex_unlock(&kept.lock);
}

void wildcard_forget(void)
{
    pthread_mutex_lock(&kept.lock);
    while (kept.count > 0) {
        free(kept.items[--kept.count].matches.paths);
    }
    pthread_mutex_unlock(&kept.lock);
}
