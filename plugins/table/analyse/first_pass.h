/* The first pass: which columns there are, and what their cells look like. */
#ifndef TABLE_ANALYSE_FIRST_PASS_H
#define TABLE_ANALYSE_FIRST_PASS_H

#include "table/analyse/cell_counts.h"

typedef struct FoundColumn {
    const char *name; /* interned */
    /* Each file's decimal mark has been applied: its numbers are SHAPE_INTEGER or SHAPE_NUMBER. */
    CellCounts counts;
    CellCounts in_file; /* of the file being read */
} FoundColumn;

typedef struct FirstPass {
    const Settings *settings;
    FoundColumn *columns;
    size_t count;
    PrDict *spellings; /* of names, which may differ in case from file to file */
    size_t *column_of; /* per spelling */
    int64_t rows;
    Sighting skipped; /* its example is the reason */
    int64_t unmatched;
} FirstPass;

/* Also settles each input's decimal mark. Release `found` even on failure. */
bool first_pass_run(const Settings *settings, Input *inputs, size_t count, FirstPass *found,
                    PrError *error);
void first_pass_release(FirstPass *found);

/* The index of the column with this name, or PR_NOT_FOUND. Any thread may call. */
size_t first_pass_find(const FirstPass *found, const char *name);

#endif
