/* warehouse verify: report, query, table files, manifest, raw files. It stops at the first break.
 */
#include "lib/warehouse/curate/receipt.h"
#include "lib/warehouse/iceberg/iceberg.h"
#include "lib/warehouse/query/spec.h"
#include "lib/warehouse/raw/raw.h"
#include "warehouse/commands/commands.h"
#include "warehouse/proof/recompute.h"

#include <stdlib.h>

typedef struct Verifier {
    Warehouse warehouse;
    Context *context;
    PrDict *runs;    /* "ID DIGEST" of each that was checked */
    PrDict *expired; /* the ids of those whose raw files were deleted */
    PrDict *without_receipt;
    PrDict *unfinished;
    PrDict *table_files; /* "HEX KEY" of each that was checked, and its key alone */
    size_t raw_count;
    size_t table_count;
    size_t query_count;
} Verifier;

static bool has(const PrDict *dict, const char *text)
{
    return pr_dict_find(dict, pr_text_of(text)) != PR_NOT_FOUND;
}

static void add(PrDict *dict, const char *text)
{
    pr_dict_add(dict, pr_text_of(text));
}

static bool verify_table_file(Verifier *verifier, const char *key, const char *expected)
{
    Context *context = verifier->context;
    Store *store = verifier->warehouse.store;
    const char *pair = pr_keep_format(context->source, "%s %s", expected, key);
    const char *hex = NULL;
    if (has(verifier->table_files, pair)) {
        return true;
    }
    if (!store_hash(store, key, &hex)) {
        return false;
    }
    add(verifier->table_files, pair);
    add(verifier->table_files, key);
    verifier->table_count++;
    return same(hex, expected) ||
           pr_fail(context->error, "the table file %s %s; `warehouse rebuild` recreates it",
                   store_place(store, key),
                   hex == NULL ? "is missing" : "does not have the SHA-256 in its receipt");
}

static bool verify_raw_files(Verifier *verifier, const Manifest *manifest)
{
    const Warehouse *warehouse = &verifier->warehouse;
    PrDict *listed = pr_dict_create();
    bool ok = true;
    for (size_t i = 0; ok && i < manifest->count; i++) {
        ok = raw_check_file(warehouse, manifest, i);
        add(listed, artifact_key(warehouse, manifest, i));
        verifier->raw_count++;
    }
    Listing present = {0};
    ok = ok && store_list(warehouse->store, manifest_folder(warehouse, manifest), &present);
    for (size_t i = 0; ok && i < present.count; i++) {
        const char *key = present.items[i].key;
        ok = has(listed, key) || store_is_draft(key) ||
             pr_fail(verifier->context->error, "the raw file %s is not in its run's manifest",
                     store_place(warehouse->store, key));
    }
    free(present.items);
    pr_dict_destroy(listed);
    return ok;
}

static bool check_digest(const Verifier *verifier, const Manifest *manifest, const char *expected,
                         const char *witness)
{
    const Warehouse *warehouse = &verifier->warehouse;
    const char *place =
        store_place(warehouse->store, raw_key(warehouse, manifest->run.id, MANIFEST_NAME));
    if (expected == NULL || same(expected, manifest->run.digest)) {
        return true;
    }
    return manifest->text == NULL
               ? pr_fail(verifier->context->error, "the manifest %s is missing", place)
               : pr_fail(verifier->context->error,
                         "the manifest %s has the digest %s, but %s says %s", place,
                         manifest->run.digest, witness, expected);
}

static bool verify_loaded(Verifier *verifier, const Manifest *manifest, const Receipt *receipt)
{
    const Warehouse *warehouse = &verifier->warehouse;
    const char *id = manifest->run.id;
    if (receipt->files.count == 0) {
        add(verifier->unfinished, id);
        pr_note(verifier->context->source, PR_WARNING, NULL, 0,
                "the run %s is unfinished; repeat %s", id,
                receipt->tier != TIER_WARM ? "`warehouse prune --delete`"
                                           : "its ingest, or `warehouse rebuild`");
    }
    if (!receipt->exists) {
        add(verifier->without_receipt, id);
    }
    for (size_t i = 0; i < receipt->files.count; i++) {
        if (!verify_table_file(verifier, receipt->files.items[i], receipt->hexes.items[i])) {
            return false;
        }
    }
    Receipt expiry;
    bool ok = receipt_load(warehouse, raw_key(warehouse, id, EXPIRED_NAME), id, &expiry) &&
              (manifest->text == NULL || expiry.exists || verify_raw_files(verifier, manifest));
    if (expiry.exists) {
        add(verifier->expired, id);
    }
    receipt_release(&expiry);
    return ok;
}

