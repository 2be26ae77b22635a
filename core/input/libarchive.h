/* libarchive's functions. With the libraries behind it, it would add to the start of every run,
 * so it is loaded when first needed. */
#ifndef INPUT_LIBARCHIVE_H
#define INPUT_LIBARCHIVE_H

#include <perfreport/types.h>

#include <archive.h>
#include <archive_entry.h>

#define LIBARCHIVE_FUNCTIONS(EACH)         \
    EACH(read_new)                         \
    EACH(read_free)                        \
    EACH(read_support_filter_bzip2)        \
    EACH(read_support_filter_lz4)          \
    EACH(read_support_filter_xz)           \
    EACH(read_support_format_empty)        \
    EACH(read_support_format_raw)          \
    EACH(read_support_format_tar)          \
    EACH(read_support_format_zip_seekable) \
    EACH(read_open)                        \
    EACH(read_open_fd)                     \
    EACH(read_next_header)                 \
    EACH(read_data)                        \
    EACH(error_string)                     \
    EACH(entry_filetype)                   \
    EACH(entry_is_encrypted)               \
    EACH(entry_pathname)                   \
    EACH(entry_size)

#define LIBARCHIVE_POINTER(name) __typeof__(archive_##name) *(name);

typedef struct Libarchive {
    LIBARCHIVE_FUNCTIONS(LIBARCHIVE_POINTER)
} Libarchive;

/* Filled in by the first libarchive_reader. */
extern Libarchive libarchive;

/* A reader that knows no format yet, to be ended with read_free. NULL if the library is missing. */
struct archive *libarchive_reader(PrError *error);

/* Why the reader's last call failed. Never NULL. */
const char *libarchive_cause(struct archive *reader);

#endif
