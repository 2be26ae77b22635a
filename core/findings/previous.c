#include "findings/previous.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "document/report_format.h"
#include "input/input.h"
#include "input/json.h"
#include "text/quote.h"
#include "text/text.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum { LARGEST_REPORT = 1 << 30 };

static bool check_format(const PrJson *report, const char *path, PrError *error)
{
    int64_t version = json_integer(report, "format_version");
    const PrJson *findings = json_member(report, "findings");
    bool is_ours = text_equal(json_text(report, "format"), REPORT_FORMAT_NAME) && version >= 1;
    if (is_ours && version > REPORT_FORMAT_VERSION) {
        return error_set(error,
                         "%s has format version %" PRId64 ", and this perfreport reads up to %d; "
                         "upgrade it, or leave out 'previous'",
                         path, version, REPORT_FORMAT_VERSION);
    }
    if (!is_ours || findings == NULL || findings->kind != PR_JSON_ARRAY) {
        return error_set(error,
                         "%s is not a perfreport report; 'previous' takes the file that "
                         "the json format wrote",
                         path);
    }
    return true;
}

static PrJson *load_report(const char *path, PrError *error)
{
    PrBuffer content = {0};
    PrJson *report = NULL;
    if (input_read_file(path, PR_READ_TEXT, LARGEST_REPORT, &content, error)) {
        report = json_parse(buffer_text(&content), path, error);
    }
    buffer_release(&content);
    if (report != NULL && !check_format(report, path, error)) {
        json_release(report);
        return NULL;
    }
    return report;
}

/* Numbers a finding by its source and id. */
static size_t identify(PrDict *identities, const char *source, const char *id)
{
    PrBuffer key = {0};
    buffer_add(&key, source != NULL ? source : "");
    buffer_add_char(&key, '\0');
    buffer_add(&key, id != NULL ? id : "");
    size_t number = dict_add(identities, buffer_text(&key));
    buffer_release(&key);
    return number;
}

/* Whether this run would have found again what an earlier one found in `name`. A name that is
 * no source of either run belongs to a check, which may rest on any of them. */
static bool was_examined(const Document *document, const PrJson *report, const char *name)
{
    bool any_failed = false;
    for (size_t i = 0; i < document->source_count; i++) {
        const SourceHealth *source = &document->sources[i];
        if (text_equal(source->name, name)) {
            return source->failure == NULL;
        }
        any_failed = any_failed || source->failure != NULL;
    }
    for (const PrJson *old = json_first(report, "sources"); old != NULL; old = old->next) {
        if (text_equal(json_text(old, "name"), name)) {
            return false;
        }
    }
    return !any_failed;
}

static Finding recovered_finding(const PrJson *old)
{
    const char *url = json_text(old, "url");
    const char *message = json_text(old, "message");
    const char *severity = json_text(old, "severity");
    Finding finding = {
        .what = {.id = intern_string(json_text(old, "id")),
                 .subject = intern_string(json_text(old, "subject")),
                 .message = intern(pr_text_of(message != NULL ? message : "")),
                 .url = url_is_safe(url) ? intern_string(url) : NULL},
        .source = intern_string(json_text(old, "source")),
        .start = PR_NULL_INT,
        .end = PR_NULL_INT,
        .since = PR_NULL_INT,
        .muted_until = PR_NULL_INT,
        .figures = {(double)NAN, (double)NAN, NULL},
        .status = FINDING_RECOVERED,
    };
    if (severity != NULL) {
        severity_parse(severity, &finding.what.severity);
    }
    return finding;
}

static bool was_open(const PrJson *old)
{
    return json_text(old, "id") != NULL &&
           !text_equal(json_text(old, "status"), finding_status_name(FINDING_RECOVERED));
}

static void mark_current(Document *document, const PrJson *first_old)
{
    PrDict *identities = dict_create();
    for (const PrJson *old = first_old; old != NULL; old = old->next) {
        if (was_open(old)) {
            identify(identities, json_text(old, "source"), json_text(old, "id"));
        }
    }
    size_t old_count = dict_count(identities);
    for (size_t i = 0; i < document->finding_count; i++) {
        Finding *finding = &document->findings[i];
        bool is_old = identify(identities, finding->source, finding->what.id) < old_count;
        finding->status = is_old ? FINDING_ONGOING : FINDING_NEW;
    }
    dict_destroy(identities);
}

static void append_recovered(Document *document, const PrJson *report)
{
    const PrJson *olds = json_member(report, "findings");
    Finding *findings =
        arena_allocate(&document->arena, document->finding_count + olds->count, sizeof *findings);
    PrDict *listed = dict_create();
    for (size_t i = 0; i < document->finding_count; i++) {
        findings[i] = document->findings[i];
        identify(listed, findings[i].source, findings[i].what.id);
    }
    document->findings = findings;
    for (const PrJson *old = olds->child; old != NULL; old = old->next) {
        const char *source = json_text(old, "source");
        size_t listed_before = dict_count(listed);
        if (was_open(old) && was_examined(document, report, source) &&
            identify(listed, source, json_text(old, "id")) == listed_before) {
            findings[document->finding_count++] = recovered_finding(old);
        }
    }
    dict_destroy(listed);
}

bool previous_mark_findings(Document *document, const char *path, PrError *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        mark_current(document, NULL);
        return true;
    }
    PrJson *report = load_report(path, error);
    if (report == NULL) {
        return false;
    }
    mark_current(document, json_first(report, "findings"));
    append_recovered(document, report);
    json_release(report);
    return true;
}
