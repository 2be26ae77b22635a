/* How sacct writes its values. */
#ifndef SLURM_READ_VALUES_H
#define SLURM_READ_VALUES_H

#include <perfreport/kit.h>

/* No job runs for longer than ten years, so no sum of a time and a duration overflows. */
#define LONGEST_SECONDS 3.2e8
#define LATEST_EPOCH 8e9

typedef enum Shape {
    SHAPE_WORD, /* any text without the separator */
    SHAPE_FREE, /* what a user typed: it may hold the separator and line breaks */
    SHAPE_JOB_ID,
    SHAPE_STATE,
    SHAPE_EXIT_CODE,
    SHAPE_TRES,
    SHAPE_HOSTS,
    SHAPE_TIME,     /* these give a PrTime */
    SHAPE_DURATION, /* and these a real */
    SHAPE_COUNT,
    SHAPE_ENERGY,
    SHAPE_SIZE
} Shape;

/* How times are written. All zeros is sacct's own way, in UTC. */
typedef struct Clock {
    const PrZone *zone;
    const char *format;
} Clock;

/* False unless `text` has that shape. Words such as "Unknown" give null. */
bool value_parse(Shape shape, PrText text, Clock clock, PrValue *value);
/* Empty, or a word such as Unknown or UNLIMITED. */
bool value_is_null(PrText text);
/* For messages: "a duration". */
const char *shape_name(Shape shape);

/* The state that `text` starts with or was cut from; NULL if Slurm has none such. */
const char *state_named(PrText text);

/* From a list such as "cpu=8,gres/gpu=2,mem=64G". NaN if it has no such item. */
double tres_amount(PrText list, const char *name);
/* Also from a list such as "gpu:a100:2". 0 if it has none. */
double tres_gpus(PrText list);

#endif
