#include "cli/help.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "cli/switches.h"
#include "plan/plan.h"
#include "text/log.h"
#include "text/text.h"

enum { MEANING_COLUMN = 28, LINE_WIDTH = 100 };

void help_add_row(PrBuffer *out, const char *term, const char *meaning)
{
    buffer_format(out, "  %s", term);
    size_t column = utf8_length(pr_text_of(term)) + 2;
    bool needs_line = column + 2 > MEANING_COLUMN;
    PrText rest = pr_text_of(meaning);
    while (rest.size > 0) {
        PrText word = pr_text_cut(&rest, ' ');
        if (needs_line || (column > MEANING_COLUMN && column + word.size >= LINE_WIDTH)) {
            buffer_add_char(out, '\n');
            column = 0;
            needs_line = false;
        }
        size_t blanks = column < MEANING_COLUMN ? MEANING_COLUMN - column : 1;
        buffer_format(out, "%*s%.*s", (int)blanks, "", (int)word.size, word.data);
        column += blanks + word.size;
    }
    buffer_add_char(out, '\n');
}

static const char *flag_term(const PrOption *option)
{
    static const char *const values[] = {
        [PR_OPTION_TEXT] = " TEXT",         [PR_OPTION_INTEGER] = " N",
        [PR_OPTION_NUMBER] = " NUMBER",     [PR_OPTION_FLAG] = "",
        [PR_OPTION_PATH] = " PATH",         [PR_OPTION_LIST] = " LIST",
        [PR_OPTION_DURATION] = " DURATION", [PR_OPTION_LINES] = " TEXT",
        [PR_OPTION_TABLES] = " TABLES"};
    PrBuffer term = {0};
    buffer_add(&term, "--");
    for (const char *c = option->name; *c != '\0'; c++) {
        buffer_add_char(&term, (char)(*c == '_' ? '-' : *c));
    }
    buffer_add(&term, values[option->type]);
    return buffer_intern(&term);
}

static const char *option_meaning(const PrOption *option)
{
    PrBuffer meaning = {0};
    buffer_append(&meaning, pr_text_of(option->help));
    if (option->choices != NULL) {
        buffer_format(&meaning, " Choices: %s.", option->choices);
    }
    if (option->environment != NULL) {
        buffer_format(&meaning, " Environment: %s.", option->environment);
    }
    if (option->fallback != NULL) {
        buffer_format(&meaning, " Default: %s", option->fallback);
    }
    buffer_add(&meaning, option->required ? " Required." : "");
    return buffer_intern(&meaning);
}

void help_add_options(PrBuffer *out, const PrOption *table)
{
    for (const PrOption *option = table; option != NULL && option->name != NULL; option++) {
        help_add_row(out, flag_term(option), option_meaning(option));
    }
}

void help_add_commands(PrBuffer *out, const PrPlugin *plugin)
{
    for (const PrCommand *command = plugin->commands; command != NULL && command->name != NULL;
         command++) {
        const char *arguments = command->arguments != NULL ? command->arguments : "";
        help_add_row(out,
                     intern_format("perfreport %s %s %s", plugin->name, command->name, arguments),
                     command->summary);
    }
}

static void add_switches(PrBuffer *out)
{
    for (size_t i = 0; i < SWITCH_COUNT; i++) {
        const Switch *option = &SWITCHES[i];
        const char *letter = option->letter != 0 ? intern_format("-%c,", option->letter) : "   ";
        const char *value = option->value != NULL ? option->value : "";
        help_add_row(out, intern_format("%s --%s %s", letter, option->name, value), option->help);
    }
}

void help_add_usage(PrBuffer *out)
{
    buffer_add(
        out, "Usage: perfreport -c CONFIG [OPTIONS]\n"
             "       perfreport [-p PLUGIN] [OPTIONS] PATH...\n"
             "       perfreport export FIGURE.json...    draw Plotly figures as PNG, PDF and more\n"
             "       perfreport compare A B              two runs, side by side\n"
             "       perfreport init PATH...             print a config for these files\n"
             "       perfreport plugins [NAME]           list the plugins, or describe one\n"
             "       perfreport plugin new|check ...     start or test a plugin of your own\n"
             "       perfreport PLUGIN SUBCOMMAND ...\n\n"
             "Compiles performance data into a PDF, HTML and PNG report. A PATH is a file, a\n"
             "folder, a glob or - for standard input.\n\nOptions:\n");
    add_switches(out);
    help_add_row(out, "    --encoding NAME",
                 "Of text files without a byte order mark; UTF-8 by default.");
    buffer_add(out, "\nKeys of [report], which are options too, as is every option of a plugin:\n");
    for (const PrOption *option = REPORT_OPTIONS; option->name != NULL; option++) {
        if (!text_list_has("out_dir, formats, plugin_path", option->name)) {
            help_add_row(out, flag_term(option), option_meaning(option));
        }
    }
    buffer_add(out,
               "\nExit status: 0 report written; 1 no report; 2 wrong usage or config; 3 report\n"
               "written, but a source failed; 4 report written, with a finding for --fail-on.\n"
               "The status is also 0, with no report, if every source was read and had nothing to\n"
               "report, such as logs without test timings. The run then says so.\n");
}

void help_print(PrBuffer *out)
{
    log_print(buffer_text(out));
    buffer_release(out);
}
