/* logs/gpu-node07.csv, among its like, gives "node07": the part in which the paths differ. If that
 * spans folders, the folder or file whose name is most like a host's stands for it. */
#include "ascii.h"
#include "naming.h"
#include <perfreport/kit/file_names.h>

/* The paths of logs that have a job, or of those that have none. They are compared apart. */
typedef struct Peers {
    const Naming *naming;
    LogPath **paths;
    size_t count;
    PrText *parts; /* for each path */
} Peers;

static bool is_separator(char c)
{
    return strchr(SEPARATORS, c) != NULL;
}

static bool has_digit(PrText text)
{
    while (text.size > 0 && !pr_is_digit(text.data[0])) {
        text = pr_text_after(text, 1);
    }
    return text.size > 0;
}

static bool are_all_equal(const PrText *texts, size_t count)
{
    size_t i = 1;
    while (i < count && pr_text_equal(texts[0], texts[i])) {
        i++;
    }
    return i >= count;
}

/* Shortens *start to what `text` starts with too, and *end to what it ends with. */
static void narrow_shared(PrText *start, PrText *end, PrText text)
{
    size_t same = 0;
    while (same < start->size && same < text.size && start->data[same] == text.data[same]) {
        same++;
    }
    start->size = same;
    same = 0;
    while (same < end->size && same < text.size &&
           end->data[end->size - 1 - same] == text.data[text.size - 1 - same]) {
        same++;
    }
    *end = pr_text_after(*end, end->size - same);
}

static bool is_dot_in_number(PrText text, size_t at)
{
    return at > 0 && at + 1 < text.size && text.data[at] == '.' && pr_is_digit(text.data[at - 1]) &&
           pr_is_digit(text.data[at + 1]);
}

/* A number after a hyphen belongs to the word before it, as in node-7 and ip-10-0-0-7. So
 * does one after a number and a dot, as in 10.0.0.7. */
static size_t start_of_name(PrText text, size_t start)
{
    bool is_dotted = start > 0 && is_dot_in_number(text, start - 1);
    while (start > 1 && start < text.size && pr_is_digit(text.data[start]) &&
           (is_dotted ? is_dot_in_number(text, start - 1)
                      : text.data[start - 1] == '-' && is_alphanumeric(text.data[start - 2]))) {
        for (start--; start > 0 && is_alphanumeric(text.data[start - 1]);) {
            start--;
        }
    }
    return start;
}

/* `start` without its last word, if that is the dgx of dgx-a and dgx-b. */
static PrText before_lettered_names(const PrText *texts, size_t count, PrText start, PrText end)
{
    for (size_t i = 0; i < count; i++) {
        if (texts[i].size != start.size + 1 + end.size || !is_letter(texts[i].data[start.size])) {
            return start;
        }
    }
    size_t size = start.size - pr_text_ends(start, "-");
    while (size > 0 && is_alphanumeric(start.data[size - 1])) {
        size--;
    }
    PrText word = stripped(pr_text_after(start, size), "-");
    return is_one_of(word, "gpu|gpus|log|stats|smi|dmon") ? start : (PrText){start.data, size};
}

/* Takes off the words that all the texts start or end with. Equal texts stay as they are, and give
 * false. */
static bool keep_differences(PrText *texts, size_t count)
{
    if (are_all_equal(texts, count)) {
        return false;
    }
    PrText start = texts[0];
    PrText end = texts[0];
    for (size_t i = 1; i < count; i++) {
        narrow_shared(&start, &end, texts[i]);
    }
    while (start.size > 0 && !is_separator(start.data[start.size - 1])) {
        start.size--;
    }
    while (end.size > 0 &&
           (!is_separator(end.data[0]) || is_dot_in_number(texts[0], texts[0].size - end.size))) {
        end = pr_text_after(end, 1);
    }
    start = before_lettered_names(texts, count, start, end);
    for (size_t i = 0; i < count; i++) {
        PrText own = pr_text_after(texts[i], start_of_name(texts[i], start.size));
        own.size -= end.size < own.size ? end.size : own.size;
        texts[i] = stripped(own, SEPARATORS);
    }
    return true;
}

/* The last name like node07, or else the last with a digit, or else all. */
static PrText likeliest_host(const Naming *naming, PrText part)
{
    PrText host = part;
    bool is_sure = false;
    for (PrText rest = part; rest.size > 0;) {
        PrText name = stripped(pr_text_cut(&rest, '/'), SEPARATORS);
        bool says_node = naming_find(naming, SEEK_NODE, name).size > 0;
        host = says_node || (!is_sure && has_digit(name)) ? name : host;
        is_sure |= says_node;
    }
    return host;
}

static const char *first_uuid(const Log *log)
{
    bool has_uuid = log->first_gpu_count > 0 && log->first_gpus[0].field == FIELD_UUID;
    return has_uuid ? log->first_gpus[0].id : NULL;
}

static PrText folders_above(PrText part, PrText host)
{
    PrText above = {part.data, (size_t)(host.data - part.data)};
    while (above.size > 0 && !pr_text_ends(above, "/")) {
        above.size--;
    }
    return stripped(above, SEPARATORS);
}

static bool lie_apart(PrText folder, PrText other)
{
    return !pr_text_equal(folder, other) &&
           pr_path_series(pr_intern(folder)) != pr_path_series(pr_intern(other));
}

/* Two machines may have one name in the folders of two clusters. And logs that were written side by
 * side under other names may not be of the machine that their folder seems to name. */
