/* Which fields a file has, and how its rows are cut into them. */
#ifndef SLURM_READ_LAYOUT_H
#define SLURM_READ_LAYOUT_H

#include "slurm/read/fields.h"

enum {
    MOST_COLUMNS = 256,
    MOST_STRAY_SEPARATORS = 100, /* in the names, comments and command line of one job */
    MOST_CELLS = MOST_COLUMNS + MOST_STRAY_SEPARATORS
};

/* All zeros is no layout. */
typedef struct Layout {
    char separator;  /* '\0' for fixed widths */
    bool has_quotes; /* sacct never quotes, but a spreadsheet that saves its output does */
    bool is_closed;  /* a bar ends each row, as with sacct -p */
    size_t count;
    const FieldSpec *columns[MOST_COLUMNS];
    size_t ends[MOST_COLUMNS]; /* with fixed widths; a blank follows each */
} Layout;

bool layout_has(const Layout *layout, Field field);
bool layout_equal(const Layout *a, const Layout *b);

/* These leave `layout` alone if they return false. */

/* From a line of names between separators. */
bool layout_from_header(Layout *layout, PrText line);
/* From a line of names, and the dashes under them. */
bool layout_from_ruler(Layout *layout, PrText names, PrText ruler);
/* From what was given to --format, and the file's first row. */
bool layout_from_format(Layout *layout, const char *const *names, size_t count, PrText row);

/* In headless.c. Names the columns that only one field could have written, from a file's start. */
bool layout_guess(Layout *layout, PrText head);

/* Where a header starts that was appended to a row which had been cut off; 0 if there is none. */
size_t appended_header_start(PrText line);

/* The first of bar, tab, semicolon and comma that the line holds; or '\0'. */
char separator_of(PrText line);

#endif
