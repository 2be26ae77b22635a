#include "report/compose/names.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"

#include <ctype.h>

enum { LONGEST_ID = 100 };

void names_init(BlockNames *names)
{
    *names = (BlockNames){dict_create(), dict_create(), NULL};
}

void names_release(BlockNames *names)
{
    dict_destroy(names->ids);
    dict_destroy(names->targets);
    free(names->target_ids);
}

static const char *plain_stem(const char *wish)
{
    PrBuffer stem = {0};
    bool needs_dash = false;
    for (const char *c = wish; *c != '\0' && stem.size < LONGEST_ID; c++) {
        bool is_alphanumeric = (signed char)*c > 0 && isalnum(*c);
        if (is_alphanumeric || *c == '_' || (*c == '.' && stem.size > 0 && !needs_dash)) {
            buffer_add(&stem, needs_dash && stem.size > 0 ? "-" : "");
            buffer_add_char(&stem, *c);
            needs_dash = false;
        } else {
            needs_dash = true;
        }
    }
    buffer_add(&stem, stem.size == 0 ? "item" : "");
    return buffer_intern(&stem);
}

/* Some file systems ignore case. */
static bool take(PrDict *taken, const char *id)
{
    char *lower = mem_copy(pr_text_of(id));
    for (char *c = lower; *c != '\0'; c++) {
        *c = (char)tolower(*c);
    }
    size_t count = dict_count(taken);
    bool is_new = dict_add(taken, pr_text_of(lower)) == count;
    free(lower);
    return is_new;
}

const char *names_make_id(PrDict *taken, const char *wish)
{
    const char *stem = plain_stem(wish);
    const char *id = stem;
    for (size_t number = dict_count(taken) + 1; !take(taken, id); number++) {
        id = intern_format("%s-%zu", stem, number);
    }
    return id;
}

static void set_target(BlockNames *names, const char *name, const char *id, bool replaces)
{
    size_t count = dict_count(names->targets);
    size_t number = dict_add(names->targets, pr_text_of(name));
    if (number == count) {
        names->target_ids = mem_append(names->target_ids, count, sizeof id);
    }
    if (number == count || replaces) {
        names->target_ids[number] = id;
    }
}

/* "NAME/" stands for the first chart of a split. */
void names_add_target(BlockNames *names, const char *name, const char *part, const char *id,
                      bool is_chart)
{
    if (part != NULL) {
        set_target(names, intern_format("%s/", name), id, false);
        name = intern_format("%s/%s", name, part);
    }
    set_target(names, name, id, is_chart);
}

/* A name may be more exact than the charts are: "history/a/b" also finds "history/a". */
static const char *find(const BlockNames *names, const char *name)
{
    size_t number = dict_find(names->targets, pr_text_of(intern_format("%s/", name)));
    PrText rest = pr_text_of(name);
    while (number == PR_NOT_FOUND && rest.size > 0) {
        number = dict_find(names->targets, rest);
        const char *slash = memrchr(rest.data, '/', rest.size);
        rest.size = slash != NULL ? (size_t)(slash - rest.data) : 0;
    }
    return number != PR_NOT_FOUND ? names->target_ids[number] : NULL;
}

const char *names_find_target(const BlockNames *names, const char *source, const char *name)
{
    if (name == NULL) {
        return NULL;
    }
    const char *id = source != NULL ? find(names, intern_format("%s.%s", source, name)) : NULL;
    return id != NULL ? id : find(names, name);
}
