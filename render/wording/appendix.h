/* The closing sections' tables, made to be shown like any other. */
#ifndef RENDER_WORDING_APPENDIX_H
#define RENDER_WORDING_APPENDIX_H

#include "document/document.h"

typedef struct AppendixTable {
    TableView view;
    Table *rows; /* what `view` shows */
} AppendixTable;

/* A row per source: files, rows, skipped rows, time covered, staleness. */
AppendixTable appendix_health(const Document *document);
/* A row per fact that a source recorded; there may be none. */
AppendixTable appendix_provenance(const Document *document);
void appendix_release(AppendixTable *table);

/* How many of a source's files are named. */
enum { APPENDIX_NAMED_FILES = 4 };

/* "and 12 more files", "and 3 more remarks"; NULL if none is left out. Interned. */
const char *appendix_more_files(const SourceHealth *source);
const char *appendix_more_remarks(const SourceHealth *source);

#endif
