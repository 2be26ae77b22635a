#include "playbook/check.h"

#include "playbook/labels.h"

#include <assert.h>
#include <stdlib.h>

Verdict verdict_of_both(Verdict a, Verdict b)
{
    if (a == NOT_SUPPORTED || b == NOT_SUPPORTED) {
        return NOT_SUPPORTED;
    }
    return a == SUPPORTED && b == SUPPORTED ? SUPPORTED : NO_DATA;
}

Verdict verdict_by_rule(const Signal *signal, double value, double reference)
{
    double threshold = signal->threshold;
    double positive = reference > 0 ? reference : NAN; /* nothing is a share of zero */
    switch (signal->rule) {
    case RULE_DOUBLES:
        reference = isnan(reference) && signal->stands_alone ? 0 : reference;
        return verdict_of_both(verdict_at_least(value, threshold),
                               verdict_at_least(value, 2 * reference));
    case RULE_EXCEEDS_BY:
        return verdict_at_least(value, reference + threshold);
    case RULE_GROWS:
        return verdict_at_least(value, positive * (1 + threshold));
    case RULE_MULTIPLIES:
        return verdict_at_least(value, reference * threshold);
    case RULE_FALLS:
        return verdict_at_least(positive * (1 - threshold), value);
    default:
        return verdict_at_least(value, threshold);
    }
}

Figure figure_of(const Signal *signal, Track value, Track reference)
{
    return (Figure){
        signal->title,       signal->unit, signal->metrics, role_name(RUN),
        role_name(BASELINE), value,        reference,       .needs_next = signal->needs_next};
}

static Track worst_track(const Comparison *comparison, const Signal *signal, Role role)
{
    Tracks tracks = tracks_read(comparison, signal, role);
    Track worst = tracks_extreme(tracks, signal->rule == RULE_FALLS);
    free(tracks.items);
    return worst;
}

Figure figure_against_baseline(const Comparison *comparison, const Signal *signal)
{
    Figure figure = figure_of(signal, worst_track(comparison, signal, RUN),
                              worst_track(comparison, signal, BASELINE));
    figure.verdict =
        verdict_by_rule(signal, figure.value.values[OVERALL], figure.reference.values[OVERALL]);
    return figure;
}

/* By the finest key that both have. */
static bool is_suspects(const Suspect *suspect, const Track *track, Grain grain)
{
    if (grain == BY_RANK) {
        return track->rank == suspect->rank;
    }
    if (track->gpu != NULL && suspect->gpu != NULL) {
        return track->gpu == suspect->gpu;
    }
    return is_same_node(track->node, suspect->node);
}

/* A fault that lasts for part of the run would be lost in a figure for all of it. */
static void narrow_to_lag(Tracks tracks, const Suspect *suspect, Reading reading)
{
    for (size_t i = 0; (reading == READ_MEAN || reading == READ_PEAK) && i < tracks.count; i++) {
        double *values = tracks.items[i].values;
        double chosen[BIN_COUNT];
        for (size_t bin = 0; bin < BIN_COUNT; bin++) {
            chosen[bin] = suspect->was_behind[bin] ? values[bin] : NAN;
        }
        double median = pr_quantile(chosen, BIN_COUNT, 0.5);
        values[OVERALL] = isnan(median) ? values[OVERALL] : median;
    }
}

static Figure figure_among_peers(const Comparison *comparison, const Signal *signal, Role role)
{
    const Suspect *suspect = &comparison->suspect;
    Tracks all = tracks_read(comparison, signal, role);
    if (role == RUN) {
        narrow_to_lag(all, suspect, signal->reading);
    }
    size_t own = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (is_suspects(suspect, &all.items[i], signal->grain)) {
            Track first_peer = all.items[own];
            all.items[own++] = all.items[i];
            all.items[i] = first_peer;
        }
    }
    Tracks peers = {all.items + own, own > 0 ? all.count - own : 0};
    Figure figure =
        figure_of(signal, tracks_extreme((Tracks){all.items, own}, signal->rule == RULE_FALLS),
                  tracks_blend(peers, BLEND_MEDIAN));
    free(all.items);
    bool is_node = signal->grain == BY_NODE && suspect->node != NULL;
    if (suspect->rank != NULL) {
        figure.subject = is_node ? suspect->node : pr_intern_format("rank %s", suspect->rank);
    }
    figure.against = "peers";
    figure.verdict =
        verdict_by_rule(signal, figure.value.values[OVERALL], figure.reference.values[OVERALL]);
    return figure;
}

/* A rank that stands out just as it did in the baseline does so by design, as a first stage that
 * alone reads input. */
static Figure figure_against_peers(const Comparison *comparison, const Signal *signal)
{
    Figure figure = figure_among_peers(comparison, signal, RUN);
    if (figure.verdict == SUPPORTED && signal->grain == BY_RANK) {
        Figure before = figure_among_peers(comparison, signal, BASELINE);
        if (before.verdict == SUPPORTED) {
            figure.reference = before.value;
            figure.against = role_name(BASELINE);
            figure.verdict =
                verdict_by_rule(signal, figure.value.values[OVERALL], before.value.values[OVERALL]);
        }
    }
    return figure;
}

