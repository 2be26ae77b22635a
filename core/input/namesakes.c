#include "input/namesakes.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/memory.h"

#include <glib.h>

/* Removes the last component of *path, and returns it. */
static PrText cut_last(PrText *path)
{
    const char *slash = memrchr(path->data, '/', path->size);
    PrText last = slash != NULL ? pr_text_after(*path, (size_t)(slash - path->data) + 1) : *path;
    path->size = slash != NULL ? (size_t)(slash - path->data) : 0;
    return last;
}

/* "llama-3.1" of "llama-3.1.json.gz", and "jobs" of "jobs (1).csv". */
static PrText bare_name(PrText name)
{
    for (size_t i = 1; i + 1 < name.size; i++) {
        if (name.data[i] == ' ' || (name.data[i] == '.' && g_ascii_isalpha(name.data[i + 1]))) {
            return (PrText){name.data, i};
        }
    }
    return name;
}

/* The bare name, with the name of the folder that is `levels` above the file. */
static PrText key_of(const PrFile *file, int levels, PrBuffer *key)
{
    PrText path = pr_text_of(file->name);
    buffer_clear(key);
    buffer_append(key, bare_name(cut_last(&path)));
    buffer_add_char(key, '/');
    while (--levels > 0) {
        cut_last(&path);
    }
    buffer_append(key, cut_last(&path));
    return buffer_text(key);
}

bool *namesakes_find(const PrFile *files, size_t count)
{
    bool *has_namesake = mem_allocate(count, sizeof *has_namesake);
    size_t *first_with_key = mem_allocate(count, sizeof *first_with_key);
    PrDict *keys = dict_create();
    PrBuffer key = {0};
    for (size_t i = 0; i < count; i++) {
        size_t known = dict_count(keys);
        size_t number = dict_add(keys, key_of(&files[i], 1, &key));
        if (number == known) {
            first_with_key[number] = i;
        } else {
            has_namesake[i] = has_namesake[first_with_key[number]] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t number = dict_find(keys, key_of(&files[i], 2, &key));
        if (number != PR_NOT_FOUND && first_with_key[number] != i) {
            has_namesake[i] = has_namesake[first_with_key[number]] = true;
        }
    }
    buffer_release(&key);
    dict_destroy(keys);
    free(first_with_key);
    return has_namesake;
}
