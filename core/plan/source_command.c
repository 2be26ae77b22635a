#include "plan/source_command.h"

#include "base/intern.h"
#include "base/memory.h"
#include "config/command_words.h"
#include "host/isolation/program.h"
#include "input/spool.h"
#include "input/wildcard.h"
#include <perfreport/kit.h>

#include <glib.h>

struct SourceCommand {
    const Plan *plan;
    const ConfigEntry *entry;
    const char *output; /* once it has run, this or the failure is set */
    const char *failure;
    const char *warning;
};

SourceCommand *source_command_create(const Plan *plan, const ConfigEntry *entry)
{
    SourceCommand *command = mem_allocate(1, sizeof *command);
    *command = (SourceCommand){plan, .entry = entry};
    return command;
}

void source_command_destroy(SourceCommand *command)
{
    free(command);
}

static bool split(const SourceCommand *command, const PrZone *zone, CommandWords *words,
                  PrError *error)
{
    Variables variables = plan_variables(command->plan);
    return command_words_split(pr_text_of(command->entry->written), &variables,
                               &command->plan->settings.period, zone, words, error) ||
           error_locate(error, command->entry->place);
}

bool source_command_check(const SourceCommand *command, const PrZone *zone, PrError *error)
{
    CommandWords words = {0};
    bool ok = split(command, zone, &words, error);
    command_words_release(&words);
    return ok;
}

static bool keep_output(void *draft, PrText bytes, PrError *error)
{
    return spool_draft_write(draft, bytes, error);
}

/* Messages name only the program, since its arguments may hold secrets. */
static bool run(SourceCommand *command, const CommandWords *words, const PrZone *zone,
                double timeout_s, PrError *error)
{
    const char *name = pr_path_name(words->words[0]);
    SpoolDraft draft;
    if (!spool_draft_open(&draft, intern_format("the output of %s", name), error)) {
        return false;
    }
    Program program = {.what = intern_format("the command %s", name),
                       .words = words->words,
                       .environment = program_environment(&command->plan->settings.period, zone),
                       .folder = command->entry->folder,
                       .timeout_s = timeout_s,
                       .secrets = words->values,
                       .take = keep_output,
                       .context = &draft};
    bool ok = program_run(&program, error);
    g_strfreev(program.environment);
    command->output = spool_draft_close(&draft, ok);
    if (ok && program.last_words != NULL) {
        command->warning = intern_format("%s printed \"%s\"", program.what, program.last_words);
    }
    return ok;
}

const char *source_command_run(SourceCommand *command, const PrZone *zone, double timeout_s,
                               PrError *error)
{
    if (command->output == NULL && command->failure == NULL) {
        CommandWords words = {0};
        if (!split(command, zone, &words, error) || !run(command, &words, zone, timeout_s, error)) {
            command->failure = intern_string(error->message);
        }
        command_words_release(&words);
        wildcard_forget();
    }
    if (command->failure != NULL) {
        error_set(error, "%s", command->failure);
    }
    return command->output;
}

const char *source_command_warning(const SourceCommand *command)
{
    return command->warning;
}
