/* Splitting delimited text into rows of cells. Part of <perfreport/plugin.h>.
 *
 *     host->csv->start(csv, chunk, first_line);
 *     const PrCsvRow *rows;
 *     for (size_t count; (count = host->csv->next(csv, &rows)) > 0;) { ... }
 *
 * A row ends at LF. Cells lose the blanks around them, CR included, and their quotes; blanks
 * inside quotes stay. A quote counts only at the start of a cell. Blank lines give no row. */
#ifndef PERFREPORT_CSV_H
#define PERFREPORT_CSV_H

#include "types.h"

/* As a separator: any run of spaces and tabs. Quotes are then ordinary text. */
#define PR_CSV_BLANKS ' '

typedef enum PrCsvQuotes {
    PR_CSV_QUOTES_SPAN_LINES, /* a quoted cell may hold newlines; read with PR_READ_CSV */
    PR_CSV_QUOTES_IN_LINE,    /* every LF ends a row, as in a log */
    PR_CSV_NO_QUOTES          /* quotes are ordinary text */
} PrCsvQuotes;

typedef struct PrCsvRow {
    const PrText *cells;
    size_t count;       /* at least 1 */
    PrText text;        /* as written, without its LF */
    int64_t line;       /* where it starts */
    bool lacks_newline; /* the text ended first: perhaps the file was cut */
    bool open_quote;    /* its last cell's quote was never closed */
} PrCsvRow;

/* Splits one text after another. For one thread at a time. */
typedef struct PrCsv PrCsv;

typedef struct PrCsvApi {
    PrCsv *(*create)(char separator, PrCsvQuotes quotes);
    void (*destroy)(PrCsv *csv); /* accepts NULL */
    /* `text` starts at the start of a row, and is borrowed until its last row has been used. */
    void (*start)(PrCsv *csv, PrText text, int64_t first_line);
    /* The next few hundred rows, valid until the next call; 0 at the end. Their cells lie in one
     * array, so a column of neighbouring rows with equal counts is a PrCells. */
    size_t (*next)(PrCsv *csv, const PrCsvRow **rows);

    /* Of comma, semicolon, tab and bar, the one that splits most lines of `head` alike, titles
     * and quotes allowed for; or '\0' if none of them splits any. Any thread may call. */
    char (*guess_separator)(PrText head);
} PrCsvApi;

#endif
