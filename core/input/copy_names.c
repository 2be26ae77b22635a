#include "input/copy_names.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "input/archive.h"
#include <perfreport/kit.h>
#include <perfreport/kit/file_names.h>

#include <glib.h>

enum { SHORTEST_HASH = 7 };

static const char CALENDAR[] =
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "jan feb mar apr may jun jul aug sep oct nov dec january february march april june july august "
    "september october november december";

/* These tell a file's place among others, which may have come out the same. */
static const char ORDER_WORDS[] = "old new prev previous current final today yesterday";
static const char BACKUP_WORDS[] = "backup backups bak copy copies mirror";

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

/* The path without times and extensions, with one blank after each word. */
static const char *words_of(const char *path, PrBuffer *words)
{
    static const char BREAKS[] = "-_./ ()~";
    const char *at = pr_name_without_times(path, NULL);
    const char *name = pr_path_name(at);
    buffer_clear(words);
    while (*at != '\0' && !(at > name && at[0] == '.' && g_ascii_isalpha(at[1]))) {
        size_t size = strcspn(at, BREAKS);
        if (size > 0) {
            buffer_append(words, (PrText){at, size});
            buffer_add(words, " ");
        }
        at += size > 0 ? size : 1;
    }
    return intern_path(buffer_text(words));
}

CopyName copy_name_of(const char *path)
{
    PrBuffer scratch = {0};
    const char *folder = folder_of(path);
    CopyName name = {path,
                     intern_path(copy_names_shape(path, &scratch)),
                     .series = pr_path_series(path),
                     .name_series = pr_path_series(pr_path_name(path)),
                     .folder_series = pr_path_series(folder),
                     .is_member = strlen(folder) < (size_t)(pr_path_name(path) - path)};
    name.words = words_of(path, &scratch);
    for (PrText rest = pr_text_of(words_of(folder, &scratch)); rest.size > 0;) {
        name.is_in_backup |= pr_word_is_among(pr_text_cut(&rest, ' '), BACKUP_WORDS);
    }
    buffer_release(&scratch);
    return name;
}

/* Whether the words of `copy` are those of `original`, with others among them that give no order.
 */
static bool adds_to(const CopyName *copy, const CopyName *original)
{
    PrText wanted = pr_text_of(original->words);
    for (PrText rest = pr_text_of(copy->words); rest.size > 0;) {
        PrText word = pr_text_cut(&rest, ' ');
        PrText after = wanted;
        if (pr_text_equal(word, pr_text_cut(&after, ' '))) {
            wanted = after;
        } else if (!copy->is_member && pr_word_is_among(word, ORDER_WORDS)) {
            return false;
        }
    }
    return wanted.size == 0;
}

bool copy_names_mark_a_copy(const CopyName *a, const CopyName *b)
{
    /* backup/x.csv of logs/x.csv */
    if (a->is_in_backup && !b->is_in_backup && a->name_series == b->name_series &&
        g_str_has_prefix(b->folder_series, a->folder_series)) {
        return true;
    }
    bool is_one_series = a->is_member && b->is_member ? a->series == b->series
                                                      : a->name_series == b->name_series &&
                                                            a->folder_series == b->folder_series;
    return is_one_series && (adds_to(a, b) || adds_to(b, a));
}
