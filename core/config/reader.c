#include "config/reader.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/utf8.h"
#include "input/input.h"
#include "input/paths.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <ctype.h>

enum { MAX_FILE_SIZE = 16 << 20, MAX_INCLUDE_DEPTH = 16, MAX_FILES = 1000, TAB_WIDTH = 8 };

typedef struct Reader {
    Config *config;
    const Variables *variables;
    bool is_file;
    int depth;
    const char *folder;
    PrText rest;
    Place place;    /* of the line last taken */
    size_t section; /* the open one, or PR_NOT_FOUND */
} Reader;

static bool read_file(const Reader *outer, const PrFile *file, PrError *error);

const char *config_key(PrText written)
{
    PrBuffer key = {0};
    for (size_t i = 0; i < written.size; i++) {
        char c = written.data[i];
        buffer_add_char(&key, c == '-' || c == ' ' ? '_' : (char)tolower((unsigned char)c));
    }
    return buffer_intern(&key);
}

static size_t indentation(PrText line)
{
    size_t width = 0;
    for (size_t i = 0; i < line.size && pr_is_blank(line.data[i]); i++) {
        width += line.data[i] == '\t' ? TAB_WIDTH : 1;
    }
    return width;
}

static bool is_comment(PrText trimmed)
{
    return pr_text_starts(trimmed, "#") || pr_text_starts(trimmed, ";");
}

/* A lone blank does not start a comment, so "Run #5" and "#ff8800" stay whole. */
static PrText without_comment(PrText value)
{
    value = pr_text_trim(value);
    for (size_t at = 1; at < value.size; at++) {
        PrText before = {value.data, at};
        if (value.data[at] == '#' && (pr_text_ends(before, "  ") || pr_text_ends(before, "\t"))) {
            return pr_text_trim(before);
        }
    }
    return value;
}

/* The size of the key in "key = value", or 0 if the line is something else, such as "a == b". */
static size_t key_size(PrText line)
{
    size_t size = 0;
    while (size < line.size && (isalnum((unsigned char)line.data[size]) || line.data[size] == '_' ||
                                line.data[size] == '-')) {
        size++;
    }
    PrText after = pr_text_trim(pr_text_after(line, size));
    return pr_text_starts(after, "=") && !pr_text_starts(after, "==") ? size : 0;
}

static bool is_header(PrText line)
{
    line = without_comment(line);
    return pr_text_starts(line, "[") &&
           memchr(line.data, ']', line.size) == line.data + line.size - 1;
}

/* Appends the lines indented deeper than the key. Blank lines between them are kept. */
static void take_continuation(Reader *reader, size_t key_indentation, PrBuffer *value)
{
    PrText ahead = reader->rest;
    int64_t line_number = reader->place.line;
    bool after_blank = false;
    while (ahead.size > 0) {
        PrText line = pr_text_cut(&ahead, '\n');
        PrText trimmed = pr_text_trim(line);
        line_number++;
        if (trimmed.size == 0 || is_comment(trimmed)) {
            after_blank = after_blank || trimmed.size == 0;
            continue;
        }
        bool is_key = key_size(trimmed) > 0 && trimmed.data[0] != '-'; /* not a --flag=value */
        if (indentation(line) <= key_indentation || is_key || is_header(trimmed)) {
            return;
        }
        buffer_add(value, after_blank ? "\n\n" : "\n");
        buffer_append(value, without_comment(trimmed));
        after_blank = false;
        reader->rest = ahead;
        reader->place.line = line_number;
    }
}

/* NULL on failure. */
static const char *expand(const Reader *reader, PrText text, Place place, PrError *error)
{
    PrBuffer expanded = {0};
    bool ok = utf8_is_clean(text) ||
              error_set(error, "this line is not valid text; save the file as UTF-8");
    ok = ok && variables_expand(reader->variables, text, &expanded, error);
    const char *result = ok ? intern(pr_text_trim(buffer_text(&expanded))) : NULL;
    buffer_release(&expanded);
    if (!ok) {
        error_locate(error, place);
    }
    return result;
}

static bool read_header(Reader *reader, PrText line, PrError *error)
{
    PrText after = line;
    PrText inside = pr_text_cut(&after, ']');
    after = pr_text_trim(after);
    if (inside.size == line.size || (after.size > 0 && !is_comment(after))) {
        return error_at(error, reader->place, "a header is [kind] or [kind name], alone on a line");
    }
    const char *words = expand(reader, pr_text_after(inside, 1), reader->place, error);
    if (words == NULL) {
        return false;
    }
    PrText kind = {words, strcspn(words, " \t")};
    PrText name = text_unquote(pr_text_trim(pr_text_of(words + kind.size)));
    reader->section = reader->config->count;
    config_add_section(reader->config, config_key(kind), name.size > 0 ? intern(name) : NULL,
                       reader->place);
    return true;
}

