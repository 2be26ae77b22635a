#include "ghbalance/read/junit.h"

#include <expat.h>
#include <stdlib.h>

enum { DEEPEST_NESTING = 200, THOUSAND = 1000 };

/* What the elements around a case say of it. */
typedef struct Scope {
    const char *origins[ORIGIN_COUNT];
    PrTime stamp;
    bool is_pytest;
    bool lists_no_retries; /* so a name that comes again is another test's */
} Scope;

struct JunitReader {
    const PrZone *zone;
    const char *place;
    XML_Parser parser;
    Results results;
    PrBuffer id;
    int depth;
    int case_depth;      /* of the open <testcase>, or 0 */
    size_t namesake;     /* the attempt before that case with its name, or PR_NOT_FOUND */
    bool is_case_joined; /* to that one, so the rest of it is passed over */
    bool has_started;
    Scope scopes[DEEPEST_NESTING + 1]; /* by depth */
    /* "1,024" is a thousand seconds or one. The report's other times tell which. */
    bool has_decimal_point;
    bool has_decimal_comma;
    bool is_case_in_doubt;
    size_t *in_doubt; /* attempts whose time was read as the smaller */
    int64_t first_doubt_line;
    size_t doubt_count;
};

bool junit_recognises(PrText head)
{
    head = pr_text_without_bom(head);
    return pr_text_starts(pr_text_trim(head), "<") && pr_text_holds(head, "<testsuite");
}

