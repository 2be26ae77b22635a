#include "explain/ties.h"

#include "explain/subject.h"
#include "text/text.h"

const char *symptom_node(const Symptom *symptom)
{
    const char *node = NULL;
    size_t count = 0;
    for (const PrEntity *entity = symptom->finding->concerns;
         entity != NULL && entity->kind != NULL; entity++) {
        if (text_equal(kind_in_common(entity->kind), "node")) {
            node = entity->name;
            count++;
        }
    }
    const char *own = entities_find(symptom->subject, "node");
    return own != NULL || count > 1 ? own : node;
}

/* Where a series without times steps from its baseline to its value; PR_NOT_FOUND if unknown. */
static size_t step_index(const Finding *finding)
{
    double middle = (finding->figures.value + finding->figures.baseline) / 2;
    double sign = finding->figures.value > middle ? 1 : -1;
    double sum = 0;
    double least = 0;
    size_t index = PR_NOT_FOUND;
    for (size_t i = 0; i < finding->evidence.count; i++) {
        double distance = sign * (finding->evidence.values[i] - middle);
        sum += isnan(distance) ? 0 : distance;
        index = sum < least ? i : index;
        least = fmin(least, sum);
    }
    return index;
}

static bool step_together(const Finding *a, const Finding *b)
{
    size_t first = step_index(a);
    size_t second = step_index(b);
    return first != PR_NOT_FOUND && second != PR_NOT_FOUND && first + 1 >= second &&
           second + 1 >= first && a->evidence.count == b->evidence.count;
}

static bool is_same_rule(const Symptom *a, const Symptom *b)
{
    return a->finding->source == b->finding->source && a->finding->what.id == b->finding->what.id;
}

static bool are_nested(const Symptom *a, const Symptom *b)
{
    return entities_include(a->subject, b->subject) || entities_include(b->subject, a->subject);
}

/* As a test that became slower, and that has outgrown its estimate. */
static bool tell_same_figure(const Finding *a, const Finding *b)
{
    static const double NEAR = 0.1;
    return a->evidence.label == b->evidence.label && a->figures.unit == b->figures.unit &&
           fabs(a->figures.value - b->figures.value) < NEAR * fabs(a->figures.value);
}

bool tie_same_thing(const Symptom *a, const Symptom *b)
{
    const char *kind = subject_anchor(a->subject).kind;
    bool is_benchmark = text_equal(kind, "benchmark");
    if (!are_nested(a, b) && !(is_benchmark && is_same_rule(a, b))) {
        return false;
    }
    /* A job is a stretch of time itself. */
    if (text_equal(kind, "job")) {
        return !finding_is_machine_fault(a->finding) && !finding_is_machine_fault(b->finding);
    }
    if (a->timing.start == PR_NULL_INT || b->timing.start == PR_NULL_INT) {
        if (a->finding->evidence.count > 0 && b->finding->evidence.count > 0) {
            return is_same_rule(a, b) ? step_together(a->finding, b->finding)
                                      : kind != NULL && tell_same_figure(a->finding, b->finding);
        }
        return is_benchmark && are_nested(a, b) &&
               (a->metric == NULL || b->metric == NULL || a->metric == b->metric ||
                is_same_rule(a, b));
    }
    /* A gate tells of the newest runs, and a step of the first: both of one benchmark's state. */
    bool is_gate = a->finding->is_from_check || b->finding->is_from_check;
    if (is_benchmark && is_gate && !is_same_rule(a, b) && timings_overlap(&a->timing, &b->timing) &&
        (a->metric == NULL || b->metric == NULL || a->metric == b->metric)) {
        return true;
    }
    bool are_alike = finding_is_machine_fault(a->finding) == finding_is_machine_fault(b->finding);
    bool are_news = (a->timing.has_onset && b->timing.has_onset) || is_benchmark;
    return timings_began_together(&a->timing, &b->timing) &&
           (is_same_rule(a, b) || (are_alike && are_news));
}

static bool is_slowdown(const Symptom *symptom)
{
    const char *kind = subject_anchor(symptom->subject).kind;
    return text_equal(kind, "benchmark") || text_equal(kind, "test");
}

bool tie_ran_there(const Symptom *fault, const Symptom *slowdown)
{
    const PrCoincidence *own = slowdown->finding->coincidences;
    /* Having moved to this node is no other explanation. */
    while (own != NULL && own->field != NULL && own->after == symptom_node(slowdown)) {
        own++;
    }
    return finding_is_machine_fault(fault->finding) &&
           fault->finding->what.severity >= PR_WARNING && is_slowdown(slowdown) &&
           (own == NULL || own->field == NULL) &&
           timing_held_at_onset(&fault->timing, &slowdown->timing);
}

bool tie_same_change(const Symptom *a, const Symptom *b)
{
    const PrCoincidence *first = a->finding->coincidences;
    const PrCoincidence *second = b->finding->coincidences;
    bool are_timeless = a->timing.start == PR_NULL_INT && b->timing.start == PR_NULL_INT;
    return first != NULL && second != NULL && memcmp(first, second, sizeof *first) == 0 &&
           is_same_rule(a, b) && (are_timeless || timings_began_together(&a->timing, &b->timing));
}

bool tie_is_neighbour(const Symptom *symptom, const Symptom *other)
{
    bool ran_there = !finding_is_machine_fault(symptom->finding) &&
                     text_equal(subject_anchor(other->subject).kind, "node") &&
                     (is_slowdown(symptom) || finding_is_machine_fault(other->finding));
    return other->finding->source != symptom->finding->source &&
           other->finding->what.severity >= PR_WARNING &&
           (ran_there || are_nested(symptom, other)) &&
           timing_held_at_onset(&other->timing, &symptom->timing);
}
