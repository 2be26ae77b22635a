#include "config/options.h"

#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "number/scan.h"
#include "text/log.h"
#include "text/text.h"
#include "time/scan.h"

static OptionValue *find(const Options *options, const char *name)
{
    for (size_t i = 0; i < options->count; i++) {
        if (strcmp(options->values[i].option->name, name) == 0) {
            return &options->values[i];
        }
    }
    return NULL;
}

void options_declare(Options *options, const PrOption *table)
{
    for (const PrOption *option = table; option != NULL && option->name != NULL; option++) {
        if (find(options, option->name) == NULL) {
            options->values = mem_append(options->values, options->count, sizeof *options->values);
            options->values[options->count++] = (OptionValue){option, .number = (double)NAN};
        }
    }
}

static void clear(OptionValue *value)
{
    free(value->items);
    free(value->folders);
    *value = (OptionValue){value->option, .number = (double)NAN};
}

void options_release(Options *options)
{
    for (size_t i = 0; i < options->count; i++) {
        clear(&options->values[i]);
    }
    free(options->values);
    *options = (Options){0};
}

const OptionValue *options_find(const Options *options, const char *name)
{
    return find(options, name);
}

void options_offer_names(const Options *options, Suggestion *suggestion)
{
    for (size_t i = 0; i < options->count; i++) {
        suggest_offer(suggestion, options->values[i].option->name);
    }
}

/* Replaces *text by the choice it spells, in whatever case. */
static bool match_choice(const PrOption *option, const char **text, PrError *error)
{
    if (option->choices == NULL) {
        return true;
    }
    Suggestion suggestion = {.typed = *text};
    PrText rest = pr_text_of(option->choices);
    PrText choice;
    while (text_next_item(&rest, &choice)) {
        if (text_is_word(choice, *text)) {
            *text = intern(choice);
            return true;
        }
        suggest_offer(&suggestion, intern(choice));
    }
    const char *hint = suggest_hint(&suggestion);
    return error_set(error, "'%s' cannot be '%s'%s", option->name, *text,
                     hint[0] != '\0' ? hint : intern_format("; expected %s", option->choices));
}

static bool add_item(OptionValue *value, const char *item, const char *folder, PrError *error)
{
    if (!match_choice(value->option, &item, error)) {
        return false;
    }
    value->items = mem_append(value->items, value->count, sizeof *value->items);
    value->folders = mem_append(value->folders, value->count, sizeof *value->folders);
    value->items[value->count] = item;
    value->folders[value->count++] = folder;
    return true;
}

