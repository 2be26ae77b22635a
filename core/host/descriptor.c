#include "host/descriptor.h"

#include "base/dict.h"
#include "base/error.h"
#include "host/findings_table.h"
#include "table/schema.h"
#include "text/text.h"

bool columns_validate(const PrColumn *columns, size_t count, PrError *error)
{
    if (count > SCHEMA_MAX_COLUMNS) {
        return error_set(error, "%zu columns are over the limit of %d", count, SCHEMA_MAX_COLUMNS);
    }
    PrDict *names = dict_create();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const PrColumn *column = &columns[i];
        if (column->name == NULL) {
            ok = error_set(error, "column %zu has no name", i + 1);
        } else if (dict_add(names, pr_text_of(column->name)) != i) {
            ok = error_set(error, "two columns are called '%s'", column->name);
        } else if ((unsigned)column->type > PR_TEXT || (unsigned)column->role > PR_ROLE_TIME ||
                   (unsigned)column->better > PR_BETTER_LOWER) {
            ok = error_set(error, "column '%s' has an invalid type, role or direction",
                           column->name);
        }
    }
    dict_destroy(names);
    return ok;
}

bool descriptor_validate(const PrPlugin *descriptor, const char *name, PrError *error)
{
    if (descriptor->abi != PR_ABI) {
        return error_set(error,
                         "it was built for ABI %u, and this perfreport has ABI %d; rebuild it "
                         "against this version's <perfreport/plugin.h>",
                         descriptor->abi, PR_ABI);
    }
    if (descriptor->revision > PR_ABI_REVISION) {
        return error_set(error,
                         "it needs ABI revision %u, and this perfreport has %d; upgrade perfreport",
                         descriptor->revision, PR_ABI_REVISION);
    }
    if (descriptor->size <= offsetof(PrPlugin, is_generic)) {
        return error_set(error, "its descriptor is too small; start it with PR_PLUGIN_HEAD");
    }
    if (descriptor->read == NULL && descriptor->commands == NULL) {
        return error_set(error, "its descriptor has no read function");
    }
    for (const PrCommand *command = descriptor->commands; command && command->name; command++) {
        if (command->run == NULL) {
            return error_set(error, "its subcommand '%s' has no run function", command->name);
        }
    }
    return descriptor_validate_content(descriptor, name, error);
}

static bool options_validate(const PrOption *option, PrError *error)
{
    for (; option != NULL && option->name != NULL; option++) {
        if ((unsigned)option->type > PR_OPTION_TABLES) {
            return error_set(error, "its option '%s' has an invalid type", option->name);
        }
    }
    return true;
}

bool descriptor_validate_content(const PrPlugin *descriptor, const char *name, PrError *error)
{
    if (!text_equal(descriptor->name, name)) {
        return error_set(error,
                         "its descriptor's name is '%s', but the file's is '%s'; they must agree",
                         descriptor->name != NULL ? descriptor->name : "", name);
    }
    for (const PrCommand *command = descriptor->commands; command && command->name; command++) {
        if (!options_validate(command->options, error)) {
            return false;
        }
    }
    for (const PrTableSpec *table = descriptor->tables; table && table->name != NULL; table++) {
        if (table->columns != NULL &&
            !columns_validate(table->columns, table->column_count, error)) {
            return error_set(error, "table '%s': %s", table->name, error->message);
        }
    }
    return options_validate(descriptor->options, error);
}

bool descriptor_is_plain_name(const char *name)
{
    return name[0] >= 'a' && name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0';
}

const PrOption *descriptor_find_option(const PrOption *table, const char *name)
{
    for (; table != NULL && table->name != NULL; table++) {
        if (text_equal(table->name, name)) {
            return table;
        }
    }
    return NULL;
}

const PrTableSpec *descriptor_table(const PrPlugin *descriptor, size_t index)
{
    size_t count = 0;
    bool declares_findings = false;
    for (; descriptor->tables != NULL && descriptor->tables[count].name != NULL; count++) {
        declares_findings |= text_equal(descriptor->tables[count].name, FINDINGS_TABLE.name);
    }
    if (index < count) {
        return &descriptor->tables[index];
    }
    return index == count && !declares_findings ? &FINDINGS_TABLE : NULL;
}

const PrTableSpec *descriptor_find_table(const PrPlugin *descriptor, const char *name)
{
    const PrTableSpec *table = NULL;
    for (size_t i = 0; (table = descriptor_table(descriptor, i)) != NULL; i++) {
        if (text_equal(table->name, name)) {
            break;
        }
    }
    return table;
}
