#include "warehouse/proof/replay.h"

#include "lib/warehouse/options.h"
#include "lib/warehouse/query/spec.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEY_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"

enum { OUTPUT_LIMIT = 1 << 30 };

static const PrOption ENGINE_KEYS[] = {ENGINE_OPTIONS};
/* Keys of a source that are set here, or that would reach outside the warehouse. */
static const char OWN_KEYS[] =
    "plugin, path, command, ingest, record, isolate, timeout, sql, sql_file, param, runs";

typedef struct Script {
    const Warehouse *warehouse;
    Context *context;
    const Report *report;
    PrBuffer text;
    const char *fault; /* the first key or header that could not be written as it is */
} Script;

static void add_escaped(Script *script, PrText text)
{
    for (size_t i = 0; i < text.size; i++) {
        bool opens_variable = pr_text_starts(pr_text_after(text, i), "${");
        pr_append(&script->text, (PrText){text.data + i, 1});
        pr_append_string(&script->text, opens_variable ? "$" : "");
    }
}

/* A further line of a value must not be taken for a key or a header. */
static bool starts_anew(PrText line)
{
    size_t word = 0;
    while (word < line.size && line.data[word] != '\0' &&
           strchr(KEY_LETTERS "-", pr_lower(line.data[word])) != NULL) {
        word++;
    }
    PrText after = pr_text_trim(pr_text_after(line, word));
    return pr_text_starts(line, "[") ||
           (word > 0 && pr_text_starts(after, "=") && !pr_text_starts(after, "=="));
}

static bool is_plain(PrText line)
{
    return !pr_text_holds(line, "\r") && !pr_text_holds(line, "\n");
}

static void add_line(Script *script, const char *key, const char *value)
{
    bool is_sound = key[strspn(key, KEY_LETTERS)] == '\0' && !same(key, "include");
    pr_append_format(&script->text, "%s = ", key);
    PrText rest = pr_text_of(value);
    for (bool is_first = true; rest.size > 0; is_first = false) {
        PrText line = pr_text_trim(pr_text_cut(&rest, '\n'));
        is_sound &=
            is_plain(line) && (is_first || (!starts_anew(line) && !pr_text_holds(line, "\u00A0")));
        pr_append_string(&script->text, is_first ? "" : "\n    ");
        add_escaped(script, line);
    }
    pr_append_string(&script->text, "\n");
    script->fault = script->fault == NULL && !is_sound ? key : script->fault;
}

static void add_header(Script *script, const char *kind, const char *name)
{
    PrText text = pr_text_of(name);
    pr_append_format(&script->text, "[%s ", kind);
    add_escaped(script, text);
    pr_append_string(&script->text, "]\n");
    if (!is_plain(text) || pr_text_holds(text, "]")) {
        script->fault = kind;
    }
}

static bool is_own_key(const char *key)
{
    for (size_t i = 0; i < PR_COUNT(ENGINE_KEYS); i++) {
        if (same(ENGINE_KEYS[i].name, key)) {
            return true;
        }
    }
    return words_have(OWN_KEYS, key);
}

static const PrJson *find_section(const Report *report, const char *kind, const char *name)
{
    const PrJson *section = pr_json_first(report->root, "recipe");
    while (section != NULL && !(same(pr_json_text(section, "kind"), kind) &&
                                (name == NULL || same(pr_json_text(section, "name"), name)))) {
        section = section->next;
    }
    return section;
}

static const char *line_value(const PrJson *section, const char *key)
{
    for (const PrJson *line = pr_json_first(section, "lines"); line != NULL; line = line->next) {
        if (pr_json_text(line, key) != NULL) {
            return pr_json_text(line, key);
        }
    }
    return NULL;
}

const char *recipe_setting(const Report *report, const char *key)
{
    return line_value(find_section(report, "report", NULL), key);
}

static void add_lines(Script *script, const PrJson *section, bool is_source)
{
    for (const PrJson *line = pr_json_first(section, "lines"); line != NULL; line = line->next) {
        const PrJson *entry = line->kind == PR_JSON_OBJECT ? line->child : NULL;
        if (entry != NULL &&
            !(is_source && (is_own_key(entry->key) || same(entry->key, "query")))) {
            add_line(script, entry->key, entry->text);
        }
    }
}

/* The query is the one that the warehouse recorded, whatever the report says. The list of runs is
 * not named, so that the tables that come with it are made too. */
static bool add_query(Script *script, const Drawn *drawn, bool is_default)
{
    Context *context = script->context;
    QuerySpec spec;
    bool ok = spec_load(script->warehouse, drawn->digest, &spec);
    if (ok && !is_default) {
        const char *path = pr_keep_format(context->source, "%s/%s.sql", context->scratch,
                                          drawn->digest + strlen(DIGEST_PREFIX));
        ok = pr_write_file(path, pr_text_of(spec.sql), PR_WRITE_FAST, context->error);
        add_line(script, "sql_file", pr_path_name(path));
    }
    for (size_t i = 0; ok && i < spec.parameter_count; i++) {
        add_line(script, "param", parameter_text(context, spec.parameters[i]));
    }
    spec_release(&spec);
    return ok;
}

