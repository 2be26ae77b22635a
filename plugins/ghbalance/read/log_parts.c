#include "ghbalance/read/log_parts.h"

#include <stdlib.h>

/* One job's log. */
typedef struct Part {
    const Attempt *attempts;
    size_t count;      /* of those that have a line; the rest were inferred where the log ends */
    size_t next_alike; /* another that starts with the same line, or PR_NOT_FOUND */
    size_t earlier;    /* the part that it goes on from; itself if there is none */
    size_t offset;     /* of its first attempt among those of `earlier` */
    size_t length;     /* of the whole, in its first part */
    size_t index;      /* of its job, afterwards */
    size_t place;      /* of the whole's first attempt, afterwards */
} Part;

/* Without padding, to be a dictionary's key. */
typedef struct LineKey {
    uint64_t line;
    uintptr_t scope;
} LineKey;

typedef struct Search {
    History *history;
    Part *parts;
    PrDict *first_lines; /* numbers `starters` */
    size_t *starters;
    size_t joined;
} Search;

static PrText key_text(const LineKey *key)
{
    return (PrText){(const char *)key, sizeof *key};
}

/* Lines that carry a running clock are one job's, whatever their files are called. */
static LineKey key_of(uint64_t line, const Job *job)
{
    return (LineKey){line, job->has_clock ? 0 : (uintptr_t)job->kin};
}

static void list_parts(Search *search)
{
    const History *history = search->history;
    for (size_t i = 0; i < history->attempt_count; i++) {
        const Attempt *attempt = &history->attempts[i];
        Part *part = &search->parts[attempt->job];
        part->attempts = part->attempts != NULL ? part->attempts : attempt;
        part->count += attempt->line != 0 && attempt == part->attempts + part->count;
    }
    for (size_t i = history->job_count; i-- > 0;) {
        Part *part = &search->parts[i];
        part->earlier = i;
        if (part->count > 0) {
            LineKey key = key_of(part->attempts->line, &history->jobs[i]);
            size_t known = pr_dict_count(search->first_lines);
            size_t number = pr_dict_add(search->first_lines, key_text(&key));
            part->next_alike = number < known ? search->starters[number] : PR_NOT_FOUND;
            search->starters[number] = i;
        }
    }
}

/* Makes the part's `earlier` the first part of its whole, and returns that. */
static size_t first_part(Part *parts, size_t index)
{
    Part *part = &parts[index];
    while (parts[part->earlier].earlier != part->earlier) {
        part->offset += parts[part->earlier].offset;
        part->earlier = parts[part->earlier].earlier;
    }
    return part->earlier;
}

static bool agree(const Part *earlier, size_t offset, const Part *later)
{
    for (size_t i = 1; i < later->count && offset + i < earlier->count; i++) {
        if (earlier->attempts[offset + i].line != later->attempts[i].line) {
            return false;
        }
    }
    return true;
}

/* Two jobs may begin with the same results, though not in one fraction of a second, nor under one
 * name in one second. */
static bool may_start_together(const Job *a, const Job *b)
{
    return a->has_clock && (a->started % PR_SECOND != 0 || a->kin == b->kin);
}

static void join_those_starting_with(Search *search, uint64_t line, size_t job, size_t offset)
{
    const Job *jobs = search->history->jobs;
    LineKey key = key_of(line, &jobs[job]);
    size_t number = line != 0 ? pr_dict_find(search->first_lines, key_text(&key)) : PR_NOT_FOUND;
    for (size_t other = number != PR_NOT_FOUND ? search->starters[number] : PR_NOT_FOUND;
         other != PR_NOT_FOUND; other = search->parts[other].next_alike) {
        Part *later = &search->parts[other];
        if (later->earlier == other && first_part(search->parts, job) != other &&
            (offset > 0 || line != search->parts[job].attempts->line ||
             may_start_together(&jobs[job], &jobs[other])) &&
            agree(&search->parts[job], offset, later)) {
            later->earlier = job;
            later->offset = offset;
            search->joined++;
        }
    }
}

