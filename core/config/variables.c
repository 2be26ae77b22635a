#include "config/variables.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/utf8.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_DEPTH = 8, MAX_DIGITS = 6, DECIMAL = 10 };

static bool expand(const Variables *variables, PrText text, int depth, PrBuffer *expanded,
                   PrError *error);

/* The size of "${...}" at the start of `text`, or 0 if it does not close. */
static size_t reference_size(PrText text)
{
    size_t open = 0;
    for (size_t at = 1; at < text.size; at++) {
        open += text.data[at] == '{';
        if (text.data[at] == '}' && --open == 0) {
            return at + 1;
        }
    }
    return 0;
}

static PrText take_name(PrText *text)
{
    PrText name = {text->data, 0};
    while (name.size < text->size &&
           (isalnum((unsigned char)name.data[name.size]) || name.data[name.size] == '_')) {
        name.size++;
    }
    *text = pr_text_after(*text, name.size);
    return name;
}

/* Takes ":123" from the start of *text, or else gives `absent`. */
static size_t take_count(PrText *text, size_t absent)
{
    if (text->size < 2 || text->data[0] != ':' || !isdigit((unsigned char)text->data[1])) {
        return absent;
    }
    size_t count = 0;
    size_t at = 1;
    for (; at < text->size && at <= MAX_DIGITS && isdigit((unsigned char)text->data[at]); at++) {
        count = count * DECIMAL + (size_t)(text->data[at] - '0');
    }
    *text = pr_text_after(*text, at);
    return count;
}

static PrText skip_characters(PrText text, size_t count)
{
    for (; count > 0 && text.size > 0; count--) {
        utf8_next(&text);
    }
    return text;
}

static const char *look_up(const Variables *variables, const char *name)
{
    const char *value = variables != NULL ? variables->find(variables->context, name) : NULL;
    return value != NULL ? value : getenv(name);
}

/* `inside` is what stands between the braces. */
static bool expand_reference(const Variables *variables, PrText inside, int depth,
                             PrBuffer *expanded, PrError *error)
{
    PrText rest = inside;
    const char *name = intern(take_name(&rest));
    size_t start = take_count(&rest, 0);
    size_t length = take_count(&rest, SIZE_MAX);
    bool replaces_empty = pr_text_starts(rest, ":-");
    bool has_default = replaces_empty || pr_text_starts(rest, "-");
    if (name[0] == '\0' || (rest.size > 0 && !has_default)) {
        return error_set(error, "cannot read ${%s}; write ${NAME} or ${NAME:-default}",
                         intern(inside));
    }
    const char *value = look_up(variables, name);
    if (has_default && (value == NULL || (replaces_empty && value[0] == '\0'))) {
        pr_text_cut(&rest, '-');
        return expand(variables, rest, depth + 1, expanded, error);
    }
    if (value == NULL) {
        return error_set(error, "${%s} is not set; pass -D %s=VALUE or write ${%s:-default}", name,
                         name, name);
    }
    PrText part = skip_characters(pr_text_of(value), start);
    part.size -= skip_characters(part, length).size;
    buffer_append(expanded, part);
    return true;
}

static bool expand(const Variables *variables, PrText text, int depth, PrBuffer *expanded,
                   PrError *error)
{
    if (depth > MAX_DEPTH) {
        return error_set(error, "defaults nest deeper than the limit of %d", MAX_DEPTH);
    }
    while (text.size > 0) {
        size_t taken = 1;
        if (pr_text_starts(text, "$${")) {
            buffer_add(expanded, "${");
            taken = strlen("$${");
        } else if (pr_text_starts(text, "${")) {
            taken = reference_size(text);
            if (taken == 0) {
                return error_set(error, "${ is not closed; write $${ for a literal one");
            }
            PrText inside = {text.data + strlen("${"), taken - strlen("${}")};
            if (!expand_reference(variables, inside, depth, expanded, error)) {
                return false;
            }
        } else {
            buffer_add_char(expanded, text.data[0]);
        }
        text = pr_text_after(text, taken);
    }
    return true;
}

bool variables_expand(const Variables *variables, PrText text, PrBuffer *expanded, PrError *error)
{
    return expand(variables, text, 0, expanded, error);
}

bool variables_take(const Variables *variables, PrText *text, PrBuffer *expanded, PrError *error)
{
    size_t size = reference_size(*text);
    PrText reference = {text->data, size > 0 ? size : text->size};
    *text = pr_text_after(*text, reference.size);
    return variables_expand(variables, reference, expanded, error);
}