/* Adds the source's runs and its own query, which is that of its first table. */
static bool add_queries(Script *script, const Drawn *first)
{
    const Report *report = script->report;
    PrDict *ids = pr_dict_create();
    const Drawn *drawn = first;
    for (; drawn < report->queries + report->count && same(drawn->source, first->source); drawn++) {
        for (size_t i = 0; i < drawn->run_count; i++) {
            size_t known = pr_dict_count(ids);
            if (pr_dict_add(ids, pr_text_of(drawn->runs[i].name.id)) == known) {
                add_line(script, "runs", drawn->runs[i].name.id);
            }
        }
    }
    pr_dict_destroy(ids);
    return add_query(script, first, drawn > first + 1);
}

/* Left to choose again from fewer rows, the publication could be about other runs. */
static void add_roles(Script *script, const char *name)
{
    const PrJson *section = find_section(script->report, "source", name);
    for (const PrJson *source = pr_json_first(script->report->root, "sources"); source != NULL;
         source = source->next) {
        const PrJson *fact =
            same(pr_json_text(source, "name"), name) ? pr_json_first(source, "provenance") : NULL;
        for (; fact != NULL; fact = fact->next) {
            const char *key = pr_json_text(fact, "key");
            if (words_have("candidate, baseline", key) && line_value(section, key) == NULL) {
                add_line(script, key, pr_json_text(fact, "value"));
            }
        }
    }
}

static bool add_source(Script *script, const Drawn *first, const char *root, bool is_remote)
{
    if (!words_have("warehouse, playbook", first->plugin)) {
        script->fault = "plugin";
        return true;
    }
    add_header(script, "source", first->source);
    add_line(script, "plugin", first->plugin);
    add_line(script, "root", root);
    add_line(script, "record", "no");
    for (size_t i = 0; is_remote && i < PR_COUNT(ENGINE_KEYS); i++) {
        const char *value = option(script->context, ENGINE_KEYS[i].name);
        if (value != NULL && ENGINE_KEYS[i].type != PR_OPTION_PATH) {
            add_line(script, ENGINE_KEYS[i].name, value);
        }
    }
    add_lines(script, find_section(script->report, "source", first->source), true);
    if (!same(first->plugin, "warehouse")) {
        return true;
    }
    add_roles(script, first->source);
    return add_queries(script, first);
}

static void add_blocks(Script *script)
{
    const Report *report = script->report;
    for (const PrJson *section = pr_json_first(report->root, "recipe"); section != NULL;
         section = section->next) {
        const char *kind = pr_json_text(section, "kind");
        if (words_have("table, chart, tile, check", kind)) {
            add_header(script, kind, pr_json_text(section, "name"));
            add_lines(script, section, false);
        }
    }
    add_header(script, "report", NULL);
    add_line(script, "formats", "json");
    add_line(script, "name", "replay");
    add_line(script, "period", recipe_setting(report, "period"));
    add_line(script, "timezone", recipe_setting(report, "timezone"));
}

const char *replay_prepare(const Warehouse *warehouse, const Report *report, const char *root,
                           bool is_remote)
{
    Context *context = warehouse->context;
    Script script = {warehouse, context, .report = report};
    bool has_recipe = pr_json_first(report->root, "recipe") != NULL;
    bool ok = scratch_folder(context) != NULL;
    for (const Drawn *drawn = report->queries; ok && drawn < report->queries + report->count;
         drawn++) {
        bool is_first = drawn == report->queries || !same(drawn[-1].source, drawn->source);
        if (is_first && (has_recipe || same(drawn->plugin, "warehouse"))) {
            ok = add_source(&script, drawn, root, is_remote);
        }
    }
    add_blocks(&script);
    const char *path = ok ? pr_path_join(context->scratch, "replay.conf") : NULL;
    ok = ok &&
         (script.fault == NULL ||
          pr_fail(context->error, "%s: its recipe has a '%.40s' that cannot be followed",
                  report->path, script.fault)) &&
         pr_write_file(path, pr_buffer_text(&script.text), PR_WRITE_FAST, context->error);
    free(script.text.data);
    return ok ? path : NULL;
}

/* Its messages go to the file `log`. Its exit status adds nothing to those and its output. */
static bool run_self(Context *context, const char *const *arguments, const char *log)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    errno =
        posix_spawn(&child, "/proc/self/exe", &actions, NULL, (char *const *)arguments, environ);
    bool ok = errno == 0 || pr_fail_errno(context->error, "run", "perfreport");
    posix_spawn_file_actions_destroy(&actions);
    while (ok && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return ok;
}

PrJson *replay_run(Context *context, const Report *report, const char *config)
{
    const char *output = pr_path_join(context->scratch, "replay.json");
    const char *log = pr_path_join(context->scratch, "replay.log");
    const char *now = pr_keep_format(context->source, "--now=%s",
                                     pr_text_of(pr_json_text(report->root, "generated")).data);
    const char *const arguments[] = {"perfreport",     "-q", "-c", config, "-o",
                                     context->scratch, now,  NULL};
    PrBuffer text = {0};
    PrJson *root = NULL;
    if (pr_remove_tree(output, context->error) && run_self(context, arguments, log)) {
        bool has_output = access(output, F_OK) == 0;
        bool ok = pr_read_file(has_output ? output : log, PR_READ_TEXT, OUTPUT_LIMIT, &text,
                               context->error);
        PrText content = pr_text_trim(pr_buffer_text(&text));
        if (ok && has_output) {
            root = pr_json_parse(content, output, context->error);
        } else if (ok) {
            pr_fail(context->error, "%s could not be made again: %s", report->path,
                    pr_keep(context->source, content));
        }
    }
    free(text.data);
    return root;
}
