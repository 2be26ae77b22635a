/* Numbers and times from text, the same in every locale. The whole text must match. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <perfreport/parse.h>

/* For the scanners that take eight bytes at once. */
#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Correctly rounded. Also takes NaN and infinities. */
bool scan_number(PrText text, double *number);
/* Fails outside the range of int64_t, and for PR_NULL_INT. */
bool scan_integer(PrText text, int64_t *integer);
/* "90", "1.5s", "250ms", "2min", "1h30min", "7d", "1:02:03". A bare number is seconds. */
bool scan_duration(PrText text, double *seconds);
/* yes, no, true, false, on, off, 1, 0, in any case. */
bool scan_flag(PrText text, bool *flag);
/* Any unambiguous spelling of a date or a time. `zone` applies if the text has no offset. */
bool scan_time(PrText text, const PrZone *zone, PrTime *time);

/* The contracts of these are those of PrParseApi. */
bool scan_local_number(PrText text, char decimal_mark, double *number);
size_t scan_numbers(PrCells cells, const char *suffix, PrValue *values);
size_t scan_numbers_within(PrText text, PrCells cells, const char *suffix, PrValue *values);
bool scan_time_as(PrText text, const char *format, const PrZone *zone, PrTime *time);
size_t scan_times(PrCells cells, const char *format, const PrZone *zone, PrValue *values);
bool scan_check_time_format(const char *format, PrError *error);
PrDateOrder scan_date_order(PrText text);

/* The shortest text that reads back as the same double. */
void number_append_exact(PrBuffer *buffer, double number);

extern const PrParseApi parse_api;

#endif
