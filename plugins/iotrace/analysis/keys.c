#include "iotrace/analysis/keys.h"

#include <inttypes.h>

const char *key_kind_name(KeyKind kind)
{
    static const char *const NAMES[] = {"file_name", "proc_name",    "time_range",
                                        "app_name",  "node_name",    "rank",
                                        "file_dir",  "file_pattern", "mount"};
    return NAMES[kind];
}

const char *key_kind_noun(KeyKind kind)
{
    static const char *const NOUNS[] = {"file", "process", "period",       "application", "node",
                                        "rank", "folder",  "file pattern", "mount"};
    return NOUNS[kind];
}

static PrText folder_of(PrText path)
{
    const char *slash = path.size > 0 ? memrchr(path.data, '/', path.size) : NULL;
    if (slash == NULL) {
        return pr_text_of(".");
    }
    return (PrText){path.data, slash > path.data ? (size_t)(slash - path.data) : 1};
}

/* `path` must end in NUL. */
static PrText pattern_of(PrText path, PrBuffer *scratch)
{
    scratch->size = 0;
    for (const char *at = path.data; *at != '\0';) {
        size_t others = strcspn(at, DIGITS);
        size_t digits = strspn(at + others, DIGITS);
        pr_append(scratch, (PrText){at, others});
        pr_append(scratch, pr_text_of(digits > 0 ? "[0-9]" : ""));
        at += others + digits;
    }
    return (PrText){scratch->data, scratch->size};
}

static PrText top_folders_of(PrText path)
{
    PrText folder = folder_of(path);
    PrText rest = pr_text_after(folder, 1);
    pr_text_cut(&rest, '/');
    if (rest.size == 0) {
        return folder;
    }
    PrText second = pr_text_cut(&rest, '/');
    return (PrText){folder.data, (size_t)(second.data - folder.data) + second.size};
}

static PrText mount_of(const Run *run, PrText path)
{
    if (!pr_text_starts(path, "/")) {
        return pr_text_of(UNKNOWN_MOUNT);
    }
    if (pr_dict_count(run->mount_points) == 0) {
        return top_folders_of(path);
    }
    while (pr_dict_find(run->mount_points, path) == PR_NOT_FOUND) {
        if (path.size == 1) {
            return pr_text_of(UNKNOWN_MOUNT);
        }
        path = folder_of(path);
    }
    return path;
}

static PrText shared_part(const Run *run, KeyKind kind, uint32_t id, PrBuffer *scratch)
{
    switch (kind) {
    case KEY_APP:
        return pr_text_of(run->processes[id].app);
    case KEY_NODE:
        return pr_text_of(run->processes[id].host);
    case KEY_RANK:
        return pr_text_of(run->processes[id].rank);
    case KEY_FOLDER:
        return folder_of(run_file_name(run, id));
    case KEY_PATTERN:
        return pattern_of(run_file_name(run, id), scratch);
    default:
        return mount_of(run, run_file_name(run, id));
    }
}

Keys keys_make(const Run *run, KeyKind kind)
{
    Keys keys = {.run = run, .kind = kind, .dimension = (Dimension)kind};
    if (kind <= KEY_PERIOD) {
        keys.count = run_id_count(run, keys.dimension);
        return keys;
    }
    keys.dimension = kind <= KEY_RANK ? BY_PROCESS : BY_FILE;
    size_t id_count = run_id_count(run, keys.dimension);
    keys.of_id = pr_allocate(id_count, sizeof *keys.of_id);
    keys.names = pr_dict_create();
    PrBuffer scratch = {0};
    for (uint32_t id = 0; id < id_count; id++) {
        keys.of_id[id] = (uint32_t)pr_dict_add(keys.names, shared_part(run, kind, id, &scratch));
    }
    free(scratch.data);
    keys.count = pr_dict_count(keys.names);
    return keys;
}

void keys_release(Keys *keys)
{
    pr_dict_destroy(keys->names);
    free(keys->of_id);
}

const char *keys_name(const Keys *keys, uint32_t key)
{
    const Run *run = keys->run;
    switch (keys->kind) {
    case KEY_FILE:
        return pr_intern(run_file_name(run, key));
    case KEY_PROCESS:
        return run_process_name(run, key);
    case KEY_PERIOD:
        return pr_intern_format("%" PRId64, run->periods[key]);
    default:
        return pr_intern(pr_dict_key(keys->names, key));
    }
}
