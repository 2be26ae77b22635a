#include "host/executable/description.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "host/descriptor.h"
#include "host/executable/members.h"
#include "host/findings_table.h"
#include "input/input.h"
#include "input/json.h"
#include "input/pattern.h"
#include "text/text.h"
#include <perfreport/kit.h>

enum { MOST_REPORT_BYTES = 4 << 20, MOST_TABLES = 1000, MOST_OPTIONS = 1000 };

static const Member DESCRIPTION[] = {{"protocol", IS_NUMBER | IS_REQUIRED},
                                     {"summary", IS_TEXT},
                                     {"claims", IS_OBJECT},
                                     {"binary", IS_FLAG},
                                     {"options", IS_LIST},
                                     {"tables", IS_LIST | IS_REQUIRED},
                                     {"report", IS_TEXT},
                                     {"report_file", IS_TEXT},
                                     {0}};
static const Member CLAIMS[] = {{"content", IS_TEXT}, {"name", IS_TEXT}, {0}};
static const Member OPTION[] = {{"name", IS_TEXT | IS_REQUIRED},
                                {"type", IS_TEXT},
                                {"help", IS_TEXT},
                                {"default", IS_TEXT | IS_NUMBER | IS_FLAG},
                                {"choices", IS_TEXT},
                                {"environment", IS_TEXT},
                                {"min", IS_NUMBER},
                                {"max", IS_NUMBER},
                                {"required", IS_FLAG},
                                {"secret", IS_FLAG},
                                {0}};
static const Member TABLE[] = {{"name", IS_TEXT | IS_REQUIRED},
                               {"summary", IS_TEXT},
                               {"columns", IS_LIST | IS_REQUIRED},
                               {"bulk", IS_FLAG},
                               {0}};
static const Member COLUMN[] = {{"name", IS_TEXT | IS_REQUIRED},
                                {"type", IS_TEXT | IS_REQUIRED},
                                {"label", IS_TEXT},
                                {"unit", IS_TEXT},
                                {"better", IS_TEXT},
                                {"role", IS_TEXT},
                                {0}};

/* Each in the order of its enum. */
static const char OPTION_TYPES[] = "text, integer, number, flag, duration, path, list, lines";
static const char COLUMN_TYPES[] = "number, integer, time, flag, text";
static const char DIRECTIONS[] = "neither, higher, lower";
static const char ROLES[] = "value, key, time";

/* A number or a flag as it was written. */
static const char *kept_text(const PrJson *object, const char *name)
{
    const PrJson *member = json_member(object, name);
    return member != NULL ? intern_string(member->text) : NULL;
}

static bool parse_option(const PrJson *given, PrOption *option, PrError *error)
{
    int type = PR_OPTION_TEXT;
    if (!members_check(given, "an option", OPTION, error) ||
        !member_choose(given, "type", OPTION_TYPES, &type, error)) {
        return false;
    }
    double min = json_number(given, "min");
    double max = json_number(given, "max");
    *option = (PrOption){.name = kept_text(given, "name"),
                         .type = (PrOptionType)type,
                         .help = kept_text(given, "help"),
                         .fallback = kept_text(given, "default"),
                         .choices = kept_text(given, "choices"),
                         .environment = kept_text(given, "environment"),
                         .min = isnan(min) ? -HUGE_VAL : min,
                         .max = isnan(max) ? HUGE_VAL : max,
                         .required = json_flag(given, "required", false),
                         .secret = json_flag(given, "secret", false)};
    return descriptor_is_plain_name(option->name) ||
           error_set(error, "option '%s': use lower-case letters, digits and _", option->name);
}

static bool parse_column(const PrJson *given, PrColumn *column, PrError *error)
{
    int type = PR_REAL;
    int better = PR_BETTER_NEITHER;
    int role = PR_ROLE_VALUE;
    bool ok = members_check(given, "a column", COLUMN, error) &&
              member_choose(given, "type", COLUMN_TYPES, &type, error) &&
              member_choose(given, "better", DIRECTIONS, &better, error) &&
              member_choose(given, "role", ROLES, &role, error);
    *column = (PrColumn){kept_text(given, "name"), (PrType)type,     kept_text(given, "label"),
                         kept_text(given, "unit"), (PrBetter)better, (PrRole)role};
    return ok && (role != PR_ROLE_TIME || type == PR_TIME ||
                  error_set(error, "column '%s' has the role time, so it needs the type time",
                            column->name));
}

static bool parse_table(const PrJson *given, PrTableSpec *table, PrArena *arena, PrError *error)
{
    if (!members_check(given, "a table", TABLE, error)) {
        return false;
    }
    size_t count = member_count(given, "columns");
    PrColumn *column = arena_allocate(arena, count + 1, sizeof *column);
    *table = (PrTableSpec){kept_text(given, "name"), kept_text(given, "summary"), column, count,
                           json_flag(given, "bulk", false)};
    for (const PrJson *item = json_first(given, "columns"); item != NULL; item = item->next) {
        if (!parse_column(item, column++, error)) {
            return error_set(error, "table '%s': %s", table->name, error->message);
        }
    }
    if (text_equal(table->name, FINDINGS_TABLE.name)) {
        return error_set(error, "every plugin has the table '%s'; leave it out", table->name);
    }
    return count > 0 || error_set(error, "table '%s' has no columns", table->name);
}

