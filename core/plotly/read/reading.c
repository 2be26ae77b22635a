#include "plotly/read/reading.h"

#include "base/buffer.h"
#include "base/error.h"

void reading_fail(Reading *reading, const char *format, ...)
{
    if (reading->failed) {
        return;
    }
    PrBuffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    error_set(reading->error, "%s", buffer_text(&message).data);
    buffer_release(&message);
    reading->failed = true;
}

void reading_note(Reading *reading, const char *note)
{
    Fig *figure = reading->figure;
    for (size_t i = 0; i < figure->note_count; i++) {
        if (strcmp(figure->notes[i], note) == 0) {
            return;
        }
    }
    figure->notes = arena_append(reading->arena, figure->notes, figure->note_count, sizeof note);
    figure->notes[figure->note_count++] = note;
}

bool reading_allows(Reading *reading, size_t count, size_t most, const char *things)
{
    if (count > most) {
        reading_fail(reading, "the figure has more than %zu %s, which is the limit", most, things);
    }
    return count <= most;
}

bool reading_spend(Reading *reading, size_t count)
{
    reading->spent += count <= FIG_MAX_VALUES ? count : FIG_MAX_VALUES + 1;
    return reading_allows(reading, reading->spent, FIG_MAX_VALUES, "values");
}

void *reading_allocate(Reading *reading, size_t count, size_t size)
{
    return arena_allocate(reading->arena, count > 0 ? count : 1, size);
}

const char *reading_keep(Reading *reading, PrBuffer *text)
{
    const char *kept = arena_copy(reading->arena, buffer_text(text));
    buffer_release(text);
    return kept;
}
