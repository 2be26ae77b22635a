/* Rows from JSON: an object is a record, and its nested keys are joined with dots. */
#include "table/read/formats.h"

#include <stdlib.h>

enum { DEEPEST_SEARCH = 4 };

typedef struct Flattener {
    Block *block;
    PrBuffer name;
    PrBuffer cell;
    int64_t line;
} Flattener;

static void append_json(PrBuffer *out, const PrJson *value)
{
    if (value->kind == PR_JSON_STRING) {
        pr_append_quoted(out, pr_text_of(value->text), PR_QUOTE_JSON);
        return;
    }
    if (value->kind != PR_JSON_ARRAY && value->kind != PR_JSON_OBJECT) {
        pr_append(out, pr_text_of(value->text != NULL ? value->text : "null"));
        return;
    }
    const char *brackets = value->kind == PR_JSON_ARRAY ? "[]" : "{}";
    pr_append(out, (PrText){brackets, 1});
    for (const PrJson *item = value->child; item != NULL; item = item->next) {
        if (item->key != NULL) {
            pr_append_quoted(out, pr_text_of(item->key), PR_QUOTE_JSON);
            pr_append(out, pr_text_of(":"));
        }
        append_json(out, item);
        pr_append(out, pr_text_of(item->next != NULL ? "," : ""));
    }
    pr_append(out, (PrText){brackets + 1, 1});
}

/* Puts `value` under the name built so far. An array stays whole, as JSON text. */
static void flatten(Flattener *flattener, const PrJson *value)
{
    Block *block = flattener->block;
    PrBuffer *name = &flattener->name;
    if (value->kind == PR_JSON_OBJECT) {
        size_t stem = name->size;
        for (const PrJson *member = value->child; member != NULL; member = member->next) {
            pr_append(name, pr_text_of(stem > 0 ? "." : ""));
            pr_append(name, pr_text_of(member->key));
            flatten(flattener, member);
            name->size = stem;
        }
        return;
    }
    PrText cell = pr_text_of(value->text);
    if (value->kind == PR_JSON_ARRAY) {
        flattener->cell.size = 0;
        append_json(&flattener->cell, value);
        cell = (PrText){flattener->cell.data, flattener->cell.size};
    }
    PrText column = name->size > 0 ? (PrText){name->data, name->size} : pr_text_of("value");
    block_put(block, block_column(block, column), block_keep(block, cell));
}

static void add_record(Flattener *flattener, const PrJson *record)
{
    block_add_row(flattener->block, flattener->line);
    flattener->name.size = 0;
    if (record->kind != PR_JSON_ARRAY) {
        flatten(flattener, record);
        return;
    }
    size_t position = 0;
    for (const PrJson *item = record->child; item != NULL; item = item->next) {
        flattener->name.size = 0;
        pr_append_format(&flattener->name, "column%zu", ++position);
        flatten(flattener, item);
    }
}

/* An array of plain values or, as pandas writes a column, an object of them by row number. */
static bool is_column(const PrJson *value)
{
    int64_t row = 0;
    for (const PrJson *item = value->child; item != NULL; item = item->next, row++) {
        int64_t number = row;
        if (item->count > 0 ||
            (item->key != NULL && !pr_parse_integer(pr_text_of(item->key), &number)) ||
            number != row) {
            return false;
        }
    }
    return row > 0;
}

/* {"step": [1, 2], "loss": [0.9, 0.7]} */
static bool is_object_of_columns(const PrJson *value)
{
    for (const PrJson *member = value->child; member != NULL; member = member->next) {
        if (member->count != value->child->count || !is_column(member)) {
            return false;
        }
    }
    return value->kind == PR_JSON_OBJECT && value->count > 0;
}

static void add_columns(Flattener *flattener, const PrJson *object)
{
    const PrJson **items = pr_allocate(object->count, sizeof(PrJson *));
    for (size_t row = 0; row < object->child->count; row++) {
        block_add_row(flattener->block, flattener->line);
        const PrJson **item = items;
        for (const PrJson *member = object->child; member != NULL; member = member->next, item++) {
            *item = row == 0 ? member->child : (*item)->next;
            flattener->name.size = 0;
            pr_append(&flattener->name, pr_text_of(member->key));
            flatten(flattener, *item);
        }
    }
    free(items);
}

static void add_records(Flattener *flattener, const PrJson *value)
{
    if (value->kind == PR_JSON_ARRAY) {
        for (const PrJson *item = value->child; item != NULL; item = item->next) {
            add_record(flattener, item);
        }
    } else if (is_object_of_columns(value)) {
        add_columns(flattener, value);
    } else {
        add_record(flattener, value);
    }
}

