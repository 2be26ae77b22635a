#include "host/executable/input_list.h"

#include "base/atomic_file.h"
#include "base/buffer.h"
#include "base/intern.h"
#include "base/utf8.h"
#include "host/executable/description.h"
#include "host/source.h"
#include "host/source_calls.h"
#include "input/encoding.h"
#include "input/input.h"
#include "input/spool.h"
#include "store/store.h"
#include <perfreport/kit.h>

#include <fcntl.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 << 10, PRIVATE_MODE = 0600 };

typedef struct Listing {
    PrSource *source;
    const char *folder;
    PrReadMode mode;
    bool is_converted; /* the source names an encoding, which a file's start may not show */
    char block[BLOCK_SIZE];
    char stored[BLOCK_SIZE];
} Listing;

/* A descriptor's path means something else in the processes that a plugin starts. */
static bool can_be_listed(const char *path)
{
    PrText text = pr_text_of(path);
    return utf8_is_clean(text) && strpbrk(path, "\t\r\n") == NULL &&
           !pr_text_starts(text, "/proc/self/") && !pr_text_starts(text, "/dev/");
}

static bool is_stored_so(Listing *listing, const char *path, PrText head)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    ssize_t size = read(descriptor, listing->stored, BLOCK_SIZE);
    close(descriptor);
    return size >= 0 && pr_text_equal(head, (PrText){listing->stored, (size_t)size});
}

/* The first `size` bytes of the stream are in the listing's block already. */
static bool copy_rest(Listing *listing, PrStream *stream, size_t size, const char *copy)
{
    int descriptor = open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
    if (descriptor < 0) {
        return false;
    }
    bool ok = true;
    for (; ok && size > 0; size = input_read(stream, listing->block, BLOCK_SIZE)) {
        ok = write_whole(descriptor, (PrText){listing->block, size});
    }
    return close(descriptor) == 0 && ok;
}

/* The file's own path, or that of its copy. NULL on failure. */
static const char *plain_path(Listing *listing, const PrFile *file, size_t number, PrError *error)
{
    PrStream *stream = input_open(file->path, listing->mode, error);
    if (stream == NULL) {
        return NULL;
    }
    PrText head = {listing->block, input_read(stream, listing->block, BLOCK_SIZE)};
    const char *path = file->path;
    bool ok = true;
    if (listing->is_converted || !can_be_listed(path) || !is_stored_so(listing, path, head)) {
        path = temporary_keep(pr_keep_format(listing->source, "%s/%zu", listing->folder, number));
        ok = copy_rest(listing, stream, head.size, path) || spool_fail_to_keep(file->name, error);
        if (ok && input_is_cut(stream)) {
            pr_note(listing->source, PR_WARNING, file->name, 0, "the file is cut short");
        }
    }
    return input_close(stream, ok ? error : NULL) && ok ? path : NULL;
}

static void add_line(PrBuffer *lines, const char *path, const char *name)
{
    buffer_format(lines, "%s\t", path);
    for (const char *c = intern_string(name); *c != '\0'; c++) {
        buffer_add_char(lines, (char)(pr_is_blank(*c) ? ' ' : *c));
    }
    buffer_add_char(lines, '\n');
}

static bool make_folder(InputList *list, PrError *error)
{
    char *template = spool_template();
    list->folder = mkdtemp(template) != NULL ? temporary_keep(template) : NULL;
    bool ok = list->folder != NULL || spool_fail_to_keep("the list of files", error);
    free(template);
    return ok;
}

bool input_list_make(InputList *list, PrSource *source, PrError *error)
{
    const Description *description = source->setup->plugin->description;
    if (source->setup->path_count == 0 && !description_has_claims(description)) {
        return true; /* it fetches its data itself */
    }
    if (!source_list_files(source, PR_FILES_CLAIMED, &list->files, &list->count, error) ||
        !make_folder(list, error)) {
        return false;
    }
    const char *encoding = source->found.encoding;
    Listing *listing = mem_allocate(1, sizeof *listing);
    listing->source = source;
    listing->folder = list->folder;
    listing->mode = description->is_binary ? PR_READ_BINARY : PR_READ_TEXT;
    listing->is_converted =
        !description->is_binary && (encoding == NULL || strcmp(encoding, ENCODING_UTF8) != 0);
    PrBuffer lines = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        const char *path = plain_path(listing, &list->files[i], i + 1, error);
        ok = path != NULL;
        add_line(&lines, ok ? path : "", list->files[i].name);
    }
    list->path = temporary_keep(pr_path_join(list->folder, "files"));
    ok = ok && store_write(list->path, buffer_text(&lines), PR_WRITE_FAST, error);
    buffer_release(&lines);
    free(listing);
    return ok;
}

void input_list_release(InputList *list)
{
    PrError ignored; /* it is tried again at exit */
    if (list->folder != NULL) {
        store_remove_tree(list->folder, &ignored);
    }
}
