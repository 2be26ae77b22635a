#include "plan/sampled_claims.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/memory.h"
#include "input/copy_names.h"

/* Some of the files, by their numbers. */
typedef struct Subset {
    size_t *items;
    size_t count;
} Subset;

typedef struct Asking {
    const Plugin *plugins;
    size_t plugin_count;
    const PrFile *files;
    Claim *claims; /* for each file */
} Asking;

const Plugin *claims_agree(const Claim *claims, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (claims[i].plugin != claims[0].plugin || claims[i].strength != PR_CLAIM_SURE) {
            return NULL;
        }
    }
    return count > 0 ? claims[0].plugin : NULL;
}

static void subset_add(Subset *subset, size_t file)
{
    subset->items = mem_append(subset->items, subset->count, sizeof file);
    subset->items[subset->count++] = file;
}

/* Sets the claims of those files, and returns what claims_agree says of them. */
static const Plugin *ask(const Asking *asking, Subset subset)
{
    PrFile *files = mem_allocate(subset.count, sizeof *files);
    for (size_t i = 0; i < subset.count; i++) {
        files[i] = asking->files[subset.items[i]];
    }
    Claim *claims = probe_files(asking->plugins, asking->plugin_count, files, subset.count);
    for (size_t i = 0; i < subset.count; i++) {
        asking->claims[subset.items[i]] = claims[i];
    }
    const Plugin *plugin = claims_agree(claims, subset.count);
    free(claims);
    free(files);
    return plugin;
}

/* NULL if the family is small, or its sample does not settle it. */
static const Plugin *ask_sample(const Asking *asking, Subset family)
{
    size_t sample[SAMPLE_SIZE];
    if (family.count < FEWEST_SAMPLED) {
        return NULL;
    }
    for (size_t i = 0; i < SAMPLE_SIZE; i++) {
        sample[i] = family.items[sample_place(i, family.count)];
    }
    return ask(asking, (Subset){sample, SAMPLE_SIZE});
}

static Subset *find_families(const PrFile *files, size_t count, size_t *family_count)
{
    PrDict *shapes = dict_create();
    PrBuffer shape = {0};
    Subset *families = NULL;
    *family_count = 0;
    for (size_t i = 0; i < count; i++) {
        size_t number = dict_add(shapes, copy_names_shape(files[i].name, &shape));
        if (number >= *family_count) {
            families = mem_append(families, (*family_count)++, sizeof *families);
        }
        subset_add(&families[number], i);
    }
    buffer_release(&shape);
    dict_destroy(shapes);
    return families;
}

Claim *claims_by_sample(const Plugin *plugins, size_t plugin_count, const PrFile *files,
                        size_t count)
{
    const Asking asking = {plugins, plugin_count, files, mem_allocate(count, sizeof(Claim))};
    size_t family_count = 0;
    Subset *families = find_families(files, count, &family_count);
    Subset rest = {0};
    for (const Subset *family = families; family < families + family_count; family++) {
        bool is_settled = ask_sample(&asking, *family) != NULL;
        for (size_t i = 0; i < family->count; i++) {
            if (is_settled) {
                asking.claims[family->items[i]] = asking.claims[family->items[0]];
            } else {
                subset_add(&rest, family->items[i]);
            }
        }
        free(family->items);
    }
    ask(&asking, rest);
    free(rest.items);
    free(families);
    return asking.claims;
}
