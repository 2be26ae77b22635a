/* Copies of inputs that can be read only once. Any thread may call. */
#ifndef INPUT_SPOOL_H
#define INPUT_SPOOL_H

#include <perfreport/source.h>

/* Fills `file` with the copy of a pipe, or of standard input if `path` is "-". The first call for
 * a path makes the copy, which has no name in any folder and lasts as long as the process. */
bool spool_find(const char *path, PrFile *file, PrError *error);

/* Such a copy while it is written, for input that has no path. */
typedef struct SpoolDraft {
    int descriptor;
    PrFile file;
} SpoolDraft;

/* `name` is what messages call it, and must last. */
bool spool_draft_open(SpoolDraft *draft, const char *name, PrError *error);
bool spool_draft_write(SpoolDraft *draft, PrText bytes, PrError *error);
/* Returns the path that opens it from now on. Unless it `is_whole`, it is dropped: NULL. */
const char *spool_draft_close(SpoolDraft *draft, bool is_whole);

typedef struct Spool {
    const char *origin;
    PrFile file;
    const char *failure; /* kept, since a second try would read only the rest of the input */
} Spool;

/* A child process inherits the copies, and learns of them by adopting its parent's list. No other
 * thread may be making a copy during either call. */
const Spool *spool_list(size_t *count);
void spool_adopt(const Spool *spool);

/* A template for mkstemp or mkdtemp in TMPDIR. Release it with free(). */
char *spool_template(void);
/* Says, from errno, why a copy of `name` could not be written there. */
bool spool_fail_to_keep(const char *name, PrError *error);

/* What to call `path` in a message: the original's name if it is such a copy, or an archive's
 * member; else `path`. */
const char *spool_display_name(const char *path);

#endif
