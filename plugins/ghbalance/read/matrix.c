#include "ghbalance/read/matrix.h"

#include "ghbalance/read/modules.h"

#include <perfreport/kit/file_names.h>
#include <stdlib.h>

/* A number after one of these is a version or a model. Any other may count the runs. */
static const char PLATFORMS[] =
    "py python pypy node java jdk go ruby php net gcc clang cuda cu "
    "rocm torch ubuntu debian macos windows a h v gb mi sm x arm b200 b300";
static const char HEX_DIGITS[] = "0123456789abcdefABCDEF";
static const char SEPARATORS[] = "/-_ ";
enum { SHORTEST_ID = 5, SHORTEST_HASH = 7 };

typedef struct Leg {
    Job *job;
    const char *name; /* interned */
} Leg;

/* "py" of "py3.10", and of "py". Empty for "3.10". */
static PrText without_number(PrText word)
{
    while (word.size > 0 &&
           (pr_is_digit(word.data[word.size - 1]) || word.data[word.size - 1] == '.')) {
        word.size--;
    }
    return word;
}

static bool is_version(PrText word, PrText previous)
{
    PrText letters = without_number(word);
    PrText number = pr_text_after(word, letters.size);
    return pr_text_holds(number, ".") || pr_word_is_among(word, PLATFORMS) ||
           (number.size < SHORTEST_ID &&
            pr_word_is_among(letters.size > 0 ? letters : previous, PLATFORMS));
}

/* As "g3f9a2c": a letter follows a digit more than once. */
static bool is_random(PrText word)
{
    size_t turns = 0;
    for (size_t i = 1; i < word.size; i++) {
        turns += pr_is_digit(word.data[i - 1]) && word.data[i] >= 'A';
    }
    return turns > 1;
}

/* `folder` without dates, commits, words such as "run", and the numbers that may count runs:
 * "macos" for "run-17/macos-3". With `keeps_counts`, "macos-3". */
static const char *leg_name(const char *folder, bool keeps_counts)
{
    const char *path = pr_name_without_times(folder, NULL);
    PrBuffer name = {0};
    PrText previous = pr_text_of("");
    bool is_in_hash = false; /* a UUID goes on in shorter words */
    char separator = '/';
    for (const char *at = path; *at != '\0'; at += *at != '\0') {
        PrText word = {at, strcspn(at, SEPARATORS)};
        is_in_hash =
            strspn(at, HEX_DIGITS) == word.size && (is_in_hash || word.size >= SHORTEST_HASH);
        at += word.size;
        word.size -= pr_text_ends(word, ".zip") ? strlen(".zip") : 0;
        PrText letters = without_number(word);
        bool is_of_run =
            is_in_hash || is_random(word) || is_run_word(letters.size > 0 ? letters : previous);
        bool is_alone = letters.size == 0 && (word.data == path || word.data[-1] == '/');
        bool is_count = !is_alone && word.size - letters.size < SHORTEST_ID;
        PrText kept = (keeps_counts && is_count) || is_version(word, previous) ? word : letters;
        if (kept.size > 0 && !is_of_run) {
            pr_append_format(&name, "%.*s%.*s", name.size > 0, &separator, (int)kept.size,
                             kept.data);
            separator = '\0';
        }
        separator = *at == '/' || separator == '\0' ? *at : separator;
        previous = word;
    }
    return pr_buffer_intern(&name);
}

static int compare_legs(const void *left, const void *right)
{
    const Job *a = ((const Leg *)left)->job;
    const Job *b = ((const Leg *)right)->job;
    if (a->suite != b->suite) {
        return strcmp(a->suite, b->suite);
    }
    return a->started != b->started ? COMPARE(a->started, b->started) : COMPARE(a, b);
}

/* Whether most jobs began together with one of another name. They are in order of time. */
static bool is_matrix(const Leg *legs, size_t count)
{
    size_t accompanied = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        PrTime start = legs[first].job->started;
        bool is_mixed = false;
        for (end = first + 1;
             end < count && start != PR_NULL_INT && legs[end].job->started - start < SIDE_BY_SIDE;
             end++) {
            is_mixed |= legs[end].name != legs[first].name;
        }
        accompanied += is_mixed ? end - first : 0;
    }
    return accompanied * 2 > count;
}

/* Less the folders that all of the legs lie in, and those that lie in each. */
static void name_suites(const Leg *legs, size_t count)
{
    PrText first = pr_text_of(legs[0].name);
    size_t head = first.size;
    size_t tail = first.size;
    for (size_t i = 0; i < count; i++) {
        PrText name = pr_text_of(legs[i].name);
        while (head > 0 &&
               (first.data[head - 1] != '/' || strncmp(first.data, name.data, head) != 0)) {
            head--;
        }
        while (tail > 0 && (first.data[first.size - tail] != '/' ||
                            !pr_text_ends(name, first.data + first.size - tail))) {
            tail--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(legs[i].name);
        if (size > head + tail) {
            legs[i].job->suite = pr_intern_format("%s (%.*s)", legs[i].job->suite,
                                                  (int)(size - head - tail), legs[i].name + head);
        }
    }
}

void matrix_separate(History *history)
{
    Leg *legs = pr_allocate(history->job_count + 1, sizeof *legs);
    size_t count = 0;
    bool has_several = false;
    for (size_t i = 0; i < history->job_count; i++) {
        Job *job = &history->jobs[i];
        if (job->folder != NULL) {
            const Leg *last = count > 0 ? &legs[count - 1] : NULL;
            bool is_known = last != NULL && last->job->folder == job->folder;
            job->variant = is_known ? last->job->variant : leg_name(job->folder, true);
            legs[count] = (Leg){job, is_known ? last->name : leg_name(job->folder, false)};
            has_several |= legs[count++].name != legs[0].name;
        }
    }
    if (has_several) {
        qsort(legs, count, sizeof *legs, compare_legs);
    }
    for (size_t first = 0, end = 0; has_several && first < count; first = end) {
        while (end < count && legs[end].job->suite == legs[first].job->suite) {
            end++;
        }
        if (is_matrix(&legs[first], end - first)) {
            name_suites(&legs[first], end - first);
        }
    }
    free(legs);
}
