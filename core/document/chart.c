#include "document/chart.h"

#include "base/buffer.h"

#include <stdarg.h>

void chart_add_note(Chart *chart, const char *format, ...)
{
    PrBuffer sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&sentence, format, arguments);
    va_end(arguments);
    PrText before = pr_text_of(chart->note);
    if (before.size == 0 || strstr(before.data, sentence.data) == NULL) {
        PrBuffer note = {0};
        buffer_append(&note, before);
        if (before.size > 0) {
            buffer_add(&note, strchr(".!?:", before.data[before.size - 1]) != NULL ? " " : ". ");
        }
        buffer_add(&note, sentence.data);
        chart->note = buffer_intern(&note);
    }
    buffer_release(&sentence);
}

const Axis *panel_second_axis(const Panel *panel)
{
    while (panel != NULL && !panel->is_on_second_axis) {
        panel = panel->overlay;
    }
    return panel != NULL ? &panel->y : NULL;
}
