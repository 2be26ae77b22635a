/* Two quotes that were meant as text, as in 5" disk, can make one cell of all the rows between. */
#ifndef INPUT_STRAY_QUOTES_H
#define INPUT_STRAY_QUOTES_H

#include <perfreport/types.h>

/* Whether the lines of `row`, which quotes hold together, are really rows themselves. `width` is
 * the number of cells that rows usually have. If it is 0, the first line of `after` tells. */
bool quotes_are_stray(PrText row, PrText after, char separator, size_t width);

#endif
