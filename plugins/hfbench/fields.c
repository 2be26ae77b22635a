#include "hfbench/fields.h"

enum { LONGEST_TEXT = 200, MOST_BYTES = 8 << 10, DEEPEST = 2 };

/* These place a run or judge it, and so explain nothing; or they must not reach a report. */
static const char PASSED_OVER[] =
    "timestamp date datetime time commit sha success status eligible thresholds baseline note url "
    "completed failed total key token secret password auth authorization credentials";

static const char *const HOST_NAMES[] = {"hostname",  "host_name", "host",   "node",
                                         "node_name", "nodename",  "machine"};

static bool is_plain(const char *text)
{
    return text[0] != '\0' && strlen(text) <= LONGEST_TEXT && strpbrk(text, "\t\n") == NULL;
}

static bool is_result(const PrJson *member)
{
    double number = NAN;
    return pr_parse_number(pr_text_of(member->text), &number) &&
           (pr_unit_of_name(member->key, NULL) != NULL ||
            pr_better_of_name(member->key) != PR_BETTER_NEITHER);
}

/* A line a field, with a tab after the name. `path` has the keys of the objects around. */
static void append_members(PrBuffer *fields, const PrJson *object, const char **path, size_t depth)
{
    for (const PrJson *member = object->child; member != NULL && fields->size < MOST_BYTES;
         member = member->next) {
        if (!is_plain(member->key) || pr_name_has_word(member->key, PASSED_OVER)) {
            continue;
        }
        path[depth] = member->key;
        if (member->kind == PR_JSON_OBJECT && depth < DEEPEST) {
            append_members(fields, member, path, depth + 1);
        } else if (member->text != NULL && is_plain(member->text) && !is_result(member) &&
                   strstr(member->text, "://") == NULL) {
            for (size_t i = 0; i <= depth; i++) {
                pr_append_string(fields, path[i]);
                pr_append_string(fields, i < depth ? "." : "\t");
            }
            pr_append_string(fields, member->text);
            pr_append_string(fields, "\n");
        }
    }
}

const char *fields_read(const PrJson *object)
{
    PrBuffer fields = {0};
    const char *path[DEEPEST + 1];
    if (object != NULL && object->kind == PR_JSON_OBJECT) {
        append_members(&fields, object, path, 0);
    }
    return pr_buffer_intern(&fields);
}

bool fields_next(PrText *rest, Field *field)
{
    field->value = pr_text_cut(rest, '\n');
    field->name = pr_text_cut(&field->value, '\t');
    return field->name.size > 0;
}

PrText fields_value(const char *fields, PrText name)
{
    Field field;
    for (PrText rest = pr_text_of(fields); fields_next(&rest, &field);) {
        if (pr_text_equal(field.name, name)) {
            return field.value;
        }
    }
    return pr_text_of("");
}

static PrText innermost(PrText name)
{
    PrText part = name;
    while (name.size > 0) {
        part = pr_text_cut(&name, '.');
    }
    return part;
}

const char *fields_host(const char *fields)
{
    size_t best = PR_COUNT(HOST_NAMES);
    PrText host = {0};
    Field field;
    for (PrText rest = pr_text_of(fields); fields_next(&rest, &field);) {
        PrText name = innermost(field.name);
        /* A server's "host" is the address that it listens on. */
        for (size_t i = 0; i < best && !pr_text_starts(field.name, "server_"); i++) {
            if (pr_text_is(name, HOST_NAMES[i])) {
                best = i;
                host = field.value;
            }
        }
    }
    return host.size > 0 ? pr_intern(host) : NULL;
}
