#include "lib/warehouse/query/narrow.h"

enum { KEPT_BITS = 30 };

typedef struct Search {
    Experiment experiment;
    bool *counts;
    bool *trial;
    uint64_t empty; /* the fingerprint over no input */
    bool is_exact;
} Search;

static bool gives(Search *search, uint64_t expected)
{
    search->experiment.budget--;
    return search->experiment.run(search->experiment.context, search->trial) == expected;
}

static bool are_innocent(Search *search, size_t first, size_t end)
{
    for (size_t i = 0; i < search->experiment.count; i++) {
        search->trial[i] = i >= first && i < end;
    }
    if (!gives(search, search->empty)) {
        return false;
    }
    for (size_t i = 0; i < search->experiment.count; i++) {
        search->trial[i] = search->counts[i] && !search->trial[i];
    }
    return gives(search, search->experiment.whole);
}

static void search_among(Search *search, size_t first, size_t end)
{
    if (search->experiment.budget <= 0) {
        search->is_exact = false;
    } else if (are_innocent(search, first, end)) {
        memset(search->counts + first, false, (end - first) * sizeof(bool));
    } else if (end - first > 1) {
        search_among(search, first, (first + end) / 2);
        search_among(search, (first + end) / 2, end);
    }
}

bool narrow(Experiment experiment, bool *counts)
{
    for (size_t i = 0; i < experiment.count; i++) {
        counts[i] = true;
    }
    if (experiment.certain == experiment.count) {
        return true;
    }
    Search search = {experiment, counts, pr_allocate(experiment.count, sizeof(bool)),
                     .is_exact = true};
    search.empty = experiment.run(experiment.context, search.trial);
    search_among(&search, experiment.certain, experiment.count);
    free(search.trial);
    return search.is_exact;
}

/* The finaliser of SplitMix64. */
uint64_t fingerprint_bits(uint64_t fingerprint, uint64_t bits)
{
    uint64_t mixed = (fingerprint ^ bits) + UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return mixed ^ (mixed >> 31);
}

uint64_t fingerprint_text(uint64_t fingerprint, const char *text)
{
    for (const char *c = text; c != NULL && *c != '\0'; c++) {
        fingerprint = fingerprint_bits(fingerprint, (unsigned char)*c);
    }
    return fingerprint_bits(fingerprint, text != NULL);
}

uint64_t fingerprint_number(uint64_t fingerprint, double number)
{
    if (!isfinite(number)) {
        return fingerprint_bits(fingerprint, isnan(number) ? 0 : 1 + (number > 0));
    }
    int exponent = 0;
    int64_t digits = llround(ldexp(frexp(number, &exponent), KEPT_BITS));
    return fingerprint_bits(fingerprint_bits(fingerprint, (uint64_t)digits), (uint64_t)exponent);
}
