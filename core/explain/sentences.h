/* Fitting what others wrote into our sentences. Results are interned. */
#ifndef EXPLAIN_SENTENCES_H
#define EXPLAIN_SENTENCES_H

/* The first sentence, without its full stop. */
const char *first_sentence(const char *text);
/* To follow other words. Only a common word loses its capital, since a name must keep it. */
const char *as_clause(const char *text);
/* With a full stop, unless it ends in one or in a question or exclamation mark. */
const char *with_full_stop(const char *text);

#endif
