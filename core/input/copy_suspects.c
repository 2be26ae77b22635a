#include "input/copy_suspects.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/intern.h"
#include "base/memory.h"
#include "input/copy_names.h"
#include <perfreport/kit.h>
#include <perfreport/kit/file_names.h>

#include <glib.h>

/* What all paths of one shape have in common, worked out once for thousands. Texts are interned. */
typedef struct Shape {
    const char *name;        /* the shape of the last component */
    const char *name_series; /* the same without the marks of a copy */
    const char *undated;     /* the shape of the whole path without those marks, and dates */
    size_t folder_words;     /* those of the folders that are no such mark */
    bool is_in_backup;       /* some are such a mark */
    bool is_dated;
    bool is_numbered; /* below the folder that holds all the files */
} Shape;

typedef struct Search {
    const PrFile *files;
    size_t count;
    Shape *shapes;
    size_t *shape_of; /* for each file */
    bool *is_suspect;
} Search;

/* Writes the key of the file's group, and returns its kind. A group of several kinds is suspect. */
typedef uintptr_t (*Grouping)(const PrFile *file, const Shape *shape, PrBuffer *key);

static void add_word(PrBuffer *key, uintptr_t word)
{
    buffer_append(key, (PrText){(const char *)&word, sizeof word});
}

/* gpu-5.csv and another.csv */
static uintptr_t by_size(const PrFile *file, const Shape *shape, PrBuffer *key)
{
    add_word(key, (uintptr_t)file->size);
    return (uintptr_t)shape->name;
}

/* logs/gpu-5.csv and sent/gpu-5.csv */
static uintptr_t by_size_and_name(const PrFile *file, const Shape *shape, PrBuffer *key)
{
    add_word(key, (uintptr_t)file->size);
    buffer_add(key, pr_path_name(file->name));
    return (uintptr_t)shape;
}

/* gpu-5.csv, gpu-5.csv.1.gz and backup/gpu-5.csv, but not east/gpu-5.csv and west/gpu-5.csv */
static uintptr_t by_plain_name(const PrFile *file, const Shape *shape, PrBuffer *key)
{
    const char *name = pr_path_name(file->name);
    add_word(key, (uintptr_t)shape->name_series);
    for (const char *at = name; *at != '\0' && !(at[0] == '.' && g_ascii_isalpha(at[1]));) {
        PrText number = {at, copy_names_number_length(name, at)};
        buffer_append(key, number);
        at += number.size > 0 ? number.size : 1;
    }
    return (uintptr_t)shape->name * UINT8_MAX + shape->folder_words * 2 + shape->is_in_backup;
}

/* jobs.csv and jobs-2026-03-02.csv */
static uintptr_t by_undated_name(const PrFile *file, const Shape *shape, PrBuffer *key)
{
    (void)file;
    add_word(key, (uintptr_t)shape->undated);
    return shape->is_dated;
}

/* jobs.csv and first-half.csv.gz */
static uintptr_t by_lack_of_numbers(const PrFile *file, const Shape *shape, PrBuffer *key)
{
    (void)file;
    add_word(key, shape->is_numbered ? (uintptr_t)shape : 0);
    return (uintptr_t)shape;
}

static void suspect_mixed_groups(const Search *search, Grouping grouping)
{
    PrDict *keys = dict_create();
    PrBuffer key = {0};
    size_t *group_of = mem_allocate(search->count, sizeof *group_of);
    uintptr_t *kinds = mem_allocate(search->count, sizeof *kinds);
    bool *is_mixed = mem_allocate(search->count, sizeof *is_mixed);
    for (size_t i = 0; i < search->count; i++) {
        buffer_clear(&key);
        uintptr_t kind = grouping(&search->files[i], &search->shapes[search->shape_of[i]], &key);
        size_t known = dict_count(keys);
        size_t group = group_of[i] = dict_add(keys, buffer_text(&key));
        is_mixed[group] |= group < known && kinds[group] != kind;
        kinds[group] = kind;
    }
    for (size_t i = 0; i < search->count; i++) {
        search->is_suspect[i] |= is_mixed[group_of[i]];
    }
    free(is_mixed);
    free(kinds);
    free(group_of);
    buffer_release(&key);
    dict_destroy(keys);
}

static const char *shape_of(const char *name, PrBuffer *scratch)
{
    return intern_path(copy_names_shape(name, scratch));
}

static size_t count_words(const char *text)
{
    static const char BREAKS[] = "-_./ ()~";
    size_t count = 0;
    for (; *(text += strspn(text, BREAKS)) != '\0'; text += strcspn(text, BREAKS)) {
        count++;
    }
    return count;
}

static Shape describe(const char *path, size_t root_size, PrBuffer *scratch)
{
    const char *name = pr_path_name(path);
    const char *date = NULL;
    pr_name_without_times(name, &date);
    Shape shape = {.name = shape_of(name, scratch),
                   .undated = shape_of(pr_path_series(path), scratch),
                   .is_dated = date != NULL};
    shape.name_series = pr_path_series(shape.name);
    const char *folder = intern_path((PrText){path + root_size, (size_t)(name - path) - root_size});
    shape.folder_words = count_words(pr_path_series(folder));
    shape.is_in_backup = count_words(pr_name_without_times(folder, NULL)) > shape.folder_words;
    for (const char *at = path + root_size; *at != '\0'; at++) {
        shape.is_numbered |= copy_names_number_length(path, at) > 0;
    }
    return shape;
}

/* Of the deepest folder that holds them all, with its slash. */
static size_t measure_root(const PrFile *files, size_t count)
{
    const char *first = files[0].name;
    size_t size = (size_t)(pr_path_name(first) - first);
    for (size_t i = 1; i < count; i++) {
        while (size > 0 && (first[size - 1] != '/' || strncmp(first, files[i].name, size) != 0)) {
            size--;
        }
    }
    return size;
}

/* Returns how many there are. */
static size_t find_shapes(Search *search)
{
    size_t root_size = measure_root(search->files, search->count);
    PrDict *shapes = dict_create();
    PrBuffer scratch = {0};
    size_t count = 0;
    for (size_t i = 0; i < search->count; i++) {
        const char *path = search->files[i].name;
        search->shape_of[i] = dict_add(shapes, copy_names_shape(path + root_size, &scratch));
        if (search->shape_of[i] == count) {
            search->shapes = mem_append(search->shapes, count, sizeof *search->shapes);
            search->shapes[count++] = describe(path, root_size, &scratch);
        }
    }
    buffer_release(&scratch);
    dict_destroy(shapes);
    return count;
}

bool *copy_suspects_find(const PrFile *files, size_t count)
{
    static const Grouping GROUPINGS[] = {by_size, by_size_and_name, by_plain_name, by_undated_name,
                                         by_lack_of_numbers};
    Search search = {files, count, .shape_of = mem_allocate(count, sizeof(size_t)),
                     .is_suspect = mem_allocate(count, sizeof(bool))};
    size_t shape_count = count > 1 ? find_shapes(&search) : count;
    for (size_t i = 0; shape_count > 1 && i < PR_COUNT(GROUPINGS); i++) {
        suspect_mixed_groups(&search, GROUPINGS[i]);
    }
    free(search.shapes);
    free(search.shape_of);
    return search.is_suspect;
}
