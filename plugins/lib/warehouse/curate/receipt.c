#include "lib/warehouse/curate/receipt.h"

#include "lib/warehouse/json_text.h"

#include <stdlib.h>

static const char *const TIER_NAMES[] = {"warm", "cold", "expired"};

const char *tier_name(Tier tier)
{
    return TIER_NAMES[tier];
}

const char *receipt_key(const Warehouse *warehouse, const char *run_id)
{
    return keep_format(warehouse->context, RECEIPTS_FOLDER "%s.json", run_id);
}

static void read_pairs(Context *context, const PrJson *first, Names *names, Names *values)
{
    for (const PrJson *member = first; member != NULL; member = member->next) {
        names_add(names, keep(context, pr_text_of(member->key)));
        names_add(values, keep(context, pr_text_of(member->text)));
    }
}

static bool read_receipt(Context *context, const PrJson *root, Receipt *receipt)
{
    receipt->run.digest = keep(context, pr_text_of(pr_json_text(root, "artifact_manifest_digest")));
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
    PrJson *root = json_document(context, text, place);
    receipt->exists =
        root != NULL && (read_receipt(context, root, receipt) ||
                         fail(context, "%s is not a receipt of the run %s", place, run_id));
    pr_json_release(root);
    return receipt->exists;
}

static const char *pairs_text(Context *context, Names names, Names values)
{
    PrBuffer text = {0};
    for (size_t i = 0; i < names.count; i++) {
        pr_append_format(&text, "%s\n    %s: %s", i > 0 ? "," : "",
                         json_string(context, names.items[i]),
                         json_string(context, values.items[i]));
    }
    return keep_buffer(context, &text);
}

bool receipt_save(const Warehouse *warehouse, const char *key, const Receipt *receipt)
{
    Context *context = warehouse->context;
    const char *text = keep_format(
        context,
        JSON_DOCUMENT_HEAD "  \"run_id\": \"%s\",\n  \"artifact_manifest_digest\": \"%s\",\n"
                           "  \"finished_at\": \"%s\",\n  \"tier\": \"%s\",\n"
                           "  \"run_keys\": {%s\n  },\n  \"files\": {%s\n  }\n}\n",
        receipt->run.id, receipt->run.digest, keep_time(context, receipt->finished_at, NULL),
        tier_name(receipt->tier), pairs_text(context, receipt->key_names, receipt->key_values),
        pairs_text(context, receipt->files, receipt->hexes));
    return store_put_text(warehouse->store, key, text, NULL);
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
