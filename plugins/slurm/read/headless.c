/* The layout of output without a header (sacct -n). Only what the cells prove is named: a user's
 * name and a partition's look alike, so they are not. */
#include "slurm/read/cells.h"

enum { SAMPLE_ROWS = 64, MOST_GUESSED = 128, MOST_WIDTH = 2048, ID_WIDTH = 12 };

static const char *const DEFAULT_FORMAT[] = {"JobID",     "JobName", "Partition", "Account",
                                             "AllocCPUS", "State",   "ExitCode"};

typedef struct Sample {
    Layout layout;
    PrText lines[SAMPLE_ROWS];
    size_t line_count;
    PrText cells[SAMPLE_ROWS][MOST_GUESSED];
    size_t row_count;
} Sample;

/* Each column ends where every line has a blank after a cell. */
static void find_widths(Sample *sample)
{
    Layout *layout = &sample->layout;
    bool was_filled = false;
    for (size_t place = 0; place < MOST_WIDTH && layout->count < MOST_GUESSED; place++) {
        bool is_filled = place < ID_WIDTH;
        for (size_t i = 0; i < sample->line_count; i++) {
            is_filled |=
                place < sample->lines[i].size && !pr_is_blank(sample->lines[i].data[place]);
        }
        if (was_filled && !is_filled) {
            layout->ends[layout->count++] = place;
        }
        was_filled = is_filled;
    }
    for (size_t row = 0; row < sample->line_count; row++) {
        for (size_t i = 0; i < layout->count; i++) {
            sample->cells[row][i] = cell_at(layout, sample->lines[row], i);
        }
    }
    sample->row_count = sample->line_count;
}

/* The rows with the commonest number of cells; the others have stray separators or line breaks. */
static void find_cells(Sample *sample)
{
    Layout *layout = &sample->layout;
    PrText cells[MOST_CELLS];
    size_t votes[MOST_GUESSED + 1] = {0};
    for (size_t i = 0; i < sample->line_count; i++) {
        size_t count = cells_split(layout, sample->lines[i], cells);
        if (count <= MOST_GUESSED && ++votes[count] > votes[layout->count]) {
            layout->count = count;
        }
    }
    for (size_t i = 0; i < sample->line_count; i++) {
        if (cells_split(layout, sample->lines[i], cells) == layout->count) {
            memcpy(sample->cells[sample->row_count++], cells, layout->count * sizeof *cells);
        }
    }
}

/* Bare numbers and empty cells fit many fields, so some cell must hold `mark`. */
static bool is_column_of(const Sample *sample, size_t column, Shape shape, const char *mark)
{
    bool is_proven = false;
    for (size_t row = 0; row < sample->row_count; row++) {
        PrText text = sample->cells[row][column];
        PrValue value;
        if (!value_parse(shape, text, (Clock){0}, &value)) {
            return false;
        }
        is_proven |= shape == SHAPE_STATE ? state_named(text) != NULL : pr_text_holds(text, mark);
    }
    return is_proven && sample->layout.columns[column] == &OTHER_FIELD;
}

static void name_column(Sample *sample, size_t column, const char *name)
{
    sample->layout.columns[column] = field_named(pr_text_of(name), false);
}

static bool name_first(Sample *sample, const char *name, const char *mark)
{
    for (size_t i = 0; i < sample->layout.count; i++) {
        if (is_column_of(sample, i, field_named(pr_text_of(name), false)->shape, mark)) {
            name_column(sample, i, name);
            return true;
        }
    }
    return false;
}

static bool is_difference(const Sample *sample, size_t start, size_t end, size_t elapsed)
{
    size_t agreeing = 0;
    size_t differing = 0;
    for (size_t row = 0; row < sample->row_count; row++) {
        PrValue from;
        PrValue to;
        PrValue length;
        value_parse(SHAPE_TIME, sample->cells[row][start], (Clock){0}, &from);
        value_parse(SHAPE_TIME, sample->cells[row][end], (Clock){0}, &to);
        value_parse(SHAPE_DURATION, sample->cells[row][elapsed], (Clock){0}, &length);
        if (from.integer != PR_NULL_INT && to.integer != PR_NULL_INT && length.real >= 1) {
            bool agrees = to.integer - from.integer == llround(length.real) * PR_SECOND;
            agreeing += agrees;
            differing += !agrees;
        }
    }
    return agreeing > 9 * differing;
}

