/* Finding out by trial which inputs, such as runs or files, a result draws on. This needs no
 * understanding of the query. Inputs are innocent if the result is the same without them, and if
 * they alone give what no input at all gives: so the losers of a max() still count. */
#ifndef LIB_WAREHOUSE_QUERY_NARROW_H
#define LIB_WAREHOUSE_QUERY_NARROW_H

#include <perfreport/kit.h>

typedef struct Experiment {
    void *context;
    /* A fingerprint of the result over the chosen inputs. A failure is a result like any other. */
    uint64_t (*run)(void *context, const bool *chosen);
    size_t count;   /* of inputs */
    size_t certain; /* the first so many are known to count */
    uint64_t whole; /* the fingerprint over all */
    int budget;     /* of calls of `run` */
} Experiment;

/* Fills `counts` for each input. False if the budget ran out, so that some may be innocent. */
bool narrow(Experiment experiment, bool *counts);

/* Each extends a fingerprint. Numbers count to nine digits, since the order of a sum varies. */
uint64_t fingerprint_text(uint64_t fingerprint, const char *text);
uint64_t fingerprint_number(uint64_t fingerprint, double number);
uint64_t fingerprint_bits(uint64_t fingerprint, uint64_t bits);

#endif
