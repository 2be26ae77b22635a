/* Files that appear whole or not at all. Until published, one is a hidden temporary beside its
 * destination, which is removed if the process is interrupted or runs out of memory. */
#ifndef BASE_ATOMIC_FILE_H
#define BASE_ATOMIC_FILE_H

#include <perfreport/types.h>

typedef struct AtomicFile AtomicFile;

/* Creates missing folders too. NULL on failure. */
AtomicFile *atomic_file_create(const char *path, PrError *error);
bool atomic_file_write(AtomicFile *file, PrText bytes, PrError *error);
/* Ends the writing, reporting late errors. `durable` waits for the disk. */
bool atomic_file_close(AtomicFile *file, bool durable, PrError *error);
/* Gives a closed file its name, replacing any earlier one. */
bool atomic_file_publish(AtomicFile *file, PrError *error);
/* The same, unless the name is taken: then *taken is set, and that is no failure. */
bool atomic_file_publish_new(AtomicFile *file, bool *taken, PrError *error);
const char *atomic_file_path(const AtomicFile *file);
/* Also removes the temporary of a file that was not published. Accepts NULL. */
void atomic_file_free(AtomicFile *file);

/* Makes other runs that publish in `folder` wait. Close the descriptor, unless it is negative. */
int atomic_files_lock(const char *folder);
/* Publishes closed files as one step for signals that atomic_file_defer_signal is asked about, and
 * syncs their folders. Also removes what killed runs left beside them. */
bool atomic_files_publish(AtomicFile *const *files, size_t count, PrError *error);
/* For a signal handler. If true, files are being published, and the signal is raised afterwards. */
bool atomic_file_defer_signal(int number);

/* Has a file, or a folder of such files, removed when the process ends. Returns a lasting copy of
 * the path. */
const char *temporary_keep(const char *path);
/* Removes every temporary, as the process ends: no thread gets to create another. Safe in a signal
 * handler. */
void atomic_file_abandon_all(void);

/* Like write, until all is written. False with errno set. */
bool write_whole(int descriptor, PrText bytes);

/* Like mkdir -p. */
bool make_folders(const char *path, PrError *error);

#endif