static bool check_receipt(const Verifier *verifier, const char *id, const char *witness)
{
    const Warehouse *warehouse = &verifier->warehouse;
    return !has(verifier->without_receipt, id) ||
           pr_fail(
               verifier->context->error,
               "run %s: it is in %s, but its receipt %s is missing; `warehouse rebuild` recreates "
               "it",
               id, witness, store_place(warehouse->store, receipt_key(warehouse, id)));
}

/* `witness` gives run.digest, which may be NULL. */
static bool verify_run(Verifier *verifier, RunName run, const char *witness)
{
    const Warehouse *warehouse = &verifier->warehouse;
    Context *context = verifier->context;
    if (run.digest != NULL &&
        has(verifier->runs, pr_keep_format(context->source, "%s %s", run.id, run.digest))) {
        return true;
    }
    Manifest manifest = {0};
    Receipt receipt;
    const char *key = receipt_key(warehouse, run.id);
    bool ok =
        receipt_load(warehouse, key, run.id, &receipt) &&
        manifest_load(warehouse, run.id, &manifest) &&
        check_digest(verifier, &manifest, run.digest, witness) &&
        check_digest(verifier, &manifest, receipt.run.digest, store_place(warehouse->store, key)) &&
        verify_loaded(verifier, &manifest, &receipt);
    if (manifest.run.digest != NULL) {
        add(verifier->runs, pr_keep_format(context->source, "%s %s", run.id, manifest.run.digest));
    }
    receipt_release(&receipt);
    free(manifest.files);
    return ok || pr_fail(context->error, "run %s: %s", run.id, context->error->message);
}

static bool verify_query(Verifier *verifier, const char *digest)
{
    QuerySpec spec;
    bool ok = spec_load(&verifier->warehouse, digest, &spec);
    spec_release(&spec);
    verifier->query_count++;
    return ok;
}

static bool verify_drawn(Verifier *verifier, const Report *report, const Drawn *drawn)
{
    bool ok = verify_query(verifier, drawn->digest);
    for (size_t i = 0; ok && i < drawn->run_count; i++) {
        RunName run = drawn->runs[i].name;
        ok = verify_run(verifier, run, report->path) &&
             check_receipt(verifier, run.id, report->path) &&
             (drawn->runs[i].was_pruned || !has(verifier->expired, run.id) ||
              pr_fail(
                  verifier->context->error,
                  "the evidence is gone: the raw files of the run %s have expired and were deleted",
                  run.id));
    }
    return ok;
}

/* The name of a JSON file directly in `folder`, without its ending; or NULL. */
static const char *json_stem(Context *context, const char *key, const char *folder)
{
    PrText name = pr_text_of(key + strlen(folder));
    return pr_text_ends(name, ".json") && strchr(name.data, '/') == NULL
               ? pr_keep(context->source, (PrText){name.data, name.size - strlen(".json")})
               : NULL;
}

static bool verify_queries(Verifier *verifier)
{
    Context *context = verifier->context;
    Listing listing = {0};
    bool ok = store_list(verifier->warehouse.store, QUERIES_FOLDER, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        const char *hex = json_stem(context, listing.items[i].key, QUERIES_FOLDER);
        ok = hex == NULL ||
             verify_query(verifier, pr_keep_format(context->source, DIGEST_PREFIX "%s", hex));
    }
    free(listing.items);
    return ok;
}

/* Engines pass over hidden files, and shared dimensions outlive the receipts that listed them. */
static bool may_lack_receipt(const Verifier *verifier, const char *key, const char *run_id)
{
    PrText name = pr_text_of(pr_path_name(key));
    for (TableId table = TABLE_SOFTWARE; table < TABLE_COUNT; table++) {
        if (pr_text_starts(pr_text_of(key), table_folder(&verifier->warehouse, table))) {
            return name.data[0] == '.' ||
                   (is_hex(pr_text_cut(&name, '.')) && pr_text_is(name, "parquet"));
        }
    }
    return name.data[0] == '.' || (run_id != NULL && has(verifier->unfinished, run_id));
}

