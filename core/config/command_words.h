/* The words of a source's `command`. They are split before variables are replaced, so that what a
 * variable holds stays inside one word, and is never read as a quote or a placeholder. */
#ifndef CONFIG_COMMAND_WORDS_H
#define CONFIG_COMMAND_WORDS_H

#include "config/variables.h"

#include <perfreport/source.h>

/* Start from all zeros. Both lists end with NULL, and their text lasts as long as the process. */
typedef struct CommandWords {
    const char **words;
    size_t count;
    const char **values; /* what the variables held */
    size_t value_count;
} CommandWords;

/* Splits at blanks, with a shell's quotes and backslashes. {start}, {end}, {previous_start} and
 * {now}, each perhaps with :FORMAT, become times on the clock of `zone`; other braces stay. */
bool command_words_split(PrText written, const Variables *variables, const PrPeriod *period,
                         const PrZone *zone, CommandWords *words, PrError *error);
void command_words_release(CommandWords *words);

/* Whether a command has one of those placeholders. */
bool command_words_name_a_time(const char *command);

#endif
