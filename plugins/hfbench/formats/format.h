/* The kinds of result file, told apart by content. */
#ifndef HFBENCH_FORMATS_FORMAT_H
#define HFBENCH_FORMATS_FORMAT_H

#include "hfbench/history.h"

/* Something to tell the user about a file. Workers may not, so it is kept for later. */
typedef struct Remark {
    const char *file;
    int64_t line;
    bool is_skip; /* something was left out */
    char *message;
} Remark;

/* Where one worker puts what it reads. */
typedef struct Reader {
    const PrZone *zone;
    History history;
    Remark *remarks;
    size_t remark_count;
    const char *file; /* interned */
    int64_t line;     /* where the value being read starts */
} Reader;

typedef struct Format {
    /* How likely it is that a file which starts with `head` has this format. */
    PrClaim (*probe)(PrText head);
    /* Reads a top-level value if it has this format, and says whether it has. */
    bool (*read)(Reader *reader, const PrJson *value);
} Format;

extern const Format RECORD_FORMAT;
extern const Format GOOGLE_FORMAT;
extern const Format PYTEST_FORMAT;
extern const Format HYPERFINE_FORMAT;
extern const Format SERVING_FORMAT;
extern const Format OFFLINE_FORMAT;
extern const Format ACTION_FORMAT;

PrClaim format_probe(const PrHost *host, const PrSample *sample);
/* Reads the content of reader->file. False if that is sound JSON of no known format. */
bool format_read(Reader *reader, PrText content);

/* The rest serves the formats. */

bool head_has_key(PrText head, const char *key);

/* These two take over a message from memory->format. */
void reader_skip(Reader *reader, char *message);
void reader_note(Reader *reader, char *message);

/* Whether an object, which may be NULL, has few enough members; if not, it counts as skipped. */
bool reader_allows_size(Reader *reader, const PrJson *object);

/* A successful run of `tool` on the main line, with nothing else known. */
Run reader_blank_run(const Reader *reader, Tool tool);
/* Gives the run the fields of `object`, which may be NULL, and the host that they name. */
void reader_take_fields(Run *run, const PrJson *object);
Measure *reader_add_measure(Reader *reader, Measure measure);
/* A string or number member as interned text; NULL if it is neither, or empty. */
const char *reader_text(const PrJson *object, const char *key);
/* The same for the first of `keys`, a list ended by NULL, that has any. */
const char *reader_first_text(const PrJson *object, const char *const *keys);
/* The branch that `object`, which may be NULL, names; NULL if none. */
const char *reader_branch(const PrJson *object);
/* How many seconds one of a unit such as "ms" or "ns/op" is; NaN if it is no duration. */
double unit_seconds(const char *unit);
/* A number, or a string that holds one; else NaN. Accepts NULL. */
double reader_number(const PrJson *value);
/* A time as text or since the epoch; else PR_NULL_INT, with a note if there is a value. */
PrTime reader_time(Reader *reader, const PrJson *object, const char *key);

#endif
