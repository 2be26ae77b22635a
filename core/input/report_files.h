/* Which files a report consists of. The list lies beside the report NAME, as `.NAME.perfreport`.
 * With it a run removes what the last one left in NAME/ and nothing else, and a source passes over
 * reports that lie among its inputs. */
#ifndef INPUT_REPORT_FILES_H
#define INPUT_REPORT_FILES_H

#include <perfreport/types.h>

typedef struct ReportFile {
    const char *path; /* lasts as long as the process */
    int64_t size;
    uint32_t checksum;
} ReportFile;

/* Start from all zeros, and release `files` with free(). */
typedef struct ReportFiles {
    ReportFile *files;
    size_t count;
} ReportFiles;

void report_files_add(ReportFiles *list, ReportFile file);
ReportFile report_file_of(const char *path, PrText content);
/* Whether the file still has the content that perfreport gave it. */
bool report_file_is_intact(const ReportFile *file);

/* In these calls, `report` is the report's folder and name, with which every file's path starts. */
const char *report_files_path(const char *report);
/* Adds the files of the stored list, if there is one that this release understands. */
void report_files_read(const char *report, ReportFiles *list);
void report_files_write(const char *report, const ReportFiles *list, PrBuffer *text);

/* Whether this is the path of a list, or of a file that perfreport is still writing. */
bool report_files_is_bookkeeping(const char *path);
/* Whether a file that starts so is JSON in one of perfreport's own formats. */
bool report_files_is_own_json(PrText head);

/* Tells reports and histories from other files. Start from all zeros. */
typedef struct ReportFinder {
    struct PrDict *folders; /* that were searched for lists */
    struct PrDict *files;   /* the path and size of what they name */
} ReportFinder;

bool report_finder_knows(ReportFinder *finder, const char *path, int64_t size);
void report_finder_release(ReportFinder *finder);

#endif
