/* extract = column, PATTERN
 *
 * Each different text is searched once. */
#include "base/intern.h"
#include "input/pattern.h"
#include "stages/expr/coerce.h"
#include "stages/keyset.h"
#include "stages/stage.h"

typedef struct Field {
    size_t group;  /* in the pattern */
    size_t column; /* in the output */
    PrValue *by_subject;
    PrValue values[BATCH_ROWS];
} Field;

typedef struct Extract {
    Stage stage;
    Term term;
    Expr *subject;
    Search search;
    Field *fields;
    size_t field_count;
    KeySet subjects;
    bool has_searched;
    bool has_matched;
} Extract;

static bool parse(Stage *stage, Reader *reader)
{
    Extract *extract = (Extract *)stage;
    if (!term_parse_plain(reader, &extract->term) || !reader_expect(reader, ",") ||
        !scope_add_search(stage->scope, intern(reader_rest(reader)), &extract->search,
                          reader->error)) {
        return false;
    }
    for (size_t group = 1; group <= pattern_group_count(extract->search.pattern); group++) {
        if (pattern_group_name(extract->search.pattern, group) != NULL) {
            extract->fields = mem_append(extract->fields, extract->field_count, sizeof(Field));
            extract->fields[extract->field_count++].group = group;
        }
    }
    return extract->field_count > 0 ||
           error_set(reader->error, "the pattern names no group; write one as (?<name>...)");
}

static bool bind(Stage *stage, PrError *error)
{
    Extract *extract = (Extract *)stage;
    schema_add_all(&stage->output, stage->input);
    for (Field *field = extract->fields; field < extract->fields + extract->field_count; field++) {
        const char *name = pattern_group_name(extract->search.pattern, field->group);
        PrColumn column = {.name = intern_string(name), .type = PR_TEXT};
        field->column = schema_find(&stage->output, name);
        if (field->column == PR_NOT_FOUND) {
            field->column = schema_add(&stage->output, &column);
        }
        stage->output.columns[field->column] = column;
    }
    extract->subjects.width = 1;
    extract->subject = expr_bind(stage->scope, extract->term.syntax, stage->input, error);
    return extract->subject != NULL && coerce_type(&extract->subject, PR_TEXT, error);
}

static bool search(Extract *extract, const char *subject, size_t number, PrError *error)
{
    PrMatcher *matcher = extract->search.matcher;
    PrMatch match = PR_MATCH_NONE;
    if (subject != NULL) {
        match = matcher_find(matcher, pr_text_of(subject), NULL, error);
        extract->has_searched = true;
        extract->has_matched |= match == PR_MATCH_FOUND;
    }
    for (Field *field = extract->fields; field < extract->fields + extract->field_count; field++) {
        PrText found = match == PR_MATCH_FOUND ? matcher_group(matcher, field->group) : (PrText){0};
        field->by_subject = mem_append(field->by_subject, number, sizeof(PrValue));
        field->by_subject[number] = pr_text(found.data != NULL ? intern(found) : NULL);
    }
    return match != PR_MATCH_FAILED;
}

static bool push(Stage *stage, const Batch *batch, PrError *error)
{
    Extract *extract = (Extract *)stage;
    const PrValue *subjects = expr_evaluate(extract->subject, batch);
    for (size_t row = 0; row < batch->rows; row++) {
        size_t known = extract->subjects.count;
        size_t number = keyset_add(&extract->subjects, &subjects[row]);
        if (number == known && !search(extract, subjects[row].text, number, error)) {
            return false;
        }
        for (size_t i = 0; i < extract->field_count; i++) {
            extract->fields[i].values[row] = extract->fields[i].by_subject[number];
        }
    }
    memcpy(stage->columns, batch->columns, stage->input->count * sizeof(PrValue *));
    for (size_t i = 0; i < extract->field_count; i++) {
        stage->columns[extract->fields[i].column] = extract->fields[i].values;
    }
    return stage_emit(stage, &(Batch){stage->columns, batch->rows}, error);
}

static bool finish(Stage *stage, PrError *error)
{
    (void)error;
    const Extract *extract = (Extract *)stage;
    if (extract->has_searched && !extract->has_matched) {
        stage_warn(stage, "the pattern matches no row; note that it is written without quotes");
    }
    return true;
}

static void release(Stage *stage)
{
    Extract *extract = (Extract *)stage;
    for (size_t i = 0; i < extract->field_count; i++) {
        free(extract->fields[i].by_subject);
    }
    free(extract->fields);
    keyset_release(&extract->subjects);
}

const StageType EXTRACT_STAGE = {
    .key = "extract",
    .size = sizeof(Extract),
    .parse = parse,
    .bind = bind,
    .push = push,
    .finish = finish,
    .release = release,
};
