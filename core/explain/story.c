#include "explain/story.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "explain/context.h"
#include "explain/evidence.h"
#include "explain/sentences.h"
#include "explain/subject.h"
#include "table/unit.h"
#include "text/text.h"

enum { MOST_NAMED = 4 };

static const Symptom *lead_of(const Trouble *trouble)
{
    return trouble->members[0].symptom;
}

/* The first symptom with this tie, or NULL. `*count` is how many things have it. */
static const Symptom *find_tied(const Trouble *trouble, Tie tie, size_t *count)
{
    const Symptom *first = NULL;
    const char *last = NULL;
    *count = 0;
    for (size_t i = 0; i < trouble->count; i++) {
        const Symptom *symptom = trouble->members[i].symptom;
        if (trouble->members[i].tie == tie) {
            first = first != NULL ? first : symptom;
            *count += subject_anchor(symptom->subject).name != last;
            last = subject_anchor(symptom->subject).name;
        }
    }
    return first;
}

static const char *noun_of(const Symptom *symptom)
{
    const char *kind = subject_anchor(symptom->subject).kind;
    return kind != NULL ? kind_noun(kind) : "finding";
}

static const char *headline_of(const Trouble *trouble)
{
    const Symptom *lead = lead_of(trouble);
    const char *headline = symptom_headline(lead);
    const PrCoincidence *change = lead->finding->coincidences;
    size_t count = 0;
    const Symptom *guest = find_tied(trouble, TIE_RAN_THERE, &count);
    if (guest != NULL) {
        const char *name = count > 1 ? pr_counted((int64_t)count, noun_of(guest))
                                     : subject_anchor(guest->subject).name;
        return intern_format("%s, and %s got worse there", headline, name);
    }
    if (find_tied(trouble, TIE_SAME_CHANGE, &count) != NULL && symptom_trouble(lead) != NULL) {
        headline = intern_format("%s %s", pr_counted((int64_t)count + 1, noun_of(lead)),
                                 symptom_trouble(lead));
    }
    bool is_ours = lead->finding->trouble != NULL || lead->finding->is_unworded;
    return change != NULL && is_ours
               ? intern_format("%s when the %s changed", headline, kind_noun(change->field))
               : headline;
}

static void tell_rest(Story *story, const Trouble *trouble)
{
    const Symptom *lead = lead_of(trouble);
    const char **names = mem_allocate(trouble->rest_count, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; i < trouble->count && count <= MOST_NAMED; i++) {
        const Member *member = &trouble->members[i];
        if (member->tie == TIE_LEAD || member->tie == TIE_SAME_RULE) {
            const char *name = symptom_name(member->symptom);
            names[count++] =
                name != NULL ? name : first_sentence(member->symptom->finding->what.message);
        }
    }
    const char *more =
        pr_counted((int64_t)trouble->rest_count, intern_format("more %s", noun_of(lead)));
    const char *what = symptom_trouble(lead);
    story->headline = intern_format("%s %s", more, what != NULL ? what : "like that");
    story->summary =
        intern_format("They are %s.", pr_listed(names, trouble->rest_count, MOST_NAMED));
    free(names);
}

static const char *summary_of(const Symptom *lead)
{
    const char *message = with_full_stop(lead->finding->what.message);
    if (lead->part_count > 1 && !lead->finding->is_unworded) {
        /* The headline has named the whole. */
        const char *whole =
            intern_format("%s ", entities_name(lead->subject, entities_count(lead->subject)));
        message += pr_text_starts(pr_text_of(message), whole) ? strlen(whole) : 0;
        message = intern_format("At worst, %s", as_clause(message));
    }
    if (lead->finding_count > lead->part_count) {
        return intern_format(
            "%s There %s like it.", message,
            lead->finding_count == 2
                ? "is 1 more"
                : intern_format("are %s more", unit_figure((double)lead->finding_count - 1, NULL)));
    }
    return message;
}

/* A summary that only carries on where the headline stops becomes the headline. */
static void avoid_echo(Story *story)
{
    const char *sentence = first_sentence(story->summary);
    size_t size = strlen(sentence);
    bool is_in_headline = size > 0 && pr_text_ends(pr_text_of(story->headline), sentence);
    if (is_in_headline ||
        (size <= LONGEST_HEADLINE && pr_text_starts(pr_text_of(sentence), story->headline))) {
        PrText rest = pr_text_of(story->summary + size);
        rest = pr_text_trim(pr_text_after(rest, pr_text_starts(rest, ".")));
        story->headline = is_in_headline ? story->headline : sentence;
        story->summary = rest.size > 0 ? intern(rest) : NULL;
    }
}