/* "" if absent. */
static const char *attribute(const char **attributes, const char *name)
{
    for (; attributes[0] != NULL; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

/* Turns "tests.test_io.TestRead" back into "tests/test_io.py::TestRead", as pytest names it. */
static void append_pytest_class(JunitReader *reader, const char *class_name)
{
    bool in_module = true;
    for (PrText rest = pr_text_of(class_name); rest.size > 0;) {
        bool is_first = rest.data == class_name;
        PrText part = pr_text_cut(&rest, '.');
        if (in_module && !is_first && part.size > 0 && part.data[0] >= 'A' && part.data[0] <= 'Z') {
            in_module = false;
            pr_append(&reader->id, pr_text_of(".py"));
        }
        if (!is_first) {
            pr_append(&reader->id, pr_text_of(in_module ? "/" : "::"));
        }
        pr_append(&reader->id, part);
    }
    pr_append(&reader->id, pr_text_of(in_module ? ".py" : ""));
}

/* As "1,024": up to three digits that do not start with 0, a comma, and three digits. */
static bool has_two_readings(PrText time)
{
    PrText fraction = pr_text_trim(time);
    PrText whole = pr_text_cut(&fraction, ',');
    int64_t digits = 0;
    return whole.size >= 1 && whole.size <= 3 && whole.data[0] != '0' && fraction.size == 3 &&
           pr_parse_integer(whole, &digits) && pr_parse_integer(fraction, &digits);
}

/* Reporters write 1,234.5 and, in some locales, 0,25. The later mark is the decimal one. */
static bool parse_time(JunitReader *reader, PrText text, double *seconds)
{
    const char *comma = memrchr(text.data, ',', text.size);
    const char *point = memrchr(text.data, '.', text.size);
    bool is_comma_last = comma != NULL && (point == NULL || point < comma);
    reader->has_decimal_point |= point != NULL && !is_comma_last;
    reader->has_decimal_comma |= is_comma_last && !has_two_readings(text);
    if (comma == NULL) {
        return parse_seconds(text, seconds);
    }
    double value = NAN;
    pr_parse_local_number(text, is_comma_last ? ',' : '.', &value);
    *seconds = is_duration(value) ? value : NAN;
    return is_duration(value);
}

/* Playwright writes its project where other reporters write the machine. */
static Scope *enter_scope(JunitReader *reader, const char **attributes)
{
    static const struct {
        const char *attribute;
        Origin origin;
    } SOURCES[] = {{"hostname", ORIGIN_PROJECT}, {"project", ORIGIN_PROJECT},
                   {"package", ORIGIN_SUITE},    {"filepath", ORIGIN_FILE},
                   {"filename", ORIGIN_FILE},    {"file", ORIGIN_FILE}};
    Scope *scope = &reader->scopes[reader->depth];
    *scope = scope[-1];
    for (size_t i = 0; i < PR_COUNT(SOURCES); i++) {
        const char *value = attribute(attributes, SOURCES[i].attribute);
        if (value[0] != '\0') {
            scope->origins[SOURCES[i].origin] = pr_intern_string(value);
        }
    }
    return scope;
}

/* JavaScript's runners sign the outermost element, as "jest tests". They allow two tests one title,
 * and list only a test's last attempt. */
static Scope *enter_group(JunitReader *reader, const char **attributes)
{
    Scope *scope = enter_scope(reader, attributes);
    PrText name = pr_text_of(attribute(attributes, "name"));
    scope->lists_no_retries |= pr_word_is_among(pr_text_cut(&name, ' '), "jest vitest mocha");
    return scope;
}

/* CTest and GoogleTest say in an attribute that a case did not run. */
static Outcome stated_outcome(const char **attributes)
{
    static const char *const FLAGS[] = {"disabled", "ignored", "skipped"};
    static const char *const WORDS[] = {"status", "result"};
    for (size_t i = 0; i < PR_COUNT(FLAGS); i++) {
        if (pr_word_is_among(pr_text_of(attribute(attributes, FLAGS[i])), "true 1")) {
            return OUTCOME_SKIPPED;
        }
    }
    Outcome outcome = OUTCOME_PASSED;
    for (size_t i = 0; i < PR_COUNT(WORDS) && outcome == OUTCOME_PASSED; i++) {
        PrText word = pr_text_of(attribute(attributes, WORDS[i]));
        if (word.size > 1) { /* a digit may be an exit status */
            outcome_parse(word, &outcome);
        }
    }
    return outcome;
}

static void start_case(JunitReader *reader, const char **attributes)
{
    const Scope *scope = enter_scope(reader, attributes);
    const char *class_name = attribute(attributes, "classname");
    PrText time = pr_text_of(attribute(attributes, "time"));
    reader->id.size = 0;
    if (scope->is_pytest && class_name[0] != '\0') {
        append_pytest_class(reader, class_name);
    } else {
        pr_append(&reader->id, pr_text_of(class_name));
    }
    pr_append_format(&reader->id, "%s%s", class_name[0] != '\0' ? "::" : "",
                     attribute(attributes, "name"));
    PrText id = {reader->id.data, reader->id.size};
    const Attempt *namesake = scope->is_pytest ? results_latest(&reader->results, id) : NULL;
    reader->namesake = namesake ? (size_t)(namesake - reader->results.attempts) : PR_NOT_FOUND;
    Attempt *attempt = results_add(&reader->results, id);
    attempt->stamp = scope->stamp;
    attempt->retry = scope->lists_no_retries ? RETRY_NONE : RETRY_UNSAID;
    attempt->group = class_name[0] != '\0' ? pr_intern_string(class_name) : NULL;
    attempt->outcome = stated_outcome(attributes);
    memcpy(attempt->origins, scope->origins, sizeof attempt->origins);
    reader->is_case_in_doubt = has_two_readings(time);
    if (reader->doubt_count == 0) {
        reader->first_doubt_line = (int64_t)XML_GetCurrentLineNumber(reader->parser);
    }
    if (time.size > 0 && !parse_time(reader, time, &attempt->elapsed)) {
        results_skip(&reader->results, (int64_t)XML_GetCurrentLineNumber(reader->parser),
                     "expected the time taken", time);
    }
    reader->case_depth = reader->depth;
    reader->is_case_joined = false;
}

/* Maven lists a case's other attempts inside it. The case itself stays last. */
static void add_earlier_failure(Results *results)
{
    Attempt final = results->attempts[results->count - 1];
    *results_add(results, pr_text_of(final.written)) = final;
    results->attempts[results->count - 2].outcome = OUTCOME_FAILED;
    results->attempts[results->count - 2].elapsed = NAN;
    results->attempts[results->count - 2].retry = RETRY_FOLLOWS;
}

/* When a test fails and its teardown does too, pytest writes a second case for the teardown. */
static bool join_teardown(JunitReader *reader, const char *element, const char **attributes)
{
    Results *results = &reader->results;
    if (reader->namesake == PR_NOT_FOUND || strcmp(element, "error") != 0) {
        return false;
    }
    PrText message = pr_text_of(attribute(attributes, "message"));
    Attempt *test = &results->attempts[reader->namesake];
    if (!attempt_went_wrong(test) || !(pr_text_starts(message, "failed on teardown") ||
                                       pr_text_starts(message, "test teardown failure"))) {
        return false;
    }
    double teardown = results->attempts[results->count - 1].elapsed;
    test->elapsed = tidy_seconds(test->elapsed + (isnan(teardown) ? 0 : teardown));
    results_take_back(results, reader->namesake);
    reader->is_case_in_doubt = false;
    reader->is_case_joined = true;
    return true;
}

static void take_verdict(Results *results, const char *element)
{
    Attempt *attempt = &results->attempts[results->count - 1];
    PrText name = pr_text_of(element);
    if (pr_text_is(name, "failure") || pr_text_is(name, "error")) {
        attempt->outcome = attempt_went_wrong(attempt) ? attempt->outcome : OUTCOME_FAILED;
    } else if (pr_text_is(name, "skipped") && attempt->outcome == OUTCOME_PASSED) {
        attempt->outcome = OUTCOME_SKIPPED;
    } else if (pr_text_starts(name, "flaky") || pr_text_starts(name, "rerun")) {
        add_earlier_failure(results);
    }
}

static void start_suite(JunitReader *reader, const char **attributes)
{
    Scope *scope = enter_group(reader, attributes);
    const char *name = attribute(attributes, "name");
    const char **suite = &scope->origins[ORIGIN_SUITE];
    if (name[0] != '\0') {
        *suite = *suite != NULL ? pr_intern_format("%s::%s", *suite, name) : pr_intern_string(name);
    }
    scope->is_pytest = strcmp(name, "pytest") == 0;
    double ignored = 0; /* a suite's time only shows how numbers are written */
    parse_time(reader, pr_text_of(attribute(attributes, "time")), &ignored);
    PrText stamp = pr_text_of(attribute(attributes, "timestamp"));
    scope->stamp = stamp.size > 0 ? time_or_null(stamp, reader->zone) : scope->stamp;
    results_saw_time(&reader->results, scope->stamp);
}

static void start_element(void *context, const char *element, const char **attributes)
{
    JunitReader *reader = context;
    if (++reader->depth > DEEPEST_NESTING) {
        XML_StopParser(reader->parser, XML_FALSE);
    } else if (reader->case_depth > 0) {
        if (reader->depth == reader->case_depth + 1 && !reader->is_case_joined &&
            !join_teardown(reader, element, attributes)) {
            take_verdict(&reader->results, element);
        }
    } else if (strcmp(element, "testcase") == 0) {
        start_case(reader, attributes);
    } else if (strcmp(element, "testsuite") == 0) {
        start_suite(reader, attributes);
    } else {
        enter_group(reader, attributes);
    }
}

/* TestNG signs its reports in a comment. It lists an attempt that was retried as skipped. */
static void take_comment(void *context, const char *comment)
{
    JunitReader *reader = context;
    if (reader->depth == 0 && strstr(comment, "org.testng.reporters.") != NULL) {
        reader->results.reporter =
            strstr(comment, "JUnitReportReporter") ? REPORTER_TESTNG_CLASS : REPORTER_TESTNG_SUITE;
        reader->scopes[0].lists_no_retries = true;
    }
}

static void end_element(void *context, const char *element)
{
    JunitReader *reader = context;
    (void)element;
    if (reader->depth-- != reader->case_depth) {
        return;
    }
    reader->case_depth = 0;
    if (reader->is_case_in_doubt) {
        reader->in_doubt = pr_array_append(reader->in_doubt, reader->doubt_count, sizeof(size_t));
        reader->in_doubt[reader->doubt_count++] = reader->results.count - 1;
    }
}

JunitReader *junit_open(const PrZone *zone, const char *place)
{
    JunitReader *reader = pr_allocate(1, sizeof *reader);
    *reader = (JunitReader){.zone = zone, .place = place};
    reader->results = results_empty();
    reader->scopes[0].stamp = PR_NULL_INT;
    /* The host has converted the text, whatever its declaration says. */
    reader->parser = XML_ParserCreate("UTF-8");
    if (reader->parser != NULL) {
        XML_SetUserData(reader->parser, reader);
        XML_SetElementHandler(reader->parser, start_element, end_element);
        XML_SetCommentHandler(reader->parser, take_comment);
    }
    return reader;
}

static bool parse(JunitReader *reader, PrText bytes, bool is_last, PrError *error)
{
    if (reader->parser == NULL) {
        return pr_fail(error, "%s: out of memory", reader->place);
    }
    if (XML_Parse(reader->parser, bytes.data, (int)bytes.size, is_last) == XML_STATUS_OK) {
        return true;
    }
    unsigned long line = XML_GetCurrentLineNumber(reader->parser);
    if (reader->depth >= DEEPEST_NESTING) {
        return pr_fail(error, "%s:%lu: the XML is nested deeper than the limit of %d levels",
                       reader->place, line, DEEPEST_NESTING);
    }
    if (XML_GetErrorCode(reader->parser) == XML_ERROR_INVALID_TOKEN) {
        return pr_fail(error,
                       "%s:%lu: broken XML (an invalid character); if the file is not UTF-8, set "
                       "the source's 'encoding'",
                       reader->place, line);
    }
    return pr_fail(error, "%s:%lu: broken XML (%s)%s", reader->place, line,
                   XML_ErrorString(XML_GetErrorCode(reader->parser)),
                   is_last ? "; the file may have been cut short" : "");
}

bool junit_feed(JunitReader *reader, PrText bytes, PrError *error)
{
    /* XML forbids blanks before its declaration, and scripts put them there. */
    while (!reader->has_started && bytes.size > 0 && pr_is_blank(bytes.data[0])) {
        bytes = pr_text_after(bytes, 1);
    }
    reader->has_started = true;
    return parse(reader, bytes, false, error);
}

/* Several tests that all took a whole number of seconds, over a thousand, are not to be believed.
 */
static void settle_commas(JunitReader *reader)
{
    Results *results = &reader->results;
    bool are_all_in_doubt = reader->doubt_count > 1 && reader->doubt_count == results->count;
    if (reader->has_decimal_comma || (are_all_in_doubt && !reader->has_decimal_point)) {
        return;
    }
    for (size_t i = 0; i < reader->doubt_count; i++) {
        Attempt *attempt = &results->attempts[reader->in_doubt[i]];
        attempt->elapsed = reader->has_decimal_point ? round(attempt->elapsed * THOUSAND) : NAN;
        if (!reader->has_decimal_point) {
            results_skip(results, reader->first_doubt_line,
                         "no other time shows whether the comma marks thousands or decimals",
                         pr_text_of(attempt->written));
        }
    }
}

bool junit_finish(JunitReader *reader, Results *results, PrError *error)
{
    if (!parse(reader, pr_text_of(""), true, error)) {
        return false;
    }
    settle_commas(reader);
    *results = reader->results;
    results->ended = PR_NULL_INT;
    reader->results = results_empty();
    return true;
}

void junit_close(JunitReader *reader)
{
    if (reader == NULL) {
        return;
    }
    XML_ParserFree(reader->parser);
    results_release(&reader->results);
    free(reader->in_doubt);
    free(reader->id.data);
    free(reader);
}