Windows figure_windows(const Comparison *comparison, const Figure *figure)
{
    return figure->windows.seconds > 0 ? figure->windows : comparison->windows;
}

const char *figure_timeline_title(const Figure *figure)
{
    return figure->timeline_title != NULL ? figure->timeline_title : figure->title;
}

const char *figure_text(const Figure *figure)
{
    const char *value = pr_figure(figure->value.values[OVERALL], figure->unit);
    double reference = figure->reference.values[OVERALL];
    if (isnan(reference)) {
        return pr_intern_format("%s came to %s, with no figure for the %s", figure->title, value,
                                figure->against);
    }
    return pr_intern_format("%s came to %s, against %s for the %s", figure->title, value,
                            pr_figure(reference, figure->unit), figure->against);
}

Check *check_start(Comparison *comparison, const Question *question)
{
    comparison->checks =
        pr_array_append(comparison->checks, comparison->check_count, sizeof(Check));
    Check *check = &comparison->checks[comparison->check_count++];
    check->question = question;
    check->advice = question->advice;
    check->trouble = question->trouble;
    return check;
}

void check_add(Check *check, Figure figure)
{
    assert(check->figure_count < MAX_FIGURES);
    check->figures[check->figure_count++] = figure;
}

void check_add_signals(const Comparison *comparison, Check *check, bool against_peers)
{
    for (size_t i = 0; i < comparison->playbook->signal_count; i++) {
        const Signal *signal = &comparison->signals[i];
        if (signal->check != NULL && strcmp(signal->check, check->question->id) == 0) {
            check_add(check, against_peers ? figure_against_peers(comparison, signal)
                                           : figure_against_baseline(comparison, signal));
        }
    }
}

/* Of the figure, together with its partner if it has one. */
static Verdict joint_verdict(const Check *check, size_t i)
{
    const Figure *figure = &check->figures[i];
    if (figure->is_context) {
        return NO_DATA;
    }
    if (i > 0 && figure[-1].needs_next) {
        return verdict_of_both(figure[-1].verdict, figure->verdict);
    }
    return figure->needs_next ? verdict_of_both(figure->verdict, figure[1].verdict)
                              : figure->verdict;
}

const Figure *check_lead(const Check *check)
{
    size_t lead = PR_NOT_FOUND;
    for (size_t i = 0; i < check->figure_count; i++) {
        if (!isnan(check->figures[i].value.values[OVERALL]) &&
            (lead == PR_NOT_FOUND || joint_verdict(check, i) > joint_verdict(check, lead))) {
            lead = i;
        }
    }
    return lead != PR_NOT_FOUND ? &check->figures[lead] : NULL;
}

void check_conclude(Check *check)
{
    const Figure *lead = check_lead(check);
    if (lead == NULL) {
        check->verdict = NO_DATA;
        check->evidence = "The run has none of the signals for this.";
        return;
    }
    check->verdict = joint_verdict(check, (size_t)(lead - check->figures));
    check->evidence = pr_intern_format("%s.", figure_text(lead));
    if (lead->needs_next && isnan(lead[1].value.values[OVERALL])) {
        check->evidence =
            pr_intern_format("%s %s was not recorded.", check->evidence, lead[1].title);
    } else if (lead->needs_next) {
        check->evidence = pr_intern_format("%s %s.", check->evidence, figure_text(&lead[1]));
    }
}

void check_signals(Comparison *comparison, const Question *question, bool against_peers)
{
    Check *check = check_start(comparison, question);
    check_add_signals(comparison, check, against_peers);
    check_conclude(check);
}

void check_experiment(Comparison *comparison, const Question *question, double value,
                      const char *remark)
{
    Check *check = check_start(comparison, question);
    Figure figure = comparison->checks[0].figures[0];
    if (comparison->runs[EXPERIMENT].id == NULL) {
        check->evidence = "No experiment was given.";
        return;
    }
    double troubled = figure.value.values[OVERALL];
    double loss = troubled - figure.reference.values[OVERALL];
    double recovery = loss != 0 ? (troubled - value) / loss : NAN;
    check_add(check, (Figure){figure.title, figure.unit, figure.basis, role_name(EXPERIMENT),
                              role_name(RUN), track_of(value), track_of(troubled),
                              .verdict = verdict_at_least(
                                  recovery, comparison_threshold(comparison, "recovery"))});
    check_conclude(check);
    if (check->verdict != NO_DATA && comparison->checks[0].verdict == SUPPORTED) {
        check->evidence = pr_intern_format("%s That wins back %.0f%% of the loss.%s%s",
                                           check->evidence, 100 * fmin(fmax(recovery, 0), 1),
                                           remark != NULL ? " " : "", remark != NULL ? remark : "");
    }
}
