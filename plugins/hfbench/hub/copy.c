#include "hfbench/hub/copy.h"

#include "hfbench/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MANIFEST_VERSION = 1, MAX_MANIFEST_BYTES = 1 << 30, BLOCK_BYTES = 16 << 10 };

static char *manifest_path(const PrHost *host, const char *folder)
{
    return host->memory->format("%s/manifest", folder);
}

static bool parse_manifest(const PrHost *host, const PrJson *root, Manifest *manifest)
{
    const PrJsonApi *json = host->json;
    if (json->integer(root, "version") != MANIFEST_VERSION ||
        !is_commit(json->text(root, "commit")) || json->member(root, "files") == NULL ||
        !host->parse->time(pr_text_of(json->text(root, "synced_at")), NULL, NULL,
                           &manifest->synced_at)) {
        return false;
    }
    manifest->listing.commit = keep_text(host, json->text(root, "commit"));
    manifest->endpoint_digest = keep_text(host, json->text(root, "endpoint_digest"));
    for (const PrJson *file = json->first(root, "files"); file != NULL; file = file->next) {
        if (!listing_add(host, &manifest->listing, json->text(file, "path"),
                         json->text(file, "checksum"), json->integer(file, "size"))) {
            return false;
        }
    }
    return true;
}

Manifest copy_read_manifest(const PrHost *host, const char *folder)
{
    Manifest manifest = {0};
    char *path = manifest_path(host, folder);
    PrBuffer content = {0};
    PrError unused;
    if (host->input->read_file(path, PR_READ_TEXT, MAX_MANIFEST_BYTES, &content, &unused)) {
        PrJson *root = host->json->parse((PrText){content.data, content.size}, path, &unused);
        if (!parse_manifest(host, root, &manifest)) {
            listing_release(&manifest.listing);
        }
        host->json->release(root);
    }
    free(content.data);
    free(path);
    return manifest;
}

bool copy_write_manifest(const PrHost *host, const char *folder, const Manifest *manifest,
                         PrError *error)
{
    const PrTextApi *text = host->text;
    const Listing *listing = &manifest->listing;
    PrBuffer content = {0};
    text->append_format(
        &content,
        "{\"version\": %d, \"commit\": \"%s\", \"endpoint_digest\": \"%s\", \"synced_at\": \"",
        MANIFEST_VERSION, listing->commit, manifest->endpoint_digest);
    host->parse->append_time(&content, manifest->synced_at, NULL, NULL);
    text->append(&content, pr_text_of("\", \"files\": ["));
    for (size_t i = 0; i < listing->count; i++) {
        const Entry *entry = &listing->entries[i];
        text->append_format(&content, "%s\n{\"checksum\": \"%s\", \"size\": %lld, \"path\": ",
                            i > 0 ? "," : "", entry->checksum, (long long)entry->size);
        text->append_quoted(&content, pr_text_of(entry->path), PR_QUOTE_JSON);
        text->append(&content, pr_text_of("}"));
    }
    text->append(&content, pr_text_of("\n]}\n"));
    char *path = manifest_path(host, folder);
    bool ok =
        host->store->write(path, (PrText){content.data, content.size}, PR_WRITE_DURABLE, error);
    free(path);
    free(content.data);
    return ok;
}

char *copy_file_path(const PrHost *host, const char *folder, const Entry *entry)
{
    return host->memory->format("%s/files/%s", folder, entry->checksum);
}

typedef struct Verification {
    const PrHost *host;
    const char *folder;
    Entry *entries;
} Verification;

/* The host's streams would unpack a compressed file, whose checksum is of the bytes as stored. */
static bool verify_entry(void *context, size_t item, size_t worker, PrError *error)
{
    (void)worker;
    const Verification *verification = context;
    const PrHost *host = verification->host;
    Entry *entry = &verification->entries[item];
    char *path = copy_file_path(host, verification->folder, entry);
    FILE *file = entry->is_held ? NULL : fopen(path, "rbe");
    free(path);
    if (file == NULL) {
        return true;
    }
    PrDigest *digest = entry_start_digest(host, entry, error);
    char block[BLOCK_BYTES];
    size_t size = 0;
    while (digest != NULL && (size = fread(block, 1, sizeof block, file)) > 0) {
        host->store->digest_add(digest, (PrText){block, size});
    }
    fclose(file);
    bool ok = digest != NULL;
    entry->is_held = strcmp(host->store->digest_close(digest).hex, entry->checksum) == 0;
    return ok;
}

bool copy_verify(const PrHost *host, const char *folder, Listing *listing, PrError *error)
{
    Verification verification = {host, folder, listing->entries};
    return host->workers->run(listing->count, verify_entry, NULL, &verification, error);
}

bool copy_prune(const PrHost *host, const char *folder, const Listing *listing, PrError *error)
{
    PrDict *needed = host->dict->create();
    for (size_t i = 0; i < listing->count; i++) {
        host->dict->add(needed, pr_text_of(listing->entries[i].checksum));
    }
    char *path = host->memory->format("%s/files", folder);
    PrEntry *files = NULL;
    size_t count = 0;
    bool ok = access(path, F_OK) != 0 || host->input->list_folder(path, &files, &count, error);
    for (size_t i = 0; ok && i < count; i++) {
        if (host->dict->find(needed, pr_text_of(files[i].name)) == PR_NOT_FOUND) {
            ok = host->store->remove_tree(files[i].path, error);
        }
    }
    free(files);
    free(path);
    host->dict->destroy(needed);
    return ok;
}
