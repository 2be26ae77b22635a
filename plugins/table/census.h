/* The first pass: which columns there are, and what their cells look like. */
#ifndef TABLE_CENSUS_H
#define TABLE_CENSUS_H

#include "table/evidence.h"

typedef struct CensusColumn {
    const char *name; /* interned */
    /* Each file's decimal mark has been applied: its numbers are SHAPE_INTEGER or SHAPE_NUMBER. */
    Evidence evidence;
    Evidence in_file; /* of the file being read */
} CensusColumn;

typedef struct Census {
    const Settings *settings;
    CensusColumn *columns;
    size_t count;
    PrDict *spellings; /* of names, which may differ in case from file to file */
    size_t *column_of; /* per spelling */
    int64_t rows;
    Sighting skipped; /* its example is the reason */
    int64_t unmatched;
} Census;

/* Also settles each input's decimal mark. Release the census even on failure. */
bool census_take(const Settings *settings, Input *inputs, size_t count, Census *census,
                 PrError *error);
void census_release(Census *census);

/* The index of the column with this name, or PR_NOT_FOUND. Any thread may call. */
size_t census_find(const Census *census, const char *name);

#endif
