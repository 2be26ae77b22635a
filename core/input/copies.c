#include "input/copies.h"

#include "base/intern.h"
#include "base/memory.h"
#include "base/workers.h"
#include "input/archive.h"
#include "input/namesakes.h"
#include "input/unpack.h"
#include <perfreport/kit.h>
#include <perfreport/kit/file_names.h>

/* Files are sorted by their first bytes, which puts a copy next to its original. The bounds keep
 * the work linear among thousands of files that start alike. */
enum { HEAD_SIZE = 2 << 10, MOST_NEIGHBOURS = 1000, MOST_COMPARISONS = 8 };
/* Past this many files, opening each once more would take as long as reading them. */
enum { MOST_COMPARED_BLINDLY = 1000 };
enum { LEAST_TELLING_SIZE = 256, BLOCK_SIZE = 64 << 10 };

typedef struct Candidate {
    PrFile *file;
    PrText head;
    const PrFile *original;
    bool is_whole_copy;
} Candidate;

typedef enum Relation { DIFFERENT, EQUAL, FIRST_IS_START, SECOND_IS_START } Relation;

static bool differ_in_numbers_alone(const char *a, const char *b)
{
    while (*a != '\0' && *b != '\0') {
        if (pr_is_digit(*a) && pr_is_digit(*b)) {
            a += strspn(a, "0123456789");
            b += strspn(b, "0123456789");
        } else if (*a++ != *b++) {
            return false;
        }
    }
    return *a == *b;
}

/* With its last slash. A member counts as lying beside its archive. */
static PrText folder_of(const PrFile *file)
{
    const char *name = file->name;
    for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        const char *above = intern_path((PrText){name, (size_t)(slash - name)});
        if (archive_is_named_so(above)) {
            name = above;
            break;
        }
    }
    return (PrText){name, (size_t)(pr_path_name(name) - name)};
}

static bool starts_with(PrText text, PrText start)
{
    return text.size >= start.size && memcmp(text.data, start.data, start.size) == 0;
}

/* Whether `longer` is `name` with more around its stem, as a whole word. */
static bool extends(const char *longer, const char *name)
{
    const char *stem = pr_path_stem(name);
    longer = pr_path_name(longer);
    const char *at = strstr(longer, stem);
    return at != NULL && (at == longer || strchr(" ._-", at[-1]) != NULL) &&
           strchr(" ._-(~", at[strlen(stem)]) != NULL;
}

static bool have_related_names(const PrFile *a, const PrFile *b)
{
    return (starts_with(folder_of(a), folder_of(b)) || starts_with(folder_of(b), folder_of(a))) &&
           (extends(a->name, b->name) || extends(b->name, a->name)) &&
           pr_path_series(pr_path_name(a->name)) == pr_path_series(pr_path_name(b->name));
}

/* `first` sorts before `second`, so its head is the shorter. */
static bool may_be_copies(const Candidate *first, const Candidate *second, bool names_are_keys)
{
    return !differ_in_numbers_alone(first->file->name, second->file->name) &&
           ((first->head.size >= LEAST_TELLING_SIZE && !names_are_keys) ||
            have_related_names(first->file, second->file));
}

static Relation compare_streams(Unpacker *first, Unpacker *second, char *room)
{
    size_t got = 0;
    size_t other_got = 0;
    do {
        got = unpack_read(first, room, BLOCK_SIZE);
        other_got = unpack_read(second, room + BLOCK_SIZE, BLOCK_SIZE);
        if (memcmp(room, room + BLOCK_SIZE, got < other_got ? got : other_got) != 0) {
            return DIFFERENT;
        }
    } while (got == BLOCK_SIZE && other_got == BLOCK_SIZE);
    if (first->has_failed || second->has_failed) {
        return DIFFERENT;
    }
    return got == other_got ? EQUAL : got < other_got ? FIRST_IS_START : SECOND_IS_START;
}

static Relation compare_files(const PrFile *a, const PrFile *b)
{
    Unpacker first;
    Unpacker second;
    bool is_open = unpack_open(&first, a->path, &first.error);
    is_open = unpack_open(&second, b->path, &second.error) && is_open;
    first.counts_progress = second.counts_progress = false;
    char *room = mem_resize(NULL, 2, BLOCK_SIZE);
    Relation relation = is_open ? compare_streams(&first, &second, room) : DIFFERENT;
    free(room);
    unpack_close(&first);
    unpack_close(&second);
    return relation;
}