static size_t list_columns(const Sample *sample, Shape shape, const char *mark, size_t *columns,
                           size_t most)
{
    size_t count = 0;
    for (size_t i = 0; i < sample->layout.count && count < most; i++) {
        if (is_column_of(sample, i, shape, mark)) {
            columns[count++] = i;
        }
    }
    return count;
}

/* Start and End are the two times that some duration lies between. Where jobs did not wait, Submit
 * would do for Start, so later columns are tried first. */
static void name_times(Sample *sample)
{
    size_t times[4];
    size_t durations[8];
    size_t time_count = list_columns(sample, SHAPE_TIME, "T", times, PR_COUNT(times));
    size_t count = list_columns(sample, SHAPE_DURATION, ":", durations, PR_COUNT(durations));
    for (size_t pair = time_count * time_count; pair-- > 0;) {
        size_t start = times[pair / time_count];
        size_t end = times[pair % time_count];
        for (size_t i = 0; i < count; i++) {
            if (is_difference(sample, start, end, durations[i])) {
                name_column(sample, start, "Start");
                name_column(sample, end, "End");
                name_column(sample, durations[i], "Elapsed");
                name_first(sample, "Submit", "T");
                return;
            }
        }
    }
}

/* Slurm names the step 123.batch "batch". */
static void name_job_names(Sample *sample)
{
    for (size_t row = 0; row < sample->row_count; row++) {
        for (size_t i = 1; i < sample->layout.count; i++) {
            if (pr_text_ends(sample->cells[row][0], ".batch") &&
                pr_text_is(sample->cells[row][i], "batch")) {
                name_column(sample, i, "JobName");
                return;
            }
        }
    }
}

static bool has_default_format(Sample *sample, Layout *layout)
{
    Layout trial;
    layout_from_format(&trial, DEFAULT_FORMAT, PR_COUNT(DEFAULT_FORMAT), sample->lines[0]);
    Fitting fitting = {.layout = &trial};
    PrText cells[MOST_CELLS];
    bool fits = cells_fit(&fitting, sample->lines[0]) == FIT_WHOLE &&
                state_named(fitting.record.text[FIELD_STATE]) != NULL &&
                fitting.record.text[FIELD_EXIT_CODE].size > 0 &&
                (trial.separator != '\0'
                     ? cells_split(&trial, sample->lines[0], cells) == trial.count + trial.is_closed
                     : sample->lines[0].size <= trial.ends[trial.count - 1] + 2);
    if (fits) {
        *layout = trial;
    }
    return fits;
}

static bool name_columns(Sample *sample)
{
    if (separator_of(sample->lines[0]) == '|') {
        sample->layout.separator = '|';
        find_cells(sample);
    } else {
        find_widths(sample);
    }
    for (size_t i = 0; i < sample->layout.count; i++) {
        sample->layout.columns[i] = &OTHER_FIELD;
    }
    if (sample->layout.count < 2 || !is_column_of(sample, 0, SHAPE_JOB_ID, "")) {
        return false;
    }
    name_column(sample, 0, "JobID");
    name_job_names(sample);
    name_first(sample, "ExitCode", "0:0");
    name_first(sample, "AllocTRES", "cpu=");
    name_times(sample);
    return name_first(sample, "State", "");
}

bool layout_guess(Layout *layout, PrText head)
{
    if (head.size == 0 || !pr_is_digit(head.data[0])) {
        return false;
    }
    Sample *sample = pr_allocate(1, sizeof *sample);
    while (head.size > 0 && sample->line_count < SAMPLE_ROWS) {
        PrText line = pr_text_cut(&head, '\n');
        line.size -= pr_text_ends(line, "\r");
        if (line.size > 0 && pr_is_digit(line.data[0])) {
            sample->lines[sample->line_count++] = line;
        }
    }
    bool is_default = has_default_format(sample, layout);
    bool is_named = !is_default && name_columns(sample);
    if (is_named) {
        *layout = sample->layout;
    }
    free(sample);
    return is_default || is_named;
}
