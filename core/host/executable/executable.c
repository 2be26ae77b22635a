#include "host/executable/executable.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/path.h"
#include "host/executable/input_list.h"
#include "host/executable/message_reader.h"
#include "host/isolation/program.h"
#include "host/source.h"
#include "number/scan.h"
#include "text/take.h"
#include <perfreport/kit.h>

#include <glib.h>
#include <unistd.h>

enum { DESCRIBE_TIMEOUT_S = 10, MOST_DESCRIPTION_MIB = 4 };

const char *executable_name(const char *path)
{
    PrText rest = pr_text_of(pr_path_name(path));
    PrText name = pr_text_cut(&rest, '.');
    if (name.size == 0 || !take_text(&rest, "plugin")) {
        return NULL;
    }
    if (take_char(&rest, '.')) {
        take_letters(&rest);
    }
    return rest.size == 0 ? intern(name) : NULL;
}

/* Without a slash it would be looked up on PATH. */
static const char *runnable(const char *path)
{
    return strchr(path, '/') != NULL ? path : pr_path_join(".", path);
}

static const char *option_as_text(const OptionValue *value)
{
    PrBuffer text = {0};
    if (value->option->type == PR_OPTION_FLAG) {
        buffer_add(&text, value->number > 0 ? "yes" : "no");
    } else if (!isnan(value->number)) {
        number_append_exact(&text, value->number);
    } else if (value->count == 0) {
        return value->text;
    }
    for (size_t i = 0; i < value->count; i++) {
        buffer_format(&text, "%s%s", i > 0 ? "\n" : "", value->items[i]);
    }
    return buffer_intern(&text);
}

static char **set_variable(char **environment, const char *name, const char *value)
{
    return value != NULL ? g_environ_setenv(environment, name, value, true)
                         : g_environ_unsetenv(environment, name);
}

static char **environment_for(const SourceSetup *setup)
{
    char **environment = program_environment(&setup->period, setup->zone);
    environment = set_variable(environment, "PERFREPORT_SOURCE", setup->settings.source_name);
    environment =
        set_variable(environment, "PERFREPORT_OFFLINE", setup->settings.offline ? "yes" : "no");
    for (const PrOption *option = setup->plugin->descriptor->options; option->name != NULL;
         option++) {
        char *name = g_ascii_strup(intern_format("PERFREPORT_OPTION_%s", option->name), -1);
        const OptionValue *value = options_find(setup->options, option->name);
        environment = set_variable(environment, name, option_as_text(value));
        g_free(name);
    }
    return environment;
}

static bool take_output(void *reader, PrText bytes, PrError *error)
{
    return message_reader_take(reader, bytes, error);
}

static bool run_reader(PrSource *source, const InputList *inputs, PrError *error)
{
    const SourceSetup *setup = source->setup;
    MessageReader *reader = message_reader_create(source, inputs->files, inputs->count);
    Program program = {.what = intern_format("the plugin %s", setup->plugin->name),
                       .words = (const char *[]){runnable(setup->plugin->path), "read", NULL},
                       .environment = environment_for(setup),
                       .input = inputs->path,
                       .timeout_s = setup->timeout_s,
                       .take = take_output,
                       .context = reader};
    bool ok = program_run(&program, error) && message_reader_finish(reader, error);
    source->record->has_misbehaved |= !ok && !message_reader_has_given_up(reader);
    if (ok && program.last_words != NULL) {
        pr_note(source, PR_WARNING, NULL, 0, "%s printed \"%s\"", program.what, program.last_words);
    }
    g_strfreev(program.environment);
    message_reader_destroy(reader);
    return ok;
}

static bool read_source(const PrHost *host, PrSource *source, PrError *error)
{
    (void)host;
    InputList inputs = {0};
    bool ok = input_list_make(&inputs, source, error) && run_reader(source, &inputs, error);
    input_list_release(&inputs);
    return ok;
}

static bool take_description(void *text, PrText bytes, PrError *error)
{
    buffer_append(text, bytes);
    return ((PrBuffer *)text)->size <= MOST_DESCRIPTION_MIB << 20 ||
           error_set(error, "its description is over the limit of %d MiB", MOST_DESCRIPTION_MIB);
}

Description *executable_load(const char *path, PrArena *arena, PrError *error)
{
    if (access(path, X_OK) != 0) {
        error_set(error, "it is not executable; run chmod +x on it");
        return NULL;
    }
    PrBuffer text = {0};
    Program program = {.what = "asked to describe itself, it",
                       .words = (const char *[]){runnable(path), "describe", NULL},
                       .timeout_s = DESCRIBE_TIMEOUT_S,
                       .take = take_description,
                       .context = &text};
    Description *description = arena_allocate(arena, 1, sizeof *description);
    description->descriptor =
        (PrPlugin){PR_PLUGIN_HEAD, .name = executable_name(path), .read = read_source};
    bool ok = program_run(&program, error) &&
              description_parse(description, buffer_text(&text), arena, error) &&
              description_read_report(description, path, arena, error);
    buffer_release(&text);
    if (!ok) {
        description_release(description);
    }
    return ok ? description : NULL;
}
