#include "render/output/history_index.h"

#include "base/buffer.h"
#include "config/period.h"
#include "render/html/markup.h"
#include "text/quote.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta name=\"generator\" content=\"perfreport\">\n<style>\n"
    ":root{color-scheme:light dark}\n"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:66rem;margin:2.5rem auto;padding:0 1rem}\n"
    "h1{font-size:1.6rem;margin:0}p{margin:.2rem 0 1.5rem;opacity:.7}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th{text-align:left;font-size:.8rem;opacity:.7}\n"
    "th,td{padding:.45rem 1rem .45rem 0;border-bottom:1px solid #8884;vertical-align:top}\n"
    "a{margin-right:.7rem}.verdict::before{content:'●';margin-right:.5rem;color:#2e9e5b}\n"
    ".warning::before{content:'▲';color:#c98500}.critical::before{content:'■';color:#d6453d}\n"
    "</style>\n";

static void add_link(PrBuffer *page, const char *file)
{
    buffer_add(page, "<a href=\"");
    for (PrText rest = pr_text_of(file); rest.size > 0;) {
        PrText part = pr_text_cut(&rest, '/');
        buffer_add(page, part.data > file ? "/" : "");
        if (pr_text_is(part, "..")) {
            buffer_append(page, part);
        } else {
            quote_append(page, part, PR_QUOTE_URL);
        }
    }
    const char *dot = strrchr(pr_path_name(file), '.');
    html_add(page, "\">{}</a>", dot != NULL ? dot + 1 : file);
}

static const char *tone_class(const PastRun *run)
{
    if (run->critical_count > 0) {
        return "verdict critical";
    }
    return run->warning_count > 0 ? "verdict warning" : "verdict";
}

static void add_row(PrBuffer *page, const PastRun *run, const PrZone *zone)
{
    PrPeriod period = {.is_set = true, .start = run->start, .end = run->end};
    bool has_period = run->start != PR_NULL_INT && run->end > run->start;
    buffer_add(page, "<tr><td>");
    time_append(page, run->generated, zone, "%a %Y-%m-%d %H:%M");
    html_add(page, "</td><td>{}</td><td class=\"{}\">{}</td><td>",
             has_period ? period_describe(&period, zone) : "All data", tone_class(run),
             run->verdict != NULL ? run->verdict : "");
    if (run->is_report) {
        add_link(page, pr_path_name(run->path));
    }
    for (size_t i = 0; i < run->file_count; i++) {
        add_link(page, run->files[i]);
    }
    buffer_add(page, "</td></tr>\n");
}

void history_index_write(PrBuffer *page, const PastRun *runs, size_t count, const PrZone *zone)
{
    const char *title =
        count > 0 && runs[count - 1].title != NULL ? runs[count - 1].title : "Reports";
    buffer_add(page, HEAD);
    html_add(page, "<title>{}</title>\n<h1>{}</h1>\n<p>{}, the newest first · {}</p>\n", title,
             title, pr_counted((int64_t)count, "run"), zone_name(zone));
    buffer_add(page,
               "<table>\n<tr><th>Run</th><th>Period</th><th>Verdict</th><th>Report</th></tr>\n");
    for (size_t i = count; i-- > 0;) {
        add_row(page, &runs[i], zone);
    }
    buffer_add(page, "</table>\n</html>\n");
}
