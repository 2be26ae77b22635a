#include "playbook/telemetry.h"

#include <stdlib.h>

const Signal TOKEN_TIMELINE = {.metrics = "tokens", .per = "step_time_ms"};
const Signal STEP_TIMELINE = {.metrics = "step_time_ms", .grain = BY_RUN};
const Signal WAIT_TIMELINE = {.title = "Longest wait, by submission",
                              .metrics = "queue_wait_s pending_s",
                              .reading = READ_PEAK,
                              .grain = BY_RUN};

/* The sums of one series in one slot. */
typedef struct Sums {
    double above;
    double below;
    bool is_set;
} Sums;

/* A track in the making. Its two sides are the signal's `metrics` and its `per`. */
typedef struct Draft {
    Track track;
    Sums sides[2][SLOT_COUNT];
} Draft;

typedef struct Drafts {
    const Comparison *comparison;
    const Signal *signal;
    Role role;
    PrDict *keys;
    Draft *items;
    size_t count;
} Drafts;

Track track_empty(void)
{
    Track track = {0};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        track.values[slot] = NAN;
    }
    return track;
}

Track track_of(double overall)
{
    Track track = track_empty();
    track.values[OVERALL] = overall;
    return track;
}

bool metric_is_listed(const char *metric, const char *list)
{
    for (PrText rest = pr_text_of(list); rest.size > 0;) {
        if (pr_text_is(pr_text_cut(&rest, ' '), metric)) {
            return true;
        }
    }
    return false;
}

bool text_holds_any(PrText text, const char *parts)
{
    for (PrText rest = pr_text_of(parts); text.size > 0 && rest.size > 0;) {
        PrText part = pr_text_cut(&rest, '|');
        if (memmem(text.data, text.size, part.data, part.size) != NULL) {
            return true;
        }
    }
    return false;
}

/* Newer releases of DCGM changed these units along with the names. */
static double unit_scale(const char *metric)
{
    if (strcmp(metric, "DCGM_FI_DEV_GPU_UTIL_RATIO") == 0) {
        return 100;
    }
    return strcmp(metric, "DCGM_FI_DEV_SM_CLOCK_HERTZ") == 0 ? 1e-6 : 1;
}

/* NULL if the slice does not name the rank or node that the signal goes by. */
static Draft *draft_for(Drafts *drafts, const PrValue *slice)
{
    Grain grain = drafts->signal->grain;
    const char *rank = slice[SLICE_RANK].text;
    const char *node = slice[SLICE_NODE].text;
    const char *gpu = slice[SLICE_GPU].text;
    const char *key[] = {node, gpu, rank, slice[SLICE_POD].text, slice[SLICE_LABELS].text};
    if (grain == BY_RANK || grain == BY_NODE || grain == BY_RUN ||
        (grain == BY_GPU && gpu != NULL)) {
        const char *const names[] = {
            [BY_RANK] = rank, [BY_GPU] = gpu, [BY_NODE] = node, [BY_RUN] = ""};
        memset(key, 0, sizeof key);
        key[0] = names[grain];
        if (key[0] == NULL) {
            return NULL;
        }
    }
    size_t number = pr_dict_add(drafts->keys, (PrText){(const char *)key, sizeof key});
    if (number >= drafts->count) {
        drafts->items = pr_array_append(drafts->items, drafts->count, sizeof(Draft));
        drafts->items[drafts->count++].track =
            (Track){rank, node, .gpu = grain != BY_NODE ? gpu : NULL};
    }
    return &drafts->items[number];
}

static Sums sums_of(const PrValue *slice, Reading reading)
{
    double samples = slice[SLICE_SAMPLES].real;
    double total = slice[SLICE_TOTAL].real;
    const Sums all[] = {
        [READ_MEAN] = {total, .below = samples},
        [READ_PEAK] = {.above = slice[SLICE_PEAK].real},
        [READ_LEVEL] = {.above = total / samples},
        [READ_INCREASE] = {.above = slice[SLICE_INCREASE].real},
        [READ_RATE] = {slice[SLICE_COVERED_INCREASE].real,
                       .below = slice[SLICE_COVERED_SECONDS].real},
        [READ_EVENTS] = {.above = samples},
    };
    return all[reading];
}

static void add_sums(Sums *sums, Sums more, Reading reading)
{
    if (isnan(more.above) || isnan(more.below)) {
        return;
    }
    bool replaces = reading == READ_PEAK && sums->is_set;
    sums->above = replaces ? fmax(sums->above, more.above) : sums->above + more.above;
    sums->below += more.below;
    sums->is_set = true;
}