static bool parse_lists(PrPlugin *descriptor, const PrJson *root, PrArena *arena, PrError *error)
{
    size_t option_count = member_count(root, "options");
    size_t table_count = member_count(root, "tables");
    if (table_count == 0 || table_count > MOST_TABLES || option_count > MOST_OPTIONS) {
        return error_set(error, "a plugin has from 1 to %d tables, and at most %d options",
                         MOST_TABLES, MOST_OPTIONS);
    }
    PrOption *option = arena_allocate(arena, option_count + 1, sizeof *option);
    PrTableSpec *table = arena_allocate(arena, table_count + 1, sizeof *table);
    descriptor->options = option;
    descriptor->tables = table;
    bool ok = true;
    for (const PrJson *item = json_first(root, "options"); ok && item != NULL; item = item->next) {
        ok = parse_option(item, option++, error);
    }
    for (const PrJson *item = json_first(root, "tables"); ok && item != NULL; item = item->next) {
        ok = parse_table(item, table++, arena, error);
    }
    return ok;
}

static bool compile(const char *expression, PrPattern **pattern, PrError *error)
{
    *pattern = expression != NULL ? pattern_compile(expression, PR_PATTERN_LINES, error) : NULL;
    return expression == NULL || *pattern != NULL;
}

static bool parse_claims(Description *description, const PrJson *claims, PrError *error)
{
    return claims == NULL || claims->kind == PR_JSON_NULL ||
           (members_check(claims, "'claims'", CLAIMS, error) &&
            compile(json_text(claims, "content"), &description->content, error) &&
            compile(json_text(claims, "name"), &description->name, error));
}

/* Before all else, since a later version may have other members. */
static bool check_version(const PrJson *root, PrError *error)
{
    double version = json_number(root, "protocol");
    return isnan(version) || version == PROTOCOL_VERSION ||
           error_set(error, "it speaks protocol %g, and this perfreport speaks %d%s", version,
                     PROTOCOL_VERSION, version > PROTOCOL_VERSION ? "; upgrade perfreport" : "");
}

bool description_parse(Description *description, PrText text, PrArena *arena, PrError *error)
{
    PrJson *root = json_parse(text, "its description", error);
    if (root == NULL) {
        return false;
    }
    PrPlugin *descriptor = &description->descriptor;
    descriptor->summary = kept_text(root, "summary");
    descriptor->report = kept_text(root, "report");
    description->report_file = kept_text(root, "report_file");
    description->is_binary = json_flag(root, "binary", false);
    bool ok = check_version(root, error) &&
              members_check(root, "its description", DESCRIPTION, error) &&
              parse_claims(description, json_member(root, "claims"), error) &&
              parse_lists(descriptor, root, arena, error) &&
              descriptor_validate_content(descriptor, descriptor->name, error);
    json_release(root);
    return ok && (descriptor->report == NULL || description->report_file == NULL ||
                  error_set(error, "its description has both 'report' and 'report_file'"));
}

bool description_read_report(Description *description, const char *program, PrArena *arena,
                             PrError *error)
{
    if (description->report_file == NULL) {
        return true;
    }
    char *target = realpath(program, NULL);
    PrBuffer content = {0};
    bool ok = target != NULL
                  ? input_read_file(path_resolve(pr_path_folder(target), description->report_file),
                                    PR_READ_TEXT, MOST_REPORT_BYTES, &content, error)
                  : error_errno(error, "find", program);
    description->descriptor.report = arena_copy(arena, buffer_text(&content));
    buffer_release(&content);
    free(target);
    return ok;
}

void description_release(Description *description)
{
    pattern_destroy(description->content);
    pattern_destroy(description->name);
}

bool description_has_claims(const Description *description)
{
    return description->content != NULL || description->name != NULL;
}

static bool matches(const PrPattern *pattern, PrText subject)
{
    if (pattern == NULL) {
        return true;
    }
    PrMatcher *matcher = matcher_create(pattern);
    PrError ignored; /* a search that gives up claims nothing */
    bool is_found = matcher_find(matcher, subject, &(size_t){0}, &ignored) == PR_MATCH_FOUND;
    matcher_destroy(matcher);
    return is_found;
}

PrClaim description_claim(const Description *description, const char *file_name, PrText head)
{
    if (!description_has_claims(description) ||
        !matches(description->name, pr_text_of(pr_path_name(file_name))) ||
        !matches(description->content, head)) {
        return PR_CLAIM_NO;
    }
    return description->content != NULL ? PR_CLAIM_SURE : PR_CLAIM_LIKELY;
}
