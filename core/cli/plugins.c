/* perfreport plugins [NAME] */
#include "base/buffer.h"
#include "base/intern.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "config/variables.h"
#include "host/descriptor.h"
#include "table/schema.h"

static const char *column_meaning(const PrColumn *column)
{
    static const char *const directions[] = {[PR_BETTER_NEITHER] = "",
                                             [PR_BETTER_HIGHER] = ", higher is better",
                                             [PR_BETTER_LOWER] = ", lower is better"};
    PrBuffer meaning = {0};
    buffer_add(&meaning, type_name(column->type));
    if (column->unit != NULL) {
        buffer_format(&meaning, " in %s", column->unit);
    }
    buffer_add(&meaning, column->role == PR_ROLE_KEY ? ", key" : directions[column->better]);
    if (column->label != NULL) {
        buffer_format(&meaning, ": %s", column->label);
    }
    return buffer_intern(&meaning);
}

static void add_table(PrBuffer *out, const PrTableSpec *table)
{
    buffer_format(out, "\nTable %s: %s\n", table->name,
                  table->summary != NULL ? table->summary : "");
    if (table->columns == NULL) {
        buffer_add(out, "  The columns depend on the input.\n");
    }
    for (size_t i = 0; table->columns != NULL && i < table->column_count; i++) {
        help_add_row(out, table->columns[i].name, column_meaning(&table->columns[i]));
    }
}

/* Never NULL. A default report's variables are the source's name and options. */
static const char *find_default(const void *context, const char *name)
{
    const PrPlugin *descriptor = context;
    for (const PrOption *option = descriptor->options; option != NULL && option->name != NULL;
         option++) {
        if (strcmp(option->name, name) == 0 && option->fallback != NULL) {
            return option->fallback;
        }
    }
    return strcmp(name, "source") == 0 ? descriptor->name : "";
}

static void add_default_report(PrBuffer *out, const PrPlugin *descriptor)
{
    Variables variables = {descriptor, find_default};
    for (PrText rest = pr_text_of(descriptor->report); rest.size > 0;) {
        PrError ignored; /* a run names the line */
        variables_expand(&variables, pr_text_cut(&rest, '\n'), out, &ignored);
        buffer_add_char(out, '\n');
    }
}

static void describe(PrBuffer *out, const Plugin *plugin)
{
    const PrPlugin *descriptor = plugin->descriptor;
    buffer_format(out, "%s: %s\n%s\n", plugin->name,
                  descriptor->summary != NULL ? descriptor->summary : "", plugin->path);
    if (descriptor->options != NULL && descriptor->options->name != NULL) {
        buffer_add(out, "\nOptions, which are keys of its [source] when written with _ for -:\n");
        help_add_options(out, descriptor->options);
    }
    if (descriptor->commands != NULL) {
        buffer_add(out, "\nSubcommands:\n");
        help_add_commands(out, descriptor);
    }
    for (size_t i = 0; descriptor_table(descriptor, i) != NULL; i++) {
        add_table(out, descriptor_table(descriptor, i));
    }
    if (descriptor->report != NULL) {
        buffer_format(
            out, "\n# The default report. To change it, copy what follows into a config whose\n"
                 "# [source] says \"report = none\".\n\n");
        add_default_report(out, descriptor);
    }
}

static void list(PrBuffer *out, Catalog *catalog)
{
    size_t count = 0;
    const Plugin *plugins = catalog_load_all(catalog, &count);
    for (size_t i = 0; i < count; i++) {
        const PrPlugin *descriptor = plugins[i].descriptor;
        const char *summary = descriptor != NULL ? descriptor->summary : "(cannot be loaded)";
        buffer_format(out, "%-12s %s\n", plugins[i].name, summary != NULL ? summary : "");
    }
}

int command_plugins(const Invocation *call)
{
    PrError error;
    PrBuffer out = {0};
    if (call->count > 1) {
        error_set(&error, "usage: perfreport plugins [NAME]");
        return command_fail(&error, STATUS_USAGE);
    }
    if (call->count == 0) {
        list(&out, call->catalog);
    } else {
        const Plugin *plugin = catalog_load(call->catalog, call->words[0], &error);
        if (plugin == NULL) {
            bool is_known = catalog_has(call->catalog, call->words[0]);
            return command_fail(&error, is_known ? STATUS_NO_REPORT : STATUS_USAGE);
        }
        describe(&out, plugin);
    }
    help_print(&out);
    return STATUS_OK;
}
