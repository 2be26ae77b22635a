#include "reduce/recorder.h"

#include "stats/stats.h"

/* For one chart. A value is 8 bytes, and a tally 32. */
enum {
    MOST_SERIES = 512,
    MOST_QUIET_VALUES = 1 << 18,
    MOST_SAMPLE_VALUES = 3 << 19,
    MOST_NOTABLE_TALLIES = 1 << 17
};

enum { FIRST_TIDYING = 256, STEPS_IN_A_PAUSE = 8 };
/* Each file may start one. With more, the rows are in no order, and cannot be cut into stretches.
 */
enum { MOST_STEPS_BACK = 1024 };

/* In stretches: how long a series takes to forget its level, and how far it tends to stray. */
static const double LEVEL_MEMORY = 16;
static const double STRAYING_MEMORY = 64;
/* In multiples of the usual straying. The cap keeps a flat series from outranking all else. */
static const double ORDINARY_STRAYING = 1.5;
static const double UTMOST_STRAYING = 32;
/* A stretch of less interest is quiet. */
static const double LEAST_INTEREST = 1;
/* What is given up when a budget is spent. */
static const double SHED_SHARE = 0.25;

struct Habit {
    double level;
    double straying; /* of a stretch's extremes from the level */
    double seen;     /* stretches */
};

/* A stretch in the making. */
struct Take {
    double from;
    double to;
    size_t rows;
    double interest;
    Tally *tallies;
    double *samples;
};

static size_t row_size(const Recorder *recorder)
{
    return 1 + recorder->measure_count;
}

static double *make_room(const Recorder *recorder)
{
    return mem_resize(NULL, RECORDER_ROWS * row_size(recorder), sizeof(double));
}

Recorder *recorder_create(Recording *recording, const Reducer *reducer, size_t measure_count)
{
    if ((recording->count + 1) * measure_count > MOST_SERIES) {
        return NULL;
    }
    Recorder *recorder = mem_allocate(1, sizeof *recorder);
    *recorder = (Recorder){recording,
                           reducer,
                           measure_count,
                           .pause = (double)INFINITY,
                           .longest_step = (double)INFINITY,
                           .habits = mem_allocate(measure_count, sizeof(Habit)),
                           .next_tidying = FIRST_TIDYING};
    recorder->open = make_room(recorder);
    recording->recorders = mem_append(recording->recorders, recording->count, sizeof(Recorder *));
    recording->recorders[recording->count++] = recorder;
    recording->least_for_notable = fmax(recording->least_for_notable, LEAST_INTEREST);
    return recorder;
}

void recording_release(Recording *recording)
{
    for (size_t r = 0; r < recording->count; r++) {
        Recorder *recorder = recording->recorders[r];
        for (size_t i = 0; i < recorder->take_count; i++) {
            free(recorder->takes[i].tallies);
            free(recorder->takes[i].samples);
        }
        free(recorder->takes);
        free(recorder->habits);
        free(recorder->open);
        free(recorder);
    }
    free(recording->recorders);
}

/* What recurs becomes a habit, so a rare event outranks a regular one of the same size. */
static double judge(Habit *habit, const Tally *tally)
{
    if (tally->count == 0) {
        return 0;
    }
    double mean = tally->sum / tally->count;
    habit->level = habit->seen == 0 ? mean : habit->level;
    double straying = fmax(tally->max - habit->level, habit->level - tally->min);
    double times = straying > 0 ? fmin(straying / habit->straying, UTMOST_STRAYING) : 0;
    habit->seen++;
    habit->level += (mean - habit->level) / fmin(habit->seen, LEVEL_MEMORY);
    habit->straying += (straying - habit->straying) / fmin(habit->seen, STRAYING_MEMORY);
    return fmax(times - ORDINARY_STRAYING, 0);
}

static bool is_quiet(const Recording *recording, const Take *take)
{
    return take->samples == NULL && take->interest < recording->least_for_notable;
}

/* Quiet neighbours become one, as long as that is no wider than a bin. Frees what it takes in. */
static bool absorb(const Recorder *recorder, Take *take, const Take *next)
{
    if (!is_quiet(recorder->recording, take) || !is_quiet(recorder->recording, next) ||
        next->from < take->to || next->to - take->from >= recorder->reducer->width) {
        return false;
    }
    for (size_t i = 0; i < recorder->measure_count; i++) {
        tally_merge(&take->tallies[i], &next->tallies[i]);
    }
    take->to = next->to;
    take->rows += next->rows;
    take->interest = fmax(take->interest, next->interest);
    free(next->tallies);
    return true;
}

static void tidy(Recorder *recorder)
{
    size_t kept = 0;
    for (size_t i = 0; i < recorder->take_count; i++) {
        if (kept == 0 || !absorb(recorder, &recorder->takes[kept - 1], &recorder->takes[i])) {
            recorder->takes[kept++] = recorder->takes[i];
        }
    }
    recorder->take_count = kept;
    recorder->next_tidying = FIRST_TIDYING + 2 * kept;
}

/* An interest that more than SHED_SHARE of the stretches with at least `least` fall short of. */
static double raise_bar(const Recording *recording, double least)
{
    double *interests = NULL;
    size_t count = 0;
    for (size_t r = 0; r < recording->count; r++) {
        const Recorder *recorder = recording->recorders[r];
        for (size_t i = 0; i < recorder->take_count; i++) {
            if (recorder->takes[i].interest >= least) {
                interests = mem_append(interests, count, sizeof *interests);
                interests[count++] = recorder->takes[i].interest;
            }
        }
    }
    double bar = count > 0 ? stats_quantile_in_place(interests, count, SHED_SHARE) : least;
    free(interests);
    return nextafter(bar, (double)INFINITY);
}

