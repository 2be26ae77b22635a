/* The [report] section. */
#ifndef PLAN_SETTINGS_H
#define PLAN_SETTINGS_H

#include "config/options.h"
#include "document/document.h"

extern const PrOption REPORT_OPTIONS[];

typedef struct Settings {
    Options options;
    const char *default_zone; /* stands in for `timezone` */
    const PrZone *zone;
    PrPeriod period;
    const char *name;
    const char *out_dir;
    Style style;        /* without png_figure */
    const char *figure; /* the name of the chart that is NAME.png, or NULL */
    Publishing publishing;
    PrEntity team; /* whom a report of `each` is for; else all zeros */
} Settings;

/* Fills in the rest from `options`, which hold what the user gave. `now` is --now or NULL. */
bool settings_resolve(Settings *settings, const char *now, const char *default_name,
                      PrError *error);

/* The part of that which sets `zone` and `period`. The clock is read only the first time. */
bool settings_resolve_time(Settings *settings, const char *now, PrError *error);

/* Whether it has `history` or `previous`. */
bool settings_follow_findings(const Settings *settings);
bool settings_has_format(const Settings *settings, const char *format);

/* Whether neither `now`, which is --now or NULL, nor SOURCE_DATE_EPOCH fixes the time of the run.
 */
bool settings_reads_clock(const char *now);
/* --now, else SOURCE_DATE_EPOCH, else the clock. */
bool settings_find_now(const char *now, const PrZone *zone, PrTime *time, PrError *error);

#endif
