/* The period a report covers. */
#ifndef CONFIG_PERIOD_H
#define CONFIG_PERIOD_H

#include <perfreport/source.h>

/* `text` is NULL or "all" for no period; else "7d", "last week", "2026-03-02 .. 2026-03-08"... */
bool period_parse(const char *text, PrTime now, const PrZone *zone, PrPeriod *period,
                  PrError *error);

/* Whether it moves with the time of the run, as "7d" and "2026-03-02 .. now" do. */
bool period_is_relative(const char *text);

/* A period that is set, as printed: "2026-03-02 to 2026-03-08". Interned. */
const char *period_describe(const PrPeriod *period, const PrZone *zone);

#endif
