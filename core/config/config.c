#include "config/config.h"

#include "base/intern.h"
#include "base/memory.h"

ConfigSection *config_add_section(Config *config, const char *kind, const char *name, Place place)
{
    config->sections = mem_append(config->sections, config->count, sizeof *config->sections);
    ConfigSection *section = &config->sections[config->count++];
    *section =
        (ConfigSection){.kind = intern_string(kind), .name = intern_string(name), .place = place};
    return section;
}

void config_add_entry(ConfigSection *section, const ConfigEntry *entry)
{
    section->entries = mem_append(section->entries, section->count, sizeof *entry);
    section->entries[section->count++] = *entry;
}

const ConfigEntry *config_find(const ConfigSection *section, const char *key)
{
    for (size_t i = section->count; i > 0; i--) {
        if (strcmp(section->entries[i - 1].key, key) == 0) {
            return &section->entries[i - 1];
        }
    }
    return NULL;
}

void config_release(Config *config)
{
    for (size_t i = 0; i < config->count; i++) {
        free(config->sections[i].entries);
    }
    free(config->sections);
    free(config->files);
    *config = (Config){0};
}