static void find_overlaps(Search *search)
{
    for (size_t job = 0; job < search->history->job_count; job++) {
        const Part *part = &search->parts[job];
        for (size_t i = 0; i < part->count; i++) {
            const Attempt *attempt = &part->attempts[i];
            /* A first line that recurs in its own log stands for that start. */
            if (i == 0 || attempt->line != part->attempts->line) {
                join_those_starting_with(search, attempt->line, job, i);
            }
            join_those_starting_with(search, attempt->failure_line, job, i);
        }
    }
}

/* The name of a rotation or a second download is the longer. */
static void absorb_job(Job *whole, const Job *part)
{
    whole->name = strlen(part->name) < strlen(whole->name) ? part->name : whole->name;
    whole->completed = part->completed > whole->completed ? part->completed : whole->completed;
}

static void join_jobs(History *history, Part *parts)
{
    for (size_t i = 0; i < history->job_count; i++) {
        size_t first = first_part(parts, i);
        size_t end = parts[i].offset + parts[i].count;
        parts[first].length = end > parts[first].length ? end : parts[first].length;
        absorb_job(&history->jobs[first], &history->jobs[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < history->job_count; i++) {
        if (parts[i].earlier == i) {
            history->jobs[kept] = history->jobs[i];
            parts[i].index = kept++;
        }
    }
    history->job_count = kept;
}

/* One of the logs may be cut between a test's time and the line that says it failed. */
static void absorb_attempt(Attempt *whole, const Attempt *part)
{
    Attempt earlier = *whole;
    if (earlier.written == NULL || isnan(earlier.elapsed) || part->elapsed > earlier.elapsed) {
        *whole = *part;
    }
    if (attempt_went_wrong(&earlier) != attempt_went_wrong(part)) {
        whole->outcome = attempt_went_wrong(part) ? part->outcome : earlier.outcome;
    }
}

/* Whether what the part inferred from its own end holds for the whole. */
static bool ends_the_whole(const Part *parts, const Part *part)
{
    return part->offset + part->count == parts[part->earlier].length;
}

/* Attempts that have lines come first, job by job, so each job's stay in order. */
static void join_attempts(History *history, Part *parts, size_t part_count)
{
    size_t count = 0;
    for (size_t i = 0; i < part_count; i++) {
        parts[i].place = count;
        count += parts[i].length;
    }
    Attempt *joined = pr_allocate(history->attempt_count, sizeof *joined);
    for (Attempt *at = history->attempts; at < history->attempts + history->attempt_count; at++) {
        const Part *part = &parts[at->job];
        const Part *first = &parts[part->earlier];
        size_t index = (size_t)(at - part->attempts);
        at->job = first->index;
        if (index < part->count) {
            absorb_attempt(&joined[first->place + part->offset + index], at);
        } else if (ends_the_whole(parts, part)) {
            joined[count++] = *at;
        }
    }
    memcpy(history->attempts, joined, count * sizeof *joined);
    history->attempt_count = count;
    free(joined);
}

/* Go's subtests and packages, whose lines all have the time. */
static void join_other_levels(History *history, const Part *parts)
{
    PrDict *seen = pr_dict_create();
    size_t kept = 0;
    for (size_t i = 0; i < history->part_count; i++) {
        Attempt attempt = history->parts[i];
        const Part *part = &parts[attempt.job];
        attempt.job = parts[part->earlier].index;
        LineKey key = {attempt.line ^ (uintptr_t)attempt.written, attempt.job};
        size_t known = pr_dict_count(seen);
        if ((attempt.line != 0 || ends_the_whole(parts, part)) &&
            pr_dict_add(seen, key_text(&key)) == known) {
            history->parts[kept++] = attempt;
        }
    }
    history->part_count = kept;
    pr_dict_destroy(seen);
}

void log_parts_join(History *history)
{
    size_t count = history->job_count;
    Search search = {history, pr_allocate(count + 1, sizeof(Part)), pr_dict_create(),
                     .starters = pr_allocate(count + 1, sizeof(size_t))};
    list_parts(&search);
    find_overlaps(&search);
    if (search.joined > 0) {
        join_jobs(history, search.parts);
        join_attempts(history, search.parts, count);
        join_other_levels(history, search.parts);
        pr_note(history->source, PR_INFO, NULL, 0,
                "logs overlap: %s joined to another, and what they share counted once",
                pr_counted((int64_t)search.joined, "log"));
    }
    free(search.starters);
    pr_dict_destroy(search.first_lines);
    free(search.parts);
}
