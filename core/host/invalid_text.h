/* Keeps text in the wrong encoding out of every plugin's tables.
 *
 * Readers pass invalid bytes on, since a log's unused lines may hold anything, and interning turns
 * them into U+FFFD. So a cell with that character is a suspect. When the source has been read, its
 * files are searched for the line that the cell came from. If there is none, the character was in
 * the file as such, or came from a file's name, and all is well. */
#ifndef HOST_INVALID_TEXT_H
#define HOST_INVALID_TEXT_H

#include "document/document.h"
#include "table/batch.h"
#include "table/schema.h"

#include <perfreport/source.h>

enum { MOST_SUSPECTS = 64 };

/* Start from all zeros. */
typedef struct Suspects {
    const char *texts[MOST_SUSPECTS]; /* interned */
    size_t count;
} Suspects;

void suspects_add_schema(Suspects *suspects, const Schema *schema);
/* columns[column][row], of which a column may be NULL. */
void suspects_add_rows(Suspects *suspects, const Schema *schema, const PrValue *const *columns,
                       size_t row_count);

/* A warning about a line quotes a cell that was needed, such as a number. A skipped line was not.
 */
void suspects_add_warnings(Suspects *suspects, const SourceHealth *health);

/* Fails with the first line of these files that a suspect came from. */
bool suspects_are_cleared(const Suspects *suspects, const PrFile *files, size_t count,
                          PrError *error);

#endif
