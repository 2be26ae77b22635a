#include "lib/warehouse/raw/checksums.h"

#include "lib/warehouse/raw/classes.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { LIST_LIMIT = 256 << 20 };

typedef struct Audit {
    Context *context;
    const Manifest *manifest;
    const Artifact *list; /* the one being read */
    PrDict *absent;
    Discrepancies found;
} Audit;

/* A listed path starts from the list's folder, or from the run's. But the list of a folder within
 * the run, such as a baseline's, says nothing of files outside it. */
static const Artifact *find_listed(const Audit *audit, const char *path)
{
    const char *folder = pr_path_folder(audit->list->path);
    const char *inside = folder != NULL ? pr_path_join(folder, path) : path;
    const Artifact *file = manifest_find(audit->manifest, inside);
    bool starts_at_run =
        folder != NULL && (same(folder, "manifests") ||
                           pr_text_starts(pr_text_of(path), pr_intern_format("%s/", folder)));
    return file == NULL && starts_at_run ? manifest_find(audit->manifest, path) : file;
}

/* `digest` may be empty. */
static void check_entry(Audit *audit, PrText written, PrText digest)
{
    PrSource *source = audit->context->source;
    const char *path =
        pr_keep(source, pr_text_after(written, pr_text_starts(written, "./") ? strlen("./") : 0));
    digest =
        pr_text_after(digest, pr_text_starts(digest, DIGEST_PREFIX) ? strlen(DIGEST_PREFIX) : 0);
    const Artifact *file = find_listed(audit, path);
    size_t known = audit->found.absent.count;
    if (file == NULL) {
        if (path[0] != '\0' && pr_dict_add(audit->absent, pr_text_of(path)) == known) {
            names_add(&audit->found.absent, path);
        }
    } else if (digest.size == HEX_LENGTH && file != audit->list &&
               !pr_text_equal_any_case(digest, pr_text_of(file->hex)) &&
               audit->found.contradiction == NULL) {
        audit->found.contradiction =
            pr_keep_format(source, "%s has the SHA-256 %s, but the run's own %s says %.*s",
                           file->path, file->hex, audit->list->path, HEX_LENGTH, digest.data);
    }
}

/* Paths, objects with "path" and "sha256", or a map from a path to either form of its digest. */
static void check_items(Audit *audit, const PrJson *first)
{
    for (const PrJson *item = first; item != NULL; item = item->next) {
        const char *path = item->key != NULL ? item->key : item->text;
        const char *digest = item->key != NULL ? item->text : NULL;
        check_entry(audit, pr_text_of(path != NULL ? path : pr_json_text(item, "path")),
                    pr_text_of(digest != NULL ? digest : pr_json_text(item, "sha256")));
    }
}

static bool check_json(Audit *audit, PrText text, PrError *error)
{
    PrJson *root = pr_json_parse(text, audit->list->path, error);
    check_items(audit, pr_json_first(root, "files"));
    check_items(audit, pr_json_first(root, "sha256"));
    check_items(audit, pr_json_first(pr_json_member(root, "summary"), "sha256"));
    pr_json_release(root);
    return root != NULL;
}

/* As sha256sum writes them: the digest, a blank, a blank or a star, and the path. */
static bool check_sums(Audit *audit, PrText text)
{
    while (text.size > 0) {
        PrText line = pr_text_trim(pr_text_cut(&text, '\n'));
        PrText digest = pr_text_cut(&line, ' ');
        if (digest.size == HEX_LENGTH && line.size > 1) {
            check_entry(audit, pr_text_after(line, 1), digest);
        }
    }
    return true;
}

static void check_list(Audit *audit)
{
    const char *name = plain_name(audit->context, audit->list->path);
    bool is_json = fnmatch("*manifest*.json", name, 0) == 0;
    if (!is_json && fnmatch("sha256sum*", name, 0) != 0 && fnmatch("*.sha256", name, 0) != 0) {
        return;
    }
    PrBuffer text = {0};
    PrError cause;
    if (!pr_read_file(audit->list->local, PR_READ_TEXT, LIST_LIMIT, &text, &cause) ||
        !(is_json ? check_json(audit, pr_buffer_text(&text), &cause)
                  : check_sums(audit, pr_buffer_text(&text)))) {
        pr_note(audit->context->source, PR_WARNING, NULL, 0,
                "the run's files were not checked against %s: %s", audit->list->path,
                cause.message);
    }
    free(text.data);
}

Discrepancies checksums_compare(Context *context, const Manifest *manifest)
{
    Audit audit = {context, manifest, .absent = pr_dict_create()};
    for (size_t i = 0; i < manifest->count; i++) {
        audit.list = &manifest->files[i];
        check_list(&audit);
    }
    pr_dict_destroy(audit.absent);
    return audit.found;
}