static bool read_include(const Reader *reader, const ConfigEntry *entry, PrError *error)
{
    if (!reader->is_file) {
        return error_at(error, entry->place, "only a config file can include another");
    }
    if (reader->depth >= MAX_INCLUDE_DEPTH) {
        return error_at(error, entry->place,
                        "includes nest deeper than the limit of %d; does a file include itself?",
                        MAX_INCLUDE_DEPTH);
    }
    const char *pattern = intern(text_unquote(pr_text_of(entry->value)));
    PathList list = {0};
    bool ok = pattern[0] == '\0' ||
              paths_expand(path_resolve(reader->folder, pattern), &list, error) ||
              error_locate(error, entry->place);
    for (size_t i = 0; ok && i < list.count; i++) {
        ok = read_file(reader, &list.files[i], error);
    }
    paths_release(&list);
    return ok;
}

static bool read_entry(Reader *reader, PrText line, PrError *error)
{
    PrText rest = pr_text_trim(line);
    PrText key = {rest.data, key_size(rest)};
    if (key.size == 0) {
        return error_at(error, reader->place,
                        "expected 'key = value', a [header] or a # comment; a value that goes on "
                        "over several lines is indented");
    }
    pr_text_cut(&rest, '=');
    ConfigEntry entry = {.key = config_key(key), .place = reader->place, .folder = reader->folder};
    PrBuffer written = {0};
    buffer_append(&written, without_comment(rest));
    take_continuation(reader, indentation(line), &written);
    entry.value = expand(reader, buffer_text(&written), entry.place, error);
    entry.written = buffer_intern(&written);
    if (entry.value == NULL) {
        return false;
    }
    if (strcmp(entry.key, "include") == 0) {
        return read_include(reader, &entry, error);
    }
    if (reader->section == PR_NOT_FOUND) {
        return error_at(error, entry.place, "'%s' stands before any header, such as [report]",
                        entry.key);
    }
    config_add_entry(&reader->config->sections[reader->section], &entry);
    return true;
}

static bool read_lines(Reader *reader, PrError *error)
{
    bool ok = true;
    while (ok && reader->rest.size > 0) {
        PrText line = pr_text_cut(&reader->rest, '\n');
        PrText trimmed = pr_text_trim(line);
        reader->place.line++;
        if (pr_text_starts(trimmed, "[")) {
            ok = read_header(reader, trimmed, error);
        } else if (trimmed.size > 0 && !is_comment(trimmed)) {
            ok = read_entry(reader, line, error);
        }
    }
    return ok;
}

/* Text pasted from a web page has them, and no message could show what is wrong. */
static void replace_no_break_spaces(PrBuffer *content)
{
    size_t kept = 0;
    for (size_t i = 0; i < content->size; i++) {
        bool is_space = pr_text_starts(pr_text_after(buffer_text(content), i), "\u00A0");
        content->data[kept++] = (char)(is_space ? ' ' : content->data[i]);
        i += is_space;
    }
    content->size = kept;
}

/* An included file's first keys join the section that includes it, and that section goes on
 * afterwards. */
static bool read_file(const Reader *outer, const PrFile *file, PrError *error)
{
    Config *config = outer->config;
    if (config->file_count >= MAX_FILES) {
        return error_at(error, outer->place, "more included files than the limit of %d", MAX_FILES);
    }
    config->files = mem_append(config->files, config->file_count, sizeof *config->files);
    config->files[config->file_count++] = file->path;

    PrBuffer content = {0};
    bool ok = input_read_file(file->path, PR_READ_TEXT, MAX_FILE_SIZE, &content, error);
    replace_no_break_spaces(&content);
    Reader reader = *outer;
    reader.depth++;
    reader.folder = text_equal(file->path, file->name) ? pr_path_folder(file->path) : NULL;
    reader.rest = buffer_text(&content);
    reader.place = (Place){intern_string(file->name), 0};
    ok = ok && read_lines(&reader, error);
    buffer_release(&content);
    return ok;
}

bool config_read_file(Config *config, const char *path, const Variables *variables, PrError *error)
{
    Reader top = {
        .config = config, .variables = variables, .is_file = true, .section = PR_NOT_FOUND};
    PathList list = {0};
    bool ok = paths_expand(path, &list, error);
    if (ok && (list.count != 1 || !list.files[0].named)) {
        ok = error_set(error, "%s is not a file; -c takes one config file", path);
    }
    ok = ok && read_file(&top, &list.files[0], error);
    paths_release(&list);
    return ok;
}

bool config_read_text(Config *config, const char *name, PrText text, const Variables *variables,
                      PrError *error)
{
    Reader reader = {.config = config,
                     .variables = variables,
                     .rest = text,
                     .place = {intern_string(name), 0},
                     .section = PR_NOT_FOUND};
    return read_lines(&reader, error);
}
