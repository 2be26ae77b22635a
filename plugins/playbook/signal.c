#include "playbook/signal.h"

#include <stdlib.h>

typedef struct Adjustment {
    const char *option;
    Signal *signals;
    size_t count;
} Adjustment;

Signal *signals_find(Signal *signals, size_t count, PrText name)
{
    for (size_t i = 0; i < count; i++) {
        if (pr_text_is(name, signals[i].name)) {
            return &signals[i];
        }
    }
    return NULL;
}

static bool is_adjustable(const Adjustment *adjustment, const Signal *signal)
{
    return strcmp(adjustment->option, "signal") == 0 ? signal->metrics != NULL
                                                     : signal->threshold > 0;
}

static bool refuse_name(const Adjustment *adjustment, const char *line, PrError *error)
{
    PrBuffer names = {0};
    for (size_t i = 0; i < adjustment->count; i++) {
        if (is_adjustable(adjustment, &adjustment->signals[i])) {
            pr_append_format(&names, "%s%s", names.size > 0 ? ", " : "",
                             adjustment->signals[i].name);
        }
    }
    pr_fail(error, "%s = %.100s: write 'name: value', where the name is one of %s",
            adjustment->option, line, names.data);
    free(names.data);
    return false;
}

static bool set_threshold(Signal *signal, PrText text, PrError *error)
{
    bool is_percent = pr_text_ends(text, "%");
    PrText digits = pr_text_trim((PrText){text.data, text.size - is_percent});
    double number = 0;
    if (!pr_parse_number(digits, &number) || !isfinite(number) || number <= 0) {
        return pr_fail(error, "the threshold %s takes a positive number, not '%.*s'", signal->name,
                       (int)text.size, text.data);
    }
    bool is_in_percent = pr_text_is(pr_text_of(signal->unit), "%");
    signal->threshold = is_percent && !is_in_percent ? number / 100 : number;
    return true;
}

static const char *metric_list(PrText text)
{
    char *names = pr_copy(pr_text_trim(text));
    for (char *c = names; *c != '\0'; c++) {
        *c = *c == ',' || pr_is_blank(*c) ? ' ' : *c;
    }
    const char *lasting = pr_intern(pr_text_of(names));
    free(names);
    return lasting;
}

static bool set_metrics(Signal *signal, PrText text, PrError *error)
{
    bool is_ratio = signal->per != NULL;
    PrText metrics = pr_text_trim(pr_text_cut(&text, '/'));
    if (metrics.size == 0 || is_ratio != (pr_text_trim(text).size > 0)) {
        return pr_fail(error, "write the signal as '%s: %s'", signal->name,
                       is_ratio ? "METRIC / METRIC" : "METRIC");
    }
    signal->metrics = metric_list(metrics);
    signal->per = is_ratio ? metric_list(text) : NULL;
    return true;
}

static bool adjust(const Adjustment *adjustment, const PrSource *source,
                   bool (*set)(Signal *, PrText, PrError *), PrError *error)
{
    size_t count = 0;
    const char *const *lines = pr_option_list(source, adjustment->option, &count);
    for (size_t i = 0; i < count; i++) {
        PrText value = pr_text_of(lines[i]);
        PrText name = pr_text_trim(pr_text_cut(&value, ':'));
        Signal *signal = signals_find(adjustment->signals, adjustment->count, name);
        if (signal == NULL || !is_adjustable(adjustment, signal)) {
            return refuse_name(adjustment, lines[i], error);
        }
        if (!set(signal, pr_text_trim(value), error)) {
            return false;
        }
    }
    return true;
}

bool signals_adjust(const PrSource *source, Signal *signals, size_t count, PrError *error)
{
    return adjust(&(Adjustment){"signal", signals, count}, source, set_metrics, error) &&
           adjust(&(Adjustment){"threshold", signals, count}, source, set_threshold, error);
}
