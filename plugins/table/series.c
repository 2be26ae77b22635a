#include "table/series.h"

#include <stdlib.h>

struct SeriesIndex {
    const PrHost *host;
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
    const PrHost *host = subject->host;
    SeriesIndex *index = host->memory->allocate(1, sizeof *index);
    *index = (SeriesIndex){
        .host = host,
        .columns = subject->columns,
        .keys = host->memory->allocate(subject->column_count, sizeof(size_t)),
        .row = host->memory->allocate(subject->column_count, sizeof(PrValue)),
        .known = host->dict->create(),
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
    index->host->dict->destroy(index->known);
    free(index->keys);
    free(index->row);
    free(index->names);
    free(index);
}

/* A bare number would say nothing in a legend, so it follows its column's name. */
static void append_key(const PrHost *host, PrBuffer *name, const PrColumn *column, PrValue value)
{
    if (pr_is_null(column->type, value)) {
        host->text->append_format(name, "no %s", column->name);
    } else if (column->type == PR_TEXT) {
        host->text->append(name, pr_text_of(value.text));
    } else if (column->type == PR_TIME) {
        host->parse->append_time(name, value.integer, NULL, NULL);
    } else if (column->type == PR_REAL) {
        host->text->append_format(name, "%s ", column->name);
        host->parse->append_number(name, value.real);
    } else {
        host->text->append_format(name, "%s %lld", column->name, (long long)value.integer);
    }
}

static const char *name_of_row(const SeriesIndex *index)
{
    const PrHost *host = index->host;
    PrBuffer name = {0};
    for (size_t i = 0; i < index->key_count; i++) {
        host->text->append(&name, pr_text_of(i > 0 ? " · " : ""));
        append_key(host, &name, &index->columns[index->keys[i]], index->row[i]);
    }
    const char *kept = name.size > 0 ? host->text->intern((PrText){name.data, name.size}) : NULL;
    free(name.data);
    return kept;
}

size_t series_of_row(SeriesIndex *index, const PrValue *const *values, size_t row)
{
    const PrHost *host = index->host;
    for (size_t i = 0; i < index->key_count; i++) {
        index->row[i] = values[index->keys[i]][row];
    }
    PrText identity = {(const char *)index->row, index->key_count * sizeof(PrValue)};
    size_t series = host->dict->add(index->known, identity);
    if (series == index->count) {
        index->names = host->memory->append(index->names, index->count, sizeof *index->names);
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
