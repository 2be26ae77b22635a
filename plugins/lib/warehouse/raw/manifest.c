#include "lib/warehouse/raw/manifest.h"

#include "lib/warehouse/document.h"
#include "lib/warehouse/raw/classes.h"
#include "lib/warehouse/store/walk.h"

#include <stdlib.h>

enum { MAX_FILES = 100000, MAX_PATH = 700, FOLDER_DIGITS = 16 };

static void add_file(Manifest *manifest, Artifact file)
{
    manifest->files = pr_array_append(manifest->files, manifest->count, sizeof file);
    manifest->files[manifest->count++] = file;
}

static bool is_fit_path(const char *path)
{
    PrText text = pr_text_of(path);
    return text.size <= MAX_PATH && pr_stays_inside(text) && same(pr_intern(text), path);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const Artifact *)a)->path, ((const Artifact *)b)->path);
}

static bool write_text(Context *context, Manifest *manifest)
{
    PrJsonWriter json = document_begin();
    pr_json_put_text(&json, "run_id", manifest->run.id);
    pr_json_open(&json, "files", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < manifest->count; i++) {
        const Artifact *file = &manifest->files[i];
        pr_json_open(&json, NULL, '{', PR_JSON_ONE_LINE);
        pr_json_put_text(&json, "path", file->path);
        pr_json_put_text(&json, "class", file->class);
        pr_json_put_integer(&json, "size", file->size);
        pr_json_put_text(&json, "sha256", file->hex);
        pr_json_close(&json, '}');
    }
    pr_json_close(&json, ']');
    manifest->text = document_end(context, &json);
    manifest->run.digest = digest_text(context, manifest->text);
    return manifest->run.digest != NULL;
}

static bool add_local_file(Context *context, const char *folder, const char *path,
                           Manifest *manifest)
{
    Artifact file = {path, .local = pr_keep_format(context->source, "%s/%s", folder, path)};
    if (!is_fit_path(path)) {
        return pr_fail(context->error,
                       "%s: a stored path must be UTF-8 of up to %d bytes, without control "
                       "codes or backslashes; rename it",
                       file.local, MAX_PATH);
    }
    file.class = artifact_class(context, path);
    file.readers = manifest->readers;
    for (const char *part = path; part != NULL; part = pr_path_folder(part)) {
        file.readers = readers_common(file.readers, readers_of(pr_path_join(folder, part)));
    }
    file.hex = hash_file(context, file.local, &file.size);
    add_file(manifest, file);
    return file.hex != NULL;
}

bool manifest_of_folder(Context *context, const char *run_id, const char *folder,
                        Manifest *manifest)
{
    *manifest = (Manifest){.run = {.id = run_id}, .readers = readers_of(folder)};
    Listing files = {0};
    Names others = {0};
    bool ok = walk_folder(context, folder, "", &files, &others);
    for (size_t i = 0; i < others.count; i++) {
        pr_note(context->source, PR_WARNING, NULL, 0,
                "%s/%s is a link or a device, and is not stored", folder, others.items[i]);
    }
    if (ok && (files.count == 0 || files.count > MAX_FILES)) {
        ok = pr_fail(context->error, "%s has %s; a run has from 1 to %d", folder,
                     pr_counted((int64_t)files.count, "file"), MAX_FILES);
    }
    for (size_t i = 0; ok && i < files.count; i++) {
        ok = add_local_file(context, folder, files.items[i].key, manifest);
    }
    if (ok && manifest->count > 1) {
        qsort(manifest->files, manifest->count, sizeof *manifest->files, compare_paths);
    }
    free(files.items);
    free(others.items);
    return ok && write_text(context, manifest);
}

