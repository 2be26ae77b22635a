/* The ranked table for the terminal, and the summary for GitHub's page of the run. */
#include "ghbalance/export/legacy.h"

#include <ctype.h>

enum { BANNER_WIDTH = 80, RULE_WIDTH = 100 };
enum { SUMMARY_ROWS = 30, ADVISED_ROWS = 5, TROUBLED_ROWS = 20, ESTIMATE_MARGIN = 50 };
/* In characters. They also keep the summary far below GitHub's limit of 1 MiB. */
enum { NAME_IN_TABLE = 30, NAME_IN_ADVICE = 40, LONGEST_NAME = 200, LONGEST_URL = 500 };

#define TITLE "Test Balance Analysis Report"
#define ELLIPSIS "..."

static const char *cut_to(const PrHost *host, const char *name, size_t limit)
{
    size_t characters = 0;
    size_t kept = 0;
    for (size_t i = 0; name[i] != '\0' && characters <= limit; i++) {
        bool starts_character = ((unsigned char)name[i] & 0xC0) != 0x80;
        kept = starts_character && characters == limit - strlen(ELLIPSIS) ? i : kept;
        characters += starts_character;
    }
    return characters <= limit ? name : host->text->intern_format("%.*s" ELLIPSIS, (int)kept, name);
}

/* NULL if every run passed at once. */
static const char *trouble_of(const PrHost *host, const Tally *tally)
{
    if (tally->timed_out + tally->failed + tally->retried == 0) {
        return NULL;
    }
    return host->text->intern_format("of %s, %zu timed out, %zu failed, %zu retried",
                                     count_of(host, tally->runs, "run"), tally->timed_out,
                                     tally->failed, tally->retried);
}

static void add_markdown(const Legacy *legacy, PrBuffer *text, const char *plain, size_t limit)
{
    legacy->host->text->append_quoted(text, pr_text_of(cut_to(legacy->host, plain, limit)),
                                      PR_QUOTE_MARKDOWN);
}

/* Time-outs first: they are in no ranking, and matter most. */
static void list_trouble(const Legacy *legacy, PrBuffer *text, const char *heading,
                         PrQuoting quoting)
{
    const Analysis *analysis = legacy->analysis;
    const PrTextApi *api = legacy->host->text;
    size_t count = 0;
    for (size_t i = 0; i < 2 * analysis->series_count; i++) {
        const Series *series = &analysis->series[i % analysis->series_count];
        const char *trouble = trouble_of(legacy->host, &series->tally);
        bool is_its_turn = (series->tally.timed_out > 0) == (i < analysis->series_count);
        if (trouble != NULL && is_its_turn && count++ < TROUBLED_ROWS) {
            const char *label = analysis->tests[series->test].label;
            api->append_format(text, "%s- ", count == 1 ? heading : "");
            api->append_quoted(text, pr_text_of(cut_to(legacy->host, label, LONGEST_NAME)),
                               quoting);
            api->append_format(text, ": %s\n", trouble);
        }
    }
    if (count > TROUBLED_ROWS) {
        api->append_format(text, "- and %zu more\n", count - TROUBLED_ROWS);
    }
}

static void list_shortfalls(const Legacy *legacy, PrBuffer *text, PrQuoting quoting)
{
    for (Shortfall kind = 0; kind < SHORTFALL_COUNT; kind++) {
        const char *sentence = legacy->analysis->history->shortfalls[kind];
        if (sentence != NULL) {
            legacy->host->text->append(text, pr_text_of("\nIncomplete: "));
            legacy->host->text->append_quoted(text, pr_text_of(sentence), quoting);
            legacy->host->text->append(text, pr_text_of("\n"));
        }
    }
}

static void add_rule(const PrTextApi *api, PrBuffer *text, char mark, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        api->append(text, (PrText){&mark, 1});
    }
    api->append(text, pr_text_of("\n"));
}

static void add_console_row(const PrTextApi *api, PrBuffer *text, const char *const *cells)
{
    static const size_t WIDTHS[] = {4, 40, 8, 12, 15, 25};
    for (size_t i = 0; i < PR_COUNT(WIDTHS); i++) {
        size_t start = text->size;
        api->append_quoted(text, pr_text_of(cells[i]), PR_QUOTE_TERMINAL);
        size_t size = text->size - start;
        api->append_format(text, "%*s%c", size < WIDTHS[i] ? (int)(WIDTHS[i] - size) : 0, "",
                           i + 1 < PR_COUNT(WIDTHS) ? ' ' : '\n');
    }
}

