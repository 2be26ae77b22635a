/* perfreport plugin new NAME: a copy of examples/starter under another name. */
#include "base/buffer.h"
#include "base/intern.h"
#include "base/path.h"
#include "cli/commands.h"
#include "store/store.h"

#include <sys/stat.h>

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

static const struct {
    const char *name;
    const unsigned char *content;
} FILES[] = {{"starter.c", SOURCE},
             {"Makefile", MAKEFILE},
             {"report.conf", REPORT},
             {"test.sh", TEST},
             {"sample.txt", SAMPLE}};

enum { MAX_NAME_LENGTH = 64, FOLDER_MODE = 0775 };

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

/* The Makefile names this very program, which need not be on PATH, unless make would misread it. */
static const char *adapt(const char *text, const char *name)
{
    const char *program = path_of_program();
    text = replace_all(text, "starter", name);
    if (program == NULL || strpbrk(program, "'#$\\\n") != NULL) {
        return text;
    }
    return replace_all(text, "PERFREPORT ?= perfreport",
                       intern_format("PERFREPORT ?= %s", program));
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

static bool write_files(const char *name, PrError *error)
{
    bool ok = mkdir(name, FOLDER_MODE) == 0 || error_errno(error, "create the folder", name);
    for (size_t i = 0; ok && i < PR_COUNT(FILES); i++) {
        ok = store_write(path_resolve(name, adapt(FILES[i].name, name)),
                         pr_text_of(adapt((const char *)FILES[i].content, name)), PR_WRITE_FAST,
                         error);
    }
    return ok;
}

int command_plugin_new(const Invocation *call)
{
    const char *name = call->words[0];
    PrError error;
    if (!check_name(call->catalog, name, &error)) {
        return command_fail(&error, STATUS_USAGE);
    }
    if (!write_files(name, &error)) {
        return command_fail(&error, STATUS_NO_REPORT);
    }
    log_line(LOG_INFO, "Created %s/. Try it, then edit %s.c and report.conf:", name, name);
    log_line(LOG_INFO, "  cd %s && make test && perfreport --plugin-dir . -p %s sample.txt", name,
             name);
    return STATUS_OK;
}
