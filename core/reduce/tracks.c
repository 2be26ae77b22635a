#include "reduce/tracks.h"

#include "base/dict.h"
#include "base/memory.h"

enum { MOST_SPLITS = 5000, MOST_FACETS = 400, MOST_TRACKS = 50000 };

/* Entries in a series: about two for each pixel, or far fewer for the cells of a heat map. With
 * many series each gets less, down to the least. */
enum { FULL_CAPACITY = 2048, HOVER_CAPACITY = 8192, LEAST_CAPACITY = 256, TALLY_BUDGET = 1 << 19 };

static void destroy_track(Track *track, size_t measure_count)
{
    for (size_t i = 0; i < measure_count; i++) {
        free(track->clouds[i].specks);
    }
    for (size_t i = 0; i < track->value_list_count; i++) {
        free(track->values[i].items);
    }
    reducer_release(&track->reducer);
    free(track->keys);
    free(track->totals);
    free(track->clouds);
    free(track->values);
    free(track->annotations);
    free(track);
}

void split_destroy(Split *split, size_t measure_count)
{
    for (size_t i = 0; i < split->track_count; i++) {
        destroy_track(split->tracks[i], measure_count);
    }
    dict_destroy(split->facets);
    dict_destroy(split->colors);
    dict_destroy(split->categories);
    dict_destroy(split->states);
    free(split->tracks);
    free(split);
}

bool collection_refuse(const Collection *collection, const char *key, const char *what, int limit,
                       PrError *error)
{
    return error_at(error, options_place(collection->spec->options, key),
                    "the chart has more %s than the limit of %d; narrow it with 'filter' or 'top'",
                    what, limit);
}

static Split *find_split(Collection *collection)
{
    PrText key = value_bytes(collection->key, collection->spec->split.count);
    size_t number = dict_add(collection->split_numbers, key);
    if (number == collection->split_count) {
        Split *split = mem_allocate(1, sizeof *split);
        *split = (Split){.x_column = PR_NOT_FOUND,
                         .facets = dict_create(),
                         .colors = dict_create(),
                         .categories = dict_create(),
                         .states = dict_create()};
        collection->splits = mem_append(collection->splits, number, sizeof(Split *));
        collection->splits[collection->split_count++] = split;
    }
    return collection->splits[number];
}

static size_t capacity_for(const Collection *collection, size_t track_count)
{
    const ChartSpec *spec = collection->spec;
    if (spec->reduction->is_coarse) {
        return LEAST_CAPACITY;
    }
    size_t capacity = spec->hover.count > 0 ? HOVER_CAPACITY : FULL_CAPACITY;
    while (capacity > LEAST_CAPACITY &&
           capacity * track_count * collection->inputs.count > TALLY_BUDGET) {
        capacity /= 2;
    }
    return capacity;
}

/* Whether rows of one x stay apart, as the markers of a line or the points of a scatter do. */
static bool shows_each_row(const ChartSpec *spec)
{
    bool are_thin = spec->mark->is_thin;
    for (size_t i = 0; i < spec->measure_count; i++) {
        are_thin = are_thin && spec->measures[i].mark->is_thin;
    }
    bool is_scatter = spec->has_error_bars && !spec->mark->is_continuous;
    return are_thin && (is_scatter || options_flag(spec->options, "markers"));
}

/* Bars, cells and stacks must line up, and a band belongs to its bin. */
static bool has_use_for_detail(const ChartSpec *spec)
{
    bool has_line = false;
    for (size_t i = 0; i < spec->measure_count; i++) {
        has_line = has_line || spec->measures[i].mark->statistic == STATISTIC_MEANS;
    }
    return spec->is_zoomable && has_line && spec->band.count == 0 &&
           !options_flag(spec->options, "stacked");
}

