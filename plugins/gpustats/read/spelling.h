/* Working out from a file's rows how it writes numbers and times. */
#ifndef GPUSTATS_READ_SPELLING_H
#define GPUSTATS_READ_SPELLING_H

#include "survey.h"

enum { LONGEST_TIME = 80 };

typedef struct NotedTime {
    char text[LONGEST_TIME];
    int64_t line; /* 0 until there is one */
} NotedTime;

/* Start from zeros. */
typedef struct Spelling {
    bool has_decimal_point;
    bool has_decimal_comma;
    bool has_thousands_point;

    Clock clock;
    bool is_epoch;
    int64_t date_lines;
    PrDateOrder order;
    NotedTime first_unreadable;
    NotedTime first_ambiguous;
    NotedTime last_ambiguous;
} Spelling;

void spelling_add_numbers(Spelling *spelling, const Layout *layout, const PrCsvRow *row);
void spelling_add_time(Spelling *spelling, const Options *options, PrText text, int64_t line);
void spelling_add_date_line(Spelling *spelling, const Options *options, PrText text, int64_t line);
/* False while it takes more rows to tell the day from the month. */
bool spelling_is_settled(const Spelling *spelling);
/* Sets the log's decimal mark, clock and time format. */
Verdict spelling_conclude(const Spelling *spelling, const Options *options, Log *log,
                          PrError *error);

#endif
