#include "lib/warehouse/raw/holds.h"

#include "lib/warehouse/document.h"

#include <stdlib.h>

enum { RUNS_DIGITS = 16 };

bool hold_set(const Warehouse *warehouse, const char *run_id, bool is_held)
{
    Store *store = warehouse->store;
    const char *key = pr_keep_format(warehouse->context->source, HOLDS_FOLDER "%s", run_id);
    return is_held ? store_put_text(store, key, "held\n", NULL) : store->remove(store, key);
}

/* A withdrawn record stays, without its runs, so that its query is not taken for one whose runs
 * are unknown. */
bool publication_set(const Warehouse *warehouse, const char *query_digest, Names runs,
                     bool is_published)
{
    Context *context = warehouse->context;
    names_sort(runs);
    PrJsonWriter json = document_begin();
    pr_json_open(&json, "runs", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; is_published && i < runs.count; i++) {
        pr_json_put_text(&json, NULL, runs.items[i]);
    }
    pr_json_close(&json, ']');
    const char *record = document_end(context, &json);
    const char *hex = hash_text(context, names_join(context, runs));
    if (hex == NULL) {
        return false;
    }
    const char *key = pr_keep_format(context->source, PUBLISHED_FOLDER "%s-%.*s.json",
                                     query_digest + strlen(DIGEST_PREFIX), RUNS_DIGITS, hex);
    /* Looking first lets one who may only read repeat a report. */
    const char *known = NULL;
    return store_get_text(warehouse->store, key, &known) &&
           (same(known, record) || store_put_text(warehouse->store, key, record, NULL));
}

static bool read_publication(const Warehouse *warehouse, const char *key, Holds *holds)
{
    const char *text = NULL;
    bool ok = store_get_text(warehouse->store, key, &text);
    if (text == NULL) {
        return ok;
    }
    PrJson *root = document_parse(warehouse->context, text, store_place(warehouse->store, key));
    for (const PrJson *run = pr_json_first(root, "runs"); run != NULL; run = run->next) {
        pr_dict_add(holds->published, pr_text_of(run->text));
    }
    pr_json_release(root);
    return root != NULL;
}

static PrText query_of(const char *key)
{
    PrText name = pr_text_of(pr_path_name(key));
    return (PrText){name.data, name.size < HEX_LENGTH ? name.size : HEX_LENGTH};
}

bool holds_open(const Warehouse *warehouse, Holds *holds)
{
    *holds = (Holds){pr_dict_create(), pr_dict_create(), PR_NULL_INT};
    Listing held = {0};
    Listing published = {0};
    Listing queries = {0};
    PrDict *accounted = pr_dict_create();
    bool ok = store_list(warehouse->store, HOLDS_FOLDER, &held) &&
              store_list(warehouse->store, QUERIES_FOLDER, &queries) &&
              store_list(warehouse->store, PUBLISHED_FOLDER, &published);
    for (size_t i = 0; i < held.count; i++) {
        pr_dict_add(holds->held, pr_text_of(pr_path_name(held.items[i].key)));
    }
    for (size_t i = 0; ok && i < published.count; i++) {
        const char *key = published.items[i].key;
        pr_dict_add(accounted, query_of(key));
        ok = store_is_draft(key) || read_publication(warehouse, key, holds);
    }
    for (size_t i = 0; i < queries.count; i++) {
        const StoreEntry *query = &queries.items[i];
        if (!store_is_draft(query->key) && query->modified > holds->unknown_until &&
            pr_dict_find(accounted, query_of(query->key)) == PR_NOT_FOUND) {
            holds->unknown_until = query->modified;
        }
    }
    pr_dict_destroy(accounted);
    free(queries.items);
    free(published.items);
    free(held.items);
    return ok;
}

void holds_close(Holds *holds)
{
    if (holds->held != NULL) {
        pr_dict_destroy(holds->held);
        pr_dict_destroy(holds->published);
    }
}
