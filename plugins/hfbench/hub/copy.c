#include "hfbench/hub/copy.h"

#include "hfbench/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MANIFEST_VERSION = 1, MAX_MANIFEST_BYTES = 1 << 30, BLOCK_BYTES = 16 << 10 };

static char *manifest_path(const char *folder)
{
    return pr_format("%s/manifest", folder);
}

static bool parse_manifest(const PrJson *root, Manifest *manifest)
{
    if (pr_json_integer(root, "version") != MANIFEST_VERSION ||
        !is_commit(pr_json_text(root, "commit")) || pr_json_member(root, "files") == NULL ||
        !pr_parse_time(pr_text_of(pr_json_text(root, "synced_at")), NULL, NULL,
                       &manifest->synced_at)) {
        return false;
    }
    manifest->listing.commit = keep_text(pr_json_text(root, "commit"));
    manifest->endpoint_digest = keep_text(pr_json_text(root, "endpoint_digest"));
    for (const PrJson *file = pr_json_first(root, "files"); file != NULL; file = file->next) {
        if (!listing_add(&manifest->listing, pr_json_text(file, "path"),
                         pr_json_text(file, "checksum"), pr_json_integer(file, "size"))) {
            return false;
        }
    }
    return true;
}

Manifest copy_read_manifest(const char *folder)
{
    Manifest manifest = {0};
    char *path = manifest_path(folder);
    PrBuffer content = {0};
    PrError unused;
    if (pr_read_file(path, PR_READ_TEXT, MAX_MANIFEST_BYTES, &content, &unused)) {
        PrJson *root = pr_json_parse((PrText){content.data, content.size}, path, &unused);
        if (!parse_manifest(root, &manifest)) {
            listing_release(&manifest.listing);
        }
        pr_json_release(root);
    }
    free(content.data);
    free(path);
    return manifest;
}

bool copy_write_manifest(const char *folder, const Manifest *manifest, PrError *error)
{
    const Listing *listing = &manifest->listing;
    PrBuffer content = {0};
    pr_append_format(
        &content,
        "{\"version\": %d, \"commit\": \"%s\", \"endpoint_digest\": \"%s\", \"synced_at\": \"",
        MANIFEST_VERSION, listing->commit, manifest->endpoint_digest);
    pr_append_time(&content, manifest->synced_at, NULL, NULL);
    pr_append(&content, pr_text_of("\", \"files\": ["));
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        pr_append_format(&content,
                         "%s\n{\"checksum\": \"%s\", \"size\": %lld, \"path\": ", i > 0 ? "," : "",
                         entry->checksum, (long long)entry->size);
        pr_append_quoted(&content, pr_text_of(entry->path), PR_QUOTE_JSON);
        pr_append(&content, pr_text_of("}"));
    }
    pr_append(&content, pr_text_of("\n]}\n"));
    char *path = manifest_path(folder);
    bool ok = pr_write_file(path, (PrText){content.data, content.size}, PR_WRITE_DURABLE, error);
    free(path);
    free(content.data);
    return ok;
}

char *copy_file_path(const char *folder, const Entry *entry)
{
    return pr_format("%s/files/%s", folder, entry->checksum);
}

typedef struct Verification {
    const char *folder;
    Entry *entries;
} Verification;

/* The host's streams would unpack a compressed file, whose checksum is of the bytes as stored. */
static bool verify_entry(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Verification *verification = context;
    Entry *entry = &verification->entries[item];
    char *path = copy_file_path(verification->folder, entry);
    FILE *file = entry->is_held ? NULL : fopen(path, "rbe");
    free(path);
    if (file == NULL) {
        return true;
    }
    PrDigest *digest = entry_start_digest(entry, error);
    char block[BLOCK_BYTES];
    size_t size = 0;
    while (digest != NULL && (size = fread(block, 1, sizeof block, file)) > 0) {
        pr_digest_add(digest, (PrText){block, size});
    }
    fclose(file);
    bool ok = digest != NULL;
    entry->is_held = strcmp(pr_digest_close(digest).hex, entry->checksum) == 0;
    return ok;
}

bool copy_verify(const char *folder, Listing *listing, PrError *error)
{
    Verification verification = {folder, listing->entries};
    return pr_workers_run(listing->count, verify_entry, NULL, &verification, error);
}

bool copy_prune(const char *folder, const Listing *listing, PrError *error)
{
    PrDict *needed = pr_dict_create();
    for (size_t i = 0; i < listing->count; i++) {
        pr_dict_add(needed, pr_text_of(listing->entries[i].checksum));
    }
    char *path = pr_format("%s/files", folder);
    PrEntry *files = NULL;
    size_t count = 0;
    bool ok = access(path, F_OK) != 0 || pr_list_folder(path, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        if (pr_dict_find(needed, pr_text_of(files[i].name)) == PR_NOT_FOUND) {
            ok = pr_remove_tree(files[i].path, error);
        }
    }
    free(files);
    free(path);
    pr_dict_destroy(needed);
    return ok;
}