/* Of equal files the original has the shorter name; else it is the one that was listed first. */
static bool is_preferred(const PrFile *a, const PrFile *b)
{
    return strlen(a->name) != strlen(b->name) ? strlen(a->name) < strlen(b->name) : a < b;
}

static void settle(Candidate *first, Candidate *second)
{
    Relation relation = compare_files(first->file, second->file);
    if (relation == DIFFERENT) {
        return;
    }
    bool keeps_first =
        relation == EQUAL ? is_preferred(first->file, second->file) : relation == SECOND_IS_START;
    Candidate *copy = keeps_first ? second : first;
    copy->original = keeps_first ? first->file : second->file;
    copy->is_whole_copy = relation == EQUAL;
}

static void compare_with_followers(Candidate *first, const Candidate *end, bool names_are_keys)
{
    size_t comparisons = 0;
    for (Candidate *next = first + 1;
         next < end && next - first <= MOST_NEIGHBOURS && comparisons < MOST_COMPARISONS &&
         first->original == NULL && starts_with(next->head, first->head);
         next++) {
        if (next->original == NULL && may_be_copies(first, next, names_are_keys)) {
            settle(first, next);
            comparisons++;
        }
    }
}

static bool read_head(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    (void)error;
    Candidate *candidate = (Candidate *)context + item;
    char bytes[HEAD_SIZE];
    PrText head = {bytes, unpack_peek(candidate->file->path, bytes, sizeof bytes)};
    candidate->head = (PrText){mem_copy(head), head.size};
    return true;
}

static int compare_heads(const void *a, const void *b)
{
    const Candidate *x = a;
    const Candidate *y = b;
    int order = memcmp(x->head.data, y->head.data,
                       x->head.size < y->head.size ? x->head.size : y->head.size);
    order = order != 0 ? order : (x->head.size > y->head.size) - (x->head.size < y->head.size);
    order = order != 0 ? order : strcmp(pr_path_name(x->file->name), pr_path_name(y->file->name));
    return order != 0 ? order : (x->file > y->file) - (x->file < y->file);
}

static int compare_places(const void *a, const void *b)
{
    const PrFile *x = ((const Candidate *)a)->file;
    const PrFile *y = ((const Candidate *)b)->file;
    return (x > y) - (x < y);
}

static void pass_over_copy(PathList *list, const Candidate *copy)
{
    paths_pass_over(list, PR_WARNING, copy->file->name,
                    intern_format("is a copy of %s%s", copy->is_whole_copy ? "" : "the start of ",
                                  copy->original->name));
}

static void remove_copies(PathList *list, Candidate *candidates, size_t count)
{
    qsort(candidates, count, sizeof *candidates, compare_places);
    for (const Candidate *copy = candidates; copy < candidates + count; copy++) {
        if (copy->original != NULL) {
            pass_over_copy(list, copy);
            copy->file->path = NULL;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->files[i].path != NULL) {
            list->files[kept++] = list->files[i];
        }
    }
    list->count = kept;
}

static bool are_all_numbered(const PathList *list)
{
    size_t i = 1;
    while (i < list->count && differ_in_numbers_alone(list->files[0].name, list->files[i].name)) {
        i++;
    }
    return i >= list->count;
}

static Candidate *choose_candidates(const PathList *list, size_t *count)
{
    bool *has_namesake =
        list->count > MOST_COMPARED_BLINDLY ? namesakes_find(list->files, list->count) : NULL;
    Candidate *candidates = mem_allocate(list->count, sizeof *candidates);
    for (size_t i = 0; i < list->count; i++) {
        if (has_namesake == NULL || has_namesake[i]) {
            candidates[(*count)++].file = &list->files[i];
        }
    }
    free(has_namesake);
    return candidates;
}

void copies_drop(PathList *list, bool names_are_keys)
{
    if (are_all_numbered(list)) {
        return;
    }
    size_t count = 0;
    Candidate *candidates = choose_candidates(list, &count);
    PrError unused;
    workers_run(count, read_head, NULL, candidates, &unused);
    qsort(candidates, count, sizeof *candidates, compare_heads);
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].head.size > 0) {
            compare_with_followers(&candidates[i], candidates + count, names_are_keys);
        }
    }
    remove_copies(list, candidates, count);
    for (size_t i = 0; i < count; i++) {
        free((char *)candidates[i].head.data);
    }
    free(candidates);
}
