#include "input/archive.h"

#include "base/atomic_file.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/libarchive.h"
#include "input/spool.h"
#include "input/unpack.h"
#include <perfreport/kit.h>

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <locale.h>
#include <pthread.h>
#include <unistd.h>

enum { BLOCK_SIZE = 128 << 10, TAR_HEADER_SIZE = 512, TAR_MAGIC_OFFSET = 257 };
enum { MOST_MEMBERS = 100000, DEEPEST_NESTING = 3, KEPT_NAME_SIZE = 100 };

/* Members lie side by side in one folder, under numbers, so no name in an archive can lead out of
 * it. Everything here lasts as long as the process. */
static struct {
    pthread_mutex_t lock; /* recursive: unpacking opens files, which asks for their names */
    const char *folder;
    PrFile *members;
    size_t count;
    PrDict *archives;
    const char **failures; /* for each of them; NULL if it was unpacked */
} unpacked = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

/* The work on one archive, and on those inside it, which share its limits. */
typedef struct Extraction {
    const PrFile *outermost;
    int64_t written;
    size_t entries;
    char *block;
    PrError *error;
} Extraction;

typedef struct Reader {
    Unpacker file;
    struct archive *entries;
    char block[BLOCK_SIZE];
} Reader;

static bool extract(Extraction *extraction, const PrFile *archive, int depth);

