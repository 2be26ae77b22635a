/* Files whose names alone suggest that one may be a copy of the other. */
#ifndef INPUT_NAMESAKES_H
#define INPUT_NAMESAKES_H

#include <perfreport/source.h>

/* For each file, whether another has its name apart from extensions, in a folder of the same name
 * or in the one above: d/x.csv has the namesakes d/x.csv.gz, backup/d/x.csv and d/old/x.csv.
 * Release the array with free(). */
bool *namesakes_find(const PrFile *files, size_t count);

#endif
