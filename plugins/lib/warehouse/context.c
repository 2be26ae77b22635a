#include "lib/warehouse/context.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

Context context_open(PrSource *source, PrError *error)
{
    return (Context){source, error, .strings = pr_dict_create()};
}

void context_close(Context *context)
{
    PrError ignored;
    if (context->scratch != NULL) {
        pr_remove_tree(context->scratch, &ignored);
    }
    pr_dict_destroy(context->strings);
}

const char *keep(Context *context, PrText text)
{
    text = text.size > 0 ? text : pr_text_of("");
    return pr_dict_key(context->strings, pr_dict_add(context->strings, text)).data;
}

PR_PRINTF(2, 0)
static const char *keep_arguments(Context *context, const char *format, va_list arguments)
{
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        abort();
    }
    const char *kept = keep(context, pr_text_of(text));
    free(text);
    return kept;
}

const char *keep_format(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *kept = keep_arguments(context, format, arguments);
    va_end(arguments);
    return kept;
}

const char *keep_buffer(Context *context, PrBuffer *buffer)
{
    const char *kept = keep(context, (PrText){buffer->data, buffer->size});
    free(buffer->data);
    *buffer = (PrBuffer){0};
    return kept;
}

const char *keep_number(Context *context, double number)
{
    PrBuffer text = {0};
    pr_append_number(&text, number);
    return keep_buffer(context, &text);
}

const char *keep_time(Context *context, PrTime time, const char *pattern)
{
    PrBuffer text = {0};
    pr_append_time(&text, time, NULL, pattern);
    return keep_buffer(context, &text);
}

const char *without_final_slashes(Context *context, const char *path)
{
    PrText text = pr_text_of(path);
    while (text.size > 1 && pr_text_ends(text, "/")) {
        text.size--;
    }
    return keep(context, text);
}

const char *counted(Context *context, size_t count, const char *noun)
{
    return keep_format(context, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

bool fail(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pr_fail(context->error, "%s", keep_arguments(context, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_errno(Context *context, const char *action, const char *path)
{
    return fail(context, "cannot %s %s: %s", action, path, strerror(errno));
}

void say(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pr_print(context->source, pr_text_of(keep_arguments(context, format, arguments)));
    va_end(arguments);
}

void warn(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pr_note(context->source, PR_WARNING, NULL, 0, "%s", keep_arguments(context, format, arguments));
    va_end(arguments);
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
            context->scratch = keep(context, pr_text_of(pattern));
        } else {
            fail_errno(context, "create a folder in", parent);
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
    return keep_buffer(context, &text);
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
