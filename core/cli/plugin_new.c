/* perfreport plugin new NAME: a copy of examples/starter, in one language and under that name. */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/path.h"
#include "cli/commands.h"
#include "store/store.h"
#include "text/text.h"

#include <sys/stat.h>

static const unsigned char PYTHON[] = {
#include "examples/starter/starter.plugin.py.inc"
};
static const unsigned char SHELL[] = {
#include "examples/starter/starter.plugin.sh.inc"
};
static const unsigned char SOURCE[] = {
#include "examples/starter/starter.c.inc"
};
static const unsigned char MAKEFILE[] = {
#include "examples/starter/Makefile.inc"
};
static const unsigned char REPORT[] = {
#include "examples/starter/report.conf.inc"
};
static const unsigned char TEST[] = {
#include "examples/starter/test.sh.inc"
};
static const unsigned char SAMPLE[] = {
#include "examples/starter/sample.txt.inc"
};

typedef struct Starter {
    const char *language;
    const char *source; /* the file that the user edits */
    const unsigned char *content;
    const char *plugin; /* the file that perfreport loads */
    const char *report; /* a script's lies beside those of others once it is installed */
    const unsigned char *makefile;
    const char *test;
} Starter;

static const Starter STARTERS[] = {
    {"python", "starter.plugin.py", PYTHON, "starter.plugin.py", "starter.conf", NULL, "./test.sh"},
    {"sh", "starter.plugin.sh", SHELL, "starter.plugin.sh", "starter.conf", NULL, "./test.sh"},
    {"c", "starter.c", SOURCE, "starter.so", "report.conf", MAKEFILE, "make test"}};

/* perfreport refuses what everyone may write to, so no umask may allow that. */
enum { MAX_NAME_LENGTH = 64, FOLDER_MODE = 0775, SCRIPT_MODE = 0755 };

static const char *replace_all(const char *text, const char *word, const char *replacement)
{
    PrBuffer out = {0};
    for (const char *found; (found = strstr(text, word)) != NULL; text = found + strlen(word)) {
        buffer_append(&out, (PrText){text, (size_t)(found - text)});
        buffer_add(&out, replacement);
    }
    buffer_add(&out, text);
    return buffer_intern(&out);
}

/* The tests name this very program, which need not be on PATH, unless make would misread it. */
static const char *adapt(const Starter *starter, const char *text, const char *name)
{
    const char *program = path_of_program();
    text = replace_all(replace_all(text, "starter.so", starter->plugin), "starter", name);
    if (program == NULL || strpbrk(program, "'#$\\\n") != NULL) {
        return text;
    }
    text = replace_all(text, ":-'perfreport'", intern_format(":-'%s'", program));
    return replace_all(text, "PERFREPORT ?= perfreport",
                       intern_format("PERFREPORT ?= %s", program));
}

/* NULL on failure. */
static const Starter *choose_starter(const ConfigSection *flags, PrError *error)
{
    const char *language = "c";
    for (size_t i = 0; i < flags->count; i++) {
        const ConfigEntry *flag = &flags->entries[i];
        if (!text_equal(flag->key, "language")) {
            error_set(error, "unknown option %s; plugin new takes --language", flag->place.file);
            return NULL;
        }
        language = flag->value;
    }
    for (size_t i = 0; i < PR_COUNT(STARTERS); i++) {
        if (text_is_word(pr_text_of(language), STARTERS[i].language)) {
            return &STARTERS[i];
        }
    }
    error_set(error, "--language takes python, sh or c, not '%s'", language);
    return NULL;
}

static bool check_name(const Catalog *catalog, const char *name, PrError *error)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    if (name[0] < 'a' || name[length] != '\0' || length > MAX_NAME_LENGTH) {
        return error_set(error,
                         "'%s' cannot be a plugin's name: use lower-case letters, and after "
                         "the first also digits, _ and -",
                         name);
    }
    return !catalog_has(catalog, name) ||
           error_set(error, "there is a plugin called %s already; choose another name", name);
}

static bool write_file(const Starter *starter, const char *name, const char *file,
                       const unsigned char *content, PrError *error)
{
    const char *path = path_resolve(name, adapt(starter, file, name));
    PrText text = pr_text_of(adapt(starter, (const char *)content, name));
    return store_write(path, text, PR_WRITE_FAST, error) &&
           (!pr_text_starts(text, "#!") || chmod(path, SCRIPT_MODE) == 0 ||
            error_errno(error, "set the mode of", path));
}

static bool write_files(const Starter *starter, const char *name, PrError *error)
{
    return (mkdir(name, FOLDER_MODE) == 0 || error_errno(error, "create the folder", name)) &&
           write_file(starter, name, starter->source, starter->content, error) &&
           write_file(starter, name, starter->report, REPORT, error) &&
           write_file(starter, name, "sample.txt", SAMPLE, error) &&
           write_file(starter, name, "test.sh", TEST, error) &&
           (starter->makefile == NULL ||
            write_file(starter, name, "Makefile", starter->makefile, error));
}

int command_plugin_new(const Invocation *call)
{
    const char *name = call->words[0];
    PrError error;
    const Starter *starter = choose_starter(&call->arguments->request.flags, &error);
    if (starter == NULL || !check_name(call->catalog, name, &error)) {
        return command_fail(&error, STATUS_USAGE);
    }
    if (!write_files(starter, name, &error)) {
        return command_fail(&error, STATUS_NO_REPORT);
    }
    log_line(LOG_INFO, "Created %s/. Try it, then edit %s and %s:", name,
             adapt(starter, starter->source, name), adapt(starter, starter->report, name));
    log_line(LOG_INFO, "  cd %s && %s && perfreport --plugin-dir . sample.txt", name,
             starter->test);
    return STATUS_OK;
}
