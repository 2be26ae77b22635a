/* One input file, and how it is laid out. */
#ifndef TABLE_READ_INPUT_H
#define TABLE_READ_INPUT_H

#include "table/read/fixed_width.h"
#include "table/settings.h"

enum { MOST_COLUMNS = 4096 };

typedef struct Input {
    const PrFile *file;
    const char *short_name; /* without the folders that all the inputs share; interned */
    Format format;
    char decimal_mark; /* settled by the first pass */
    size_t row_count;
    bool lacks_line_end;
    bool has_clock;        /* a text log whose lines tell the time of day */
    size_t telling_rows;   /* so many of its first rows could not agree with others by chance */
    uint64_t spelling;     /* a hash of how its first rows are written */
    size_t repeated_rows;  /* at its start, which another file has too */
    bool repeats_last_row; /* which is cut short here, and whole in another file */
    uint8_t *superseded;   /* a bit for each row that a later file has too; may be NULL */
    bool is_settled; /* as a part of a series of exports, so no other rule may drop its rows */
    const struct Input *lookalike; /* shares rows with it, which may or may not be the same ones */
    /* For FORMAT_CSV. */
    FixedWidths *widths; /* NULL unless its columns are lined up under a ruler */
    char separator;
    const char **names; /* interned and distinct */
    size_t name_count;
    int64_t title_line;  /* the first above the table that is no comment; 0 if there is none */
    int64_t header_line; /* 0 if there is none */
    int64_t data_line;   /* rows start here */
} Input;

/* Looks at the start of each file. Release *inputs even on failure. */
bool inputs_survey(const Settings *settings, const PrFile *files, size_t count, Input **inputs,
                   PrError *error);
void inputs_release(Input *inputs, size_t count);

PrClaim input_probe(const PrHost *host, const PrSample *sample);

#endif
