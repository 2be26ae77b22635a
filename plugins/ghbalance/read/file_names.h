/* What a file's path says about the job in it.
 *
 * GitHub's archive of a run has "3_JOB.txt" for each job and, with the same text again,
 * "JOB/1_STEP.txt" for each of its steps. Either may be missing. */
#ifndef GHBALANCE_READ_FILE_NAMES_H
#define GHBALANCE_READ_FILE_NAMES_H

#include "ghbalance/jobs.h"

typedef struct FileRole {
    const char *job; /* interned, as are the next two */
    const char *run; /* the folder that the job's log lies in */
    const char *kin; /* the same for a log, its rotations and its further downloads */
    bool is_part;    /* of a job that the files beside it also belong to */
    bool is_copy;    /* of text that another file has */
} FileRole;

/* Remembers in `whole_logs` the job that `path` holds, if it is named as such an archive would. */
void file_names_note(PrDict *whole_logs, const char *path);
FileRole file_names_role(const PrDict *whole_logs, const char *path);

#endif
