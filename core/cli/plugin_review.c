#include "cli/plugin_review.h"

#include "base/buffer.h"
#include "cli/switches.h"
#include "host/descriptor.h"
#include "plan/plan.h"
#include "text/log.h"
#include "text/text.h"

void faults_add(Faults *faults, const char *format, ...)
{
    PrBuffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    log_line(LOG_ERROR, "%s", buffer_intern(&message));
    faults->count++;
}

static bool is_hosts_name(const char *name)
{
    PrBuffer flag = {0};
    for (const char *c = name; *c != '\0'; c++) {
        buffer_add_char(&flag, (char)(*c == '_' ? '-' : *c));
    }
    return switch_by_name(pr_text_of(buffer_intern(&flag))) != NULL ||
           descriptor_find_option(SOURCE_OPTIONS, name) != NULL;
}

static bool takes_own_default(const PrOption *option, PrError *error)
{
    const PrOption alone[] = {*option, {0}};
    Options options = {0};
    options_declare(&options, alone);
    bool ok = option->fallback == NULL ||
              options_set(&options, &(ConfigEntry){.key = option->name, .value = option->fallback},
                          error);
    options_release(&options);
    return ok;
}

/* `lent` is a name of the host's that the table may have all the same, or NULL. */
static void review_options(const PrOption *table, const char *lent, Faults *faults)
{
    for (const PrOption *option = table; option != NULL && option->name != NULL; option++) {
        const char *name = option->name;
        PrError error;
        if (!descriptor_is_plain_name(name)) {
            faults_add(faults, "option '%s': use lower-case letters, digits and _", name);
        } else if (is_hosts_name(name) && !text_equal(name, lent)) {
            faults_add(faults, "option '%s': perfreport has one of that name; rename it", name);
        } else if (descriptor_find_option(table, name) != option) {
            faults_add(faults, "option '%s' is declared twice", name);
        } else if (!takes_own_default(option, &error)) {
            faults_add(faults, "option '%s': its default is refused: %s", name, error.message);
        }
        if (descriptor_find_option(SOURCE_YIELDING_OPTIONS, name) != NULL) {
            log_line(LOG_WARNING, "option '%s' hides perfreport's key of that name", name);
        }
        if (option->help == NULL || option->help[0] == '\0') {
            faults_add(faults, "option '%s' has no help; give it one sentence", name);
        }
    }
}

static void review_tables(const PrTableSpec *tables, Faults *faults)
{
    if (tables == NULL || tables->name == NULL) {
        faults_add(faults, "the descriptor declares no table");
    }
    for (const PrTableSpec *table = tables; table != NULL && table->name != NULL; table++) {
        if (!descriptor_is_plain_name(table->name)) {
            faults_add(faults, "table '%s': use lower-case letters, digits and _", table->name);
        }
        for (const PrTableSpec *earlier = tables; earlier != table; earlier++) {
            if (text_equal(earlier->name, table->name)) {
                faults_add(faults, "table '%s' is declared twice", table->name);
            }
        }
    }
}

void plugin_review(const PrPlugin *descriptor, Faults *faults)
{
    if (descriptor->summary == NULL || descriptor->summary[0] == '\0') {
        faults_add(faults, "the descriptor has no summary; say in a line what the plugin reads");
    }
    review_options(descriptor->options, NULL, faults);
    review_tables(descriptor->tables, faults);
    for (const PrCommand *command = descriptor->commands; command && command->name; command++) {
        review_options(command->options, "strict", faults);
    }
    if (descriptor->report == NULL) {
        log_line(LOG_WARNING, "there is no default report, so users must write their own blocks");
    }
}
