#include "input/copy_names.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "input/archive.h"
#include <perfreport/kit.h>
#include <perfreport/kit/file_names.h>

#include <glib.h>

enum { SHORTEST_HASH = 7, SHORTEST_SHARED_START = 4 };

static const char CALENDAR[] =
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august "
    "september october november december";

static size_t hexadecimal_word_length(const char *word)
{
    size_t length = 0;
    bool has_digit = false;
    for (; g_ascii_isxdigit(word[length]); length++) {
        has_digit |= pr_is_digit(word[length]);
    }
    return !g_ascii_isalpha(word[length]) && (has_digit || length >= SHORTEST_HASH) ? length : 0;
}

size_t copy_names_number_length(const char *name, const char *at)
{
    int before = at > name ? at[-1] : '/';
    if (before == '(' || pr_is_digit((char)before)) {
        return 0;
    }
    size_t length = g_ascii_isalpha(before) ? 0 : hexadecimal_word_length(at);
    return length > 0 || !pr_is_digit(*at) ? length : strspn(at, "0123456789");
}

PrText copy_names_shape(const char *name, PrBuffer *shape)
{
    buffer_clear(shape);
    char *room = buffer_room(shape, strlen(name));
    size_t size = 0;
    for (const char *at = name; *at != '\0';) {
        size_t length = copy_names_number_length(name, at);
        room[size++] = *(length > 0 ? "0" : at);
        at += length > 0 ? length : 1;
    }
    buffer_advance(shape, size);
    return buffer_text(shape);
}

/* Whether the word that `at` lies in, or ends, is a weekday or a month. */
static bool is_in_calendar_word(const char *name, const char *at)
{
    while (at > name && g_ascii_isalpha(at[-1])) {
        at--;
    }
    PrText word = {at, 0};
    while (g_ascii_isalpha(at[word.size])) {
        word.size++;
    }
    return word.size > 0 && pr_word_is_among(word, CALENDAR);
}

/* Each text ends at a slash, or where it ends. */
static bool first_differ_in_a_number(const char *a, const char *b)
{
    for (size_t i = 0; a[i] != '\0' && a[i] != '/';) {
        PrText one = {a + i, copy_names_number_length(a, a + i)};
        PrText other = {b + i, copy_names_number_length(b, b + i)};
        if (one.size > 0 && other.size > 0 && !pr_text_equal(one, other)) {
            return true;
        }
        if (a[i] != b[i]) {
            return is_in_calendar_word(a, a + i) && is_in_calendar_word(b, b + i);
        }
        i += one.size > 0 && other.size > 0 ? one.size : 1;
    }
    return false;
}

/* Removes the last component of *path, and returns where it starts. */
static const char *cut_last(PrText *path)
{
    const char *slash = memrchr(path->data, '/', path->size);
    path->size = slash != NULL ? (size_t)(slash - path->data) : 0;
    return slash != NULL ? slash + 1 : path->data;
}

bool copy_names_are_numbered_apart(const CopyName *a, const CopyName *b)
{
    if (a->shape == b->shape) {
        return true;
    }
    PrText one = pr_text_of(a->path);
    PrText other = pr_text_of(b->path);
    while (one.size > 0 && other.size > 0) {
        if (first_differ_in_a_number(cut_last(&one), cut_last(&other))) {
            return true;
        }
    }
    return false;
}

static const char *folder_of(const char *name)
{
    for (const char *slash = strchr(name, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        const char *above = intern_path((PrText){name, (size_t)(slash - name)});
        if (archive_is_named_so(above)) {
            name = above;
            break;
        }
    }
    return intern_path((PrText){name, (size_t)(pr_path_name(name) - name)});
}

CopyName copy_name_of(const char *path)
{
    PrBuffer shape = {0};
    const char *folder = folder_of(path);
    CopyName name = {path,
                     intern_path(copy_names_shape(path, &shape)),
                     pr_path_series(path),
                     pr_path_series(pr_path_name(path)),
                     pr_path_series(folder),
                     .is_member = strlen(folder) < (size_t)(pr_path_name(path) - path)};
    buffer_release(&shape);
    for (const char *at = name.series; *at != '\0'; at++) {
        name.word_count += *at == ' ';
    }
    return name;
}

bool copy_names_mark_a_copy(const CopyName *a, const CopyName *b)
{
    if (a->is_member && b->is_member) {
        return a->series == b->series;
    }
    return a->name_series == b->name_series &&
           (g_str_has_prefix(a->folder_series, b->folder_series) ||
            g_str_has_prefix(b->folder_series, a->folder_series));
}

/* In a series, each word is followed by a blank. */
static size_t shared_first_words(PrText a, PrText b)
{
    size_t shared = 0;
    for (size_t i = 0; i < a.size && i < b.size && a.data[i] == b.data[i]; i++) {
        shared = a.data[i] == ' ' ? i + 1 : shared;
    }
    return shared;
}

static PrText last_word(PrText words)
{
    const char *blank = memrchr(words.data, ' ', words.size - 1);
    return blank != NULL ? pr_text_after(words, (size_t)(blank + 1 - words.data)) : words;
}

static bool drop_shared_last_word(PrText *a, PrText *b)
{
    if (a->size == 0 || b->size == 0 || !pr_text_equal(last_word(*a), last_word(*b))) {
        return false;
    }
    size_t size = last_word(*a).size;
    a->size -= size;
    b->size -= size;
    return true;
}

bool copy_names_are_siblings(const CopyName *a, const CopyName *b)
{
    size_t first = shared_first_words(pr_text_of(a->series), pr_text_of(b->series));
    PrText one = pr_text_of(a->series + first);
    PrText other = pr_text_of(b->series + first);
    bool share = first > strlen(a->series) - strlen(a->name_series) ||
                 strncmp(one.data, other.data, SHORTEST_SHARED_START) == 0;
    while (drop_shared_last_word(&one, &other)) {
        share = true;
    }
    return share && one.size > 0 && other.size > 0;
}
