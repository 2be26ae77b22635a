#include "lib/warehouse/context.h"

#include <stdarg.h>

void context_close(Context *context)
{
    PrError ignored;
    if (context->scratch != NULL) {
        pr_remove_tree(context->scratch, &ignored);
    }
}

const char *keep_number(Context *context, double number)
{
    PrBuffer text = {0};
    pr_append_number(&text, number);
    return pr_keep_buffer(context->source, &text);
}

const char *keep_time(Context *context, PrTime time, const char *pattern)
{
    PrBuffer text = {0};
    pr_append_time(&text, time, NULL, pattern);
    return pr_keep_buffer(context->source, &text);
}

const char *without_final_slashes(Context *context, const char *path)
{
    PrText text = pr_text_of(path);
    while (text.size > 1 && pr_text_ends(text, "/")) {
        text.size--;
    }
    return pr_keep(context->source, text);
}

void say(Context *context, const char *format, ...)
{
    PrBuffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    pr_append_vformat(&text, format, arguments);
    va_end(arguments);
    pr_print(context->source, pr_buffer_text(&text));
    free(text.data);
}

const char *option(const Context *context, const char *name)
{
    const char *text = pr_option_text(context->source, name);
    return text != NULL && text[0] != '\0' ? text : NULL;
}

const char *scratch_folder(Context *context)
{
    if (context->scratch == NULL) {
        const char *parent = getenv("TMPDIR");
        parent = parent != NULL && parent[0] != '\0' ? parent : "/tmp";
        char *pattern = pr_format("%s/perfreport-warehouse-XXXXXX", parent);
        if (mkdtemp(pattern) != NULL) {
            context->scratch = pr_keep(context->source, pr_text_of(pattern));
        } else {
            pr_fail_errno(context->error, "create a folder in", parent);
        }
        free(pattern);
    }
    return context->scratch;
}

void names_add(Names *names, const char *name)
{
    names->items = pr_array_append(names->items, names->count, sizeof name);
    names->items[names->count++] = name;
}

bool names_have(Names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++) {
        if (same(names.items[i], name)) {
            return true;
        }
    }
    return false;
}

const char *names_join(Context *context, Names names)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < names.count; i++) {
        pr_append_format(&text, "%s%s", i > 0 ? ", " : "", names.items[i]);
    }
    return pr_keep_buffer(context->source, &text);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(Names names)
{
    if (names.count > 1) {
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    }
}

bool words_have(const char *words, const char *word)
{
    for (PrText rest = pr_text_of(words); word != NULL && rest.size > 0;) {
        if (pr_text_is(pr_text_trim(pr_text_cut(&rest, ',')), word)) {
            return true;
        }
    }
    return false;
}