static bool read_files(Context *context, const PrJson *root, Manifest *manifest)
{
    for (const PrJson *item = pr_json_first(root, "files"); item != NULL; item = item->next) {
        Artifact file = {pr_keep(context->source, pr_text_of(pr_json_text(item, "path"))),
                         pr_keep(context->source, pr_text_of(pr_json_text(item, "class"))),
                         pr_json_integer(item, "size"),
                         .hex = pr_keep(context->source, pr_text_of(pr_json_text(item, "sha256")))};
        if (!is_fit_path(file.path) || !is_hex(pr_text_of(file.hex)) || file.size < 0 ||
            file.size > INT64_MAX / MAX_FILES || manifest->count == MAX_FILES) {
            return false;
        }
        add_file(manifest, file);
    }
    return manifest->count > 0 && same(pr_json_text(root, "run_id"), manifest->run.id);
}

bool manifest_load(const Warehouse *warehouse, const char *run_id, Manifest *manifest)
{
    Context *context = warehouse->context;
    const char *key = raw_key(warehouse, run_id, MANIFEST_NAME);
    const char *place = store_place(warehouse->store, key);
    *manifest = (Manifest){.run = {.id = run_id}};
    bool ok = store_get_text(warehouse->store, key, &manifest->text);
    if (manifest->text == NULL) {
        return ok;
    }
    manifest->run.digest = digest_text(context, manifest->text);
    PrJson *root = document_parse(context, manifest->text, place);
    ok = root != NULL && manifest->run.digest != NULL &&
         (read_files(context, root, manifest) ||
          pr_fail(context->error, "%s is not a manifest of the run %s", place, run_id));
    pr_json_release(root);
    return ok;
}

const char *manifest_folder(const Warehouse *warehouse, const Manifest *manifest)
{
    const char *hex = manifest->run.digest + strlen(DIGEST_PREFIX);
    return raw_key(warehouse, manifest->run.id,
                   pr_keep_format(warehouse->context->source, "%.*s/", FOLDER_DIGITS, hex));
}

const char *artifact_key(const Warehouse *warehouse, const Manifest *manifest, size_t index)
{
    return pr_keep_format(warehouse->context->source, "%s%s", manifest_folder(warehouse, manifest),
                          manifest->files[index].path);
}

int64_t manifest_bytes(const Manifest *manifest)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        bytes += manifest->files[i].size;
    }
    return bytes;
}

static bool has_class(const Manifest *manifest, const char *class)
{
    for (size_t i = 0; i < manifest->count; i++) {
        PrText rest = pr_text_of(manifest->files[i].path);
        bool is_in_folder = pr_text_is(pr_text_cut(&rest, '/'), class) && rest.size > 0;
        if (is_in_folder || same(manifest->files[i].class, class)) {
            return true;
        }
    }
    return false;
}

const char *manifest_missing(Context *context, const Manifest *manifest, Names required)
{
    Names missing = {0};
    for (size_t i = 0; i < required.count; i++) {
        if (!has_class(manifest, required.items[i])) {
            names_add(&missing, required.items[i]);
        }
    }
    const char *text = missing.count > 0 ? names_join(context, missing) : NULL;
    free(missing.items);
    return text;
}

const Artifact *manifest_find(const Manifest *manifest, const char *path)
{
    return bsearch(&(Artifact){.path = path}, manifest->files, manifest->count, sizeof(Artifact),
                   compare_paths);
}

const char *manifest_difference(Context *context, const Manifest *stored, const Manifest *offered)
{
    for (size_t i = 0; i < stored->count || i < offered->count; i++) {
        if (i == stored->count ||
            (i < offered->count && strcmp(offered->files[i].path, stored->files[i].path) < 0)) {
            return pr_keep_format(context->source, "%s is new", offered->files[i].path);
        }
        if (i == offered->count || !same(offered->files[i].path, stored->files[i].path)) {
            return pr_keep_format(context->source, "%s is missing", stored->files[i].path);
        }
        if (!same(offered->files[i].hex, stored->files[i].hex)) {
            return pr_keep_format(context->source, "%s differs", stored->files[i].path);
        }
    }
    return NULL;
}
