/* The script's JSON and CSV, byte for byte where its figures were right. */
#include "ghbalance/export/export.h"
#include "ghbalance/export/legacy.h"
#include "ghbalance/json_text.h"

#include <stdlib.h>

enum { MOST_ROWS = 50, SIGNIFICANT_GAP = 100, LARGE_GAP = 300 };

static const char *time_text(const PrHost *host, PrTime time, const PrZone *zone,
                             const char *pattern)
{
    if (time == PR_NULL_INT) {
        return NULL;
    }
    PrBuffer text = {0};
    host->parse->append_time(&text, time, zone, pattern);
    const char *interned = host->text->intern_string(text.data);
    free(text.data);
    return interned;
}

static Legacy legacy_of(const Analysis *analysis)
{
    const PrHost *host = analysis->host;
    Legacy legacy = {.host = host, .analysis = analysis};
    legacy.row_count = analysis->ranked_count < MOST_ROWS ? analysis->ranked_count : MOST_ROWS;
    for (size_t i = 0; i < analysis->ranked_count; i++) {
        legacy.over_100 += attempt_gap(analysis->ranking[i]->worst) > SIGNIFICANT_GAP;
        legacy.over_300 += attempt_gap(analysis->ranking[i]->worst) > LARGE_GAP;
    }
    const PrZone *local = NULL;
    PrError ignored;
    PrTime now = host->source->period(analysis->history->source)->now;
    host->parse->find_zone("local", &local, &ignored);
    legacy.timestamp =
        host->text->intern_format("%s.%06d", time_text(host, now, local, "%Y-%m-%dT%H:%M:%S"),
                                  abs((int)(now % PR_SECOND / 1000)));
    return legacy;
}

const char *legacy_number(const Legacy *legacy, double number)
{
    return isnan(number) ? "" : legacy->host->text->intern_format("%.15g", number);
}

static void write_run_info(JsonText *json, const Job *job)
{
    const Run *run = &job->run;
    json_open(json, "max_gap_run_info", '{');
    json_integer(json, "run_number", run->number);
    json_string(json, "created_at", time_text(json->host, job->time, NULL, "%Y-%m-%dT%H:%M:%SZ"));
    json_string(json, "head_sha", short_commit(json->host, run->commit));
    json_string(json, "author", run->author != NULL ? run->author : "Unknown");
    json_string(json, "url", run->url);
    if (run->pull_request != PR_NULL_INT) {
        json_integer(json, "pr_number", run->pull_request);
    }
    json_string(json, "job_name", job->name);
    json_string(json, "job_url", job->url);
    json_close(json, '}');
}

static void write_json(const Legacy *legacy, PrBuffer *text)
{
    const Analysis *analysis = legacy->analysis;
    JsonText json = {.host = legacy->host};
    json_open(&json, NULL, '{');
    json_open(&json, "summary", '{');
    json_integer(&json, "total_tests", (int64_t)analysis->ranked_count);
    json_integer(&json, "tests_with_gaps_over_100s", (int64_t)legacy->over_100);
    json_integer(&json, "tests_with_gaps_over_300s", (int64_t)legacy->over_300);
    json_string(&json, "analysis_timestamp", legacy->timestamp);
    json_close(&json, '}');
    json_open(&json, "test_balance_table", '[');
    for (size_t i = 0; i < legacy->row_count; i++) {
        const Test *test = analysis->ranking[i];
        json_open(&json, NULL, '{');
        json_integer(&json, "rank", (int64_t)i + 1);
        json_string(&json, "filename", test->worst->written);
        json_string(&json, "test_name", base_name(test->name));
        json_number(&json, "max_gap", attempt_gap(test->worst));
        json_number(&json, "max_elapsed", test->worst->elapsed);
        json_number(&json, "max_estimated", test->worst->estimate);
        write_run_info(&json, job_of_attempt(analysis, test->worst));
        json_integer(&json, "total_runs", (int64_t)test->passes);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
    *text = json.buffer;
}

static void add_cell(const PrTextApi *api, PrBuffer *text, const char *cell)
{
    api->append(text, pr_text_of(","));
    api->append_quoted(text, pr_text_of(cell), PR_QUOTE_CSV);
}

static void write_csv(const Legacy *legacy, PrBuffer *text)
{
    const PrTextApi *api = legacy->host->text;
    api->append(text, pr_text_of("Rank,Test File,Test Name,Max Gap (s),Max Elapsed (s),"
                                 "Max Estimated (s),Job Name,Max Gap Job URL,Total Runs\r\n"));
    for (size_t i = 0; i < legacy->row_count; i++) {
        const Test *test = legacy->analysis->ranking[i];
        const Job *job = job_of_attempt(legacy->analysis, test->worst);
        api->append_format(text, "%zu", i + 1);
        add_cell(api, text, test->worst->written);
        add_cell(api, text, base_name(test->name));
        api->append_format(text, ",%s,%s,%s", legacy_number(legacy, attempt_gap(test->worst)),
                           legacy_number(legacy, test->worst->elapsed),
                           legacy_number(legacy, test->worst->estimate));
        add_cell(api, text, job->name);
        add_cell(api, text, job->url);
        api->append_format(text, ",%zu\r\n", test->passes);
    }
}

static const char *csv_path(const PrHost *host, const char *json_path)
{
    PrText stem = pr_text_of(json_path);
    stem.size -= pr_text_ends(stem, ".json") ? strlen(".json") : 0;
    return host->text->intern_format("%.*s.csv", (int)stem.size, stem.data);
}

bool export_legacy(const Analysis *analysis, PrError *error)
{
    const PrHost *host = analysis->host;
    PrSource *source = analysis->history->source;
    const char *path = host->source->option_text(source, "output");
    const char *summary_path = host->source->option_text(source, "step_summary");
    if (path == NULL) {
        return true;
    }
    Legacy legacy = legacy_of(analysis);
    PrBuffer json = {0};
    PrBuffer csv = {0};
    PrBuffer console = {0};
    PrBuffer summary = {0};
    write_json(&legacy, &json);
    write_csv(&legacy, &csv);
    legacy_console(&legacy, &console);
    legacy_summary(&legacy, &summary);
    host->text->append_format(&console, "\nWrote %s and %s\n", path, csv_path(host, path));
    bool ok =
        host->store->write(path, pr_text_of(json.data), PR_WRITE_FAST, error) &&
        host->store->write(csv_path(host, path), pr_text_of(csv.data), PR_WRITE_FAST, error) &&
        (!summary_path || host->store->append(summary_path, pr_text_of(summary.data), error));
    if (ok) {
        host->source->print(source, pr_text_of(console.data));
    }
    free(json.data);
    free(csv.data);
    free(console.data);
    free(summary.data);
    return ok;
}
