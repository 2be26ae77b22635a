/* Values for a table of PrOption rows: validated, with the environment and defaults filled in. */
#ifndef CONFIG_OPTIONS_H
#define CONFIG_OPTIONS_H

#include "config/config.h"
#include "text/suggest.h"

#include <perfreport/plugin.h>

/* Text lasts as long as the process. */
typedef struct OptionValue {
    const PrOption *option;
    const char *text; /* NULL while unset */
    double number;    /* of a number, a duration or a flag; else NaN */
    const char **items;
    const char **folders; /* for each item, what it would be relative to as a path */
    size_t count;
    bool given; /* by the user, not by the environment or a default */
    Place place;
} OptionValue;

/* Start from all zeros. */
typedef struct Options {
    OptionValue *values;
    size_t count;
} Options;

/* Adds the rows of `table`, which is borrowed and may be NULL. An earlier row hides a later one. */
void options_declare(Options *options, const PrOption *table);
void options_release(Options *options);

/* NULL if no such option is declared. */
const OptionValue *options_find(const Options *options, const char *name);
void options_offer_names(const Options *options, Suggestion *suggestion);

/* For a declared key. Giving a single value twice is an error; an empty one changes nothing. */
bool options_set(Options *options, const ConfigEntry *entry, PrError *error);
/* For a flag: replaces what the config said, but adds to a list that the same flag began. */
bool options_override(Options *options, const ConfigEntry *flag, PrError *error);
/* Every entry of the section, whose keys must all be declared. */
bool options_set_all(Options *options, const ConfigSection *section, PrError *error);
/* Fills in what is unset. A required option that is missing is reported at `place`. */
bool options_complete(Options *options, Place place, PrError *error);

/* An undeclared name counts as unset. */
const char *options_text(const Options *options, const char *name);
double options_number(const Options *options, const char *name);
bool options_flag(const Options *options, const char *name);
const char *const *options_list(const Options *options, const char *name, size_t *count);
/* A list's items as paths. Release the array with free(). */
const char **options_paths(const Options *options, const char *name, size_t *count);
/* Where the value was written, or else the place given to options_complete. */
Place options_place(const Options *options, const char *name);

/* Fails with "unknown key 'x' in [kind]" and the suggestion's hint. */
bool options_refuse_key(const ConfigSection *section, const ConfigEntry *entry,
                        const Suggestion *suggestion, PrError *error);

#endif
