#include "explain/sentences.h"

#include "base/intern.h"
#include <perfreport/kit.h>

#include <ctype.h>

const char *first_sentence(const char *text)
{
    const char *stop = strstr(text, ". ");
    PrText sentence = {text, stop != NULL ? (size_t)(stop - text) : strlen(text)};
    sentence.size -= pr_text_ends(sentence, ".");
    return intern(sentence);
}

const char *as_clause(const char *text)
{
    PrText rest = pr_text_of(text);
    PrText word = pr_text_cut(&rest, ' ');
    bool is_common = pr_word_is_among(word, "the a an all no none one some job jobs");
    return is_common ? intern_format("%c%s", tolower(text[0]), text + 1) : intern_string(text);
}

const char *with_full_stop(const char *text)
{
    size_t size = strlen(text);
    return intern_format("%s%s", text, size == 0 || strchr(".?!", text[size - 1]) ? "" : ".");
}