bool archive_is_named_so(const char *name)
{
    static const char *const ENDINGS[] = {".zip",    ".tar",     ".tar.gz",  ".tgz",
                                          ".tar.xz", ".txz",     ".tar.bz2", ".tbz",
                                          ".tbz2",   ".tar.zst", ".tzst",    ".tar.lz4"};
    for (size_t i = 0; i < PR_COUNT(ENDINGS); i++) {
        if (pr_text_ends_any_case(pr_text_of(name), pr_text_of(ENDINGS[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_zip(PrText head)
{
    return pr_text_starts(head, "PK\3\4") || pr_text_starts(head, "PK\5\6");
}

static bool is_workbook(PrText head)
{
    enum { FIRST_NAME_OFFSET = 30 };
    static const char *const PARTS[] = {"[Content_Types].xml", "_rels/", "docProps/", "xl/",
                                        "mimetype"};
    for (size_t i = 0; head.size > FIRST_NAME_OFFSET && i < PR_COUNT(PARTS); i++) {
        if (pr_text_starts(pr_text_after(head, FIRST_NAME_OFFSET), PARTS[i])) {
            return true;
        }
    }
    return false;
}

bool archive_starts_so(const char *path)
{
    char bytes[TAR_HEADER_SIZE] = {0};
    PrText head = {bytes, unpack_peek(path, bytes, sizeof bytes)};
    return (is_zip(head) && !is_workbook(head)) ||
           memcmp(bytes + TAR_MAGIC_OFFSET - 1, "\0ustar", sizeof "ustar") == 0;
}

static la_ssize_t feed(struct archive *entries, void *context, const void **bytes)
{
    (void)entries;
    Reader *reader = context;
    *bytes = reader->block;
    return (la_ssize_t)unpack_read(&reader->file, reader->block, BLOCK_SIZE);
}

static bool fail_damaged(const Reader *reader, PrError *error)
{
    if (reader->file.has_failed) {
        *error = reader->file.error;
        return false;
    }
    return error_set(error, "%s: the archive is damaged or cut short (%s); fetch it again",
                     reader->file.name, libarchive_cause(reader->entries));
}

/* A zip's true index is at its end, so it is read in place. A tar is read as it decompresses. */
static bool open_reader(Reader *reader, const char *path, PrError *error)
{
    if (!unpack_open(&reader->file, path, error) ||
        (reader->entries = libarchive_reader(error)) == NULL) {
        return false;
    }
    reader->file.counts_progress = false;
    char magic[4] = {0};
    unpack_read_at(&reader->file, 0, magic, sizeof magic);
    int status = 0;
    if (is_zip((PrText){magic, sizeof magic})) {
        libarchive.read_support_format_zip_seekable(reader->entries);
        status = libarchive.read_open_fd(reader->entries, reader->file.descriptor, BLOCK_SIZE);
    } else {
        libarchive.read_support_format_tar(reader->entries);
        status = libarchive.read_open(reader->entries, reader, NULL, feed, NULL);
    }
    return status == ARCHIVE_OK || fail_damaged(reader, error);
}

/* Ends with the member's own name, since plugins may go by its extension. */
static int create_copy(PrFile *member)
{
    if (unpacked.folder == NULL) {
        char *folder = spool_template();
        unpacked.folder = mkdtemp(folder) != NULL ? temporary_keep(folder) : NULL;
        free(folder);
    }
    if (unpacked.folder == NULL) {
        return -1;
    }
    const char *own = pr_path_name(member->name);
    own += strlen(own) > KEPT_NAME_SIZE ? strlen(own) - KEPT_NAME_SIZE : 0;
    char *path = mem_format("%s/%zu-%s", unpacked.folder, unpacked.count, own);
    member->path = temporary_keep(path);
    free(path);
    return open(member->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static bool has_room_for(const Extraction *extraction, int64_t size)
{
    const PrFile *outermost = extraction->outermost;
    int64_t total = size < INT64_MAX - extraction->written ? extraction->written + size : INT64_MAX;
    return unpack_allows(outermost->name, outermost->size, total, extraction->error);
}

static bool copy_data(Extraction *extraction, Reader *reader, int copy, PrFile *member)
{
    la_ssize_t size = 0;
    while ((size = libarchive.read_data(reader->entries, extraction->block, BLOCK_SIZE)) > 0) {
        if (!has_room_for(extraction, size)) {
            return false;
        }
        if (!write_whole(copy, (PrText){extraction->block, (size_t)size})) {
            return spool_fail_to_keep(member->name, extraction->error);
        }
        member->size += size;
        extraction->written += size;
    }
    return size == 0 || fail_damaged(reader, extraction->error);
}

static const char *member_name(const PrFile *archive, struct archive_entry *entry)
{
    const char *own = libarchive.entry_pathname(entry);
    own = own != NULL ? own : "unnamed";
    while (own[0] == '/' || pr_text_starts(pr_text_of(own), "./")) {
        own++;
    }
    return pr_path_join(archive->name, own);
}

static bool extract_member(Extraction *extraction, Reader *reader, PrFile member, int depth)
{
    int copy = create_copy(&member);
    size_t number = unpacked.count++;
    unpacked.members = mem_append(unpacked.members, number, sizeof member);
    if (copy < 0) {
        return spool_fail_to_keep(member.name, extraction->error);
    }
    bool ok = copy_data(extraction, reader, copy, &member);
    ok = (close(copy) == 0 || !ok || spool_fail_to_keep(member.name, extraction->error)) && ok;
    unpacked.members[number] = member;
    if (ok && depth < DEEPEST_NESTING && archive_is_named_so(member.name)) {
        ok = extract(extraction, &member, depth + 1);
        unpacked.members[number].name = NULL;
        unlink(member.path);
    }
    return ok;
}

/* A link in an archive is another name for a member, or leads out of it. Neither is followed. */
static bool take_entry(Extraction *extraction, Reader *reader, const PrFile *archive,
                       struct archive_entry *entry, int depth)
{
    if (++extraction->entries > MOST_MEMBERS) {
        return error_set(extraction->error,
                         "%s: more members than the limit of %d; unpack it first", archive->name,
                         MOST_MEMBERS);
    }
    if (libarchive.entry_filetype(entry) != AE_IFREG) {
        return true;
    }
    PrFile member = {.name = member_name(archive, entry)};
    if (libarchive.entry_is_encrypted(entry) != 0) {
        return error_set(extraction->error, "%s is encrypted; unpack it first", member.name);
    }
    return has_room_for(extraction, libarchive.entry_size(entry)) &&
           extract_member(extraction, reader, member, depth);
}

/* The checksum of a compressed tar follows its last member. */
static bool read_trailer(Reader *reader, PrError *error)
{
    while (reader->file.packing != PACKING_NONE &&
           unpack_read(&reader->file, reader->block, BLOCK_SIZE) > 0) {
    }
    return (!reader->file.has_failed && !reader->file.is_cut) || fail_damaged(reader, error);
}

static bool extract(Extraction *extraction, const PrFile *archive, int depth)
{
    Reader *reader = mem_allocate(1, sizeof *reader);
    bool ok = open_reader(reader, archive->path, extraction->error);
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while (ok && (status = libarchive.read_next_header(reader->entries, &entry)) != ARCHIVE_EOF) {
        ok = status == ARCHIVE_OK || status == ARCHIVE_WARN
                 ? take_entry(extraction, reader, archive, entry, depth)
                 : fail_damaged(reader, extraction->error);
    }
    ok = ok && read_trailer(reader, extraction->error);
    if (reader->entries != NULL) {
        libarchive.read_free(reader->entries);
    }
    unpack_close(&reader->file);
    free(reader);
    return ok;
}

/* libarchive gives names in the locale's encoding, and none where that cannot hold them. */
static bool extract_whole(const PrFile *archive, PrError *error)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t usual = uselocale(utf8);
    size_t first = unpacked.count;
    Extraction extraction = {archive, .block = mem_resize(NULL, BLOCK_SIZE, 1), .error = error};
    bool ok = extract(&extraction, archive, 1);
    for (size_t i = first; !ok && i < unpacked.count; i++) {
        unpacked.members[i].name = NULL;
    }
    free(extraction.block);
    uselocale(usual);
    if (utf8 != (locale_t)0) {
        freelocale(utf8);
    }
    return ok;
}

bool archive_unpack(const PrFile *archive, PrError *error)
{
    pthread_mutex_lock(&unpacked.lock);
    unpacked.archives = unpacked.archives != NULL ? unpacked.archives : dict_create();
    size_t known = dict_count(unpacked.archives);
    size_t number = dict_add(unpacked.archives, pr_text_of(archive->name));
    if (number == known) {
        unpacked.failures = mem_append(unpacked.failures, known, sizeof *unpacked.failures);
        unpacked.failures[number] =
            extract_whole(archive, error) ? NULL : intern_string(error->message);
    }
    const char *failure = unpacked.failures[number];
    pthread_mutex_unlock(&unpacked.lock);
    return failure == NULL || error_set(error, "%s", failure);
}

static bool is_meant(const char *name, PrText pattern)
{
    return (strncmp(name, pattern.data, pattern.size) == 0 &&
            (pr_text_ends(pattern, "/") || name[pattern.size] == '/' ||
             name[pattern.size] == '\0')) ||
           (strchr(pattern.data, '*') != NULL && fnmatch(pattern.data, name, 0) == 0);
}

/* A member that was added again, as `tar -u` does, replaces the earlier one. */
PrFile *archive_members(const char *pattern, size_t *count)
{
    PrFile *files = NULL;
    PrDict *names = dict_create();
    PrText wanted = pr_text_of(pattern);
    size_t capacity = 0;
    pthread_mutex_lock(&unpacked.lock);
    for (size_t i = 0; i < unpacked.count; i++) {
        const PrFile *member = &unpacked.members[i];
        if (member->name != NULL && is_meant(member->name, wanted)) {
            size_t number = dict_add(names, pr_text_of(member->name));
            files = mem_reserve(files, &capacity, number + 1, sizeof *files);
            files[number] = *member;
        }
    }
    pthread_mutex_unlock(&unpacked.lock);
    *count = dict_count(names);
    dict_destroy(names);
    return files;
}

const char *archive_member_name(const char *path)
{
    const char *name = NULL;
    pthread_mutex_lock(&unpacked.lock);
    if (unpacked.folder != NULL && pr_text_starts(pr_text_of(path), unpacked.folder)) {
        size_t number = strtoull(pr_path_name(path), NULL, 10);
        name = number < unpacked.count ? unpacked.members[number].name : NULL;
    }
    pthread_mutex_unlock(&unpacked.lock);
    return name;
}
