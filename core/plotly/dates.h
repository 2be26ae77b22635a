/* Plotly's dates: milliseconds since 1970 on a clock without zones, in any year of four digits. */
#ifndef PLOTLY_DATES_H
#define PLOTLY_DATES_H

#include <perfreport/types.h>
#include <time.h>

#define FIG_SECOND 1e3
#define FIG_MINUTE 6e4
#define FIG_HOUR 36e5
#define FIG_DAY 864e5
#define FIG_WEEK (7 * FIG_DAY)
#define FIG_YEAR (365.25 * FIG_DAY)
#define FIG_MONTH (FIG_YEAR / 12)
/* Where ticks and periods count from: 1 January 2000. The day after it was a Sunday. */
#define FIG_DATE_ORIGIN 946684800000.0

/* "2026-03-01 12:00:05.5" or any start of it; a zone is dropped. NaN if it is no date. */
double fig_date_parse(const char *text);
struct tm fig_date_split(double date);
double fig_date_add_months(double date, double months);
/* With d3's conversions, and Plotly's own %h (half year) and %Nf (N decimals of a second). */
void fig_date_append(PrBuffer *out, double date, const char *format);

#endif
