/* The ranked table for the terminal, and the summary for GitHub's page of the run. */
#include "ghbalance/export/sglang.h"

#include <ctype.h>

enum { BANNER_WIDTH = 80, RULE_WIDTH = 100 };
enum { SUMMARY_ROWS = 30, ADVISED_ROWS = 5, TROUBLED_ROWS = 20, ESTIMATE_MARGIN = 50 };
/* In characters. They also keep the summary far below GitHub's limit of 1 MiB. */
enum { NAME_IN_TABLE = 30, NAME_IN_ADVICE = 40, LONGEST_NAME = 200, LONGEST_URL = 500 };

#define TITLE "Test Balance Analysis Report"
#define ELLIPSIS "..."

static const char *cut_to(const char *name, size_t limit)
{
    size_t characters = 0;
    size_t kept = 0;
    for (size_t i = 0; name[i] != '\0' && characters <= limit; i++) {
        bool starts_character = ((unsigned char)name[i] & 0xC0) != 0x80;
        kept = starts_character && characters == limit - strlen(ELLIPSIS) ? i : kept;
        characters += starts_character;
    }
    return characters <= limit ? name : pr_intern_format("%.*s" ELLIPSIS, (int)kept, name);
}

/* NULL if every run passed at once. */
static const char *trouble_of(const Tally *tally)
{
    if (tally->timed_out + tally->failed + tally->retried == 0) {
        return NULL;
    }
    return pr_intern_format("of %s, %zu timed out, %zu failed, %zu retried",
                            pr_counted((int64_t)tally->runs, "run"), tally->timed_out,
                            tally->failed, tally->retried);
}

static void add_markdown(PrBuffer *text, const char *plain, size_t limit)
{
    pr_append_quoted(text, pr_text_of(cut_to(plain, limit)), PR_QUOTE_MARKDOWN);
}

/* Time-outs first: they are in no ranking, and matter most. */
static void list_trouble(const SglangReport *report, PrBuffer *text, const char *heading,
                         PrQuoting quoting)
{
    const Analysis *analysis = report->analysis;
    size_t count = 0;
    for (size_t i = 0; i < 2 * analysis->series_count; i++) {
        bool is_first_turn = i < analysis->series_count;
        const Series *series = &analysis->series[is_first_turn ? i : i - analysis->series_count];
        const char *trouble = trouble_of(&series->tally);
        bool is_its_turn = (series->tally.timed_out > 0) == is_first_turn;
        if (trouble != NULL && is_its_turn && count++ < TROUBLED_ROWS) {
            const char *label = analysis->tests[series->test].label;
            pr_append_format(text, "%s- ", count == 1 ? heading : "");
            pr_append_quoted(text, pr_text_of(cut_to(label, LONGEST_NAME)), quoting);
            pr_append_format(text, ": %s\n", trouble);
        }
    }
    if (count > TROUBLED_ROWS) {
        pr_append_format(text, "- and %zu more\n", count - TROUBLED_ROWS);
    }
}

static void list_shortfalls(const SglangReport *report, PrBuffer *text, PrQuoting quoting)
{
    for (Shortfall kind = 0; kind < SHORTFALL_COUNT; kind++) {
        const char *sentence = report->analysis->history->shortfalls[kind];
        if (sentence != NULL) {
            pr_append_string(text, "\nIncomplete: ");
            pr_append_quoted(text, pr_text_of(sentence), quoting);
            pr_append_string(text, "\n");
        }
    }
}

static void add_rule(PrBuffer *text, char mark, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        pr_append(text, (PrText){&mark, 1});
    }
    pr_append_string(text, "\n");
}

static void add_console_row(PrBuffer *text, const char *const *cells)
{
    static const size_t WIDTHS[] = {4, 40, 8, 12, 15, 25};
    for (size_t i = 0; i < PR_COUNT(WIDTHS); i++) {
        size_t start = text->size;
        pr_append_quoted(text, pr_text_of(cells[i]), PR_QUOTE_TERMINAL);
        size_t size = text->size - start;
        pr_append_format(text, "%*s%c", size < WIDTHS[i] ? (int)(WIDTHS[i] - size) : 0, "",
                         i + 1 < PR_COUNT(WIDTHS) ? ' ' : '\n');
    }
}

