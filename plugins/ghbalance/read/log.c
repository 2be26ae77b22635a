#include "ghbalance/read/log.h"

#include "ghbalance/read/go_test.h"
#include "ghbalance/read/log_text.h"
#include "ghbalance/read/pytest_summary.h"

#include <stdlib.h>

/* One pattern's progress through the text at hand. Each runs over the whole text, which is far
 * faster than trying each line, and their matches are taken in order of place. */
typedef struct Search {
    PrMatcher *matcher; /* NULL while this kind of line is not looked for */
    size_t offset;
    const char *found; /* the match not yet taken, or NULL */
    bool goes_by_line; /* since the pattern once ran on into the next line */
} Search;

struct LogReader {
    const LogRules *rules;
    const char *place;
    Search searches[LINE_KIND_COUNT];
    PrMatcher *trouble_signs[TROUBLE_SIGN_COUNT]; /* may be NULL */
    Results timed;                                /* from the three patterns that are options */
    Results stand_in;                             /* from the built-in ones */
    GoTests go_tests;
    bool has_timings;
    bool lacks_line_end;  /* `text` is the last line, and may be half written */
    PytestSession pytest; /* from its latest heading or summary on, in stand_in */
    PrBuffer unfinished;  /* the start of a line whose end has not come */
    PrBuffer scratch;
    PrText text;         /* whole lines */
    const char *counted; /* in `text`: where line number `line` was reached */
    int64_t line;
    PrText line_text; /* that line, once a match has been found in it */
};

static void start_search(LogReader *reader, LineKind kind)
{
    const PrPattern *pattern = reader->rules->lines[kind].pattern;
    if (pattern != NULL && reader->searches[kind].matcher == NULL) {
        reader->searches[kind].matcher = pr_matcher_create(pattern);
    }
}

static void stop_searches(LogReader *reader, LineKind first)
{
    for (LineKind kind = first; kind < LINE_KIND_COUNT; kind++) {
        pr_matcher_destroy(reader->searches[kind].matcher);
        reader->searches[kind] = (Search){0};
    }
}

LogReader *log_open(const LogRules *rules, const char *place)
{
    LogReader *reader = pr_allocate(1, sizeof *reader);
    *reader = (LogReader){.rules = rules, .place = place, .line = 1};
    for (size_t i = 0; i < TROUBLE_SIGN_COUNT && rules->trouble_signs[i] != NULL; i++) {
        reader->trouble_signs[i] = pr_matcher_create(rules->trouble_signs[i]);
    }
    reader->timed = results_empty();
    reader->stand_in = results_empty();
    for (LineKind kind = 0; kind <= LINE_PYTEST_HEADING; kind++) {
        start_search(reader, kind);
    }
    return reader;
}

void log_close(LogReader *reader)
{
    if (reader == NULL) {
        return;
    }
    stop_searches(reader, 0);
    for (size_t i = 0; i < TROUBLE_SIGN_COUNT; i++) {
        pr_matcher_destroy(reader->trouble_signs[i]);
    }
    results_release(&reader->timed);
    results_release(&reader->stand_in);
    go_tests_release(&reader->go_tests);
    free(reader->unfinished.data);
    free(reader->scratch.data);
    free(reader);
}

static PrText field(const LogReader *reader, LineKind kind, Field which)
{
    return pr_text_trim(
        pr_matcher_group(reader->searches[kind].matcher, reader->rules->lines[kind].groups[which]));
}

/* Empty if nothing shows that its whole seconds are all there. */
static PrText time_field(const LogReader *reader, LineKind kind, Field which, Results *results)
{
    PrText time = field(reader, kind, which);
    if (reader->lacks_line_end && time.size > 0 && !pr_text_holds(time, ".") &&
        time.data + time.size == reader->text.data + reader->text.size) {
        results->cut_line = reader->line;
        time.size = 0;
    }
    return time;
}

