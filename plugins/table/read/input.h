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
    size_t telling_rows;   /* so many of its first rows could not agree with others by chance */
    size_t repeated_rows;  /* at its start, which another file has too */
    bool repeats_last_row; /* which is cut short here, and whole in another file */
    /* For FORMAT_CSV. */
    FixedWidths *widths; /* NULL unless its columns are lined up under a ruler */
    char separator;
    const char **names; /* interned and distinct */
    size_t name_count;
    uint64_t names_hash; /* the same cells under other names are other rows */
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