static void gather(Drafts *drafts, const char *avoiding)
{
    const Signal *signal = drafts->signal;
    const Rows *slices = &drafts->comparison->slices;
    const char *metric = NULL;
    bool is_wanted[2] = {false, false};
    for (size_t i = 0; i < slices->count; i++) {
        const PrValue *slice = rows_at(slices, i);
        if (slice[SLICE_METRIC].text != metric) {
            metric = slice[SLICE_METRIC].text;
            is_wanted[0] = metric_is_listed(metric, signal->metrics);
            is_wanted[1] = metric_is_listed(metric, signal->per);
        }
        PrText labels = pr_text_of(slice[SLICE_LABELS].text);
        double bin = slice[SLICE_BIN].real;
        if (!(is_wanted[0] || is_wanted[1]) ||
            !row_is_of(drafts->comparison, slice, drafts->role) ||
            (signal->having != NULL && !text_holds_any(labels, signal->having)) ||
            text_holds_any(labels, avoiding)) {
            continue;
        }
        Draft *draft = draft_for(drafts, slice);
        if (draft == NULL) {
            continue;
        }
        Sums *side = draft->sides[is_wanted[0] ? 0 : 1];
        Sums sums = sums_of(slice, signal->reading);
        sums.above *= unit_scale(metric);
        add_sums(&side[OVERALL], sums, signal->reading);
        if (bin >= 0 && bin < BIN_COUNT) {
            add_sums(&side[(size_t)bin], sums, signal->reading);
        }
    }
}

static double value_of(const Sums *side, size_t slot, Reading reading)
{
    Sums sums = side[slot];
    if (!sums.is_set) {
        return NAN;
    }
    if (reading == READ_LEVEL && slot == OVERALL) {
        for (size_t bin = 0; bin < BIN_COUNT; bin++) {
            sums.below += side[bin].is_set;
        }
    }
    return sums.below > 0 ? sums.above / sums.below : sums.above;
}

static Track finish(const Draft *draft, const Signal *signal)
{
    Track track = draft->track;
    bool is_tally =
        signal->per == NULL && (signal->reading == READ_INCREASE || signal->reading == READ_EVENTS);
    double tally = 0;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        double value = value_of(draft->sides[0], slot, signal->reading);
        if (signal->per != NULL) {
            double divisor = value_of(draft->sides[1], slot, signal->reading);
            value = divisor > 0 ? value / divisor : NAN;
        } else if (is_tally && slot != OVERALL && !isnan(value)) {
            tally += value; /* a running total reads better than scattered counts */
            value = tally;
        }
        track.values[slot] = value;
    }
    return track;
}

/* While events of any kind were recorded, no event of this kind means none. */
static void count_quiet_bins(Drafts *drafts)
{
    const Rows *slices = &drafts->comparison->slices;
    for (size_t i = 0; i < slices->count; i++) {
        const PrValue *slice = rows_at(slices, i);
        if (row_is_of(drafts->comparison, slice, drafts->role) &&
            pr_text_starts(pr_text_of(slice[SLICE_METRIC].text), "event:")) {
            Draft *draft = draft_for(drafts, slice);
            for (size_t slot = 0; draft != NULL && slot < SLOT_COUNT; slot++) {
                draft->sides[0][slot].is_set |=
                    slot == OVERALL || (double)slot <= slice[SLICE_BIN].real;
            }
        }
    }
}

Tracks tracks_read(const Comparison *comparison, const Signal *signal, Role role)
{
    Drafts drafts = {comparison, signal, role, .keys = pr_dict_create()};
    gather(&drafts, signal->avoiding);
    if (drafts.count == 0 && signal->avoiding != NULL) {
        gather(&drafts, NULL);
    }
    if (signal->reading == READ_EVENTS) {
        count_quiet_bins(&drafts);
    }
    Tracks tracks = {.items = pr_allocate(drafts.count + 1, sizeof(Track))};
    for (size_t i = 0; i < drafts.count; i++) {
        tracks.items[tracks.count] = finish(&drafts.items[i], signal);
        tracks.count += !isnan(tracks.items[tracks.count].values[OVERALL]);
    }
    free(drafts.items);
    pr_dict_destroy(drafts.keys);
    return tracks;
}

Track tracks_blend(Tracks tracks, Blend blend)
{
    Track result = track_empty();
    double *values = pr_allocate(tracks.count + 1, sizeof *values);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        size_t count = 0;
        double sum = 0;
        for (size_t i = 0; i < tracks.count; i++) {
            if (!isnan(tracks.items[i].values[slot])) {
                values[count] = tracks.items[i].values[slot];
                sum += values[count++];
            }
        }
        if (blend == BLEND_MEDIAN || blend == BLEND_MAX) {
            result.values[slot] = pr_quantile(values, count, blend == BLEND_MAX ? 1 : 0.5);
        } else if (count > 0) {
            result.values[slot] = blend == BLEND_SUM ? sum : sum / (double)count;
        }
    }
    free(values);
    return result;
}

Track tracks_overall(const Comparison *comparison, const Signal *signal, Role role, Blend blend)
{
    Tracks tracks = tracks_read(comparison, signal, role);
    Track result = tracks_blend(tracks, blend);
    free(tracks.items);
    return result;
}

Track tracks_extreme(Tracks tracks, bool lowest)
{
    Track extreme = track_empty();
    for (size_t i = 0; i < tracks.count; i++) {
        double gap = tracks.items[i].values[OVERALL] - extreme.values[OVERALL];
        if (i == 0 || (lowest ? gap < 0 : gap > 0)) {
            extreme = tracks.items[i];
        }
    }
    return extreme;
}
