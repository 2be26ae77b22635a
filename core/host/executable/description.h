/* What an executable plugin says of itself. */
#ifndef HOST_EXECUTABLE_DESCRIPTION_H
#define HOST_EXECUTABLE_DESCRIPTION_H

#include <perfreport/plugin.h>

enum { PROTOCOL_VERSION = 1 };

typedef struct Description {
    PrPlugin descriptor;
    PrPattern *content; /* what its files start with, and what they are called; NULL for any */
    PrPattern *name;
    bool is_binary;
    const char *report_file;
} Description;

/* Fills in all but the descriptor's name and functions. Release it even after a failure. */
bool description_parse(Description *description, PrText text, PrArena *arena, PrError *error);
/* Reads the default report from the file beside `program`, if the description names one. */
bool description_read_report(Description *description, const char *program, PrArena *arena,
                             PrError *error);
void description_release(Description *description);

bool description_has_claims(const Description *description);
/* Stands in for a probe, so that detection starts no process. Any thread may call. */
PrClaim description_claim(const Description *description, const char *file_name, PrText head);

#endif