/* For the values in collection->key. */
static Track *create_track(Collection *collection)
{
    const ChartSpec *spec = collection->spec;
    Split *split = find_split(collection);
    const PrValue *facet = collection->key + spec->split.count;

    Track *track = mem_allocate(1, sizeof *track);
    *track = (Track){
        .split = split,
        .keys = mem_allocate(collection->keys.count, sizeof(PrValue)),
        .facet = dict_add(split->facets, value_bytes(facet, spec->facet.count)),
        .color = dict_add(split->colors, value_bytes(facet + spec->facet.count, spec->color.count)),
        .totals = mem_allocate(spec->measure_count, sizeof(Tally)),
        .reducer = {&split->grid, collection->inputs.count, .merges = !shows_each_row(spec)},
    };
    memcpy(track->keys, collection->key, collection->keys.count * sizeof(PrValue));
    for (size_t i = 0; i < spec->measure_count; i++) {
        track->totals[i] = EMPTY_TALLY;
    }
    if (has_use_for_detail(spec)) {
        track->recorder =
            recorder_create(&collection->recording, &track->reducer, spec->measure_count);
    }
    track->clouds = mem_allocate(spec->measure_count, sizeof(Cloud));
    split->tracks = mem_append(split->tracks, split->track_count, sizeof(Track *));
    split->tracks[split->track_count++] = track;
    split->grid.capacity = capacity_for(collection, split->track_count);
    return track;
}

Track *tracks_look_up(Collection *collection, const Batch *batch, size_t row, PrError *error)
{
    for (size_t i = 0; i < collection->keys.count; i++) {
        size_t column = collection->keys.items[i];
        collection->key[i] =
            as_key(collection->spec->schema.columns[column].type, batch->columns[column][row]);
    }
    size_t count = dict_count(collection->track_numbers);
    size_t number =
        dict_add(collection->track_numbers, value_bytes(collection->key, collection->keys.count));
    if (number < count) {
        return collection->tracks[number];
    }
    Track *track = create_track(collection);
    collection->tracks = mem_append(collection->tracks, count, sizeof(Track *));
    collection->tracks[count] = track;
    bool fits = (collection->split_count <= MOST_SPLITS ||
                 collection_refuse(collection, "split", "values of 'split'", MOST_SPLITS, error)) &&
                (dict_count(track->split->facets) <= MOST_FACETS ||
                 collection_refuse(collection, "facet", "values of 'facet'", MOST_FACETS, error)) &&
                (count < MOST_TRACKS ||
                 collection_refuse(collection, "color", "series", MOST_TRACKS, error));
    return fits ? track : NULL;
}

/* Lines may each keep their own detail; cells and stacks must line up. */
static double common_width(const ChartSpec *spec, const Split *split)
{
    bool lines_up = false;
    for (size_t i = 0; i < spec->measure_count; i++) {
        lines_up = lines_up || !spec->measures[i].mark->is_thin;
    }
    double width = 0;
    for (size_t i = 0; lines_up && i < split->track_count; i++) {
        width = fmax(width, split->tracks[i]->reducer.width);
    }
    return width;
}

static void finish_reducer(Track *track, const ChartSpec *spec, double width)
{
    Reducer *reducer = &track->reducer;
    reducer_finish(reducer, width);
    for (size_t i = 0; i < spec->measure_count; i++) {
        bool is_tallied = spec->measures[i].reduction->holding == HOLD_TALLIES;
        for (size_t entry = 0; is_tallied && entry < reducer->count; entry++) {
            tally_merge(&track->totals[i], &reducer->tallies[entry * reducer->value_count + i]);
        }
    }
}

static bool is_loose(const Track *track, size_t measure_count)
{
    for (size_t i = 0; i < measure_count; i++) {
        if (track->totals[i].count > 0) {
            return false;
        }
    }
    return track->annotation_count > 0;
}

void collection_finish(Collection *collection)
{
    for (size_t s = 0; s < collection->split_count; s++) {
        Split *split = collection->splits[s];
        double width = common_width(collection->spec, split);
        for (size_t i = 0; i < split->track_count; i++) {
            Track *track = split->tracks[i];
            finish_reducer(track, collection->spec, width);
            if (is_loose(track, collection->spec->measure_count)) {
                collection->loose_tracks = mem_append(
                    collection->loose_tracks, collection->loose_track_count, sizeof(Track *));
                collection->loose_tracks[collection->loose_track_count++] = track;
            }
        }
    }
}
