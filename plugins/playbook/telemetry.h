/* A signal's values in one run: for each rank, GPU, node or series, overall and through time. */
#ifndef PLAYBOOK_TELEMETRY_H
#define PLAYBOOK_TELEMETRY_H

#include "playbook/comparison.h"

/* A track has a value for each span of time, and after those one for the whole run. */
enum { OVERALL = BIN_COUNT, SLOT_COUNT };

typedef struct Track {
    const char *rank; /* these three may be NULL */
    const char *node;
    const char *gpu;
    double values[SLOT_COUNT]; /* NaN where there is none */
} Track;

/* Release `items` with free(). */
typedef struct Tracks {
    Track *items;
    size_t count;
} Tracks;

typedef enum Blend { BLEND_SUM, BLEND_MEAN, BLEND_MEDIAN, BLEND_MAX } Blend;

Tracks tracks_read(const Comparison *comparison, const Signal *signal, Role role);
/* Slot by slot. */
Track tracks_blend(Tracks tracks, Blend blend);
/* Reads and blends. */
Track tracks_overall(const Comparison *comparison, const Signal *signal, Role role, Blend blend);
/* The one whose overall value is highest, or lowest; an empty one if there is none. */
Track tracks_extreme(Tracks tracks, bool lowest);

/* One without values. */
Track track_empty(void);
/* One with only an overall value. */
Track track_of(double overall);

/* What outcomes are charted from. The first two are per millisecond and in milliseconds. */
extern const Signal TOKEN_TIMELINE;
extern const Signal STEP_TIMELINE;
extern const Signal WAIT_TIMELINE;

/* `list` has names between blanks, and may be NULL. */
bool metric_is_listed(const char *metric, const char *list);
/* `parts` has texts between bars, and may be NULL. */
bool text_holds_any(PrText text, const char *parts);

#endif
