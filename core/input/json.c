#include "input/json.h"

#include "base/error.h"
#include "base/memory.h"
#include "input/json_prepare.h"
#include "number/scan.h"

#include <cJSON.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
/* Below this, a double that is whole is the integer that was written. */
#define EXACT_LIMIT 0x1p53

/* Fills the one allocation that holds a tree: its values, and then their texts. */
typedef struct Builder {
    PrJson *free_value;
    char *free_text;
    const JsonWord *next_word;
} Builder;

static const char *store_text(Builder *builder, PrText text)
{
    char *copy = memcpy(builder->free_text, text.data, text.size);
    builder->free_text += text.size + 1;
    return copy;
}

static void read_word(Builder *builder, PrJson *value)
{
    const JsonWord *word = builder->next_word++;
    value->kind = word->kind;
    value->number = word->number;
    if (word->kind == PR_JSON_NULL) {
        return;
    }
    value->text = store_text(builder, word->text);
    if (fabs(word->number) < EXACT_LIMIT) {
        value->integer = word->number == trunc(word->number) ? (int64_t)word->number : PR_NULL_INT;
    } else if (!scan_integer(word->text, &value->integer)) {
        value->integer = PR_NULL_INT;
    }
}

static PrJson *build_value(Builder *builder, const cJSON *item)
{
    PrJson *value = builder->free_value++;
    *value = (PrJson){.kind = PR_JSON_NULL, .number = NAN, .integer = PR_NULL_INT};
    if (item->string != NULL) {
        value->key = store_text(builder, pr_text_of(item->string));
    }
    if (cJSON_IsNull(item)) {
        read_word(builder, value);
    } else if (cJSON_IsString(item)) {
        value->kind = PR_JSON_STRING;
        value->text = store_text(builder, pr_text_of(item->valuestring));
    } else {
        value->kind = cJSON_IsArray(item) ? PR_JSON_ARRAY : PR_JSON_OBJECT;
    }
    const PrJson **link = &value->child;
    for (const cJSON *inner = item->child; inner != NULL; inner = inner->next) {
        PrJson *child = build_value(builder, inner);
        *link = child;
        link = &child->next;
        value->count++;
    }
    return value;
}

static PrJson *build_tree(const PreparedJson *prepared, const cJSON *document)
{
    /* A string's quotes leave room for its NUL, and so does the `null` that stands for a word. */
    size_t text_size = prepared->text.size;
    for (size_t i = 0; i < prepared->word_count; i++) {
        text_size += prepared->words[i].text.size;
    }
    PrJson *values = mem_allocate(1, prepared->value_count * sizeof *values + text_size);
    Builder builder = {values, (char *)(values + prepared->value_count), prepared->words};
    return build_value(&builder, document);
}

/* On failure, adds to *line the lines that precede the fault. */
static PrJson *parse_prepared(const PreparedJson *prepared, int64_t *line, PrError *error)
{
    /* cJSON also stores `end` in a global, which threads overwrite and nothing here reads. */
    const char *end = prepared->text.data;
    cJSON *document = cJSON_ParseWithLengthOpts(end, prepared->text.size + 1, &end, true);
    if (document == NULL) {
        for (const char *at = prepared->text.data; at < end; at++) {
            *line += *at == '\n';
        }
        error_set(error, "a comma, colon or bracket is out of place, or a key lacks its quotes");
        return NULL;
    }
    PrJson *root = build_tree(prepared, document);
    cJSON_Delete(document);
    return root;
}

static void locate(PrError *error, const char *file, int64_t line)
{
    PrError cause = *error;
    if (file != NULL) {
        error_locate(error, (Place){file, line});
    } else {
        error_set(error, "line %lld: %s", (long long)line, cause.message);
    }
}

