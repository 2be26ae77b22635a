#include "ghbalance/read/junit.h"

#include <expat.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
enum { DEEPEST_NESTING = 200 };

struct JunitReader {
    const PrZone *zone;
    const char *place;
    XML_Parser parser;
    Results results;
    PrBuffer id;
    int depth;
    int case_depth; /* of the open <testcase>, or 0 */
    bool has_started;
    bool is_pytest;
};

bool junit_recognises(PrText head)
{
    if (pr_text_starts(head, BYTE_ORDER_MARK)) {
        head = pr_text_after(head, strlen(BYTE_ORDER_MARK));
    }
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

/* Reporters write 1,234.5 and, in some locales, 0,25. */
static bool parse_time(PrText text, double *seconds)
{
    double value = NAN;
    if (!pr_text_holds(text, ",")) {
        return parse_seconds(text, seconds);
    }
    pr_parse_local_number(text, pr_text_holds(text, ".") ? '.' : ',', &value);
    *seconds = is_duration(value) ? value : NAN;
    return is_duration(value);
}

static void start_case(JunitReader *reader, const char **attributes)
{
    const char *class_name = attribute(attributes, "classname");
    PrText time = pr_text_of(attribute(attributes, "time"));
    reader->id.size = 0;
    if (reader->is_pytest && class_name[0] != '\0') {
        append_pytest_class(reader, class_name);
    } else {
        pr_append(&reader->id, pr_text_of(class_name));
    }
    pr_append_format(&reader->id, "%s%s", class_name[0] != '\0' ? "::" : "",
                     attribute(attributes, "name"));
    Attempt *attempt = results_add(&reader->results, (PrText){reader->id.data, reader->id.size});
    attempt->group = class_name[0] != '\0' ? pr_intern_string(class_name) : NULL;
    if (time.size > 0 && !parse_time(time, &attempt->elapsed)) {
        results_skip(&reader->results, (int64_t)XML_GetCurrentLineNumber(reader->parser),
                     "expected the time taken", time);
    }
    reader->case_depth = reader->depth;
}

/* Maven lists a case's other attempts inside it. The case itself stays last. */
static void add_earlier_failure(Results *results)
{
    Attempt final = results->attempts[results->count - 1];
    *results_add(results, pr_text_of(final.written)) = final;
    results->attempts[results->count - 2].outcome = OUTCOME_FAILED;
    results->attempts[results->count - 2].elapsed = NAN;
}

static void take_verdict(Results *results, const char *element)
{
    Attempt *attempt = &results->attempts[results->count - 1];
    PrText name = pr_text_of(element);
    if (pr_text_is(name, "failure") || pr_text_is(name, "error")) {
        attempt->outcome = OUTCOME_FAILED;
    } else if (pr_text_is(name, "skipped") && attempt->outcome == OUTCOME_PASSED) {
        attempt->outcome = OUTCOME_SKIPPED;
    } else if (pr_text_starts(name, "flaky") || pr_text_starts(name, "rerun")) {
        add_earlier_failure(results);
    }
}

static void start_element(void *context, const char *element, const char **attributes)
{
    JunitReader *reader = context;
    if (++reader->depth > DEEPEST_NESTING) {
        XML_StopParser(reader->parser, XML_FALSE);
    } else if (reader->case_depth > 0) {
        if (reader->depth == reader->case_depth + 1) {
            take_verdict(&reader->results, element);
        }
    } else if (strcmp(element, "testcase") == 0) {
        start_case(reader, attributes);
    } else if (strcmp(element, "testsuite") == 0) {
        PrText stamp = pr_text_of(attribute(attributes, "timestamp"));
        reader->is_pytest = strcmp(attribute(attributes, "name"), "pytest") == 0;
        results_saw_time(&reader->results, time_or_null(stamp, reader->zone));
    }
}

static void end_element(void *context, const char *element)
{
    JunitReader *reader = context;
    (void)element;
    if (reader->depth-- == reader->case_depth) {
        reader->case_depth = 0;
    }
}

JunitReader *junit_open(const PrZone *zone, const char *place)
{
    JunitReader *reader = pr_allocate(1, sizeof *reader);
    *reader = (JunitReader){.zone = zone, .place = place};
    reader->results = results_empty();
    /* The host has converted the text, whatever its declaration says. */
    reader->parser = XML_ParserCreate("UTF-8");
    if (reader->parser != NULL) {
        XML_SetUserData(reader->parser, reader);
        XML_SetElementHandler(reader->parser, start_element, end_element);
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

bool junit_finish(JunitReader *reader, Results *results, PrError *error)
{
    if (!parse(reader, pr_text_of(""), true, error)) {
        return false;
    }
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
    free(reader->id.data);
    free(reader);
}