/* A number in the path picks an item of an array, from 0. NULL if the path leads nowhere. */
static const PrJson *follow_path(const PrJson *value, const char *path)
{
    for (PrText rest = pr_text_of(path); value != NULL && rest.size > 0;) {
        PrText step = pr_text_cut(&rest, '.');
        int64_t index = -1;
        if (value->kind == PR_JSON_ARRAY && pr_parse_integer(step, &index) && index >= 0) {
            for (value = value->child; value != NULL && index > 0; index--) {
                value = value->next;
            }
        } else if (step.size > 0) {
            char *key = pr_copy(step);
            value = pr_json_member(value, key);
            free(key);
        }
    }
    return value;
}

typedef struct Candidates {
    const PrJson *first;
    size_t count;
    PrBuffer paths; /* between commas */
} Candidates;

static void find_arrays(const PrJson *object, const char *path, int depth, Candidates *found)
{
    for (const PrJson *member = object->child; member != NULL; member = member->next) {
        char *inner = pr_format("%s%s%s", path, depth > 0 ? "." : "", member->key);
        if (member->kind == PR_JSON_ARRAY && member->count > 0 &&
            member->child->kind == PR_JSON_OBJECT) {
            pr_append_format(&found->paths, "%s%s", found->count > 0 ? ", " : "", inner);
            found->first = found->count++ == 0 ? member : found->first;
        } else if (member->kind == PR_JSON_OBJECT && depth < DEEPEST_SEARCH) {
            find_arrays(member, inner, depth + 1, found);
        }
        free(inner);
    }
}

/* The one array of objects within `root`, else `root` itself. NULL after a fault. */
static const PrJson *locate_records(Flattener *flattener, const PrJson *root)
{
    const char *path = flattener->block->settings->records;
    const PrJson *records = path != NULL ? follow_path(root, path) : root;
    Candidates found = {0};
    if (root->kind == PR_JSON_OBJECT && (path == NULL || records == NULL)) {
        find_arrays(root, "", 0, &found);
    }
    PrError fault;
    if (records == NULL) {
        pr_fail(&fault, "there is no '%s' to take records from%s%s", path,
                found.count > 0 ? "; try " : "", found.count > 0 ? found.paths.data : "");
    } else if (found.count > 1) {
        pr_fail(&fault, "several arrays hold records; set 'records' to one of: %s",
                found.paths.data);
        records = NULL;
    } else if (found.count == 1) {
        records = found.first;
    }
    if (records == NULL) {
        block_fail(flattener->block, flattener->line, fault.message);
    }
    free(found.paths.data);
    return records;
}

static void flattener_release(Flattener *flattener)
{
    free(flattener->name.data);
    free(flattener->cell.data);
}

void json_document_split(Block *block, PrText text)
{
    Flattener flattener = {.block = block};
    PrJsonCursor cursor = {.rest = text, .file = "", .line = 1};
    while (block->fault.count == 0 && pr_json_has_next(&cursor)) {
        flattener.line = cursor.line - 1;
        PrJsonFault fault;
        PrJson *root = pr_json_next_or_why(&cursor, &fault);
        if (root == NULL) {
            block_fail(block, fault.line - 1, fault.cause.message);
            break;
        }
        const PrJson *records = locate_records(&flattener, root);
        if (records != NULL) {
            add_records(&flattener, records);
        }
        pr_json_release(root);
    }
    flattener_release(&flattener);
}

static void add_line(Flattener *flattener, const PrJson *root)
{
    const char *path = flattener->block->settings->records;
    const PrJson *records = follow_path(root, path);
    if (records == NULL) {
        block_skip(flattener->block, flattener->line, "this line has no '%s'", path);
    } else if (records->kind != PR_JSON_OBJECT && records->kind != PR_JSON_ARRAY) {
        block_skip(flattener->block, flattener->line, "this line is no JSON object");
    } else if (path != NULL || (records->kind == PR_JSON_ARRAY && records->count > 0 &&
                                records->child->kind == PR_JSON_OBJECT)) {
        add_records(flattener, records);
    } else {
        add_record(flattener, records);
    }
}

void json_lines_split(Block *block, PrText text)
{
    Flattener flattener = {.block = block};
    for (; text.size > 0 && block->fault.count == 0; flattener.line++) {
        PrText line = pr_text_trim(pr_text_cut(&text, '\n'));
        line.size -= pr_text_ends(line, ",");
        if (!pr_json_has_next(&(PrJsonCursor){.rest = line})) {
            continue;
        }
        PrJsonCursor cursor = {.rest = line, .line = 1};
        PrJsonFault fault;
        PrJson *root = pr_json_next_or_why(&cursor, &fault);
        if (root == NULL) {
            block_skip(block, flattener.line, "%s", fault.cause.message);
        } else if (pr_json_has_next(&cursor)) {
            block_skip(block, flattener.line, "more text follows the JSON value");
        } else {
            add_line(&flattener, root);
        }
        pr_json_release(root);
    }
    flattener_release(&flattener);
}
