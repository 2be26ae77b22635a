#include "document/entities.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/log.h"
#include "text/text.h"

size_t entities_count(const PrEntity *list)
{
    size_t count = 0;
    while (list != NULL && list[count].kind != NULL) {
        count++;
    }
    return count;
}

const PrEntity *entities_keep(PrArena *arena, const PrEntity *list, PrEntity last)
{
    size_t count = entities_count(list);
    PrEntity *kept = arena_allocate(arena, count + 2, sizeof *kept);
    PrEntity *next = kept;
    for (size_t i = 0; i <= count; i++) {
        PrEntity entity = i < count ? list[i] : last;
        if (entity.name != NULL) {
            *next++ = (PrEntity){intern_string(entity.kind), log_redact(entity.name)};
        }
    }
    return kept;
}

const char *entities_find(const PrEntity *list, const char *kind)
{
    for (; list != NULL && list->kind != NULL; list++) {
        if (text_equal(list->kind, kind)) {
            return list->name;
        }
    }
    return NULL;
}

static bool has_entity(const PrEntity *list, PrEntity entity)
{
    for (; list != NULL && list->kind != NULL; list++) {
        if (text_equal(list->name, entity.name) && text_equal(list->kind, entity.kind)) {
            return true;
        }
    }
    return false;
}

bool entities_include(const PrEntity *list, const PrEntity *part)
{
    for (; part != NULL && part->kind != NULL; part++) {
        if (!has_entity(list, *part)) {
            return false;
        }
    }
    return true;
}

const char *kind_noun(const char *kind)
{
    PrBuffer noun = {0};
    for (PrText rest = pr_text_of(kind); rest.size > 0;) {
        PrText word = pr_text_cut(&rest, '_');
        buffer_add(&noun, noun.size > 0 ? " " : "");
        buffer_append(&noun, text_is_word(word, "gpu") ? pr_text_of("GPU") : word);
    }
    return buffer_intern(&noun);
}

/* A name needs its kind only if it is a bare number, or a GPU's. */
const char *entities_name(const PrEntity *list, size_t count)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = list[i].name;
        bool is_bare = name[strspn(name, "0123456789_")] == '\0' ||
                       (text_equal(list[i].kind, "gpu") && strcasestr(name, "gpu") == NULL);
        buffer_format(&text, "%s%s%s%s", i > 0 ? " " : "", is_bare ? kind_noun(list[i].kind) : "",
                      is_bare ? " " : "", name);
    }
    return buffer_intern(&text);
}

const char *entities_text(const PrEntity *list)
{
    PrBuffer text = {0};
    for (; list != NULL && list->kind != NULL; list++) {
        const char *quote = strpbrk(list->name, " ,") != NULL ? "\"" : "";
        buffer_format(&text, "%s%s=%s%s%s", text.size > 0 ? " " : "", list->kind, quote, list->name,
                      quote);
    }
    return text.size > 0 ? buffer_intern(&text) : NULL;
}

static int compare_entities(const void *a, const void *b)
{
    const PrEntity *first = a;
    const PrEntity *second = b;
    int order = strcmp(first->kind, second->kind);
    return order != 0 ? order : strcmp(first->name, second->name);
}

void entities_append_key(PrBuffer *key, const PrEntity *list)
{
    size_t count = entities_count(list);
    PrEntity *sorted = mem_allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = list[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_entities);
    for (size_t i = 0; i < count; i++) {
        buffer_add_char(key, '\0');
        buffer_add(key, sorted[i].kind);
        buffer_add_char(key, '\0');
        buffer_add(key, sorted[i].name);
    }
    free(sorted);
}
