#include "plan/settings.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "config/period.h"
#include "number/scan.h"
#include "plan/budget.h"
#include "plan/template.h"
#include "text/text.h"
#include "time/calendar.h"
#include "time/scan.h"

#include <time.h>

const PrOption REPORT_OPTIONS[] = {
    {.name = "title", .help = "The heading of page one."},
    {.name = "subtitle", .help = "A line under the title."},
    {.name = "author", .help = "For the PDF's metadata."},
    {.name = "name", .help = "Files are NAME.pdf and so on; takes {date}, {time}, {now:FORMAT}."},
    {.name = "out_dir", .type = PR_OPTION_PATH, .fallback = ".", .help = "Where files go."},
    {.name = "formats",
     .type = PR_OPTION_LIST,
     .fallback = "pdf, html, png",
     .choices = "pdf, html, png, svg, md, json, csv, prom",
     .help = "What to write."},
    {.name = "period", .help = "Such as 7d, last week, or 2026-03-02 .. 2026-03-08."},
    {.name = "timezone", .help = "Such as Europe/Berlin, +05:30 or local."},
    {.name = "history",
     .type = PR_OPTION_PATH,
     .help = "A folder in which each run is remembered."},
    {.name = "history_runs",
     .type = PR_OPTION_INTEGER,
     .fallback = "400",
     .min = 1,
     .max = 100000,
     .help = "How many runs the history keeps."},
    {.name = "previous", .type = PR_OPTION_PATH, .help = "An earlier run's JSON report."},
    {.name = "each", .help = "Also a report for each value of this column, such as account."},
    {.name = "dry_run",
     .type = PR_OPTION_FLAG,
     .help = "Print what [notify] would send, and send nothing."},
    {.name = "theme", .fallback = "light", .choices = "light, dark", .help = "The colours."},
    {.name = "paper", .fallback = "a4", .choices = "a4, letter", .help = "The PDF's page size."},
    {.name = "orientation",
     .fallback = "portrait",
     .choices = "portrait, landscape",
     .help = "Of the PDF's pages."},
    {.name = "accent", .help = "A colour, as #rrggbb."},
    {.name = "logo", .type = PR_OPTION_PATH, .help = "A PNG file for page one."},
    {.name = "width",
     .type = PR_OPTION_INTEGER,
     .fallback = "1100",
     .min = 320,
     .max = 8000,
     .help = "Of pictures, in CSS pixels."},
    {.name = "scale",
     .type = PR_OPTION_NUMBER,
     .fallback = "1",
     .min = 0.1,
     .max = 16,
     .help = "PNG pixels for each CSS pixel."},
    {.name = "png",
     .type = PR_OPTION_LIST,
     .fallback = "sheet, charts",
     .help = "Which PNG files: sheet, charts, or a chart's name."},
    {.name = "metric_contract",
     .type = PR_OPTION_PATH,
     .help = "The contract whose labels and series budget bind the prom format."},
    {.name = "metric_labels",
     .type = PR_OPTION_LIST,
     .help = "For every published series, as name: value."},
    {.name = "metric_prefix", .help = "The start of every published metric's name."},
    {.name = "announce", .help = "A line for standard output about each file, as {path}."},
    {.name = "plugin_path", .type = PR_OPTION_LIST, .help = "More folders with plugins."},
    {0},
};

static bool scan_epoch(const char *text, PrTime *time)
{
    int64_t seconds = 0;
    return scan_integer(pr_text_of(text), &seconds) &&
           !__builtin_mul_overflow(seconds, PR_SECOND, time);
}

static const char *fixed_epoch(void)
{
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    return epoch != NULL && epoch[0] != '\0' ? epoch : NULL;
}

bool settings_reads_clock(const char *now)
{
    return now == NULL && fixed_epoch() == NULL;
}

bool settings_find_now(const char *now, const PrZone *zone, PrTime *time, PrError *error)
{
    const char *epoch = fixed_epoch();
    if (now != NULL) {
        return scan_time(pr_text_of(now), zone, time) || scan_epoch(now, time) ||
               error_set(error, "--now takes a time such as 2026-03-09T06:00:00Z, not '%s'", now);
    }
    if (epoch != NULL) {
        return scan_epoch(epoch, time) ||
               error_set(error, "SOURCE_DATE_EPOCH must be seconds since 1970, not '%s'", epoch);
    }
    struct timespec clock;
    clock_gettime(CLOCK_REALTIME, &clock);
    *time = clock.tv_sec * PR_SECOND + clock.tv_nsec;
    return true;
}

