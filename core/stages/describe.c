/* describe = a label "Text" unit MiB/s better lower role key, ... */
#include "stages/stage.h"
#include "text/text.h"

typedef enum Property { LABEL, UNIT, BETTER, ROLE } Property;

typedef struct Setting {
    const char *column;
    Property property;
    const char *text;
    size_t choice;
} Setting;

typedef struct Describe {
    Stage stage;
    Setting *settings;
    size_t count;
} Describe;

static const char *const PROPERTIES[] = {
    [LABEL] = "label", [UNIT] = "unit", [BETTER] = "better", [ROLE] = "role", NULL};
static const char *const DIRECTIONS[] = {[PR_BETTER_NEITHER] = "neither",
                                         [PR_BETTER_HIGHER] = "higher",
                                         [PR_BETTER_LOWER] = "lower",
                                         NULL};
static const char *const ROLES[] = {
    [PR_ROLE_VALUE] = "value", [PR_ROLE_KEY] = "key", [PR_ROLE_TIME] = "time", NULL};

static bool parse_choice(Reader *reader, const char *const *words, const char *wanted,
                         size_t *choice)
{
    for (*choice = 0; words[*choice] != NULL; ++*choice) {
        if (reader_accept(reader, words[*choice])) {
            return true;
        }
    }
    return reader_expected(reader, wanted);
}

static bool parse_setting(Reader *reader, Setting *setting)
{
    size_t property = 0;
    if (!parse_choice(reader, PROPERTIES, "label, unit, better or role", &property)) {
        return false;
    }
    setting->property = (Property)property;
    switch (setting->property) {
    case BETTER:
        return parse_choice(reader, DIRECTIONS, "higher, lower or neither", &setting->choice);
    case ROLE:
        return parse_choice(reader, ROLES, "key, time or value", &setting->choice);
    default:
        return reader_phrase(reader, "text", &setting->text);
    }
}

static bool parse(Stage *stage, Reader *reader)
{
    Describe *describe = (Describe *)stage;
    do {
        Setting setting = {0};
        if (!reader_name(reader, &setting.column)) {
            return false;
        }
        do {
            if (!parse_setting(reader, &setting)) {
                return false;
            }
            describe->settings =
                arena_append(reader->arena, describe->settings, describe->count, sizeof setting);
            describe->settings[describe->count++] = setting;
        } while (reader->token.kind == TOKEN_WORD);
    } while (reader_accept(reader, ","));
    return true;
}

static bool set_role(Schema *schema, PrColumn *column, PrRole role, PrError *error)
{
    if (role == PR_ROLE_TIME && column->type != PR_TIME) {
        return error_set(error, "'%s' holds no times; time() converts it", column->name);
    }
    if (role == PR_ROLE_TIME) {
        schema->columns[schema_time_column(schema)].role = PR_ROLE_VALUE;
    }
    column->role = role;
    return true;
}

static bool apply(Schema *schema, const Setting *setting, PrError *error)
{
    size_t index = 0;
    if (!schema_require(schema, setting->column, &index, error)) {
        return false;
    }
    PrColumn *column = &schema->columns[index];
    const char *text = text_equal(setting->text, "") ? NULL : setting->text;
    switch (setting->property) {
    case LABEL:
        column->label = text;
        return true;
    case UNIT:
        column->unit = text_equal(text, "none") ? NULL : text;
        return true;
    case BETTER:
        column->better = (PrBetter)setting->choice;
        return true;
    default:
        return set_role(schema, column, (PrRole)setting->choice, error);
    }
}

static bool bind(Stage *stage, PrError *error)
{
    const Describe *describe = (Describe *)stage;
    schema_add_all(&stage->output, stage->input);
    for (size_t i = 0; i < describe->count; i++) {
        if (!apply(&stage->output, &describe->settings[i], error)) {
            return false;
        }
    }
    return true;
}

const StageType DESCRIBE_STAGE = {
    .key = "describe",
    .size = sizeof(Describe),
    .parse = parse,
    .bind = bind,
    .push = stage_emit,
};
