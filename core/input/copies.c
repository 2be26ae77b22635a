#include "input/copies.h"

#include "base/intern.h"
#include "base/memory.h"
#include "input/content_order.h"
#include "input/copy_names.h"
#include "input/copy_suspects.h"
#include "input/uniqueness.h"
#include "input/unpack.h"
#include <perfreport/kit.h>

enum { SAMPLE_SIZE = 64 << 10, SHORTEST_FRAGMENT = 256 };

/* From the least evidence of copying to the most. */
typedef enum Verdict { OWN, DOUBTFUL, COPY } Verdict;

typedef struct Suspect {
    Content content; /* first, so that its address is the suspect's */
    CopyName name;   /* empty until it is needed */
    Verdict verdict;
    const PrFile *original;
    bool is_whole;
} Suspect;

/* Files of one content, and after them the longer ones that start with it. */
typedef struct Family {
    Content **members;
    size_t equal_count;
    size_t count;
    bool names_are_keys;
    bool is_sampled;
    bool is_unique;
} Family;

static bool is_unique(Family *family)
{
    if (!family->is_sampled) {
        char *bytes = mem_resize(NULL, SAMPLE_SIZE, 1);
        size_t size = unpack_peek(family->members[0]->file->path, bytes, SAMPLE_SIZE);
        family->is_unique = text_is_unique((PrText){bytes, size});
        family->is_sampled = true;
        free(bytes);
    }
    return family->is_unique;
}

/* A header without rows starts every table of its kind, and counts for nothing. */
static bool is_bare_header(const Content *content, bool is_whole)
{
    PrText rest = pr_text_trim(content->head);
    pr_text_cut(&rest, '\n');
    return rest.size == 0 && (!is_whole || strpbrk(content->head.data, "0123456789") == NULL);
}

/* A file that broke off early starts like many others, and its reader can say what is wrong. */
static bool is_short_fragment(const Content *content, bool is_whole)
{
    return !is_whole && content->head.size < SHORTEST_FRAGMENT &&
           !pr_text_ends(content->head, "\n");
}

static const CopyName *name_of(Suspect *suspect)
{
    if (suspect->name.path == NULL) {
        suspect->name = copy_name_of(suspect->content.file->name);
    }
    return &suspect->name;
}

static Verdict judge(Family *family, Suspect *suspect, Suspect *other, bool is_whole)
{
    const CopyName *name = name_of(suspect);
    const CopyName *other_name = name_of(other);
    bool is_marked = copy_names_mark_a_copy(name, other_name);
    /* Once the content has left it in doubt, only a name can tell more. */
    if ((suspect->verdict == DOUBTFUL && !is_marked) ||
        copy_names_are_numbered_apart(name, other_name)) {
        return OWN;
    }
    if (is_marked || (!family->names_are_keys && is_unique(family))) {
        return COPY;
    }
    bool is_harmless = family->names_are_keys || is_bare_header(&suspect->content, is_whole) ||
                       is_short_fragment(&suspect->content, is_whole);
    return is_harmless ? OWN : DOUBTFUL;
}

static void find_original(Family *family, size_t index)
{
    Suspect *suspect = (Suspect *)family->members[index];
    for (size_t i = 0; i < family->count && suspect->verdict != COPY; i++) {
        Suspect *other = (Suspect *)family->members[i];
        bool is_whole = i < family->equal_count;
        if ((is_whole && i >= index) || other->verdict == COPY) {
            continue;
        }
        Verdict verdict = judge(family, suspect, other, is_whole);
        if (verdict > suspect->verdict) {
            suspect->verdict = verdict;
            suspect->original = other->content.file;
            suspect->is_whole = is_whole;
        }
    }
}

/* Of equal files the original is in no backup, has the shorter name, or was listed first. */
static int compare_claims(const void *a, const void *b)
{
    int by_backup =
        name_of(*(Suspect *const *)a)->is_in_backup - name_of(*(Suspect *const *)b)->is_in_backup;
    if (by_backup != 0) {
        return by_backup;
    }
    const PrFile *x = (*(Content *const *)a)->file;
    const PrFile *y = (*(Content *const *)b)->file;
    size_t length = strlen(x->name);
    size_t other = strlen(y->name);
    return length != other ? (length > other) - (length < other) : (x > y) - (x < y);
}

static bool equals_next(Likeness likeness)
{
    return likeness.is_start && likeness.order == 0;
}

/* From the last on, so that the longer files are settled before their starts. */
static void judge_all(Content **sorted, size_t count, bool names_are_keys)
{
    Likeness *to_next = mem_allocate(count, sizeof *to_next);
    for (size_t i = 0; i < count; i++) {
        to_next[i] = sorted[i]->likeness;
    }
    for (size_t end = count; end > 0 && sorted[end - 1]->head.size > 0;) {
        size_t start = end - 1;
        while (start > 0 && equals_next(to_next[start - 1])) {
            start--;
        }
        Likeness longer = to_next[end - 1];
        size_t last = end - 1;
        while (longer.is_start && to_next[last].shared >= longer.shared) {
            last++;
        }
        Family family = {sorted + start, end - start, last + 1 - start,
                         .names_are_keys = names_are_keys};
        qsort(family.members, family.equal_count, sizeof(Content *), compare_claims);
        for (size_t i = 0; i < family.equal_count; i++) {
            find_original(&family, i);
        }
        end = start;
    }
    free(to_next);
}

static void record(PathList *list, Doubts *doubts, const Suspect *suspect)
{
    PrFile *file = suspect->content.file;
    const char *original =
        intern_format("%s%s", suspect->is_whole ? "" : "the start of ", suspect->original->name);
    if (suspect->verdict == COPY) {
        paths_pass_over(list, PR_WARNING, file->name, intern_format("is a copy of %s", original));
        file->path = NULL;
    } else {
        doubts->items = mem_append(doubts->items, doubts->count, sizeof *doubts->items);
        doubts->items[doubts->count++] = (Doubt){
            file->name, intern_format("has the same bytes as %s, and was read too, since two hosts "
                                      "or runs can agree. Remove it if it is a copy",
                                      original)};
    }
}

static void remove_marked(PathList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->files[i].path != NULL) {
            list->files[kept++] = list->files[i];
        }
    }
    list->count = kept;
}

Doubts copies_drop(PathList *list, bool names_are_keys)
{
    bool *is_suspect = copy_suspects_find(list->files, list->count);
    Suspect *suspects = NULL;
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (is_suspect[i]) {
            suspects = mem_append(suspects, count, sizeof *suspects);
            suspects[count++] = (Suspect){.content.file = &list->files[i]};
        }
    }
    free(is_suspect);
    Doubts doubts = {0};
    if (count == 0) {
        return doubts;
    }
    Content **sorted = mem_allocate(count, sizeof(Content *));
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &suspects[i].content;
    }
    contents_sort(sorted, count);
    judge_all(sorted, count, names_are_keys);
    for (size_t i = 0; i < count; i++) {
        if (suspects[i].verdict != OWN) {
            record(list, &doubts, &suspects[i]);
        }
        content_release(&suspects[i].content);
    }
    remove_marked(list);
    free(sorted);
    free(suspects);
    return doubts;
}
