#include "plan/totals.h"

#include "text/text.h"

#include <ctype.h>

static const char TOTALS[] = "sum, count, distinct, integral, min, max";

bool text_has_total(const char *text)
{
    for (const char *bracket = text; (bracket = strchr(bracket, '(')) != NULL; bracket++) {
        PrText name = pr_text_trim((PrText){text, (size_t)(bracket - text)});
        size_t start = name.size;
        while (start > 0 && isalnum((unsigned char)name.data[start - 1])) {
            start--;
        }
        PrText list = pr_text_of(TOTALS);
        for (PrText total; text_next_item(&list, &total);) {
            if (pr_text_equal_any_case(pr_text_after(name, start), total)) {
                return true;
            }
        }
    }
    return false;
}

/* The graph has been wired by now, so the chain of first inputs has an end. */
bool definition_has_total(const Definition *definition, size_t line_count)
{
    for (size_t i = 0; i < line_count; i++) {
        if (text_has_total(definition->lines[i].value)) {
            return true;
        }
    }
    const Definition *input = definition->inputs[0].definition;
    return input != NULL && definition_has_total(input, input->line_count);
}
