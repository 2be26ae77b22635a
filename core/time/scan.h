/* Times and durations from text, the same in every locale. The whole text must match. */
#ifndef TIME_SCAN_H
#define TIME_SCAN_H

#include <perfreport/parse.h>

/* "90", "1.5s", "250ms", "2min", "1h30min", "7d", "1:02:03". A bare number is seconds. */
bool scan_duration(PrText text, double *seconds);
/* Any unambiguous spelling of a date or a time. `zone` applies if the text has no offset. */
bool scan_time(PrText text, const PrZone *zone, PrTime *time);

/* The contracts of these are those of PrParseApi. */
bool scan_time_as(PrText text, const char *format, const PrZone *zone, PrTime *time);
size_t scan_times(PrCells cells, const char *format, const PrZone *zone, PrValue *values);
bool scan_check_time_format(const char *format, PrError *error);
PrDateOrder scan_date_order(PrText text);

#endif
