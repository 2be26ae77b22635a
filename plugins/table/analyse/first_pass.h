/* The pass over the input. It finds the columns and what their cells look like, and keeps the
 * rows, packed, until the types are decided. So no late value is lost to an early guess. */
#ifndef TABLE_ANALYSE_FIRST_PASS_H
#define TABLE_ANALYSE_FIRST_PASS_H

#include "table/analyse/scan.h"
#include "table/read/spool.h"

typedef struct FoundColumn {
    const char *name; /* interned */
    /* Each file's decimal mark has been applied: its numbers are SHAPE_INTEGER or SHAPE_NUMBER. */
    CellCounts counts;
    CellCounts in_file; /* of the file being read */
    bool is_code;
    bool has_form[FORM_TIMES + 1]; /* in any block that was kept */
} FoundColumn;

/* A block's place in the spool: each column's index in `columns`, then as in "packed.h". */
typedef struct KeptBlock {
    Input *input;
    int64_t first_line;
    size_t row_count;
    size_t width;
    size_t offset;
    size_t size;
} KeptBlock;

typedef struct FirstPass {
    const Settings *settings;
    FoundColumn *columns;
    size_t count;
    PrDict *spellings; /* of names, which may differ in case from file to file */
    size_t *column_of; /* per spelling */
    int64_t rows;
    Sighting skipped; /* its example is the reason */
    int64_t unmatched;
    Spool spool;
    KeptBlock *kept;
    size_t kept_count;
    bool has_misread_marks; /* a point was kept as a decimal mark in a file that uses commas */
    Spool line_hashes;      /* of the rows of text logs, if the settings compare rows */
} FirstPass;

/* Also settles each input's decimal mark. Release `found` even on failure. */
bool first_pass_run(const Settings *settings, Input *inputs, size_t count, FirstPass *found,
                    PrError *error);
void first_pass_release(FirstPass *found);

/* The index of the column with this name, or PR_NOT_FOUND. Any thread may call. */
size_t first_pass_find(const FirstPass *found, const char *name);

#endif
