/* tar and zip archives, which are read like folders. Each is unpacked once, into temporary files
 * that vanish when the process ends. Any thread may call. */
#ifndef INPUT_ARCHIVE_H
#define INPUT_ARCHIVE_H

#include <perfreport/source.h>

/* Whether the name ends like an archive's: ".zip", ".tar.gz", ".tgz"... */
bool archive_is_named_so(const char *name);
/* Whether the file starts like one. A workbook is a zip file too, and does not count. */
bool archive_starts_so(const char *path);

/* Unpacks the archive, unless that was done before. Archives inside it are unpacked too. */
bool archive_unpack(const PrFile *archive, PrError *error);

/* The unpacked members whose name is `pattern`, lies under it, or matches it as a glob. A member's
 * name is its archive's, a slash, and its own. Release the array with free(). */
PrFile *archive_members(const char *pattern, size_t *count);

/* The name of the member that was unpacked to `path`, or NULL if there is none. */
const char *archive_member_name(const char *path);

#endif
