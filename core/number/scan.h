/* Numbers from text, the same in every locale. The whole text must match. */
#ifndef NUMBER_SCAN_H
#define NUMBER_SCAN_H

#include <perfreport/parse.h>

/* For the scanners that take eight bytes at once. */
#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Correctly rounded. Also takes NaN and infinities. */
bool scan_number(PrText text, double *number);
/* Fails outside the range of int64_t, and for PR_NULL_INT. */
bool scan_integer(PrText text, int64_t *integer);

/* The contracts of these are those of PrParseApi. */
bool scan_local_number(PrText text, char decimal_mark, double *number);
size_t scan_numbers(PrCells cells, const char *suffix, PrValue *values);
size_t scan_numbers_within(PrText text, PrCells cells, const char *suffix, PrValue *values);

/* The shortest text that reads back as the same double. */
void number_append_exact(PrBuffer *buffer, double number);

#endif
