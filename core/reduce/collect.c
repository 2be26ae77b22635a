#include "reduce/collect.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/memory.h"
#include "base/processor.h"
#include "reduce/rounds.h"
#include "reduce/tracks.h"
#include "table/value.h"

enum {
    MOST_CATEGORIES = 5000,
    MOST_STATES = 100,
    MOST_ANNOTATIONS = 200,
    MOST_NOTES = 250000,
};

/* Beyond this, the distance between two values could overflow. */
static const double LARGEST_X = 1e300;

static void add_columns(ColumnList *list, const size_t *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        list->items = mem_append(list->items, list->count, sizeof(size_t));
        list->items[list->count++] = columns[i];
    }
}

static void add_inputs_of_spec(Collection *collection)
{
    const ChartSpec *spec = collection->spec;
    for (const Measure *own = spec->measures; own < spec->measures + spec->measure_count; own++) {
        add_columns(&collection->inputs, &own->column, 1);
        collection->has_tallies |= own->reduction->holding == HOLD_TALLIES;
        collection->has_specks |= own->reduction->holding == HOLD_SPECKS;
    }
    add_columns(&collection->inputs, spec->band.items, spec->band.count);
    add_columns(&collection->inputs, &spec->guide, spec->guide != PR_NOT_FOUND);
    collection->factors = mem_allocate(collection->inputs.count, sizeof(double));
    for (size_t i = 0; i < collection->inputs.count; i++) {
        collection->factors[i] = i < spec->measure_count
                                     ? spec->measures[i].factor
                                     : spec_companion_factor(spec, collection->inputs.items[i]);
    }
}

Collection *collection_create(const ChartSpec *spec)
{
    Collection *collection = mem_allocate(1, sizeof *collection);
    *collection = (Collection){.spec = spec,
                               .has_avx2 = processor_has_avx2(),
                               .split_numbers = dict_create(),
                               .track_numbers = dict_create()};
    add_columns(&collection->keys, spec->split.items, spec->split.count);
    add_columns(&collection->keys, spec->facet.items, spec->facet.count);
    add_columns(&collection->keys, spec->color.items, spec->color.count);
    add_columns(&collection->keys, &spec->unit_column, spec->unit_column != PR_NOT_FOUND);
    add_inputs_of_spec(collection);

    Schema hover = {0};
    for (size_t i = 0; i < spec->hover.count; i++) {
        schema_add(&hover, &spec->schema.columns[spec->hover.items[i]]);
    }
    collection->notes = table_create(&hover);
    schema_release(&hover);
    collection->key = mem_allocate(collection->keys.count + spec->hover.count, sizeof(PrValue));
    collection->weighted = mem_allocate(spec->measure_count, sizeof(WeightedSum));
    collection->numbers = mem_allocate(collection->inputs.count, sizeof(PrValue *));
    return collection;
}

void collection_destroy(Collection *collection)
{
    if (collection == NULL) {
        return;
    }
    for (size_t i = 0; i < collection->split_count; i++) {
        split_destroy(collection->splits[i], collection->spec->measure_count);
    }
    recording_release(&collection->recording);
    dict_destroy(collection->split_numbers);
    dict_destroy(collection->track_numbers);
    table_destroy(collection->notes);
    free(collection->keys.items);
    free(collection->inputs.items);
    free(collection->splits);
    free(collection->loose_tracks);
    free(collection->factors);
    free(collection->tracks);
    free(collection->key);
    free(collection->numbers);
    free(collection->weighted);
    free(collection->converted);
    free(collection);
}

/* Logs repeat their series in the same order, so the guess nearly always saves the lookup. */
static Track *find_track(Collection *collection, const Batch *batch, size_t row, PrError *error)
{
    Track *track = collection->latest != NULL ? collection->latest->successor : NULL;
    for (size_t i = 0; track != NULL && i < collection->keys.count; i++) {
        if (track->keys[i].integer != batch->columns[collection->keys.items[i]][row].integer) {
            track = NULL;
        }
    }
    if (track == NULL) {
        track = tracks_look_up(collection, batch, row, error);
        if (collection->latest != NULL) {
            collection->latest->successor = track;
        }
    }
    collection->latest = track;
    return track;
}

static void choose_x(const ChartSpec *spec, Split *split, const Batch *batch, size_t row)
{
    for (size_t i = 0; split->x_column == PR_NOT_FOUND && i < spec->xs.count; i++) {
        size_t column = spec->xs.items[i];
        if (!pr_is_null(spec->schema.columns[column].type, batch->columns[column][row])) {
            split->x_column = column;
            split->x_kind = spec_axis_kind(spec, column);
        }
    }
}

