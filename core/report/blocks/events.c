/* [events]. */
#include "base/buffer.h"
#include "base/intern.h"
#include "report/blocks/block.h"
#include "report/blocks/events_file.h"
#include "table/value.h"

static const PrOption OPTIONS[] = {
    {.name = "path", .type = PR_OPTION_PATH},
    {.name = "time"},
    {.name = "text"},
    {0},
};

typedef struct EventsState {
    const Options *options;
    EventList list;
    size_t time;
    size_t text;
    PrColumn text_column;
} EventsState;

static bool open_rows(void *context, const Schema *schema, PrError *error)
{
    EventsState *state = context;
    if (!events_choose_columns(schema, state->options, &state->time, &state->text, error)) {
        return false;
    }
    state->text_column = schema->columns[state->text];
    return true;
}

/* A row without a time or a text is no event. */
static bool push_rows(void *context, const Batch *batch, PrError *error)
{
    EventsState *state = context;
    for (size_t row = 0; row < batch->rows; row++) {
        PrTime time = batch->columns[state->time][row].integer;
        PrValue value = batch->columns[state->text][row];
        if (time == PR_NULL_INT || pr_is_null(state->text_column.type, value)) {
            continue;
        }
        PrBuffer text = {0};
        value_append_figure(&text, &state->text_column, value, state->list.zone);
        if (!events_add(&state->list, time, buffer_intern(&text), error)) {
            return error_locate(error, options_place(state->options, "from"));
        }
    }
    return true;
}

static bool start(Part *part, Wiring *wiring, PrError *error)
{
    EventsState *state = part->state;
    const Definition *definition = part->definition;
    const char *path = options_text(&definition->options, "path");
    state->options = &definition->options;
    state->list.zone = wiring->plan->settings.zone;
    if ((path != NULL) == (definition->input_count > 0)) {
        return error_at(error, definition->place, "[events] takes either 'path' or 'from'");
    }
    if (path == NULL) {
        Node *rows = wiring_definition(wiring, definition, SPAN_ALL, error);
        part->end = wiring_add_tap(wiring, definition, rows, (Tap){state, open_rows, push_rows});
        return part->end != NULL;
    }
    if (definition->scope != NULL || definition->line_count > 0) {
        return error_at(error, options_place(state->options, "path"), "%s",
                        definition->scope != NULL
                            ? "a default report cannot read files"
                            : "stages need 'from'; read the file as a [source]");
    }
    return events_read_file(&state->list, path, state->options, error) ||
           error_locate(error, options_place(state->options, "path"));
}

static int compare_events(const void *a, const void *b)
{
    const Event *first = a;
    const Event *second = b;
    if (first->time != second->time) {
        return first->time < second->time ? -1 : 1;
    }
    int order = strcmp(first->text, second->text);
    return order != 0 ? order : strcmp(first->origin, second->origin);
}

static void compose(Part *part, Composer *composer)
{
    const EventList *list = &((EventsState *)part->state)->list;
    Document *document = composer->document;
    size_t count = document->event_count + list->count;
    Event *events = arena_allocate(&document->arena, count, sizeof *events);
    for (size_t i = 0; i < count; i++) {
        events[i] = i < list->count ? list->items[i] : document->events[i - list->count];
        events[i].origin =
            i < list->count ? intern_string(part->definition->name) : events[i].origin;
    }
    qsort(events, count, sizeof *events, compare_events);
    document->events = events;
    document->event_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || events[i].time != events[i - 1].time ||
            events[i].text != events[i - 1].text) {
            events[document->event_count++] = events[i];
        }
    }
}

static void release(Part *part)
{
    free(((EventsState *)part->state)->list.items);
}

const BlockType EVENTS_BLOCK = {
    .section = {.kind = "events", .options = OPTIONS, .reads_rows = true, .needs_from = true},
    .state_size = sizeof(EventsState),
    .start = start,
    .compose = compose,
    .release = release};