static bool add_items(OptionValue *value, const ConfigEntry *entry, PrError *error)
{
    if (entry->verbatim || value->option->type == PR_OPTION_LINES) {
        return add_item(value, entry->value, entry->folder, error);
    }
    PrText lines = pr_text_of(entry->value);
    while (lines.size > 0) {
        PrText line = pr_text_cut(&lines, '\n');
        PrText item;
        while (text_next_item(&line, &item)) {
            if (!add_item(value, intern_path(text_unquote(item)), entry->folder, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool parse_number(OptionValue *value, PrError *error)
{
    const PrOption *option = value->option;
    PrText text = pr_text_of(value->text);
    const char *expected = NULL;
    int64_t integer = 0;
    bool flag = false;
    if (option->type == PR_OPTION_INTEGER) {
        expected = scan_integer(text, &integer) ? NULL : "a whole number";
        value->number = (double)integer;
    } else if (option->type == PR_OPTION_FLAG) {
        expected = scan_flag(text, &flag) ? NULL : "yes or no";
        value->number = flag;
    } else if (option->type == PR_OPTION_DURATION) {
        expected = scan_duration(text, &value->number) ? NULL : "a duration such as 30s or 2h";
    } else if (!scan_number(text, &value->number) || !isfinite(value->number)) {
        expected = "a number";
    }
    if (expected != NULL) {
        return error_set(error, "'%s' takes %s, not '%s'", option->name, expected, value->text);
    }
    if (option->min < option->max && (value->number < option->min || value->number > option->max)) {
        return error_set(error, "'%s' must be from %.15g to %.15g, not %s", option->name,
                         option->min, option->max, value->text);
    }
    return true;
}

static bool assign(OptionValue *value, const ConfigEntry *entry, PrError *error)
{
    PrText written = pr_text_of(entry->value);
    value->text = intern_path(entry->verbatim ? written : text_unquote(written));
    if (value->option->secret) {
        log_add_secret(value->text);
    }
    switch (value->option->type) {
    case PR_OPTION_TEXT:
        return match_choice(value->option, &value->text, error);
    case PR_OPTION_PATH:
        value->text = path_resolve(entry->folder, value->text);
        return true;
    case PR_OPTION_LIST:
    case PR_OPTION_LINES:
    case PR_OPTION_TABLES:
        return add_items(value, entry, error);
    default:
        return parse_number(value, error);
    }
}

bool options_set(Options *options, const ConfigEntry *entry, PrError *error)
{
    OptionValue *value = find(options, entry->key);
    if (entry->value[0] == '\0') {
        return true;
    }
    if (value->given && value->count == 0 && text_equal(value->place.file, entry->place.file)) {
        return error_at(error, entry->place, "'%s' is given twice", entry->key);
    }
    value->given = true;
    value->place = entry->place;
    return assign(value, entry, error) || error_locate(error, entry->place);
}

bool options_override(Options *options, const ConfigEntry *flag, PrError *error)
{
    OptionValue *value = find(options, flag->key);
    if (value->count == 0 || !text_equal(value->place.file, flag->place.file)) {
        clear(value);
    }
    return options_set(options, flag, error);
}

bool options_refuse_key(const ConfigSection *section, const ConfigEntry *entry,
                        const Suggestion *suggestion, PrError *error)
{
    return error_at(error, entry->place, "unknown key '%s' in [%s]%s", entry->key, section->kind,
                    suggest_hint(suggestion));
}

bool options_set_all(Options *options, const ConfigSection *section, PrError *error)
{
    for (size_t i = 0; i < section->count; i++) {
        const ConfigEntry *entry = &section->entries[i];
        if (find(options, entry->key) == NULL) {
            Suggestion suggestion = {.typed = entry->key};
            options_offer_names(options, &suggestion);
            return options_refuse_key(section, entry, &suggestion, error);
        }
        if (!options_set(options, entry, error)) {
            return false;
        }
    }
    return true;
}

/* The first of the option's environment variables that is not empty, else its default. */
static ConfigEntry stand_in(const PrOption *option, Place place)
{
    PrText names = pr_text_of(option->environment);
    PrText name;
    while (text_next_item(&names, &name)) {
        PrText found = pr_text_trim(pr_text_of(getenv(intern(name))));
        if (found.size > 0) {
            Place variable = {intern_format("$%s", intern(name)), 0};
            return (ConfigEntry){option->name, intern_path(found), .place = variable};
        }
    }
    return (ConfigEntry){option->name, option->fallback, .place = place};
}

bool options_complete(Options *options, Place place, PrError *error)
{
    for (size_t i = 0; i < options->count; i++) {
        OptionValue *value = &options->values[i];
        if (value->text != NULL) {
            continue;
        }
        ConfigEntry entry = stand_in(value->option, place);
        value->place = entry.place;
        if (entry.value != NULL && !assign(value, &entry, error)) {
            return error_locate(error, entry.place);
        }
        if (entry.value == NULL && value->option->required) {
            return error_at(error, place, "'%s' is missing. %s", value->option->name,
                            value->option->help != NULL ? value->option->help : "");
        }
    }
    return true;
}

static const OptionValue *find_or_unset(const Options *options, const char *name)
{
    static const OptionValue unset = {.number = (double)NAN};
    const OptionValue *value = name != NULL ? find(options, name) : NULL;
    return value != NULL ? value : &unset;
}

const char *options_text(const Options *options, const char *name)
{
    return find_or_unset(options, name)->text;
}

double options_number(const Options *options, const char *name)
{
    return find_or_unset(options, name)->number;
}

bool options_flag(const Options *options, const char *name)
{
    return options_number(options, name) > 0;
}

const char *const *options_list(const Options *options, const char *name, size_t *count)
{
    const OptionValue *value = find_or_unset(options, name);
    *count = value->count;
    return value->items;
}

const char **options_paths(const Options *options, const char *name, size_t *count)
{
    const OptionValue *value = find_or_unset(options, name);
    const char **paths = mem_allocate(value->count, sizeof *paths);
    for (size_t i = 0; i < value->count; i++) {
        paths[i] = path_resolve(value->folders[i], value->items[i]);
    }
    *count = value->count;
    return paths;
}

Place options_place(const Options *options, const char *name)
{
    return find_or_unset(options, name)->place;
}