/* Hours in which a GPU worked more slowly were not all lost. */
static bool were_hours_slowed(const Trouble *trouble)
{
    const Symptom *most = lead_of(trouble);
    for (size_t i = 1; i < trouble->count; i++) {
        const Member *member = &trouble->members[i];
        if (member->tie != TIE_DETAIL &&
            member->symptom->impact.gpu_hours > most->impact.gpu_hours) {
            most = member->symptom;
        }
    }
    return text_list_has("thermal-throttling, hardware-slowdown, throttling",
                         most->finding->what.id);
}

static const char *money_of(const PrImpact *impact)
{
    return unit_figure(impact->money < 10 ? impact->money : round(impact->money), impact->currency);
}

/* A message must stand alone, but a summary stands under the story's cost. */
static const char *without_cost(const char *summary, const PrImpact *impact)
{
    const char *clause = intern_format(", which cost %s", money_of(impact));
    const char *found = impact->money > 0 ? strstr(summary, clause) : NULL;
    if (found == NULL) {
        return summary;
    }
    const char *rest = found + strlen(clause);
    bool is_whole = strcmp(rest, ".") == 0 || pr_text_starts(pr_text_of(rest), ". ") ||
                    pr_text_starts(pr_text_of(rest), ", ");
    return is_whole ? intern_format("%.*s%s", (int)(found - summary), summary, rest) : summary;
}

static const char *cost_of(const Trouble *trouble)
{
    const PrImpact *impact = &trouble->impact;
    const char *parts[4];
    size_t count = 0;
    if (impact->gpu_hours > 0) {
        double hours = impact->gpu_hours;
        hours = hours < 10 ? fmax(round(hours * 10), 1) / 10 : round(hours);
        parts[count++] =
            intern_format("%s GPU-hour%s%s%s", unit_figure(hours, NULL), hours == 1 ? "" : "s",
                          were_hours_slowed(trouble) ? " at reduced speed" : "",
                          impact->money > 0 ? intern_format(" (%s)", money_of(impact)) : "");
    } else if (impact->money > 0) {
        parts[count++] = money_of(impact);
    }
    if (impact->seconds_per_run > 0) {
        parts[count++] = intern_format("%s a run", unit_figure(impact->seconds_per_run, "s"));
    }
    const Symptom *slowest = lead_of(trouble);
    for (size_t i = 0; slowest->impact.share != impact->share && i < trouble->count; i++) {
        slowest = trouble->members[i].symptom;
    }
    if (impact->share > 0 && impact->share < 1) {
        const char *share = unit_figure(fmax(round(impact->share * 100), 1), "%");
        parts[count++] = slowest->metric != NULL
                             ? intern_format("%s worse %s", share, symptom_measure(slowest))
                             : intern_format("%s of its time", share);
    }
    return count > 0 ? pr_listed(parts, count, count) : NULL;
}

typedef struct Entities {
    PrEntity *items;
    size_t count;
} Entities;

static void add_entities(Entities *all, const PrEntity *list, PrArena *arena)
{
    enum { MOST_ENTITIES = 64 };
    for (; list != NULL && list->kind != NULL && all->count < MOST_ENTITIES; list++) {
        if (!text_equal(list->kind, "uuid") &&
            !entities_include(all->items, (const PrEntity[]){*list, {0}})) {
            all->items = arena_append(arena, all->items, all->count + 1, sizeof *list);
            all->items[all->count++] = *list;
        }
    }
}

static const PrEntity *concerns_of(const Trouble *trouble, PrArena *arena)
{
    Entities all = {arena_append(arena, NULL, 0, sizeof(PrEntity)), 0};
    for (size_t i = 0; i < trouble->count; i++) {
        if (trouble->members[i].tie != TIE_DETAIL) {
            add_entities(&all, trouble->members[i].symptom->subject, arena);
            add_entities(&all, trouble->members[i].symptom->finding->concerns, arena);
        }
    }
    return all.items;
}

