#include "document/publishing.h"

#include "base/buffer.h"
#include "base/dict.h"

#include <stdlib.h>

static bool holds(const PrDict *labels, const char *label)
{
    return labels != NULL && dict_find(labels, pr_text_of(label)) != PR_NOT_FOUND;
}

bool publishing_allows(const Publishing *publishing, const char *label)
{
    return (publishing->allowed == NULL || holds(publishing->allowed, label)) &&
           !holds(publishing->forbidden, label);
}

const char *publishing_name(const char *text)
{
    PrBuffer name = {0};
    bool follows_gap = false;
    for (; *text != '\0'; text++) {
        char c = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        bool is_digit = c >= '0' && c <= '9';
        if (!is_digit && !(c >= 'a' && c <= 'z')) {
            follows_gap = true;
            continue;
        }
        if (name.size > 0 ? follows_gap : is_digit) {
            buffer_add_char(&name, '_');
        }
        buffer_add_char(&name, c);
        follows_gap = false;
    }
    buffer_add(&name, name.size == 0 ? "value" : "");
    return buffer_intern(&name);
}

void publishing_release(Publishing *publishing)
{
    free(publishing->labels);
    dict_destroy(publishing->allowed);
    dict_destroy(publishing->forbidden);
}
