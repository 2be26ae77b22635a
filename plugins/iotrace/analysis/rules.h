/* Why a bottleneck is slow: the rules that hold for it, and their reasons in plain sentences. */
#ifndef IOTRACE_ANALYSIS_RULES_H
#define IOTRACE_ANALYSIS_RULES_H

#include "iotrace/model/cells.h"

/* Start from all zeros. */
typedef struct Explanation {
    PrBuffer rules; /* names between commas */
    PrBuffer reasons;
} Explanation;

/* Replaces both texts. */
void rules_explain(const Measures *measures, Explanation *explanation);
void explanation_release(Explanation *explanation);

#endif
