#include "iotrace/dftracer/spans.h"

enum { RECENT_SPANS = 64, MOST_SPAN_NAMES = 10000 };

/* A process's latest stretches of computing. A span is written when it ends, so one that encloses
 * others comes right after them. */
typedef struct Recent {
    Interval stretches[RECENT_SPANS]; /* a ring */
    size_t next;
    size_t count;
} Recent;

static bool is_compute(const Event *event)
{
    return pr_text_is(event->category, "compute") || pr_text_is(event->name, "compute") ||
           pr_text_ends(event->name, ".compute");
}

/* The part of `when` that the spans it encloses have not counted already. */
static double take_uncounted(Recent *recent, Interval when)
{
    double time = when.end - when.start;
    while (recent->count > 0) {
        size_t latest = (recent->next + RECENT_SPANS - 1) % RECENT_SPANS;
        Interval inner = recent->stretches[latest];
        if (inner.start <= when.start && inner.end >= when.end) {
            return 0;
        }
        if (inner.start < when.start || inner.end > when.end) {
            break;
        }
        time -= inner.end - inner.start;
        recent->next = latest;
        recent->count--;
    }
    recent->stretches[recent->next] = when;
    recent->next = (recent->next + 1) % RECENT_SPANS;
    recent->count += recent->count < RECENT_SPANS;
    return fmax(time, 0);
}

static void add_compute(Spans *spans, Run *run, uint32_t process, Interval when)
{
    spans->recent = pr_array_reserve(spans->recent, &spans->recent_capacity, (size_t)process + 1,
                                     sizeof(struct Recent *));
    if (spans->recent[process] == NULL) {
        spans->recent[process] = pr_allocate(1, sizeof(Recent));
    }
    double time = take_uncounted(spans->recent[process], when);
    run->processes[process].compute_time += time;
    activity_add(&run->busy, NO_ID, BUSY_COMPUTING, when, time);
}

static size_t span_number(Spans *spans, Run *run, PrText category, PrText name)
{
    spans->key.size = 0;
    pr_append(&spans->key, category);
    pr_append(&spans->key, pr_text_of("\n"));
    pr_append(&spans->key, name);
    PrText key = {spans->key.data, spans->key.size};
    size_t number = pr_dict_find(spans->keys, key);
    if (number != PR_NOT_FOUND) {
        return number;
    }
    /* Some applications put a step's number into its name. */
    if (run->span_count >= MOST_SPAN_NAMES && !pr_text_is(key, "other\nother")) {
        return span_number(spans, run, pr_text_of("other"), pr_text_of("other"));
    }
    run->spans = pr_array_append(run->spans, run->span_count, sizeof *run->spans);
    run->spans[run->span_count++] =
        (Span){.category = pr_intern(category), .name = pr_intern(name)};
    return pr_dict_add(spans->keys, key);
}

void spans_add(Spans *spans, Run *run, const Event *event, uint32_t process, Interval when)
{
    if (spans->keys == NULL) {
        spans->keys = pr_dict_create();
    }
    PrText category = event->category.size > 0 ? event->category : pr_text_of("none");
    size_t number = span_number(spans, run, category, event->name);
    run->spans[number].calls += event->count;
    run->spans[number].time += when.end - when.start;
    if (is_compute(event)) {
        add_compute(spans, run, process, when);
    }
}

void spans_release(Spans *spans)
{
    for (size_t i = 0; i < spans->recent_capacity; i++) {
        free(spans->recent[i]);
    }
    free(spans->recent);
    free(spans->key.data);
    pr_dict_destroy(spans->keys);
    *spans = (Spans){0};
}