bool settings_resolve_time(Settings *settings, const char *now, PrError *error)
{
    const Options *options = &settings->options;
    const char *zone = options_text(options, "timezone");
    if (!zone_find(zone != NULL ? zone : settings->default_zone, &settings->zone, error)) {
        return error_locate(error, options_place(options, "timezone"));
    }
    PrTime time = settings->period.now;
    if (time == 0 && !settings_find_now(now, settings->zone, &time, error)) {
        return false;
    }
    return period_parse(options_text(options, "period"), time, settings->zone, &settings->period,
                        error) ||
           error_locate(error, options_place(options, "period"));
}

/* Other braces may be part of a folder's real name, so they stay. */
static bool fill_date(const void *context, const char *name, PrBuffer *text, PrError *error)
{
    (void)error;
    const Settings *settings = context;
    if (text_equal(name, "date")) {
        time_append(text, settings->period.now, settings->zone, "%Y-%m-%d");
    } else if (text_equal(name, "time")) {
        time_append(text, settings->period.now, settings->zone, "%H%M%S");
    } else if (pr_text_starts(pr_text_of(name), "now:")) {
        time_append(text, settings->period.now, settings->zone, name + strlen("now:"));
    } else {
        buffer_format(text, "{%s}", name);
    }
    return true;
}

static bool resolve_names(Settings *settings, const char *default_name, PrError *error)
{
    const Options *options = &settings->options;
    template_expand(options_text(options, "out_dir"), fill_date, settings, &settings->out_dir,
                    error);
    template_expand(options_text(options, "name"), fill_date, settings, &settings->name, error);
    if (settings->name == NULL) {
        settings->name = default_name;
    }
    if (strchr(settings->name, '/') != NULL ||
        settings->name[strspn(settings->name, ".")] == '\0') {
        return error_at(error, options_place(options, "name"),
                        "'%s' is no file name; a folder goes in out_dir", settings->name);
    }
    return true;
}

static bool is_color(const char *text)
{
    return strlen(text) == strlen("#rrggbb") && text[0] == '#' &&
           text[1 + strspn(text + 1, "0123456789abcdefABCDEF")] == '\0';
}

static bool resolve_style(Settings *settings, PrError *error)
{
    const Options *options = &settings->options;
    Style *style = &settings->style;
    *style = (Style){
        .dark = text_equal(options_text(options, "theme"), "dark"),
        .letter = text_equal(options_text(options, "paper"), "letter"),
        .landscape = text_equal(options_text(options, "orientation"), "landscape"),
        .accent = options_text(options, "accent"),
        .logo = options_text(options, "logo"),
        .width = options_number(options, "width"),
        .scale = options_number(options, "scale"),
    };
    size_t count = 0;
    const char *const *pictures = options_list(options, "png", &count);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(pictures[i], "sheet")) {
            style->png_sheet = true;
        } else if (text_equal(pictures[i], "charts")) {
            style->png_charts = true;
        } else {
            settings->figure = pictures[i];
        }
    }
    if (style->png_sheet && settings->figure != NULL) {
        return error_at(error, options_place(options, "png"),
                        "NAME.png is either the sheet or the chart '%s', not both",
                        settings->figure);
    }
    return style->accent == NULL || is_color(style->accent) ||
           error_at(error, options_place(options, "accent"),
                    "'accent' takes a colour such as #0072b2, not '%s'", style->accent);
}

bool settings_resolve(Settings *settings, const char *now, const char *default_name, PrError *error)
{
    return options_complete(&settings->options, (Place){0}, error) &&
           settings_resolve_time(settings, now, error) &&
           resolve_names(settings, default_name, error) && resolve_style(settings, error) &&
           (!settings_has_format(settings, "prom") ||
            budget_resolve(&settings->options, default_name, &settings->publishing, error));
}

bool settings_follow_findings(const Settings *settings)
{
    return options_text(&settings->options, "history") != NULL ||
           options_text(&settings->options, "previous") != NULL;
}

bool settings_has_format(const Settings *settings, const char *format)
{
    size_t count = 0;
    const char *const *formats = options_list(&settings->options, "formats", &count);
    for (size_t i = 0; i < count; i++) {
        if (text_equal(formats[i], format)) {
            return true;
        }
    }
    return false;
}
