/* What is wrong with a descriptor that loads, but would trouble its users. */
#ifndef CLI_PLUGIN_REVIEW_H
#define CLI_PLUGIN_REVIEW_H

#include <perfreport/plugin.h>

typedef struct Faults {
    size_t count;
} Faults;

/* Prints the fault and counts it. */
void faults_add(Faults *faults, const char *format, ...) PR_PRINTF(2, 3);

void plugin_review(const PrPlugin *descriptor, Faults *faults);

#endif
