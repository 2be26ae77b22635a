/* Splitting delimited text into rows of cells. The contracts are those of PrCsvApi. */
#ifndef INPUT_SPLITTER_H
#define INPUT_SPLITTER_H

#include <perfreport/csv.h>

PrCsv *splitter_create(char separator, PrCsvQuotes quotes);
void splitter_destroy(PrCsv *csv);
void splitter_start(PrCsv *csv, PrText text, int64_t first_line);
size_t splitter_next(PrCsv *csv, const PrCsvRow **rows);

char splitter_guess_separator(PrText head);

extern const PrCsvApi csv_api;

#endif