/* Adds the attempt that the match describes. */
static void take_attempt(LogReader *reader, LineKind kind, Outcome outcome, Results *results)
{
    PrText test = field(reader, kind, FIELD_TEST);
    PrText word = field(reader, kind, FIELD_OUTCOME);
    PrText elapsed_text = time_field(reader, kind, FIELD_ELAPSED, results);
    PrText estimate_text = time_field(reader, kind, FIELD_ESTIMATE, results);
    double elapsed = NAN;
    double estimate = NAN;
    if (test.size == 0) {
        results_skip(results, reader->line, "no test is named", reader->line_text);
    } else if (word.size > 0 && !outcome_parse(word, &outcome)) {
        results_skip(results, reader->line, "expected passed, failed, skipped or timeout", word);
    } else if (elapsed_text.size > 0 && !parse_seconds(elapsed_text, &elapsed)) {
        results_skip(results, reader->line, "expected the time taken", elapsed_text);
    } else if (estimate_text.size > 0 && !parse_seconds(estimate_text, &estimate)) {
        results_skip(results, reader->line, "expected an estimated time", estimate_text);
    } else {
        Attempt *attempt = results_add(results, test);
        attempt->elapsed = elapsed;
        attempt->estimate = estimate;
        attempt->outcome = outcome;
    }
}

/* The line comes after the timing of the attempt that failed, if that has one. */
static void take_failure(LogReader *reader)
{
    Attempt *latest = results_latest(&reader->timed, field(reader, LINE_FAILURE, FIELD_TEST));
    if (latest == NULL) {
        take_attempt(reader, LINE_FAILURE, OUTCOME_FAILED, &reader->timed);
    } else if (latest->outcome == OUTCOME_PASSED) {
        latest->outcome = OUTCOME_FAILED;
        latest->failure_line = reader->timed.line;
    }
}

/* A test's setup, call and teardown each have a row. */
static void take_pytest_duration(LogReader *reader)
{
    Results *results = &reader->stand_in;
    Attempt *latest = results_latest(results, field(reader, LINE_PYTEST_DURATION, FIELD_TEST));
    double seconds = 0;
    if (latest != NULL && latest >= results->attempts + reader->pytest.first &&
        parse_seconds(field(reader, LINE_PYTEST_DURATION, FIELD_ELAPSED), &seconds)) {
        latest->elapsed = tidy_seconds(latest->elapsed + seconds);
    } else {
        take_attempt(reader, LINE_PYTEST_DURATION, OUTCOME_PASSED, results);
    }
}

/* "FAILED id - message", where the id's parameters in brackets may hold " - " too. */
static void take_pytest_failure(LogReader *reader)
{
    PrText rest = field(reader, LINE_PYTEST_FAILURE, FIELD_TEST);
    PrText id = {rest.data, 0};
    for (int depth = 0; id.size < rest.size; id.size++) {
        if (depth <= 0 && pr_text_starts(pr_text_after(rest, id.size), " - ")) {
            break;
        }
        depth += (rest.data[id.size] == '[') - (rest.data[id.size] == ']');
    }
    Attempt *latest = results_latest(&reader->stand_in, id);
    if (latest != NULL && latest >= reader->stand_in.attempts + reader->pytest.first) {
        reader->pytest.named_twice += latest->outcome == OUTCOME_FAILED;
        latest->outcome = OUTCOME_FAILED;
        return;
    }
    /* The list of durations is optional, and leaves out quick tests. The summary has them all. */
    PrText line = reader->line_text;
    log_take_stamp(&line);
    if ((pr_text_starts(line, "FAILED ") || pr_text_starts(line, "ERROR ")) &&
        pr_text_holds(id, ".py::")) {
        results_add(&reader->stand_in, id)->outcome = OUTCOME_FAILED;
    }
}

static PrMatch find_by_line(Search *search, PrText text, PrError *error)
{
    if (search->offset >= text.size) {
        return PR_MATCH_NONE;
    }
    const char *feed = memrchr(text.data, '\n', search->offset);
    size_t start = feed != NULL ? (size_t)(feed + 1 - text.data) : 0;
    size_t within = search->offset - start;
    for (PrText rest = pr_text_after(text, start); rest.size > 0; within = 0) {
        PrText line = pr_text_cut(&rest, '\n');
        line.size -= pr_text_ends(line, "\r");
        PrMatch match = pr_matcher_find(search->matcher, line, &within, error);
        if (match != PR_MATCH_NONE) {
            search->offset = (size_t)(line.data - text.data) + within;
            return match;
        }
    }
    return PR_MATCH_NONE;
}

/* A pattern such as [^:]* means to stay in its line, and would take another test's time. */
static PrMatch find_next(Search *search, const LineRule *rule, PrText text, PrError *error)
{
    size_t from = search->offset;
    if (rule->spans_lines || !(search->goes_by_line || rule->needs_lone_line)) {
        PrMatch match = pr_matcher_find(search->matcher, text, &search->offset, error);
        PrText found = pr_matcher_group(search->matcher, 0);
        bool has_strayed =
            match == PR_MATCH_FAILED ||
            (match == PR_MATCH_FOUND && memchr(found.data, '\n', found.size) != NULL);
        if (rule->spans_lines || !has_strayed) {
            return match;
        }
        search->goes_by_line = true;
        search->offset = from;
    }
    return find_by_line(search, text, error);
}