/* A file that no receipt lists would add rows that trace to nothing. */
static bool verify_listed(Verifier *verifier, Listing files)
{
    Context *context = verifier->context;
    for (size_t i = 0; i < files.count; i++) {
        const char *key = files.items[i].key;
        const char *place = store_place(verifier->warehouse.store, key);
        RunName run = {0};
        bool is_run_file = run_file_parse(context, key, &run);
        bool makes_visible =
            pr_text_starts(pr_text_of(key), table_folder(&verifier->warehouse, TABLE_RUN));
        if (is_run_file &&
            (!verify_run(verifier, run, place) ||
             (makes_visible && !check_receipt(verifier, run.id, table_name(TABLE_RUN))))) {
            return false;
        }
        if (!has(verifier->table_files, key) &&
            !may_lack_receipt(verifier, key, is_run_file ? run.id : NULL)) {
            return pr_fail(context->error, "the table file %s is in no run's receipt", place);
        }
    }
    return true;
}

static bool verify_all(Verifier *verifier)
{
    const Warehouse *warehouse = &verifier->warehouse;
    Context *context = verifier->context;
    Listing files = {0};
    Listing receipts = {0};
    Names ids = {0};
    bool ok = verify_queries(verifier) && store_list(warehouse->store, RECEIPTS_FOLDER, &receipts);
    for (TableId table = 0; ok && table < TABLE_COUNT; table++) {
        ok = store_list(warehouse->store, table_folder(warehouse, table), &files);
    }
    ok = ok && raw_list_runs(warehouse, &ids);
    for (size_t i = 0; i < receipts.count; i++) {
        const char *id = json_stem(context, receipts.items[i].key, RECEIPTS_FOLDER);
        if (id != NULL && is_run_id(id)) {
            names_add(&ids, id);
        }
    }
    names_sort(ids);
    for (size_t i = 0; ok && i < ids.count; i++) {
        pr_progress(context->source, "Verifying", (int64_t)i, (int64_t)ids.count);
        ok = (i > 0 && same(ids.items[i], ids.items[i - 1])) ||
             verify_run(verifier, (RunName){.id = ids.items[i]}, NULL);
    }
    ok = ok && verify_listed(verifier, files) && iceberg_verify(warehouse);
    free(ids.items);
    free(receipts.items);
    free(files.items);
    return ok;
}

static bool prove(Verifier *verifier, const Report *report, Proof *proof)
{
    Context *context = verifier->context;
    if (pr_option_flag(context->source, "rerun") &&
        !report_recompute(&verifier->warehouse, report, proof)) {
        return false;
    }
    return proof->gaps == NULL || !pr_option_flag(context->source, "strict") ||
           pr_fail(context->error,
                   "%s can be verified only in part, which --strict refuses. Not verified: %s",
                   report->path, proof->gaps);
}

static bool verify_chain(Verifier *verifier, const Report *report)
{
    Context *context = verifier->context;
    bool ok = report->count > 0 || verify_all(verifier);
    for (size_t i = 0; ok && i < report->count; i++) {
        ok = verify_drawn(verifier, report, &report->queries[i]);
    }
    if (!ok) {
        return pr_fail(context->error, "broken link: %s", context->error->message);
    }
    Proof proof = {"No figure was recomputed", "its figures (--no-rerun)"};
    if (report->count > 0 && !prove(verifier, report, &proof)) {
        return false;
    }
    say(context, "Verified %s: %s, %s and %s",
        pr_counted((int64_t)pr_dict_count(verifier->runs), "run"),
        pr_counted((int64_t)verifier->raw_count, "raw file"),
        pr_counted((int64_t)verifier->table_count, "table file"),
        pr_counted((int64_t)verifier->query_count, "query record"));
    if (report->count > 0) {
        say(context, "%s", proof.recomputed);
    }
    if (report->count > 0 && proof.gaps != NULL) {
        say(context, "The report was verified only in part. Not verified: %s", proof.gaps);
    }
    return true;
}

bool command_verify(Context *context, Names arguments)
{
    Verifier verifier = {.context = context,
                         .runs = pr_dict_create(),
                         .expired = pr_dict_create(),
                         .without_receipt = pr_dict_create(),
                         .unfinished = pr_dict_create(),
                         .table_files = pr_dict_create()};
    Report report = {0};
    bool ok = (arguments.count == 0 || report_read(context, arguments.items[0], &report)) &&
              warehouse_open(context, NULL, OPEN_EXISTING, &verifier.warehouse) &&
              verify_chain(&verifier, &report);
    report_release(&report);
    warehouse_close(&verifier.warehouse);
    pr_dict_destroy(verifier.runs);
    pr_dict_destroy(verifier.expired);
    pr_dict_destroy(verifier.without_receipt);
    pr_dict_destroy(verifier.unfinished);
    pr_dict_destroy(verifier.table_files);
    return ok;
}
