/* Finding every separator and LF in a text, which is most of the work of splitting it. */
#ifndef INPUT_DELIMITERS_H
#define INPUT_DELIMITERS_H

#include <perfreport/types.h>

enum { DELIMITERS_SLACK = 64 };

typedef struct DelimiterFinder {
    /* Stores their offsets in order and returns how many there are. `offsets` has room for
     * text.size + DELIMITERS_SLACK, and the text is shorter than 4 GiB. */
    size_t (*find)(PrText text, char separator, uint32_t *offsets);
    /* True only if the text ends in LF and no cell has more to trim than one leading space. */
    bool (*proves_tidy)(PrText text, char separator);
} DelimiterFinder;

/* The fastest that this processor can run; the portable one if PERFREPORT_PORTABLE is 1. */
DelimiterFinder delimiters_choose_finder(void);

#endif