/* NaN if the row has none. */
static double find_x(const ChartSpec *spec, Split *split, const Batch *batch, size_t row)
{
    if (split->x_column == PR_NOT_FOUND) {
        choose_x(spec, split, batch, row);
    }
    if (split->x_column == PR_NOT_FOUND) {
        return spec->xs.count == 0 ? 0 : (double)NAN;
    }
    PrType type = spec->schema.columns[split->x_column].type;
    PrValue value = batch->columns[split->x_column][row];
    if (split->x_kind != AXIS_CATEGORY) {
        return value_number(type, value);
    }
    value = as_key(type, value);
    return (double)dict_add(split->categories, value_bytes(&value, 1));
}

static size_t keep_note(Collection *collection, const Batch *batch, size_t row)
{
    const ColumnList *hover = &collection->spec->hover;
    if (hover->count == 0 || collection->notes->rows >= MOST_NOTES) {
        return PR_NOT_FOUND;
    }
    PrValue *values = collection->key + collection->keys.count;
    for (size_t i = 0; i < hover->count; i++) {
        values[i] = batch->columns[hover->items[i]][row];
    }
    table_append_row(collection->notes, values);
    return collection->notes->rows - 1;
}

static const char *cell_label(const ChartSpec *spec, size_t column, const Batch *batch, size_t row)
{
    const PrValue *value = &batch->columns[column][row];
    if (pr_is_null(spec->schema.columns[column].type, *value)) {
        return NULL;
    }
    return key_label(spec, &(ColumnList){&column, 1}, value);
}

static void keep_remarks(const ChartSpec *spec, Track *track, double x, const Batch *batch,
                         size_t row)
{
    if (spec->unit_column != PR_NOT_FOUND && track->unit == NULL) {
        track->unit = cell_label(spec, spec->unit_column, batch, row);
    }
    if (spec->annotate == PR_NOT_FOUND || track->annotation_count >= MOST_ANNOTATIONS) {
        return;
    }
    const char *label = cell_label(spec, spec->annotate, batch, row);
    if (label != NULL) {
        track->annotations = mem_append(track->annotations, track->annotation_count, sizeof(Rule));
        track->annotations[track->annotation_count++] = (Rule){x, label};
    }
}

static inline void add_inputs(const Collection *collection, Tally *tallies, size_t row)
{
    for (size_t i = 0; i < collection->inputs.count; i++) {
        tally_add(&tallies[i], collection->numbers[i][row].real);
    }
}

static void hold_tallies(const Collection *collection, Track *track, Speck at, size_t row)
{
    if (track->split->x_kind == AXIS_CATEGORY) {
        add_inputs(collection, reducer_slot(&track->reducer, (size_t)at.x, at.note), row);
    } else {
        add_inputs(collection, reducer_tallies(&track->reducer, at.x, at.note), row);
        if (track->recorder != NULL) {
            recorder_add(track->recorder, at.x, collection->numbers, row);
        }
    }
}

static void hold_values(const Collection *collection, Track *track, size_t category, size_t row)
{
    size_t measure_count = collection->spec->measure_count;
    track->values = mem_reserve(track->values, &track->value_list_count,
                                (category + 1) * measure_count, sizeof(Values));
    for (size_t i = 0; i < measure_count; i++) {
        double value = collection->numbers[i][row].real;
        Values *list = &track->values[category * measure_count + i];
        if (fabs(value) < LARGEST_X) {
            list->items = mem_reserve(list->items, &list->capacity, list->count + 1, sizeof value);
            list->items[list->count++] = value;
            tally_add(&track->totals[i], value);
        }
    }
}

static void hold_specks(const Collection *collection, Track *track, Speck speck, size_t row)
{
    const ChartSpec *spec = collection->spec;
    for (size_t i = 0; i < spec->measure_count; i++) {
        Cloud *cloud = &track->clouds[i];
        speck.y = collection->numbers[i][row].real;
        if (!isfinite(speck.y) || spec->measures[i].reduction->holding != HOLD_SPECKS) {
            continue;
        }
        if (cloud->count == CLOUD_MOST_SPECKS) {
            cloud_thin(cloud, options_flag(spec->options, "log_x"),
                       options_flag(spec->options, "log_y"));
        }
        cloud_add(cloud, speck);
        tally_add(&track->totals[i], speck.y);
    }
}

static bool hold_states(const Collection *collection, Track *track, double x, const Batch *batch,
                        size_t row, PrError *error)
{
    const ChartSpec *spec = collection->spec;
    for (size_t i = 0; i < spec->measure_count; i++) {
        const char *name = cell_label(spec, spec->measures[i].column, batch, row);
        double state =
            name != NULL ? (double)dict_add(track->split->states, pr_text_of(name)) : (double)NAN;
        cloud_add(&track->clouds[i], (Speck){x, state, track->clouds[i].count});
        tally_add(&track->totals[i], state);
    }
    return dict_count(track->split->states) <= MOST_STATES ||
           collection_refuse(collection, "y", "states", MOST_STATES, error);
}

