#include "lib/warehouse/curate/receipt.h"

#include "lib/warehouse/document.h"

#include <stdlib.h>

static const char *const TIER_NAMES[] = {"warm", "cold", "expired"};

const char *tier_name(Tier tier)
{
    return TIER_NAMES[tier];
}

const char *receipt_key(const Warehouse *warehouse, const char *run_id)
{
    return pr_keep_format(warehouse->context->source, RECEIPTS_FOLDER "%s.json", run_id);
}

static void read_pairs(Context *context, const PrJson *first, Names *names, Names *values)
{
    for (const PrJson *member = first; member != NULL; member = member->next) {
        names_add(names, pr_keep(context->source, pr_text_of(member->key)));
        names_add(values, pr_keep(context->source, pr_text_of(member->text)));
    }
}

static bool read_receipt(Context *context, const PrJson *root, Receipt *receipt)
{
    receipt->run.digest =
        pr_keep(context->source, pr_text_of(pr_json_text(root, "artifact_manifest_digest")));
    int64_t edition = pr_json_integer(root, "edition");
    receipt->edition = edition != PR_NULL_INT ? edition : 1;
    read_pairs(context, pr_json_first(root, "run_keys"), &receipt->key_names, &receipt->key_values);
    read_pairs(context, pr_json_first(root, "files"), &receipt->files, &receipt->hexes);
    while (receipt->tier < TIER_EXPIRED &&
           !same(pr_json_text(root, "tier"), tier_name(receipt->tier))) {
        receipt->tier++;
    }
    for (size_t i = 0; i < receipt->files.count; i++) {
        if (!pr_stays_inside(pr_text_of(receipt->files.items[i]))) {
            return false;
        }
    }
    return same(pr_json_text(root, "run_id"), receipt->run.id) &&
           same(pr_json_text(root, "tier"), tier_name(receipt->tier)) &&
           is_digest(receipt->run.digest) &&
           pr_parse_time(pr_text_of(pr_json_text(root, "finished_at")), NULL, NULL,
                         &receipt->finished_at);
}

bool receipt_load(const Warehouse *warehouse, const char *key, const char *run_id, Receipt *receipt)
{
    Context *context = warehouse->context;
    const char *place = store_place(warehouse->store, key);
    const char *text = NULL;
    *receipt = (Receipt){.run = {.id = run_id}};
    bool ok = store_get_text(warehouse->store, key, &text);
    if (text == NULL) {
        return ok;
    }
    PrJson *root = document_parse(context, text, place);
    receipt->exists = root != NULL &&
                      (read_receipt(context, root, receipt) ||
                       pr_fail(context->error, "%s is not a receipt of the run %s", place, run_id));
    pr_json_release(root);
    return receipt->exists;
}

static void put_pairs(PrJsonWriter *json, const char *key, Names names, Names values)
{
    pr_json_open(json, key, '{', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < names.count; i++) {
        pr_json_put_text(json, names.items[i], values.items[i]);
    }
    pr_json_close(json, '}');
}

bool receipt_save(const Warehouse *warehouse, const char *key, const Receipt *receipt)
{
    PrJsonWriter json = document_begin();
    pr_json_put_text(&json, "run_id", receipt->run.id);
    pr_json_put_text(&json, "artifact_manifest_digest", receipt->run.digest);
    pr_json_put_time(&json, "finished_at", receipt->finished_at);
    pr_json_put_text(&json, "tier", tier_name(receipt->tier));
    pr_json_put_integer(&json, "edition", receipt->edition);
    put_pairs(&json, "run_keys", receipt->key_names, receipt->key_values);
    put_pairs(&json, "files", receipt->files, receipt->hexes);
    return store_put_text(warehouse->store, key, document_end(warehouse->context, &json), NULL);
}

void receipt_forget_files(Receipt *receipt)
{
    free(receipt->files.items);
    free(receipt->hexes.items);
    receipt->files = receipt->hexes = (Names){0};
}

void receipt_release(Receipt *receipt)
{
    receipt_forget_files(receipt);
    free(receipt->key_names.items);
    free(receipt->key_values.items);
    *receipt = (Receipt){0};
}