bool json_has_next(PrJsonCursor *cursor)
{
    while (cursor->rest.size > 0) {
        if (pr_is_blank(cursor->rest.data[0])) {
            cursor->line += cursor->rest.data[0] == '\n';
            cursor->rest = pr_text_after(cursor->rest, 1);
        } else if (pr_text_starts(cursor->rest, BYTE_ORDER_MARK)) {
            cursor->rest = pr_text_after(cursor->rest, strlen(BYTE_ORDER_MARK));
        } else if (cursor->rest.data[0] == '#' || pr_text_starts(cursor->rest, "//")) {
            pr_text_cut(&cursor->rest, '\n');
            cursor->line++;
        } else {
            return true;
        }
    }
    return false;
}

PrJson *json_next_or_why(PrJsonCursor *cursor, PrJsonFault *fault)
{
    if (!json_has_next(cursor)) {
        fault->line = cursor->line;
        error_set(&fault->cause, "expected a JSON value, found nothing");
        return NULL;
    }
    PrJsonCursor start = *cursor;
    PreparedJson prepared = {0};
    bool is_prepared = json_prepare(cursor, &prepared, &fault->cause);
    fault->line = is_prepared ? start.line : cursor->line;
    PrJson *root = is_prepared ? parse_prepared(&prepared, &fault->line, &fault->cause) : NULL;
    json_prepared_release(&prepared);
    if (root == NULL) {
        *cursor = start;
        pr_text_cut(&cursor->rest, '\n');
        cursor->line++;
    }
    return root;
}

PrJson *json_next(PrJsonCursor *cursor, PrError *error)
{
    PrJsonFault fault;
    PrJson *root = json_next_or_why(cursor, &fault);
    if (root == NULL) {
        *error = fault.cause;
        locate(error, cursor->file, fault.line);
    }
    return root;
}

PrJson *json_parse(PrText text, const char *file, PrError *error)
{
    PrJsonCursor cursor = {text, file, 1};
    PrJson *root = json_next(&cursor, error);
    if (root != NULL && json_has_next(&cursor)) {
        json_release(root);
        error_set(error, "more text follows the JSON value");
        locate(error, file, cursor.line);
        return NULL;
    }
    return root;
}

void json_release(PrJson *root)
{
    free(root);
}

const PrJson *json_member(const PrJson *object, const char *key)
{
    const PrJson *found = NULL;
    if (object == NULL || object->kind != PR_JSON_OBJECT) {
        return NULL;
    }
    for (const PrJson *member = object->child; member != NULL; member = member->next) {
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) {
            found = member;
        }
    }
    return found;
}

static const PrJson *member_of_kind(const PrJson *object, const char *key, PrJsonKind kind)
{
    const PrJson *member = json_member(object, key);
    return member != NULL && member->kind == kind ? member : NULL;
}

const char *json_text(const PrJson *object, const char *key)
{
    const PrJson *member = member_of_kind(object, key, PR_JSON_STRING);
    return member != NULL ? member->text : NULL;
}

double json_number(const PrJson *object, const char *key)
{
    const PrJson *member = member_of_kind(object, key, PR_JSON_NUMBER);
    return member != NULL ? member->number : NAN;
}

int64_t json_integer(const PrJson *object, const char *key)
{
    const PrJson *member = member_of_kind(object, key, PR_JSON_NUMBER);
    return member != NULL ? member->integer : PR_NULL_INT;
}

bool json_flag(const PrJson *object, const char *key, bool fallback)
{
    const PrJson *member = member_of_kind(object, key, PR_JSON_BOOL);
    return member != NULL ? member->integer != 0 : fallback;
}

const PrJson *json_first(const PrJson *object, const char *key)
{
    const PrJson *member = json_member(object, key);
    return member != NULL ? member->child : NULL;
}

const PrJsonApi json_api = {
    .parse = json_parse,
    .has_next = json_has_next,
    .next = json_next,
    .release = json_release,
    .member = json_member,
    .text = json_text,
    .number = json_number,
    .integer = json_integer,
    .flag = json_flag,
    .first = json_first,
    .next_or_why = json_next_or_why,
};