/* The people behind the subject: its user, or those whose jobs ran on it meanwhile. */
static const char *whom_of(const Trouble *trouble, const PrEntity *concerns, const Timing *timing,
                           const Relations *relations)
{
    const char *user = entities_find(concerns, "user");
    const char *account = entities_find(concerns, "account");
    PrEntity anchor = subject_anchor(lead_of(trouble)->subject);
    if (trouble->rest_count > 0) {
        return NULL;
    }
    if (user != NULL || account != NULL) {
        user = user != NULL ? entities_name(&(PrEntity){"user", user}, 1) : NULL;
        return user != NULL && account != NULL ? intern_format("%s (%s)", user, account)
                                               : (user != NULL ? user : account);
    }
    bool is_node = text_equal(anchor.kind, "node") && timing->start != PR_NULL_INT;
    if (!is_node && !text_equal(anchor.kind, "job")) {
        return NULL;
    }
    size_t count = 0;
    Interval when = is_node ? (Interval){timing->start, timing->end} : (Interval){0};
    const char **users = relations_find(relations, anchor, "user", when, &count);
    const char *text = NULL;
    if (count > 0) {
        text = count > MOST_NAMED ? pr_counted((int64_t)count, "user")
                                  : pr_listed(users, count, count);
        text = is_node ? intern_format("jobs of %s", text) : text;
    }
    free(users);
    return text;
}

/* It is new if any part of it is, which a note on one more job is not. */
static FindingStatus status_of(const Trouble *trouble, const Document *document)
{
    FindingStatus status = lead_of(trouble)->finding->status;
    status = status == FINDING_NEW ? FINDING_ONGOING : status;
    for (size_t i = 0; i < trouble->count; i++) {
        const Symptom *symptom = trouble->members[i].symptom;
        if (symptom->is_new && trouble->members[i].tie != TIE_DETAIL) {
            return FINDING_NEW;
        }
        if (document->findings[symptom->findings[0]].status == FINDING_ONGOING) {
            status = FINDING_ONGOING;
        }
    }
    return status;
}

static size_t count_new(const Trouble *trouble, FindingStatus status)
{
    size_t count = 0;
    for (size_t i = 0; trouble->rest_count > 0 && i < trouble->count; i++) {
        const Member *member = &trouble->members[i];
        count += member->symptom->is_new && (i == 0 || member->tie == TIE_SAME_RULE);
    }
    return count > 0 ? count : status == FINDING_NEW;
}

static void list_findings(Story *story, const Trouble *trouble, PrArena *arena)
{
    for (size_t i = 0; i < trouble->count; i++) {
        story->finding_count += trouble->members[i].symptom->finding_count;
    }
    size_t *next = story->findings = arena_allocate(arena, story->finding_count, sizeof(size_t));
    for (size_t i = 0; i < trouble->count; i++) {
        const Symptom *symptom = trouble->members[i].symptom;
        memcpy(next, symptom->findings, symptom->finding_count * sizeof *next);
        next += symptom->finding_count;
    }
}

/* A gate may lead a story whose step has the chart, the advice or the link. */
static void borrow_from_members(Story *story, const Trouble *trouble, Document *document)
{
    for (size_t i = 0; i < trouble->count && i < MOST_NAMED; i++) {
        const Finding *finding = trouble->members[i].symptom->finding;
        if (trouble->members[i].tie > TIE_SAME_THING) {
            continue;
        }
        if (story->evidence.series.count == 0 && trouble->rest_count == 0) {
            story->evidence = evidence_series(document, finding);
        }
        if (story->reference.block == NULL) {
            story->reference = evidence_reference(document, finding);
        }
        story->advice = story->advice != NULL ? story->advice : finding->what.advice;
        story->url = story->url != NULL || trouble->rest_count > 0 ? story->url : finding->what.url;
    }
}

Story story_tell(const Trouble *trouble, Document *document, const Relations *relations)
{
    const Symptom *lead = lead_of(trouble);
    Timing timing = lead->timing;
    for (size_t i = 1; i < trouble->count; i++) {
        if (trouble->members[i].tie != TIE_DETAIL) {
            timing_widen(&timing, trouble->members[i].symptom->timing);
        }
    }
    bool is_over =
        text_equal(subject_anchor(lead->subject).kind, "job") && lead->finding->has_ended;
    Story story = {.severity = trouble->severity,
                   .status = status_of(trouble, document),
                   .headline = headline_of(trouble),
                   .summary = without_cost(summary_of(lead), &trouble->impact),
                   .concerns = concerns_of(trouble, &document->arena),
                   .since = timing.since,
                   .since_text = timing_text(&timing, is_over, document),
                   .impact = trouble->impact,
                   .cost = cost_of(trouble),
                   .trouble_count = trouble->rest_count > 0 ? trouble->rest_count : 1,
                   .evidence = {.baseline = (double)NAN, .onset = PR_NULL_INT}};
    story.new_count = count_new(trouble, story.status);
    story.whom = whom_of(trouble, story.concerns, &timing, relations);
    if (trouble->rest_count > 0) {
        tell_rest(&story, trouble);
    }
    avoid_echo(&story);
    context_tell(&story, trouble, &timing, document);
    borrow_from_members(&story, trouble, document);
    list_findings(&story, trouble, &document->arena);
    return story;
}