void legacy_console(const Legacy *legacy, PrBuffer *text)
{
    const PrTextApi *api = legacy->host->text;
    add_rule(api, text, '=', BANNER_WIDTH);
    api->append(text, pr_text_of(TITLE "\n"));
    add_rule(api, text, '=', BANNER_WIDTH);
    api->append_format(text,
                       "\nTotal tests analyzed: %zu\nTests with significant gaps (>100s): %zu\n"
                       "Tests with large gaps (>300s): %zu\n",
                       legacy->analysis->ranked_count, legacy->over_100, legacy->over_300);
    list_shortfalls(legacy, text, PR_QUOTE_TERMINAL);
    api->append(text, pr_text_of("\nPasses furthest over their estimates:\n"));
    add_rule(api, text, '-', RULE_WIDTH);
    add_console_row(api, text,
                    (const char *[]){"Rank", "Test File", "Max Gap", "Max Elapsed", "Max Estimated",
                                     "Job Name"});
    add_rule(api, text, '-', RULE_WIDTH);
    for (size_t i = 0; i < legacy->row_count; i++) {
        const Test *test = legacy->analysis->ranking[i];
        add_console_row(api, text,
                        (const char *[]){legacy_number(legacy, (double)i + 1), test->label,
                                         legacy_number(legacy, attempt_gap(test->worst)),
                                         legacy_number(legacy, test->worst->elapsed),
                                         legacy_number(legacy, test->worst->estimate),
                                         job_of_attempt(legacy->analysis, test->worst)->name});
    }
    list_trouble(legacy, text, "\nAttempts left out:\n", PR_QUOTE_TERMINAL);
}

static bool is_made_of(const char *text, const char *marks)
{
    for (; *text != '\0'; text++) {
        if (!isalnum((unsigned char)*text) && strchr(marks, *text) == NULL) {
            return false;
        }
    }
    return true;
}

static void add_job_link(const Legacy *legacy, PrBuffer *text, const Job *job)
{
    PrText url = pr_text_of(job->url);
    if ((pr_text_starts(url, "https://") || pr_text_starts(url, "http://")) &&
        url.size <= LONGEST_URL && is_made_of(job->url, ":/._-%?=&#+")) {
        legacy->host->text->append(text, pr_text_of("["));
        add_markdown(legacy, text, job->name, LONGEST_NAME);
        legacy->host->text->append_format(text, "](%s)", job->url);
    }
}

static void add_summary_row(const Legacy *legacy, PrBuffer *text, size_t index)
{
    const PrTextApi *api = legacy->host->text;
    const Test *test = legacy->analysis->ranking[index];
    const Job *job = job_of_attempt(legacy->analysis, test->worst);
    api->append_format(text, "| %zu | ", index + 1);
    /* Nothing can be escaped between backticks. */
    if (is_made_of(test->label, "._-/:[] ")) {
        api->append_format(text, "`%s`", cut_to(legacy->host, test->label, NAME_IN_TABLE));
    } else {
        add_markdown(legacy, text, test->label, NAME_IN_TABLE);
    }
    api->append_format(text, " | %s | %s | %s | ", legacy_number(legacy, attempt_gap(test->worst)),
                       legacy_number(legacy, test->worst->elapsed),
                       legacy_number(legacy, test->worst->estimate));
    add_markdown(legacy, text, job->name, LONGEST_NAME);
    api->append(text, pr_text_of(" | "));
    add_job_link(legacy, text, job);
    api->append_format(text, " | %zu |\n", test->passes);
}

static void add_recommendations(const Legacy *legacy, PrBuffer *text)
{
    const PrTextApi *api = legacy->host->text;
    api->append_format(text, "\n## Recommendations\n\nEach is that run's time plus %d s.\n\n",
                       ESTIMATE_MARGIN);
    for (size_t i = 0; i < legacy->row_count && i < ADVISED_ROWS; i++) {
        const Test *test = legacy->analysis->ranking[i];
        api->append(text, pr_text_of("- **"));
        add_markdown(legacy, text, test->label, NAME_IN_ADVICE);
        api->append_format(text, "**: Current max elapsed: %ss, suggested estimated: %ss\n",
                           legacy_number(legacy, test->worst->elapsed),
                           legacy_number(legacy, test->worst->elapsed + ESTIMATE_MARGIN));
    }
}

void legacy_summary(const Legacy *legacy, PrBuffer *text)
{
    const PrTextApi *api = legacy->host->text;
    api->append_format(text, "\n# " TITLE "\n\n**Analysis Timestamp:** %s\n", legacy->timestamp);
    list_shortfalls(legacy, text, PR_QUOTE_MARKDOWN);
    api->append_format(text,
                       "\n## Summary Statistics\n\n| Metric | Count |\n|---|---|\n"
                       "| Total Tests Analyzed | %zu |\n| Tests with Gaps > 100s | %zu |\n"
                       "| Tests with Gaps > 300s | %zu |\n",
                       legacy->analysis->ranked_count, legacy->over_100, legacy->over_300);
    api->append(text, pr_text_of("\n## Largest Time Gaps\n\n"
                                 "| Rank | Test File | Max Gap (s) | Max Elapsed (s) "
                                 "| Max Estimated (s) | Job Name | Job Link | Total Runs |\n"
                                 "|---|---|---|---|---|---|---|---|\n"));
    for (size_t i = 0; i < legacy->row_count && i < SUMMARY_ROWS; i++) {
        add_summary_row(legacy, text, i);
    }
    add_recommendations(legacy, text);
    list_trouble(legacy, text, "\n## Attempts Left Out\n\n", PR_QUOTE_MARKDOWN);
}
