/* The plugin's options, checked and taken apart. */
#ifndef TABLE_SETTINGS_H
#define TABLE_SETTINGS_H

#include "table/analyse/rate_units.h"

extern const PrOption TABLE_OPTIONS[];

typedef enum Format {
    FORMAT_UNKNOWN,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_JSON_LINES,
    FORMAT_LOG,
    FORMAT_PARQUET
} Format;

/* How a column's cells are read. */
typedef enum Kind {
    KIND_UNKNOWN,
    KIND_TEXT,
    KIND_INTEGER,
    KIND_NUMBER,
    KIND_FLAG,
    KIND_TIME,
    KIND_DURATION,
    KIND_SIZE
} Kind;

/* What the options say about one column. Text is interned, and NULL where they say nothing. */
typedef struct Override {
    const char *column;
    const char *option; /* the first one that named the column */
    Kind kind;
    const char *unit;
    const char *time_format;
    bool is_key;
} Override;

enum { HEADER_DETECTED = 0, HEADER_NONE = -1 };

/* Zero or NULL means that the input decides. */
typedef struct Settings {
    PrSource *source;
    const PrZone *zone;
    Format format;
    char separator;
    char decimal_mark;
    bool ignores_quotes;
    int64_t header_line;
    const char *records;
    PrPattern *pattern;
    const char *time_column;
    const char *clock_column; /* holds the time of day for the dates of `time_column` */
    const char *time_format;
    const char *file_column;
    const char *const *missing;
    size_t missing_count;
    bool compares_rows; /* of different files, to find overlaps */
    bool has_keys;
    Override *overrides;
    size_t override_count;
    RateUnits *rates;
} Settings;

/* Release the settings even if this fails. */
bool settings_read(PrSource *source, Settings *settings, PrError *error);
void settings_release(Settings *settings);

/* All zeros if no option names the column. */
Override settings_override(const Settings *settings, const char *column);
const char *kind_name(Kind kind);

#endif
