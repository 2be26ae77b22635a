/* A config file as written: sections of key = value lines, with includes and variables resolved.
 * What the keys mean is the planner's business. All text is interned. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "base/error.h"

typedef struct ConfigEntry {
    const char *key;   /* lower case */
    const char *value; /* trimmed; continuation lines follow a newline */
    Place place;
    const char *folder; /* what relative paths start from; NULL for the working directory */
    bool verbatim;      /* one path from the command line: neither split at commas nor unquoted */
    const char
        *written; /* the value before its variables were replaced; NULL unless from a config */
} ConfigEntry;

typedef struct ConfigSection {
    const char *kind; /* lower case */
    const char *name; /* NULL if the header has none */
    Place place;
    ConfigEntry *entries;
    size_t count;
} ConfigSection;

/* Start from all zeros. */
typedef struct Config {
    ConfigSection *sections;
    size_t count;
    const char **files; /* every file read */
    size_t file_count;
} Config;

void config_release(Config *config);

/* The pointer lasts until the next section is added. */
ConfigSection *config_add_section(Config *config, const char *kind, const char *name, Place place);
void config_add_entry(ConfigSection *section, const ConfigEntry *entry);
/* The last entry with this key, or NULL. */
const ConfigEntry *config_find(const ConfigSection *section, const char *key);

#endif
