/* Finding every separator and LF in a text, which is most of the work of splitting it. */
#ifndef INPUT_DELIMITERS_H
#define INPUT_DELIMITERS_H

#include <perfreport/types.h>

enum { DELIMITERS_SLACK = 64 };

typedef struct Delimiters {
    size_t count;
    /* False proves nothing in either of these. */
    bool is_plain; /* no quote, and no control character but the delimiters */
    /* It is plain and ends in LF. Unless a line starts with a space, every separator is followed by
     * `padding` spaces, and no cell has more than those to trim. */
    bool is_tidy;
    size_t padding; /* 0 or 1 */
    size_t line_count;
} Delimiters;

typedef struct DelimiterFinder {
    /* Stores their offsets in order. `offsets` has room for text.size + DELIMITERS_SLACK, and the
     * text is shorter than 4 GiB. */
    Delimiters (*find)(PrText text, char separator, uint32_t *offsets);
    /* For a tidy text: makes each cell but the first from its delimiter and the one before, less
     * the padding, even where it starts a line. `cells` has room for DELIMITERS_SLACK more. */
    void (*cut)(const char *text, Delimiters found, const uint32_t *offsets, PrText *cells);
} DelimiterFinder;

/* The fastest that this processor can run; the portable one if PERFREPORT_PORTABLE is 1. */
DelimiterFinder delimiters_choose_finder(void);

#endif
