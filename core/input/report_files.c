#include "input/report_files.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/input.h"
#include "input/json.h"
#include "input/unpack.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <dirent.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_ENDING ".perfreport"
#define LIST_FORMAT "perfreport-files"

enum { LIST_VERSION = 1, LARGEST_LIST = 64 << 20 };

void report_files_add(ReportFiles *list, ReportFile file)
{
    list->files = mem_append(list->files, list->count, sizeof file);
    list->files[list->count++] = file;
}

ReportFile report_file_of(const char *path, PrText content)
{
    return (ReportFile){intern_path(pr_text_of(path)), (int64_t)content.size,
                        crc32_gzip_refl(0, (const uint8_t *)content.data, content.size)};
}

bool report_file_is_intact(const ReportFile *file)
{
    struct stat status;
    PrBuffer content = {0};
    PrError ignored;
    bool is_intact =
        lstat(file->path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size == file->size &&
        input_read_file(file->path, PR_READ_BINARY, (size_t)file->size, &content, &ignored) &&
        report_file_of(file->path, buffer_text(&content)).checksum == file->checksum;
    buffer_release(&content);
    return is_intact;
}

/* Unlike intern_format, it keeps bytes that are not UTF-8. */
static const char *concatenate(PrText start, const char *middle, PrText end)
{
    char *text =
        mem_format("%.*s%s%.*s", (int)start.size, start.data, middle, (int)end.size, end.data);
    const char *kept = intern_path(pr_text_of(text));
    free(text);
    return kept;
}

/* With its last slash; empty for the working directory. */
static PrText folder_of(const char *path)
{
    return (PrText){path, (size_t)(pr_path_name(path) - path)};
}

const char *report_files_path(const char *report)
{
    const char *hidden = concatenate(folder_of(report), ".", pr_text_of(pr_path_name(report)));
    return concatenate(pr_text_of(hidden), LIST_ENDING, pr_text_of(""));
}

/* Listed files get removed, so a list may name nothing outside its report. */
static bool is_report_suffix(const char *suffix)
{
    return suffix != NULL && suffix[0] != '\0' && strchr(suffix + 1, '/') == NULL;
}

void report_files_read(const char *report, ReportFiles *list)
{
    PrBuffer text = {0};
    PrError ignored;
    PrJson *root = NULL;
    if (input_read_file(report_files_path(report), PR_READ_TEXT, LARGEST_LIST, &text, &ignored)) {
        root = json_parse(buffer_text(&text), NULL, &ignored);
    }
    bool is_understood = text_equal(json_text(root, "format"), LIST_FORMAT) &&
                         json_integer(root, "format_version") == LIST_VERSION;
    for (const PrJson *item = is_understood ? json_first(root, "files") : NULL; item != NULL;
         item = item->next) {
        const char *suffix = json_text(item, "suffix");
        if (is_report_suffix(suffix)) {
            report_files_add(list,
                             (ReportFile){concatenate(pr_text_of(report), suffix, pr_text_of("")),
                                          json_integer(item, "size"),
                                          (uint32_t)json_integer(item, "crc32")});
        }
    }
    json_release(root);
    buffer_release(&text);
}

void report_files_write(const char *report, const ReportFiles *list, PrBuffer *text)
{
    PrJsonWriter writer = {0};
    pr_json_open(&writer, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(&writer, "format", LIST_FORMAT);
    pr_json_put_integer(&writer, "format_version", LIST_VERSION);
    pr_json_open(&writer, "files", '[', PR_JSON_LINE_EACH);
    for (const ReportFile *file = list->files; file < list->files + list->count; file++) {
        pr_json_open(&writer, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(&writer, "suffix", file->path + strlen(report));
        pr_json_put_integer(&writer, "size", file->size);
        pr_json_put_integer(&writer, "crc32", file->checksum);
        pr_json_close(&writer, '}');
    }
    pr_json_close(&writer, ']');
    pr_json_close(&writer, '}');
    buffer_add(&writer.text, "\n");
    *text = writer.text;
}

static bool is_list_name(PrText name)
{
    return name.size > sizeof LIST_ENDING && name.data[0] == '.' && pr_text_ends(name, LIST_ENDING);
}

bool report_files_is_bookkeeping(const char *path)
{
    PrText name = pr_text_of(pr_path_name(path));
    return is_list_name(name) || pr_text_starts(name, ".perfreport-");
}

static bool take_token(PrText *text, const char *token)
{
    *text = pr_text_trim(*text);
    bool is_there = pr_text_starts(*text, token);
    *text = pr_text_after(*text, is_there ? strlen(token) : 0);
    return is_there;
}

bool report_files_is_own_json(PrText head)
{
    return take_token(&head, "{") && take_token(&head, "\"format\"") && take_token(&head, ":") &&
           take_token(&head, "\"perfreport");
}

static char *key_of(const char *path, int64_t size)
{
    return mem_format("%lld %s", (long long)size, path);
}

static void learn_file(ReportFinder *finder, const char *path, int64_t size)
{
    char *key = key_of(path, size);
    dict_add(finder->files, pr_text_of(key));
    free(key);
}

static void learn_report(ReportFinder *finder, const char *report)
{
    ReportFiles list = {0};
    report_files_read(report, &list);
    for (size_t i = 0; i < list.count; i++) {
        learn_file(finder, list.files[i].path, list.files[i].size);
    }
    free(list.files);
}

/* An entry of a history says what it is. The lock and the index page belong with it. */
static void learn_history_entry(ReportFinder *finder, PrText folder, const char *entry)
{
    char head[64];
    const char *path = concatenate(folder, entry, pr_text_of(""));
    if (!report_files_is_own_json((PrText){head, unpack_peek(path, head, sizeof head)})) {
        return;
    }
    const char *const names[] = {entry, ".lock", "index.html"};
    for (size_t i = 0; i < PR_COUNT(names); i++) {
        struct stat status;
        path = concatenate(folder, names[i], pr_text_of(""));
        if (stat(path, &status) == 0) {
            learn_file(finder, path, status.st_size);
        }
    }
}

/* A folder may be a report's NAME/, and may hold reports or a history. */
static void search_folder(ReportFinder *finder, PrText folder)
{
    if (folder.size > 1) {
        learn_report(finder, intern_path((PrText){folder.data, folder.size - 1}));
    }
    bool may_be_history = access(concatenate(folder, ".lock", pr_text_of("")), F_OK) == 0;
    DIR *listing = opendir(concatenate(folder, ".", pr_text_of("")));
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        PrText name = pr_text_of(entry->d_name);
        if (is_list_name(name)) {
            PrText report = {name.data + 1, name.size - sizeof LIST_ENDING};
            learn_report(finder, concatenate(folder, "", report));
        } else if (may_be_history && pr_text_starts(name, "run-")) {
            learn_history_entry(finder, folder, name.data);
        }
    }
    if (listing != NULL) {
        closedir(listing);
    }
}

bool report_finder_knows(ReportFinder *finder, const char *path, int64_t size)
{
    if (finder->folders == NULL) {
        *finder = (ReportFinder){dict_create(), dict_create()};
    }
    size_t searched = dict_count(finder->folders);
    if (dict_add(finder->folders, folder_of(path)) == searched) {
        search_folder(finder, folder_of(path));
    }
    if (dict_count(finder->files) == 0) {
        return false;
    }
    char *key = key_of(path, size);
    bool is_known = dict_find(finder->files, pr_text_of(key)) != PR_NOT_FOUND;
    free(key);
    return is_known;
}

void report_finder_release(ReportFinder *finder)
{
    dict_destroy(finder->folders);
    dict_destroy(finder->files);
}