static bool advance(LogReader *reader, LineKind kind, PrError *error)
{
    Search *search = &reader->searches[kind];
    PrError cause;
    PrMatch match = search->matcher != NULL
                        ? find_next(search, &reader->rules->lines[kind], reader->text, &cause)
                        : PR_MATCH_NONE;
    search->found = match == PR_MATCH_FOUND ? pr_matcher_group(search->matcher, 0).data : NULL;
    return match != PR_MATCH_FAILED || pr_fail(error, "%s: %s", reader->place, cause.message);
}

static bool take_pytest_heading(LogReader *reader, PrError *error)
{
    if (pr_text_holds(reader->line_text, "durations =")) {
        reader->pytest = (PytestSession){
            .first = reader->stand_in.count,
            .lists_all = pr_text_holds(reader->line_text, "slowest durations") ||
                         pr_text_holds(reader->line_text, "slowest test durations")};
    }
    for (LineKind kind = LINE_PYTEST_DURATION; kind <= LINE_PYTEST_SUMMARY; kind++) {
        if (reader->searches[kind].matcher == NULL) {
            start_search(reader, kind);
            reader->searches[kind].offset = reader->searches[LINE_PYTEST_HEADING].offset;
            if (!advance(reader, kind, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Never 0. */
static uint64_t hash_line(PrText line)
{
    uint64_t hash = line.size;
    for (size_t i = 0; i < line.size; i += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, line.data + i, line.size - i < sizeof word ? line.size - i : sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return hash | 1;
}

static bool take_match(LogReader *reader, LineKind kind, PrError *error)
{
    reader->timed.line = reader->stand_in.line = hash_line(reader->line_text);
    Results *results = kind < LINE_CLOSING_ROW ? &reader->timed : &reader->stand_in;
    if (results->count == 0) {
        PrText line = reader->line_text;
        results->is_stamped = log_take_stamp(&line).size > 0 || pr_text_holds(line, "\"Time\":");
    }
    switch (kind) {
    case LINE_TIMING:
        reader->has_timings = true;
        stop_searches(reader, LINE_CLOSING_ROW);
        take_attempt(reader, kind, OUTCOME_PASSED, &reader->timed);
        break;
    case LINE_FAILURE:
        take_failure(reader);
        break;
    case LINE_TIMEOUT:
        take_attempt(reader, kind, OUTCOME_TIMED_OUT, &reader->timed);
        break;
    case LINE_CLOSING_ROW:
        take_attempt(reader, kind, OUTCOME_PASSED, &reader->stand_in);
        break;
    case LINE_GO_EVENT:
        go_tests_take_event(&reader->go_tests, &reader->stand_in, reader->line_text, reader->line);
        break;
    case LINE_PYTEST_HEADING:
        return take_pytest_heading(reader, error);
    case LINE_PYTEST_DURATION:
        take_pytest_duration(reader);
        break;
    case LINE_PYTEST_SUMMARY:
        pytest_take_summary(&reader->pytest, results, field(reader, kind, FIELD_OUTCOME),
                            field(reader, kind, FIELD_ELAPSED));
        reader->pytest = (PytestSession){.first = results->count};
        break;
    default:
        take_pytest_failure(reader);
    }
    return true;
}

/* LINE_KIND_COUNT if no match is left. */
static LineKind earliest_match(const LogReader *reader)
{
    LineKind earliest = LINE_KIND_COUNT;
    for (LineKind kind = 0; kind < LINE_KIND_COUNT; kind++) {
        const char *found = reader->searches[kind].found;
        if (found && (earliest == LINE_KIND_COUNT || found < reader->searches[earliest].found)) {
            earliest = kind;
        }
    }
    return earliest;
}

/* Returns how many lines were passed. */
static int64_t count_lines_to(LogReader *reader, const char *at)
{
    int64_t passed = pr_count_lines((PrText){reader->counted, (size_t)(at - reader->counted)});
    reader->line += passed;
    reader->counted = at;
    return passed;
}

static void note_stamp(LogReader *reader, const char *at)
{
    PrText line = log_line_around(reader->text, at);
    results_saw_time(&reader->timed, time_or_null(log_take_stamp(&line), reader->rules->zone));
}

/* Looks for the first and last time stamps, past a few lines that have none. */
static void note_stamps(LogReader *reader)
{
    PrText rest = reader->text;
    for (; rest.size > 0 && reader->timed.started == PR_NULL_INT && reader->line == 1;) {
        note_stamp(reader, pr_text_cut(&rest, '\n').data);
    }
    PrText trimmed = pr_text_trim(reader->text);
    note_stamp(reader, trimmed.data + trimmed.size);
}

static bool has_no_trouble(const LogReader *reader)
{
    PrError ignored; /* the searches that follow meet it too */
    for (size_t i = 0; i < TROUBLE_SIGN_COUNT; i++) {
        PrMatcher *sign = reader->trouble_signs[i];
        if (sign == NULL || pr_matcher_find(sign, reader->text, NULL, &ignored) != PR_MATCH_NONE) {
            return false;
        }
    }
    return true;
}

static bool has_timing_ahead(const LogReader *reader)
{
    const char *found = reader->searches[LINE_TIMING].found;
    return found != NULL && !log_line_is_echo(log_line_around(reader->text, found));
}

static bool read_lines(LogReader *reader, PrText lines, PrError *error)
{
    reader->text = log_plain_text(lines, &reader->scratch);
    reader->counted = reader->text.data;
    reader->line_text = (PrText){0};
    note_stamps(reader);
    bool is_calm = has_no_trouble(reader);
    for (LineKind kind = 0; kind < LINE_KIND_COUNT; kind++) {
        bool is_needless = is_calm && (kind == LINE_FAILURE || kind == LINE_TIMEOUT);
        reader->searches[kind].offset = is_needless ? reader->text.size : 0;
        if (!advance(reader, kind, error)) {
            return false;
        }
        if (kind == LINE_TIMING && has_timing_ahead(reader)) {
            stop_searches(reader, LINE_CLOSING_ROW);
        }
    }
    for (LineKind kind; (kind = earliest_match(reader)) != LINE_KIND_COUNT;) {
        const char *found = reader->searches[kind].found;
        if (count_lines_to(reader, found) > 0 || reader->line_text.data == NULL) {
            reader->line_text = log_line_around(reader->text, found);
        }
        bool ok = log_line_is_echo(reader->line_text) || take_match(reader, kind, error);
        if (!ok || !advance(reader, kind, error)) {
            return false;
        }
    }
    count_lines_to(reader, reader->text.data + reader->text.size);
    return true;
}

static bool read_unfinished(LogReader *reader, PrError *error)
{
    PrText line = {reader->unfinished.data, reader->unfinished.size};
    reader->unfinished.size = 0;
    return line.size == 0 || read_lines(reader, line, error);
}

bool log_feed(LogReader *reader, PrText bytes, PrError *error)
{
    const char *last_end = memrchr(bytes.data, '\n', bytes.size);
    if (last_end != NULL) {
        PrText lines = {bytes.data, (size_t)(last_end + 1 - bytes.data)};
        bytes = pr_text_after(bytes, lines.size);
        if (reader->unfinished.size > 0) {
            PrText ending = pr_text_cut(&lines, '\n');
            pr_append(&reader->unfinished, (PrText){ending.data, ending.size + 1});
        }
        if (!read_unfinished(reader, error) || !read_lines(reader, lines, error)) {
            return false;
        }
    }
    if (reader->unfinished.size + bytes.size > PR_LINE_LIMIT) {
        return pr_fail(error, "%s:%lld: a line is longer than the limit of %d MiB", reader->place,
                       (long long)reader->line, PR_LINE_LIMIT >> 20);
    }
    pr_append(&reader->unfinished, bytes);
    return true;
}

bool log_finish(LogReader *reader, Results *results, PrError *error)
{
    reader->lacks_line_end = true;
    if (!read_unfinished(reader, error)) {
        return false;
    }
    reader->stand_in.line = 0;
    go_tests_finish(&reader->go_tests, &reader->stand_in, reader->line);
    go_tests_tell_retries(&reader->stand_in);
    Results *chosen = &reader->timed;
    if (!reader->has_timings &&
        reader->stand_in.count + reader->stand_in.skipped > reader->timed.count) {
        chosen = &reader->stand_in;
        results_saw_time(chosen, reader->timed.started);
        results_saw_time(chosen, reader->timed.ended);
    }
    *results = *chosen;
    *chosen = results_empty();
    return true;
}
