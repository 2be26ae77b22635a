#include "lib/rows/series.h"

#include "lib/rows/profile.h"

#include <stdlib.h>

struct SeriesIndex {
    const PrColumn *columns;
    size_t *keys;
    size_t key_count;
    PrValue *row;  /* the keys' values; text is interned, so their bytes identify a series */
    PrDict *known; /* numbers those */
    const char **names;
    size_t count;
};

SeriesIndex *series_create(const Subject *subject, size_t key)
{
    SeriesIndex *index = pr_allocate(1, sizeof *index);
    *index = (SeriesIndex){
        .columns = subject->columns,
        .keys = pr_allocate(subject->column_count, sizeof(size_t)),
        .row = pr_allocate(subject->column_count, sizeof(PrValue)),
        .known = pr_dict_create(),
    };
    for (size_t i = 0; i < subject->column_count; i++) {
        if (key != PR_NOT_FOUND ? i == key : subject->columns[i].role == PR_ROLE_KEY) {
            index->keys[index->key_count++] = i;
        }
    }
    return index;
}

void series_destroy(SeriesIndex *index)
{
    if (index == NULL) {
        return;
    }
    pr_dict_destroy(index->known);
    free(index->keys);
    free(index->row);
    free(index->names);
    free(index);
}

/* A bare number would say nothing in a legend, so it follows its column's name. */
static void append_key(PrBuffer *name, const PrColumn *column, PrValue value)
{
    if (pr_is_null(column->type, value)) {
        pr_append_format(name, "no %s", column->name);
    } else if (column->type == PR_TEXT) {
        pr_append(name, pr_text_of(value.text));
    } else if (column->type == PR_TIME) {
        pr_append_time(name, value.integer, NULL, NULL);
    } else if (column->type == PR_REAL) {
        pr_append_format(name, "%s ", column->name);
        pr_append_number(name, value.real);
    } else {
        pr_append_format(name, "%s %lld", column->name, (long long)value.integer);
    }
}

static const char *name_of_row(const SeriesIndex *index)
{
    PrBuffer name = {0};
    for (size_t i = 0; i < index->key_count; i++) {
        pr_append(&name, pr_text_of(i > 0 ? " · " : ""));
        append_key(&name, &index->columns[index->keys[i]], index->row[i]);
    }
    const char *kept = name.size > 0 ? pr_intern((PrText){name.data, name.size}) : NULL;
    free(name.data);
    return kept;
}

size_t series_of_row(SeriesIndex *index, const PrValue *const *values, size_t row)
{
    for (size_t i = 0; i < index->key_count; i++) {
        index->row[i] = values[index->keys[i]][row];
    }
    PrText identity = {(const char *)index->row, index->key_count * sizeof(PrValue)};
    size_t series = pr_dict_add(index->known, identity);
    if (series == index->count) {
        index->names = pr_array_append(index->names, index->count, sizeof *index->names);
        index->names[index->count++] = name_of_row(index);
    }
    return series;
}

size_t series_count(const SeriesIndex *index)
{
    return index->count;
}

const char *series_name(const SeriesIndex *index, size_t series)
{
    return index->names[series];
}

bool column_ends_in(const PrColumn *column, const char *words)
{
    PrText name = pr_text_of(column->name);
    return pr_word_is_among(pr_cut_last_word(&name), words);
}

size_t series_key_count(const Subject *subject)
{
    size_t count = 0;
    for (size_t i = 0; i < subject->column_count; i++) {
        count += subject->columns[i].role == PR_ROLE_KEY;
    }
    return count;
}

static const char *name_of_key(PrSource *source, PrType type, PrValue value)
{
    if (type == PR_TEXT || pr_is_null(type, value)) {
        return type == PR_TEXT ? value.text : NULL;
    }
    PrBuffer text = {0};
    pr_append_number(&text, value_as_number(type, value));
    return pr_keep_buffer(source, &text);
}

PrEntity *series_entities(const Subject *subject, const PrValue *const *values, size_t row)
{
    PrEntity *keys =
        pr_arena_allocate(pr_arena(subject->source), series_key_count(subject) + 2, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < subject->column_count; i++) {
        const PrColumn *column = &subject->columns[i];
        if (column->role == PR_ROLE_KEY) {
            keys[count++] = (PrEntity){column_ends_in(column, HOST_WORDS) ? "node" : column->name,
                                       name_of_key(subject->source, column->type, values[i][row])};
        }
    }
    return keys;
}
