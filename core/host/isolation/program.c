#include "host/isolation/program.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "host/isolation/guard.h"
#include "host/isolation/process.h"
#include "text/log.h"
#include "time/calendar.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

/* Far more is kept than shown, so that a secret is hidden before the text is cut through it. */
enum { KEPT_ERROR_BYTES = 64 << 10, SHOWN_ERROR_BYTES = 400, SHORTEST_SECRET = 4 };

static bool start(const Program *program, Process *process, PrError *error)
{
    GPtrArray *arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "perfreport");
    g_ptr_array_add(arguments, GUARD_ARGUMENT);
    g_ptr_array_add(arguments, (char *)intern_format("%d", getpid()));
    for (const char *const *word = program->words; *word != NULL; word++) {
        g_ptr_array_add(arguments, (char *)*word);
    }
    g_ptr_array_add(arguments, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, process->far_ends[STREAM_DATA], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process->far_ends[STREAM_ERRORS], STDERR_FILENO);
    posix_spawn_file_actions_addopen(
        &actions, STDIN_FILENO, program->input != NULL ? program->input : "/dev/null", O_RDONLY, 0);
    if (program->folder != NULL) {
        posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    }
    bool ok = process_start(process, (char *const *)arguments->pdata,
                            program->environment != NULL ? program->environment : environ, &actions,
                            error);
    posix_spawn_file_actions_destroy(&actions);
    g_ptr_array_unref(arguments);
    return ok;
}

static void keep_end(PrBuffer *buffer, size_t size)
{
    if (buffer->size > size) {
        memmove(buffer->data, buffer->data + buffer->size - size, size + 1);
        buffer->size = size;
    }
}

static bool sounds_secret(PrText name)
{
    static const char *const WORDS[] = {"TOKEN", "SECRET", "PASS", "KEY", "CREDENTIAL", "WEBHOOK"};
    bool does = false;
    for (size_t i = 0; i < PR_COUNT(WORDS); i++) {
        does = does || pr_text_holds(name, WORDS[i]);
    }
    return does;
}

static void hide(GString *text, const char *secret)
{
    if (strlen(secret) >= SHORTEST_SECRET) {
        g_string_replace(text, secret, "***", 0);
    }
}

static const char *last_words(const Program *program, PrText errors)
{
    GString *text = g_string_new(log_redact(intern(errors)));
    for (const char *const *secret = program->secrets; secret != NULL && *secret != NULL;
         secret++) {
        hide(text, *secret);
    }
    for (char **variable = environ; *variable != NULL; variable++) {
        PrText value = pr_text_of(*variable);
        if (sounds_secret(pr_text_cut(&value, '=')) && value.size > 0) {
            hide(text, value.data);
        }
    }
    const char *line = process_join_lines((PrText){text->str, text->len});
    g_string_free(text, true);
    if (line == NULL || strlen(line) <= SHOWN_ERROR_BYTES) {
        return line;
    }
    return intern_format("...%s", g_utf8_next_char(g_utf8_find_prev_char(
                                      line, line + strlen(line) - SHOWN_ERROR_BYTES)));
}

typedef enum Ending { ENDING_WELL, ENDING_BADLY, ENDING_REFUSED } Ending;

static Ending follow(const Program *program, Process *process, PrError *error)
{
    PrBuffer *output = &process->received[STREAM_DATA];
    siginfo_t end = {0};
    for (bool has_ended = false; !has_ended;) {
        if (!process_is_in_time(process, error)) {
            return ENDING_BADLY;
        }
        has_ended = !process_read(process, true) && process_has_ended(process, &end);
        keep_end(&process->received[STREAM_ERRORS], KEPT_ERROR_BYTES);
        if (output->size > 0 && !program->take(program->context, buffer_text(output), error)) {
            return ENDING_REFUSED;
        }
        buffer_clear(output);
    }
    if (end.si_code == CLD_EXITED && end.si_status == 0) {
        return ENDING_WELL;
    }
    error_set(error, "%s %s", program->what, process_describe_end(&end));
    return ENDING_BADLY;
}

bool program_run(Program *program, PrError *error)
{
    Process process;
    process_init(&process, program->what, program->timeout_s);
    bool has_started = process_open_stream(&process, STREAM_DATA, false, error) &&
                       process_open_stream(&process, STREAM_ERRORS, false, error) &&
                       start(program, &process, error);
    Ending ending = has_started ? follow(program, &process, error) : ENDING_REFUSED;
    program->last_words = last_words(program, buffer_text(&process.received[STREAM_ERRORS]));
    if (ending == ENDING_BADLY && program->last_words != NULL) {
        error_set(error, "%s: %s", error->message, program->last_words);
    }
    process_release(&process, SIGTERM);
    return ending == ENDING_WELL;
}

static char **set_time(char **environment, const char *name, bool is_set, PrTime time,
                       const PrZone *zone)
{
    const char *epoch_name = intern_format("%s_EPOCH", name);
    if (!is_set) {
        return g_environ_unsetenv(g_environ_unsetenv(environment, name), epoch_name);
    }
    PrBuffer text = {0};
    time_append_iso(&text, time, zone);
    environment = g_environ_setenv(environment, name, buffer_intern(&text), true);
    return g_environ_setenv(environment, epoch_name,
                            intern_format("%lld", (long long)time_divide(time, PR_SECOND)), true);
}

char **program_environment(const PrPeriod *period, const PrZone *zone)
{
    char **environment = g_get_environ();
    environment = set_time(environment, "PERFREPORT_START", period->is_set, period->start, zone);
    environment = set_time(environment, "PERFREPORT_END", period->is_set, period->end, zone);
    environment = set_time(environment, "PERFREPORT_PREVIOUS_START", period->is_set,
                           period->previous_start, zone);
    environment = set_time(environment, "PERFREPORT_NOW", true, period->now, zone);
    return g_environ_setenv(environment, "PERFREPORT_TIMEZONE", zone_name(zone), true);
}
