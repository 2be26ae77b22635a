/* A signal is something to measure in the telemetry, and the rule that says when it is unusual. */
#ifndef PLAYBOOK_SIGNAL_H
#define PLAYBOOK_SIGNAL_H

#include <perfreport/kit.h>

/* What is taken from a series. */
typedef enum Reading {
    READ_MEAN,
    READ_PEAK,
    READ_LEVEL,    /* the sum of the means, where several series make one track */
    READ_INCREASE, /* of a counter */
    READ_RATE,     /* that, per second */
    READ_EVENTS    /* their number; 0 if the run has only other events */
} Reading;

/* Which series are taken together as one track. */
typedef enum Grain { BY_SERIES, BY_RANK, BY_GPU, BY_NODE, BY_RUN } Grain;

/* How the value is set against its reference: the baseline's, or that of the suspect's peers. */
typedef enum Rule {
    RULE_DOUBLES,    /* at least the threshold, and twice the reference */
    RULE_EXCEEDS_BY, /* above the reference by the threshold */
    RULE_GROWS,      /* above it by that share of it */
    RULE_MULTIPLIES, /* that many times the reference */
    RULE_FALLS,      /* below it by that share of it */
    RULE_REACHES     /* at least the threshold, whatever the reference */
} Rule;

typedef struct Signal {
    const char *name;
    const char *check; /* the check that it is evidence for; NULL if the playbook reads it itself */
    const char *title;
    const char *metrics;  /* names between blanks, which are pooled; NULL for a bare threshold */
    const char *per;      /* if set, the value is divided by that of these metrics */
    const char *having;   /* the labels must hold one of these texts, between bars */
    const char *avoiding; /* series whose labels hold this count only if there are no others */
    const char *unit;
    double threshold;
    Reading reading;
    Grain grain;
    Rule rule;
    bool needs_next;   /* it counts only together with the signal after it */
    bool stands_alone; /* RULE_DOUBLES: without a reference, the threshold decides */
} Signal;

/* Two playbooks ask this. */
#define CPU_THROTTLING_SIGNAL                                                                 \
    {                                                                                         \
        "cpu_throttled", "cpu_limits", "CPU periods throttled",                               \
            "container_cpu_cfs_throttled_periods_total", "container_cpu_cfs_periods_total",   \
            .unit = "ratio", .threshold = 0.1, .reading = READ_INCREASE, .stands_alone = true \
    }

/* Every playbook has these: when an outcome is worse, and how much an experiment must win back. */
#define COMMON_THRESHOLDS                                           \
    {"p99_ratio", .threshold = 1.5, .rule = RULE_MULTIPLIES},       \
        {"ttft_ratio", .threshold = 2, .rule = RULE_MULTIPLIES},    \
        {"time_growth", .threshold = 0.15, .rule = RULE_GROWS},     \
        {"throughput_drop", .threshold = 0.1, .rule = RULE_FALLS},  \
        {"error_rate", .threshold = 0.01, .rule = RULE_EXCEEDS_BY}, \
        {"wait_ratio", .threshold = 2, .rule = RULE_MULTIPLIES},    \
        {"wait_seconds", .threshold = 30},                          \
    {                                                               \
        "recovery", .threshold = 0.75                               \
    }

/* NULL if there is none of that name. */
Signal *signals_find(Signal *signals, size_t count, PrText name);
/* Applies the source's `signal` and `threshold` options. */
bool signals_adjust(const PrSource *source, Signal *signals, size_t count, PrError *error);

#endif
