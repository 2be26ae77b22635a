/* vLLM records only its totals of tokens. They differ a little from run to run, so rounding them
 * would split a series at random. Runs are gathered about the first of their kind instead. */
#include "hfbench/loads.h"

#include <stdlib.h>

/* Lengths that differ by more than these factors were set differently. The output also depends on
 * when the model stops. */
static const double INPUT_FACTOR = 1.2;
static const double OUTPUT_FACTOR = 1.5;

/* The loads of one sweep follow each other more closely than this. */
static const PrTime SWEEP_PAUSE = 6 * PR_HOUR;

enum { RUNS_OF_A_HISTORY = 3 };

typedef struct Load {
    const Run *first;
    PrTime last_time;
    size_t runs;
    size_t series; /* the load that it continues, or itself */
    bool needs_output;
} Load;

/* The loads of one model, GPU and variant. */
typedef struct Loads {
    Load *items;
    size_t count;
    size_t newest;
} Loads;

static bool is_near(double a, double b, double factor)
{
    return a <= b * factor && b <= a * factor;
}

static bool has_same_input(const Run *a, const Run *b)
{
    return is_near(a->mean_input, b->mean_input, INPUT_FACTOR);
}

static size_t load_of(Loads *loads, const Run *run)
{
    for (size_t i = 0; i < loads->count; i++) {
        const Run *first = loads->items[i].first;
        if (has_same_input(first, run) &&
            is_near(first->mean_output, run->mean_output, OUTPUT_FACTOR)) {
            return i;
        }
    }
    loads->items = pr_array_append(loads->items, loads->count, sizeof *loads->items);
    loads->items[loads->count] = (Load){.first = run, .series = loads->count};
    return loads->count++;
}

/* Output that gets longer or shorter in the course of a history is a result, not a new load. */
static bool continues(const Load *later, const Load *earlier)
{
    return earlier->runs >= RUNS_OF_A_HISTORY && earlier->last_time != PR_NULL_INT &&
           later->first->time - SWEEP_PAUSE > earlier->last_time;
}

static void join_successors(Loads *loads)
{
    for (size_t i = 0; i < loads->count; i++) {
        Load *load = &loads->items[i];
        for (size_t j = 0; j < i && load->series == i; j++) {
            Load *earlier = &loads->items[j];
            if (earlier->series != j || !has_same_input(load->first, earlier->first)) {
                continue;
            }
            if (!earlier->needs_output && continues(load, earlier)) {
                load->series = j;
                earlier->last_time = load->last_time;
            } else {
                load->needs_output = earlier->needs_output = true;
            }
        }
    }
}

static double two_digits(double value)
{
    double step = pow(10, floor(log10(fmax(value, 1))) - 1);
    return round(value / step) * step;
}

static const char *variant_with(const Run *run, const Load *load)
{
    PrBuffer text = {0};
    pr_append_string(&text, run->variant);
    pr_append_format(&text, "%s~%.0f in", text.size > 0 ? ", " : "",
                     two_digits(load->first->mean_input));
    if (load->needs_output) {
        pr_append_format(&text, ", ~%.0f out", two_digits(load->first->mean_output));
    }
    return pr_buffer_intern(&text);
}

static void name_run(Run *run, const Loads *loads, size_t load)
{
    if (load != PR_NOT_FOUND) {
        run->variant = variant_with(run, &loads->items[loads->items[load].series]);
    }
}

/* PR_NOT_FOUND if the run has no measured lengths, and follows no run that had. */
static size_t place_run(Loads *loads, const Run *run)
{
    if (run->mean_input > 0) {
        loads->newest = load_of(loads, run);
        loads->items[loads->newest].last_time = run->time;
        loads->items[loads->newest].runs++;
        return loads->newest;
    }
    /* A run in which every request failed measured no lengths. */
    return run->is_broken && loads->count > 0 ? loads->newest : PR_NOT_FOUND;
}

static size_t kind_of(PrDict *kinds, const Run *run)
{
    const char *key[] = {run->model, run->gpu, run->variant};
    return number_texts(kinds, key, PR_COUNT(key));
}

void loads_name(History *history)
{
    PrDict *kinds = pr_dict_create();
    Loads *all = pr_allocate(history->run_count, sizeof *all);
    size_t *places = pr_allocate(history->run_count, sizeof *places);
    for (size_t i = 0; i < history->run_count; i++) {
        places[i] = place_run(&all[kind_of(kinds, &history->runs[i])], &history->runs[i]);
    }
    for (size_t i = 0; i < pr_dict_count(kinds); i++) {
        join_successors(&all[i]);
    }
    for (size_t i = 0; i < history->run_count; i++) {
        name_run(&history->runs[i], &all[kind_of(kinds, &history->runs[i])], places[i]);
    }
    for (size_t i = 0; i < pr_dict_count(kinds); i++) {
        free(all[i].items);
    }
    free(all);
    free(places);
    pr_dict_destroy(kinds);
}