static bool are_two_machines(const Peers *peers, const PrText *hosts, size_t earlier, size_t later)
{
    const Log *one = peers->paths[earlier]->log;
    const Log *other = peers->paths[later]->log;
    if (pr_text_equal(peers->parts[earlier], peers->parts[later]) || one->job != other->job ||
        (first_uuid(one) != NULL && first_uuid(one) == first_uuid(other)) ||
        logs_start_as_one(one, other)) {
        return false;
    }
    return lie_apart(folders_above(peers->parts[earlier], hosts[earlier]),
                     folders_above(peers->parts[later], hosts[later])) ||
           (one->gpu_number == other->gpu_number && log_start(other).first < log_start(one).last);
}

static void shorten_to_hosts(Peers *peers)
{
    PrText *hosts = pr_allocate(peers->count, sizeof *hosts);
    size_t *latest = pr_allocate(peers->count, sizeof *latest);
    PrDict *seen = pr_dict_create();
    bool is_clear = true;
    for (size_t i = 0; i < peers->count; i++) {
        hosts[i] = likeliest_host(peers->naming, peers->parts[i]);
    }
    drop_words_after_hosts(peers->naming, hosts, peers->count);
    for (size_t i = 0; i < peers->count && is_clear; i++) {
        size_t known = pr_dict_count(seen);
        size_t number = pr_dict_add(seen, hosts[i]);
        is_clear = number == known || !are_two_machines(peers, hosts, latest[number], i);
        latest[number] = i;
    }
    if (is_clear) {
        keep_differences(hosts, peers->count);
        memcpy(peers->parts, hosts, peers->count * sizeof *hosts);
    }
    pr_dict_destroy(seen);
    free(latest);
    free(hosts);
}

/* As train.csv and eval.csv in the folder node07. */
static bool lie_in_one_nodes_folder(const Peers *peers)
{
    for (size_t i = 0; i < peers->count; i++) {
        if (has_digit(peers->parts[i]) || pr_text_holds(peers->parts[i], "/")) {
            return false;
        }
    }
    PrText above = folders_above(peers->paths[0]->rest, peers->parts[0]);
    PrText through_node = naming_find(peers->naming, SEEK_NODE, above);
    return through_node.size > 0 && through_node.size == above.size;
}

static void guess_among(Naming *naming, bool of_jobs)
{
    Peers peers = {naming, pr_allocate(naming->count, sizeof(LogPath *)),
                   .parts = pr_allocate(naming->count, sizeof(PrText))};
    for (LogPath *path = naming->paths; path < naming->paths + naming->count; path++) {
        if ((path->log->job != NULL) == of_jobs) {
            peers.parts[peers.count] = path->rest;
            peers.paths[peers.count++] = path;
        }
    }
    if (!are_all_equal(peers.parts, peers.count)) {
        drop_copy_marks(peers.parts, peers.count);
        for (size_t i = 0; i < peers.count; i++) {
            peers.paths[i]->rest = peers.parts[i];
        }
    }
    if (keep_differences(peers.parts, peers.count) && !lie_in_one_nodes_folder(&peers)) {
        shorten_to_hosts(&peers);
        for (size_t i = 0; i < peers.count; i++) {
            bool is_told = peers.parts[i].size > 0 || of_jobs;
            peers.paths[i]->guess = interned(is_told ? peers.parts[i] : peers.paths[i]->rest);
        }
    }
    free(peers.parts);
    free(peers.paths);
}

/* A GPU sits in one node, so a.csv and b.csv name no nodes if they have the same UUID. */
static void drop_refuted_guesses(Naming *naming)
{
    PrDict *uuids = pr_dict_create();
    PrDict *refuted = pr_dict_create();
    const char **guesses = pr_allocate(naming->count, sizeof *guesses);
    LogPath *end = naming->paths + naming->count;
    for (const LogPath *path = naming->paths; path < end; path++) {
        if (path->guess == NULL || first_uuid(path->log) == NULL) {
            continue;
        }
        size_t number = pr_dict_add(uuids, pr_text_of(first_uuid(path->log)));
        if (guesses[number] != NULL && guesses[number] != path->guess) {
            pr_dict_add(refuted, pr_text_of(guesses[number]));
            pr_dict_add(refuted, pr_text_of(path->guess));
        }
        guesses[number] = path->guess;
    }
    for (LogPath *path = naming->paths; path < end; path++) {
        if (pr_dict_find(refuted, pr_text_of(path->guess)) != PR_NOT_FOUND) {
            path->guess = NULL;
        }
    }
    free(guesses);
    pr_dict_destroy(refuted);
    pr_dict_destroy(uuids);
}

/* Only if some job has logs with different guesses need they be nodes, and not users. */
static void drop_guesses_of_jobs(Naming *naming)
{
    PrDict *jobs = pr_dict_create();
    const char **guesses = pr_allocate(naming->count, sizeof *guesses);
    LogPath *end = naming->paths + naming->count;
    bool spans_nodes = false;
    for (const LogPath *path = naming->paths; path < end && !spans_nodes; path++) {
        if (path->log->job != NULL && path->guess != NULL) {
            size_t number = pr_dict_add(jobs, pr_text_of(path->log->job));
            spans_nodes = guesses[number] != NULL && guesses[number] != path->guess;
            guesses[number] = path->guess;
        }
    }
    for (LogPath *path = naming->paths; path < end && !spans_nodes; path++) {
        path->guess = path->log->job == NULL ? path->guess : NULL;
    }
    free(guesses);
    pr_dict_destroy(jobs);
}

void guess_nodes(Naming *naming)
{
    size_t known = 0;
    while (known < naming->count && naming->paths[known].log->node != NULL) {
        known++;
    }
    if (known == naming->count) {
        return;
    }
    guess_among(naming, true);
    guess_among(naming, false);
    drop_refuted_guesses(naming);
    drop_guesses_of_jobs(naming);
}