static void count_take(Recorder *recorder, const Take *take)
{
    Recording *recording = recorder->recording;
    recording->sample_values += take->samples != NULL ? RECORDER_ROWS * row_size(recorder) : 0;
    recording->notable_tallies +=
        take->interest >= recording->least_for_notable ? recorder->measure_count : 0;
}

static void shed(Recording *recording)
{
    recording->sample_values = recording->notable_tallies = 0;
    for (size_t r = 0; r < recording->count; r++) {
        Recorder *recorder = recording->recorders[r];
        for (Take *take = recorder->takes; take < recorder->takes + recorder->take_count; take++) {
            if (take->interest < recording->least_for_samples) {
                free(take->samples);
                take->samples = NULL;
            }
            count_take(recorder, take);
        }
    }
}

static void keep_to_budget(Recording *recording)
{
    if (recording->least_for_samples == 0 && recording->sample_values > MOST_QUIET_VALUES) {
        recording->least_for_samples = LEAST_INTEREST;
    } else if (recording->sample_values > MOST_SAMPLE_VALUES) {
        recording->least_for_samples = raise_bar(recording, recording->least_for_samples);
    } else if (recording->notable_tallies > MOST_NOTABLE_TALLIES) {
        recording->least_for_notable = raise_bar(recording, recording->least_for_notable);
    } else {
        return;
    }
    shed(recording);
}

static Take judge_open_rows(Recorder *recorder)
{
    size_t size = row_size(recorder);
    size_t rows = recorder->open_rows;
    Take take = {recorder->open[0], recorder->last_x, rows,
                 .tallies = mem_resize(NULL, recorder->measure_count, sizeof(Tally))};
    for (size_t i = 0; i < recorder->measure_count; i++) {
        Tally tally = EMPTY_TALLY;
        for (size_t row = 0; row < rows; row++) {
            tally_add(&tally, recorder->open[row * size + 1 + i]);
        }
        take.tallies[i] = tally;
        take.interest += judge(&recorder->habits[i], &tally);
    }
    return take;
}

void recorder_cut(Recorder *recorder)
{
    if (recorder->open_rows == 0 || recorder->steps_back > MOST_STEPS_BACK) {
        recorder->open_rows = 0;
        return;
    }
    Take take = judge_open_rows(recorder);
    recorder->open_rows = 0;
    if (take.rows == RECORDER_ROWS) {
        recorder->pause = STEPS_IN_A_PAUSE * (take.to - take.from) / (RECORDER_ROWS - 1);
    }
    recorder->longest_step = fmax(recorder->pause, recorder->reducer->width);
    if (take.interest >= recorder->recording->least_for_samples) {
        take.samples = recorder->open;
        recorder->open = make_room(recorder);
    }
    count_take(recorder, &take);
    size_t count = recorder->take_count;
    recorder->steps_back += count > 0 && take.from < recorder->takes[count - 1].to;
    if (count == 0 || !absorb(recorder, &recorder->takes[count - 1], &take)) {
        recorder->takes = mem_append(recorder->takes, count, sizeof take);
        recorder->takes[recorder->take_count++] = take;
    }
    keep_to_budget(recorder->recording);
    if (recorder->take_count >= recorder->next_tidying) {
        tidy(recorder);
    }
}

static int compare_takes(const void *a, const void *b)
{
    const Take *first = a;
    const Take *second = b;
    if (first->from != second->from) {
        return first->from < second->from ? -1 : 1;
    }
    return (first->to > second->to) - (first->to < second->to);
}

/* Files may come in any order, as long as their times do not overlap. */
static bool put_in_order(Recorder *recorder)
{
    if (recorder->steps_back > 0) {
        qsort(recorder->takes, recorder->take_count, sizeof(Take), compare_takes);
    }
    for (size_t i = 1; i < recorder->take_count; i++) {
        if (recorder->takes[i].from < recorder->takes[i - 1].to) {
            return false;
        }
    }
    return true;
}

/* The samples move to the arena, so that they are not held twice. */
static RowStretch make_stretch(const Recorder *recorder, Take *take, PrArena *arena)
{
    RowStretch stretch = {take->from, take->to, take->rows, take->interest,
                          .summaries =
                              arena_allocate(arena, recorder->measure_count, sizeof(RowSummary))};
    for (size_t i = 0; i < recorder->measure_count; i++) {
        const Tally *tally = &take->tallies[i];
        double mean = tally_mean(tally);
        stretch.summaries[i] = tally->count > 0 ? (RowSummary){tally->min, mean, tally->max}
                                                : (RowSummary){mean, mean, mean};
    }
    if (take->samples != NULL) {
        size_t count = take->rows * row_size(recorder);
        stretch.samples = memcpy(arena_allocate(arena, count, sizeof(double)), take->samples,
                                 count * sizeof(double));
        free(take->samples);
        take->samples = NULL;
    }
    return stretch;
}

TrackDetail *recorder_finish(Recorder *recorder, PrArena *arena)
{
    recorder_cut(recorder);
    if (recorder->reducer->width == 0 || recorder->steps_back > MOST_STEPS_BACK ||
        !put_in_order(recorder)) {
        return NULL;
    }
    tidy(recorder);
    TrackDetail *detail = arena_allocate(arena, 1, sizeof *detail);
    *detail = (TrackDetail){arena_allocate(arena, recorder->take_count, sizeof(RowStretch)),
                            recorder->take_count, recorder->measure_count,
                            .step = recorder->reducer->grid->step};
    for (size_t i = 0; i < detail->count; i++) {
        detail->stretches[i] = make_stretch(recorder, &recorder->takes[i], arena);
    }
    return detail;
}
