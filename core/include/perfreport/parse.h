/* Numbers and times from text and back, the same in every locale. Part of <perfreport/plugin.h>.
 *
 * Any thread may call. The whole text must match, so trim it first. Text is borrowed for the
 * call, and a call that returns false leaves its result alone. */
#ifndef PERFREPORT_PARSE_H
#define PERFREPORT_PARSE_H

#include "types.h"

/* `count` cells that lie `stride` items apart, as one column of CSV rows does. */
typedef struct PrCells {
    const PrText *first;
    size_t stride;
    size_t count;
} PrCells;

/* What a date such as 03/11/2026 says about the order of day and month in its file. */
typedef enum PrDateOrder {
    PR_ORDER_NONE,   /* nothing: it is not written that way, or both readings are the same */
    PR_ORDER_EITHER, /* it has two readings */
    PR_ORDER_DAY_FIRST,
    PR_ORDER_MONTH_FIRST
} PrDateOrder;

/* The `format` of a time, which a plugin can pass on from its user, is one of:
 *
 * - NULL: any spelling with one reading. That is ISO 8601 with any precision and offset,
 *   2026/03/02 08:15, 20260302-081500, 2.3.2026, 25/03/2026, 2 Mar 2026 8:15 PM, the output of
 *   `date`, and the dates of mail and web servers; but never a bare number.
 * - "day-first" or "month-first": the same, and 02/03/2026 is in March or in February.
 * - "epoch": a number since 1970, whose size tells its unit (right from 1973 on); or with the
 *   unit stated, "epoch_s", "epoch_ms", "epoch_us" or "epoch_ns".
 * - A pattern with strptime's %Y %y %m %d %e %j %b %B %a %A %H %I %p %M %S %z %Z %s %F %T %D %R %%,
 *   and %f for a second's decimals. %S takes decimals too, unless a %f follows. A blank matches
 *   any number of blanks. */
typedef struct PrParseApi {
    /* Correctly rounded. Also takes NaN and infinities, but not a number too large. */
    bool (*number)(PrText text, double *number);
    /* As a spreadsheet saves it. `decimal_mark` is '.' or ','; the other one, a space or an
     * apostrophe may stand between groups of three digits. */
    bool (*local_number)(PrText text, char decimal_mark, double *number);
    /* Fails outside the range of int64_t, and for PR_NULL_INT. */
    bool (*integer)(PrText text, int64_t *integer);
    /* "90", "1.5s", "250ms", "1h30min", "2 days", "1:02:03.5", "2-01:00:00". A bare number is
     * seconds. "02:03" is refused, since it may be hours or minutes. */
    bool (*duration)(PrText text, double *seconds);
    /* yes, no, true, false, on, off, 1, 0, in any case. */
    bool (*flag)(PrText text, bool *flag);

    /* `zone` applies unless the text has an offset or an abbreviation with one meaning (CEST, but
     * not CST). Years run from 1678 to 2261. */
    bool (*time)(PrText text, const char *format, const PrZone *zone, PrTime *time);
    /* Fails, saying what is allowed, if `format` is none of the above. */
    bool (*check_time_format)(const char *format, PrError *error);
    /* To settle a column's order, look for a cell that gives one. If some are PR_ORDER_EITHER
     * and none does, ask the user for a format. */
    PrDateOrder (*date_order)(PrText text);

    /* `number` and `time` for a column, several times faster. A cell that does not match, or is
     * not finite, gives null; they return how many values are null. A number may be followed by
     * `suffix`, such as " MiB", which may be NULL. */
    size_t (*numbers)(PrCells cells, const char *suffix, PrValue *values);
    size_t (*times)(PrCells cells, const char *format, const PrZone *zone, PrValue *values);

    /* "UTC", "Europe/Berlin", "+05:30", or "local" for the machine's own. */
    bool (*find_zone)(const char *name, const PrZone **zone, PrError *error);
    /* What to add to UTC to get the wall clock at that moment. */
    PrTime (*zone_offset)(const PrZone *zone, PrTime time);
    /* Appends `time` on the zone's clock by a strftime `pattern`, in English; or, if that is
     * NULL, as ISO 8601 with its offset and as many decimals as it needs. */
    void (*append_time)(PrBuffer *buffer, PrTime time, const PrZone *zone, const char *pattern);
    /* Appends the shortest text that reads back as the same number. */
    void (*append_number)(PrBuffer *buffer, double number);

    /* As `numbers`, but twice as fast for cells that lie in `text`, any of which it may read.
     * Since revision 1. */
    size_t (*numbers_within)(PrText text, PrCells cells, const char *suffix, PrValue *values);
} PrParseApi;

#endif
