#include "text/suggest.h"

#include "base/buffer.h"
#include "base/intern.h"

#include <ctype.h>

enum { LONGEST_COMPARED = 64, SHORTEST_PART = 3, PART_DISTANCE = 3 };

static bool same_letter(char a, char b)
{
    bool both_join = strchr("_-. ", a) != NULL && strchr("_-. ", b) != NULL;
    return both_join || tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_size = strnlen(a, LONGEST_COMPARED);
    size_t b_size = strnlen(b, LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a_size][b_size];
}

void suggest_offer(Suggestion *suggestion, const char *name)
{
    if (suggestion->count < SUGGEST_LISTED) {
        suggestion->listed[suggestion->count] = name;
    }
    suggestion->count++;

    size_t typed_size = strlen(suggestion->typed);
    size_t distance = edit_distance(suggestion->typed, name);
    bool is_close = distance <= (typed_size + 1) / 3;
    if (!is_close && typed_size >= SHORTEST_PART && strcasestr(name, suggestion->typed) != NULL) {
        is_close = true;
        distance += PART_DISTANCE;
    }
    if (is_close && (suggestion->nearest == NULL || distance < suggestion->distance)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *suggest_hint(const Suggestion *suggestion)
{
    if (suggestion->nearest != NULL) {
        return intern_format("; did you mean '%s'?", suggestion->nearest);
    }
    PrBuffer hint = {0};
    for (size_t i = 0; suggestion->count <= SUGGEST_LISTED && i < suggestion->count; i++) {
        const char *joint = i + 1 == suggestion->count ? " or " : ", ";
        buffer_add(&hint, i == 0 ? "; expected " : joint);
        buffer_add(&hint, suggestion->listed[i]);
    }
    return buffer_intern(&hint);
}
