/* The rules on how well a GPU was used, each of which judges one track among those of its job. */
#ifndef GPUSTATS_ANALYSE_USE_RULES_H
#define GPUSTATS_ANALYSE_USE_RULES_H

#include "cluster.h"

/* A track, and what the rules need to know of it. */
typedef struct Usage {
    const Cluster *cluster;
    Track *track;
    double mean;      /* utilization */
    double typical;   /* the same of the GPUs it worked with; NaN if there were none */
    Span idle;        /* its longest stretch without work */
    double idle_time; /* in seconds */
} Usage;

typedef enum Judgement { NOT_JUDGED, PASSES, FAILS } Judgement;

/* How a track fails a rule. */
typedef struct Failure {
    double badness;  /* from 0 to 1 */
    const char *did; /* follows the GPU's name in a sentence; interned */
    const char *advice;
    PrFigures figures;
    double gpu_hours; /* that mending it would give back */
    Span span;
} Failure;

typedef struct UseRule {
    const char *id;
    const char *subject;
    const char *gpu_trouble; /* as PrFact.trouble, of GPUs and of jobs */
    const char *job_trouble;
    const char *chart;
    /* Fills `failure` if it fails. */
    Judgement (*judge)(const Usage *usage, Failure *failure);
    bool shows_in_utilization;
} UseRule;

enum { USE_RULE_COUNT = 5 };

extern const UseRule USE_RULES[USE_RULE_COUNT];

/* One for each of the tracks, which worked together. Release the array with free(). */
Usage *usages_of(const Cluster *cluster, Tracks tracks);

#endif