void sglang_console(const SglangReport *report, PrBuffer *text)
{
    add_rule(text, '=', BANNER_WIDTH);
    pr_append_string(text, TITLE "\n");
    add_rule(text, '=', BANNER_WIDTH);
    pr_append_format(text,
                     "\nTotal tests analyzed: %zu\nTests with significant gaps (>100s): %zu\n"
                     "Tests with large gaps (>300s): %zu\n",
                     report->analysis->ranked_count, report->over_100, report->over_300);
    list_shortfalls(report, text, PR_QUOTE_TERMINAL);
    pr_append_string(text, "\nPasses furthest over their estimates:\n");
    add_rule(text, '-', RULE_WIDTH);
    add_console_row(text, (const char *[]){"Rank", "Test File", "Max Gap", "Max Elapsed",
                                           "Max Estimated", "Job Name"});
    add_rule(text, '-', RULE_WIDTH);
    for (size_t i = 0; i < report->row_count; i++) {
        const Test *test = report->analysis->ranking[i];
        add_console_row(text,
                        (const char *[]){sglang_number((double)i + 1), test->label,
                                         sglang_number(attempt_gap(test->worst)),
                                         sglang_number(test->worst->elapsed),
                                         sglang_number(test->worst->estimate),
                                         job_of_attempt(report->analysis, test->worst)->name});
    }
    list_trouble(report, text, "\nAttempts left out:\n", PR_QUOTE_TERMINAL);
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

static void add_job_link(PrBuffer *text, const Job *job)
{
    PrText url = pr_text_of(job->url);
    if ((pr_text_starts(url, "https://") || pr_text_starts(url, "http://")) &&
        url.size <= LONGEST_URL && is_made_of(job->url, ":/._-%?=&#+")) {
        pr_append_string(text, "[");
        add_markdown(text, job->name, LONGEST_NAME);
        pr_append_format(text, "](%s)", job->url);
    }
}

static void add_summary_row(const SglangReport *report, PrBuffer *text, size_t index)
{
    const Test *test = report->analysis->ranking[index];
    const Job *job = job_of_attempt(report->analysis, test->worst);
    pr_append_format(text, "| %zu | ", index + 1);
    /* Nothing can be escaped between backticks. */
    if (is_made_of(test->label, "._-/:[] ")) {
        pr_append_format(text, "`%s`", cut_to(test->label, NAME_IN_TABLE));
    } else {
        add_markdown(text, test->label, NAME_IN_TABLE);
    }
    pr_append_format(text, " | %s | %s | %s | ", sglang_number(attempt_gap(test->worst)),
                     sglang_number(test->worst->elapsed), sglang_number(test->worst->estimate));
    add_markdown(text, job->name, LONGEST_NAME);
    pr_append_string(text, " | ");
    add_job_link(text, job);
    pr_append_format(text, " | %zu |\n", test->passes);
}

static void add_recommendations(const SglangReport *report, PrBuffer *text)
{
    pr_append_format(text, "\n## Recommendations\n\nEach is that run's time plus %d s.\n\n",
                     ESTIMATE_MARGIN);
    for (size_t i = 0; i < report->row_count && i < ADVISED_ROWS; i++) {
        const Test *test = report->analysis->ranking[i];
        pr_append_string(text, "- **");
        add_markdown(text, test->label, NAME_IN_ADVICE);
        pr_append_format(text, "**: Current max elapsed: %ss, suggested estimated: %ss\n",
                         sglang_number(test->worst->elapsed),
                         sglang_number(test->worst->elapsed + ESTIMATE_MARGIN));
    }
}

void sglang_summary(const SglangReport *report, PrBuffer *text)
{
    pr_append_format(text, "\n# " TITLE "\n\n**Analysis Timestamp:** %s\n", report->timestamp);
    list_shortfalls(report, text, PR_QUOTE_MARKDOWN);
    pr_append_format(text,
                     "\n## Summary Statistics\n\n| Metric | Count |\n|---|---|\n"
                     "| Total Tests Analyzed | %zu |\n| Tests with Gaps > 100s | %zu |\n"
                     "| Tests with Gaps > 300s | %zu |\n",
                     report->analysis->ranked_count, report->over_100, report->over_300);
    pr_append_string(text, "\n## Largest Time Gaps\n\n"
                           "| Rank | Test File | Max Gap (s) | Max Elapsed (s) "
                           "| Max Estimated (s) | Job Name | Job Link | Total Runs |\n"
                           "|---|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < report->row_count && i < SUMMARY_ROWS; i++) {
        add_summary_row(report, text, i);
    }
    add_recommendations(report, text);
    list_trouble(report, text, "\n## Attempts Left Out\n\n", PR_QUOTE_MARKDOWN);
}
