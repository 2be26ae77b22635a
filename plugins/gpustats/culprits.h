/* The GPUs that one finding applies to, and the sentence about them. */
#ifndef GPUSTATS_CULPRITS_H
#define GPUSTATS_CULPRITS_H

#include "roster.h"

enum { NAMED_CULPRITS = 4 };

/* How badly a GPU is affected, larger being worse; or NaN if it is not. */
typedef double (*Measure)(const Gpu *gpu, const void *context);

typedef struct Culprits {
    const Roster *roster;
    size_t count;
    size_t out_of;                    /* GPUs with samples in the period */
    const Gpu *worst[NAMED_CULPRITS]; /* worst first */
    double measures[NAMED_CULPRITS];
    PrBuffer message;
} Culprits;

/* False if there are none. Otherwise the message is begun, with "GPU 3", "GPUs 3 and 5" or "9 of 64
 * GPUs (3, 5, 8, 9 and 5 more)", and culprits_report must follow. */
bool culprits_find(Culprits *culprits, const Roster *roster, Measure measure, const void *context);
void culprits_say(Culprits *culprits, const char *format, ...) PR_PRINTF(2, 3);
/* Adds the worst one's name and `superlative` if there are several, and otherwise `alone`. */
void culprits_turn_to_worst(Culprits *culprits, const char *superlative, const char *alone);
/* Adds "2026-03-02 08:15:00 (FILE:LINE)", or the place alone. */
void culprits_say_when(Culprits *culprits, const Sighting *sighting);
const char *culprits_figure(double value, const char *unit);
/* Ends the sentence and reports it as `finding`'s message. */
void culprits_report(Culprits *culprits, PrFinding finding);

#endif
