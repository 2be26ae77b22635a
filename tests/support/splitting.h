/* Text as our splitter and libcsv see it: cells as "[cell]", and an LF after each row. */
#ifndef TESTS_SUPPORT_SPLITTING_H
#define TESTS_SUPPORT_SPLITTING_H

#include <perfreport/csv.h>

PrBuffer split(PrText text, char separator, PrCsvQuotes quotes, bool shows_places);
PrBuffer split_by_libcsv(PrText text, char separator);
void assert_same_and_release(PrBuffer a, PrBuffer b);

#endif
