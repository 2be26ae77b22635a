/* The script's JSON and CSV, byte for byte where its figures were right. */
#include "ghbalance/export/export.h"
#include "ghbalance/export/sglang.h"

#include <stdlib.h>

enum { MOST_ROWS = 50, SIGNIFICANT_GAP = 100, LARGE_GAP = 300 };

static const char *time_text(PrTime time, const PrZone *zone, const char *pattern)
{
    if (time == PR_NULL_INT) {
        return NULL;
    }
    PrBuffer text = {0};
    pr_append_time(&text, time, zone, pattern);
    return pr_buffer_intern(&text);
}

static SglangReport report_of(const Analysis *analysis)
{
    SglangReport report = {.analysis = analysis};
    report.row_count = analysis->ranked_count < MOST_ROWS ? analysis->ranked_count : MOST_ROWS;
    for (size_t i = 0; i < analysis->ranked_count; i++) {
        report.over_100 += attempt_gap(analysis->ranking[i]->worst) > SIGNIFICANT_GAP;
        report.over_300 += attempt_gap(analysis->ranking[i]->worst) > LARGE_GAP;
    }
    const PrZone *local = NULL;
    PrError ignored;
    PrTime now = pr_period(analysis->history->source)->now;
    pr_find_zone("local", &local, &ignored);
    report.timestamp = pr_intern_format("%s.%06d", time_text(now, local, "%Y-%m-%dT%H:%M:%S"),
                                        abs((int)(now % PR_SECOND / 1000)));
    return report;
}

const char *sglang_number(double number)
{
    return isnan(number) ? "" : pr_intern_format("%.15g", number);
}

static void write_run_info(PrJsonWriter *json, const Job *job)
{
    const Run *run = &job->run;
    pr_json_open(json, "max_gap_run_info", '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(json, "run_number", run->number);
    pr_json_put_text(json, "created_at", time_text(job->time, NULL, "%Y-%m-%dT%H:%M:%SZ"));
    pr_json_put_text(json, "head_sha", short_commit(run->commit));
    pr_json_put_text(json, "author", run->author != NULL ? run->author : "Unknown");
    pr_json_put_text(json, "url", run->url);
    if (run->pull_request != PR_NULL_INT) {
        pr_json_put_integer(json, "pr_number", run->pull_request);
    }
    pr_json_put_text(json, "job_name", job->name);
    pr_json_put_text(json, "job_url", job->url);
    pr_json_close(json, '}');
}

static void write_json(const SglangReport *report, PrBuffer *text)
{
    const Analysis *analysis = report->analysis;
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_open(&json, "summary", '{', PR_JSON_LINE_EACH);
    pr_json_put_integer(&json, "total_tests", (int64_t)analysis->ranked_count);
    pr_json_put_integer(&json, "tests_with_gaps_over_100s", (int64_t)report->over_100);
    pr_json_put_integer(&json, "tests_with_gaps_over_300s", (int64_t)report->over_300);
    pr_json_put_text(&json, "analysis_timestamp", report->timestamp);
    pr_json_close(&json, '}');
    pr_json_open(&json, "test_balance_table", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < report->row_count; i++) {
        const Test *test = analysis->ranking[i];
        pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
        pr_json_put_integer(&json, "rank", (int64_t)i + 1);
        pr_json_put_text(&json, "filename", test->worst->written);
        pr_json_put_text(&json, "test_name", test_short_name(test->name));
        pr_json_put_number(&json, "max_gap", attempt_gap(test->worst));
        pr_json_put_number(&json, "max_elapsed", test->worst->elapsed);
        pr_json_put_number(&json, "max_estimated", test->worst->estimate);
        write_run_info(&json, job_of_attempt(analysis, test->worst));
        pr_json_put_integer(&json, "total_runs", (int64_t)test->passes);
        pr_json_close(&json, '}');
    }
    pr_json_close(&json, ']');
    pr_json_close(&json, '}');
    *text = json.text;
}

static void add_cell(PrBuffer *text, const char *cell)
{
    pr_append_string(text, ",");
    pr_append_quoted(text, pr_text_of(cell), PR_QUOTE_CSV);
}

static void write_csv(const SglangReport *report, PrBuffer *text)
{
    pr_append_string(text, "Rank,Test File,Test Name,Max Gap (s),Max Elapsed (s),"
                           "Max Estimated (s),Job Name,Max Gap Job URL,Total Runs\r\n");
    for (size_t i = 0; i < report->row_count; i++) {
        const Test *test = report->analysis->ranking[i];
        const Job *job = job_of_attempt(report->analysis, test->worst);
        pr_append_format(text, "%zu", i + 1);
        add_cell(text, test->worst->written);
        add_cell(text, test_short_name(test->name));
        pr_append_format(text, ",%s,%s,%s", sglang_number(attempt_gap(test->worst)),
                         sglang_number(test->worst->elapsed), sglang_number(test->worst->estimate));
        add_cell(text, job->name);
        add_cell(text, job->url);
        pr_append_format(text, ",%zu\r\n", test->passes);
    }
}

static const char *csv_path(const char *json_path)
{
    PrText stem = pr_text_of(json_path);
    stem.size -= pr_text_ends(stem, ".json") ? strlen(".json") : 0;
    return pr_intern_format("%.*s.csv", (int)stem.size, stem.data);
}

bool export_sglang(const Analysis *analysis, PrError *error)
{
    PrSource *source = analysis->history->source;
    const char *path = pr_option_text(source, "output");
    const char *summary_path = pr_option_text(source, "step_summary");
    if (path == NULL) {
        return true;
    }
    SglangReport report = report_of(analysis);
    PrBuffer json = {0};
    PrBuffer csv = {0};
    PrBuffer console = {0};
    PrBuffer summary = {0};
    write_json(&report, &json);
    write_csv(&report, &csv);
    sglang_console(&report, &console);
    sglang_summary(&report, &summary);
    pr_append_format(&console, "\nWrote %s and %s\n", path, csv_path(path));
    bool ok = pr_write_file(path, pr_text_of(json.data), PR_WRITE_FAST, error) &&
              pr_write_file(csv_path(path), pr_text_of(csv.data), PR_WRITE_FAST, error) &&
              (!summary_path || pr_append_file(summary_path, pr_text_of(summary.data), error));
    if (ok && (!pr_is_quiet(source) || pr_option_flag(source, "script_lines"))) {
        pr_print(source, pr_text_of(console.data));
    }
    free(json.data);
    free(csv.data);
    free(console.data);
    free(summary.data);
    return ok;
}