static bool add_row(Collection *collection, const Batch *batch, size_t row, PrError *error)
{
    const ChartSpec *spec = collection->spec;
    Track *track = find_track(collection, batch, row, error);
    if (track == NULL) {
        return false;
    }
    double x = find_x(spec, track->split, batch, row);
    if (!(fabs(x) < LARGEST_X)) {
        track->split->rows_without_x++;
        return true;
    }
    if (track->split->x_kind == AXIS_CATEGORY && x >= MOST_CATEGORIES) {
        return collection_refuse(collection, "x", "categories", MOST_CATEGORIES, error);
    }
    keep_remarks(spec, track, x, batch, row);
    Speck at = {.x = x, .note = keep_note(collection, batch, row)};
    if (collection->has_tallies) {
        hold_tallies(collection, track, at, row);
    }
    if (collection->has_specks) {
        hold_specks(collection, track, at, row);
    }
    if (spec->reduction->holding == HOLD_VALUES) {
        hold_values(collection, track, (size_t)x, row);
    }
    return spec->reduction->holding != HOLD_STATES ||
           hold_states(collection, track, x, batch, row, error);
}

/* Inlined for each usual type, so that the loop does not ask for it. */
static inline void convert(PrType type, const PrValue *values, size_t count, double factor,
                           PrValue *reals)
{
    for (size_t row = 0; row < count; row++) {
        reals[row].real = factor * value_number(type, values[row]);
    }
}

static void convert_inputs(Collection *collection, const Batch *batch)
{
    for (size_t i = 0; i < collection->inputs.count; i++) {
        size_t column = collection->inputs.items[i];
        PrType type = collection->spec->schema.columns[column].type;
        collection->numbers[i] = batch->columns[column];
        double factor = collection->factors[i];
        if (type == PR_REAL && factor == 1) {
            continue;
        }
        if (collection->converted == NULL) {
            collection->converted =
                mem_resize(NULL, collection->inputs.count * BATCH_ROWS, sizeof(PrValue));
        }
        PrValue *reals = collection->converted + i * BATCH_ROWS;
        const PrValue *values = batch->columns[column];
        if (type == PR_REAL) {
            convert(PR_REAL, values, batch->rows, factor, reals);
        } else if (type == PR_INT || type == PR_BOOL) {
            convert(PR_INT, values, batch->rows, factor, reals);
        } else {
            convert(type, values, batch->rows, factor, reals);
        }
        collection->numbers[i] = reals;
    }
}

static void add_weighted(Collection *collection, const Batch *batch, size_t measure)
{
    size_t column = collection->spec->weight;
    PrType type = collection->spec->schema.columns[column].type;
    WeightedSum total = collection->weighted[measure];
    for (size_t row = 0; row < batch->rows; row++) {
        double weight = value_number(type, batch->columns[column][row]);
        double part = weight * collection->numbers[measure][row].real;
        if (!isnan(part)) {
            total.sum += part;
            total.weight += weight;
        }
    }
    collection->weighted[measure] = total;
}

bool collection_push(Collection *collection, const Batch *batch, PrError *error)
{
    const ChartSpec *spec = collection->spec;
    convert_inputs(collection, batch);
    for (size_t i = 0; spec->weight != PR_NOT_FOUND && i < spec->measure_count; i++) {
        if (pr_text_holds(pr_text_of(spec->measures[i].title), "{mean}")) {
            add_weighted(collection, batch, i);
        }
    }
    for (size_t row = 0; collection->inputs.count > 0 && row < batch->rows; row++) {
        row = rounds_add(collection, batch, row);
        if (row < batch->rows && !add_row(collection, batch, row, error)) {
            return false;
        }
    }
    return true;
}

const char *key_label(const ChartSpec *spec, const ColumnList *columns, const PrValue *values)
{
    PrBuffer label = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const PrColumn *column = &spec->schema.columns[columns->items[i]];
        if (!pr_is_null(column->type, values[i])) {
            buffer_add(&label, label.size > 0 ? " · " : "");
            value_append_figure(&label, column, values[i], spec->zone);
        }
    }
    if (label.size == 0) {
        buffer_add(&label, "(none)");
    }
    return buffer_intern(&label);
}

const char *category_label(const ChartSpec *spec, const Split *split, size_t category)
{
    PrValue value;
    memcpy(&value, dict_key(split->categories, category).data, sizeof value);
    size_t column = split->x_column;
    return key_label(spec, &(ColumnList){&column, 1}, &value);
}
