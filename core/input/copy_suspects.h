/* The files that are worth opening to look for copies, told from names and sizes alone. A nightly
 * report must not open an archive of old logs for this. */
#ifndef INPUT_COPY_SUSPECTS_H
#define INPUT_COPY_SUSPECTS_H

#include <perfreport/source.h>

/* For each file, whether another that is not numbered apart from it has its size, or its name but
 * for the marks of a copy. Files whose paths have no numbers are all suspects. Release the array
 * with free(). */
bool *copy_suspects_find(const PrFile *files, size_t count);

#endif
