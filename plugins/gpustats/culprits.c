#include "culprits.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static size_t named_count(const Culprits *culprits)
{
    return culprits->count < NAMED_CULPRITS ? culprits->count : NAMED_CULPRITS;
}

static void add_culprit(Culprits *culprits, const Gpu *gpu, double measure)
{
    size_t place = named_count(culprits);
    culprits->count++;
    for (; place > 0 && culprits->measures[place - 1] < measure; place--) {
        if (place < NAMED_CULPRITS) {
            culprits->worst[place] = culprits->worst[place - 1];
            culprits->measures[place] = culprits->measures[place - 1];
        }
    }
    if (place < NAMED_CULPRITS) {
        culprits->worst[place] = gpu;
        culprits->measures[place] = measure;
    }
}

void culprits_say(Culprits *culprits, const char *format, ...)
{
    char words[PR_ERROR_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    pr_append(&culprits->message, pr_text_of(words));
}

static void say_names(Culprits *culprits)
{
    size_t named = named_count(culprits);
    size_t unnamed = culprits->count - named;
    if (unnamed > 0 && culprits->count == culprits->out_of) {
        culprits_say(culprits, "All %s GPUs", culprits_figure(culprits->count, NULL));
        return;
    }
    if (unnamed > 0) {
        culprits_say(culprits, "%s of %s GPUs (", culprits_figure(culprits->count, NULL),
                     culprits_figure(culprits->out_of, NULL));
    } else {
        culprits_say(culprits, "GPU%s ", plural((int64_t)named));
    }
    for (size_t i = 0; i < named; i++) {
        const char *link = i + 1 == culprits->count ? " and " : ", ";
        culprits_say(culprits, "%s%s", i > 0 ? link : "", culprits->worst[i]->name);
    }
    if (unnamed > 0) {
        culprits_say(culprits, " and %s more)", culprits_figure(unnamed, NULL));
    }
}

bool culprits_find(Culprits *culprits, const Roster *roster, Measure measure, const void *context)
{
    *culprits = (Culprits){.roster = roster};
    for (size_t i = 0; i < roster->count; i++) {
        const Gpu *gpu = roster->gpus[i];
        double measured = gpu->tally.samples > 0 ? measure(gpu, context) : NAN;
        culprits->out_of += gpu->tally.samples > 0 ? 1 : 0;
        if (!isnan(measured)) {
            add_culprit(culprits, gpu, measured);
        }
    }
    if (culprits->count > 0) {
        say_names(culprits);
    }
    return culprits->count > 0;
}

void culprits_turn_to_worst(Culprits *culprits, const char *superlative, const char *alone)
{
    if (culprits->count > 1) {
        culprits_say(culprits, ", %s %s", culprits->worst[0]->name, superlative);
    } else {
        culprits_say(culprits, "%s", alone);
    }
}

void culprits_say_when(Culprits *culprits, const Sighting *sighting)
{
    const Options *options = culprits->roster->options;
    const char *slash = strrchr(sighting->file, '/');
    const char *file = slash != NULL ? slash + 1 : sighting->file;
    if (sighting->time == PR_NULL_INT) {
        culprits_say(culprits, "line %" PRId64 " of %s", sighting->line, file);
        return;
    }
    pr_append_time(&culprits->message, sighting->time, options->zone, "%Y-%m-%d %H:%M:%S");
    culprits_say(culprits, " (%s:%" PRId64 ")", file, sighting->line);
}

const char *culprits_figure(double value, const char *unit)
{
    return pr_figure(value, unit);
}

void culprits_report(Culprits *culprits, PrFinding finding)
{
    const Options *options = culprits->roster->options;
    culprits_say(culprits, ".");
    finding.message = culprits->message.data;
    pr_finding(options->source, &finding);
    free(culprits->message.data);
}
