/* Guessing which character separates a text's cells. */
#include "input/splitter.h"

enum { SAMPLE_ROWS = 200 };

/* How many of the first rows have the commonest number of cells, among those with several. */
static size_t rows_split_alike(PrText head, char separator)
{
    size_t widths[SAMPLE_ROWS];
    size_t seen = 0;
    PrCsv *csv = splitter_create(separator, PR_CSV_QUOTES_SPAN_LINES);
    splitter_start(csv, head, 1);
    const PrCsvRow *rows;
    for (size_t count; seen < SAMPLE_ROWS && (count = splitter_next(csv, &rows)) > 0;) {
        for (size_t i = 0; i < count && seen < SAMPLE_ROWS; i++) {
            widths[seen++] = rows[i].count;
        }
    }
    splitter_destroy(csv);

    size_t most = 0;
    for (size_t i = 0; i < seen; i++) {
        size_t alike = 0;
        for (size_t j = i; j < seen && widths[i] > 1; j++) {
            alike += widths[j] == widths[i] ? 1 : 0;
        }
        most = alike > most ? alike : most;
    }
    return most;
}

char splitter_guess_separator(PrText head)
{
    /* A tie goes to the earlier one, since commas also stand in numbers and sentences. */
    static const char CANDIDATES[] = "\t;|,";
    char best = '\0';
    size_t best_rows = 0;
    for (const char *candidate = CANDIDATES; *candidate != '\0'; candidate++) {
        if (head.size == 0 || memchr(head.data, *candidate, head.size) == NULL) {
            continue;
        }
        size_t rows = rows_split_alike(head, *candidate);
        if (rows > best_rows) {
            best = *candidate;
            best_rows = rows;
        }
    }
    return best;
}
