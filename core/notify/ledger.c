#include "notify/ledger.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <inttypes.h>
#include <time.h>
#include <unistd.h>

#define TOLD "told.json"
#define OUTBOX "outbox-1"
#define MESSAGE_SUFFIX ".message"

enum { FORMAT_VERSION = 1, MOST_WAITING = 30, LARGEST_FILE = 256 << 20 };

/* What told.json holds. */
typedef struct Told {
    PrJson *root; /* NULL if it is missing or damaged: telling again is better than silence */
    const PrJson *findings;
} Told;

static const char *key_of(const Finding *finding)
{
    const char *about = entities_text(finding->about);
    const char *rule = finding->what.id != NULL ? finding->what.id : finding->what.subject;
    return intern_format("%s %s %s", finding->source, rule != NULL ? rule : "",
                         about != NULL ? about : "");
}

static Told read_told(const char *folder)
{
    const char *path = pr_path_join(folder, TOLD);
    PrBuffer text = {0};
    PrError ignored;
    PrJson *root = pr_read_file(path, PR_READ_BINARY, LARGEST_FILE, &text, &ignored)
                       ? pr_json_parse(buffer_text(&text), path, &ignored)
                       : NULL;
    buffer_release(&text);
    if (pr_json_integer(root, "format_version") != FORMAT_VERSION) {
        pr_json_release(root);
        root = NULL;
    }
    return (Told){root, pr_json_first(root, "told")};
}

static bool is_worth_telling(const Finding *finding)
{
    return finding_is_open(finding) && finding->what.severity > PR_INFO;
}

static bool is_news_by_status(const Finding *finding, bool trusts_statuses)
{
    bool is_old = finding->status == FINDING_ONGOING || finding->status == FINDING_UNCHECKED;
    return finding->what.severity > PR_INFO && finding->status != FINDING_MUTED &&
           !(is_old && trusts_statuses);
}

/* Goes by the ledger and not by statuses, since a run that sent nothing may have used those up. */
static bool differs_from_told(Told told, const Document *document)
{
    PrDict *present = pr_dict_create();
    bool *is_untold = pr_allocate(document->finding_count, sizeof *is_untold);
    PrSeverity *severities = pr_allocate(document->finding_count, sizeof *severities);
    for (size_t i = 0; i < document->finding_count; i++) {
        const Finding *finding = &document->findings[i];
        if (finding->status != FINDING_RECOVERED) {
            size_t number = pr_dict_add(present, pr_text_of(key_of(finding)));
            is_untold[number] |= is_worth_telling(finding);
            severities[number] = finding->what.severity > severities[number]
                                     ? finding->what.severity
                                     : severities[number];
        }
    }
    bool differs = false;
    for (const PrJson *entry = told.findings; entry != NULL; entry = entry->next) {
        size_t number = pr_dict_find(present, pr_text_of(pr_json_text(entry, "finding")));
        PrSeverity severity = PR_INFO;
        severity_parse(pr_json_text(entry, "severity"), &severity);
        if (number == PR_NOT_FOUND) {
            differs |= pr_json_flag(entry, "lasts", false);
        } else if (severity >= severities[number]) {
            is_untold[number] = false;
        }
    }
    for (size_t i = 0; i < document->finding_count; i++) {
        differs |= is_untold[i];
    }
    free(severities);
    free(is_untold);
    pr_dict_destroy(present);
    return differs;
}

bool ledger_has_news(const char *folder, const Document *document, bool trusts_statuses)
{
    Told told = read_told(folder);
    bool has_news = told.root != NULL && differs_from_told(told, document);
    for (size_t i = 0; told.root == NULL && i < document->finding_count; i++) {
        has_news |= is_news_by_status(&document->findings[i], trusts_statuses);
    }
    pr_json_release(told.root);
    return has_news;
}

/* A mistaken --now in the future must not silence the runs until then. */
bool ledger_exists(const char *folder)
{
    return access(pr_path_join(folder, TOLD), F_OK) == 0;
}

bool ledger_is_ahead(const char *folder, const Document *document)
{
    Told told = read_told(folder);
    int64_t seconds = pr_json_integer(told.root, "run");
    pr_json_release(told.root);
    return seconds > document->period.now / PR_SECOND && seconds <= time(NULL);
}

bool ledger_note(const char *folder, const Document *document, PrError *error)
{
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(&json, "format", "perfreport-notify");
    pr_json_put_integer(&json, "format_version", FORMAT_VERSION);
    pr_json_put_integer(&json, "run", document->period.now / PR_SECOND);
    pr_json_open(&json, "told", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->finding_count; i++) {
        const Finding *finding = &document->findings[i];
        if (is_worth_telling(finding)) {
            pr_json_open(&json, NULL, '{', PR_JSON_ONE_LINE);
            pr_json_put_text(&json, "finding", key_of(finding));
            pr_json_put_text(&json, "severity", severity_name(finding->what.severity));
            pr_json_put_flag(&json, "lasts",
                             !finding->has_ended && finding->about != NULL &&
                                 finding->status != FINDING_UNTRACKED);
            pr_json_close(&json, '}');
        }
    }
    pr_json_close(&json, ']');
    pr_json_close(&json, '}');
    bool ok =
        pr_write_file(pr_path_join(folder, TOLD), buffer_text(&json.text), PR_WRITE_DURABLE, error);
    buffer_release(&json.text);
    return ok;
}

typedef struct Outbox {
    const char *folder;
    const char **paths; /* oldest first */
    size_t count;
    int64_t last_number;
} Outbox;

static bool outbox_open(const char *folder, Outbox *outbox, PrError *error)
{
    *outbox = (Outbox){.folder = pr_path_join(folder, OUTBOX)};
    PrEntry *entries = NULL;
    size_t count = 0;
    bool ok = pr_make_folders(outbox->folder, error) &&
              pr_list_folder(outbox->folder, &entries, &count, error);
    outbox->paths = pr_allocate(count, sizeof *outbox->paths);
    for (size_t i = 0; i < count; i++) {
        PrText name = pr_text_of(entries[i].name);
        if (pr_text_ends(name, MESSAGE_SUFFIX) &&
            pr_parse_integer(pr_text_cut(&name, '.'), &outbox->last_number)) {
            outbox->paths[outbox->count++] = pr_path_join(outbox->folder, entries[i].name);
        }
    }
    free(entries);
    return ok;
}

bool ledger_queue(const char *folder, PrText message, PrError *error)
{
    Outbox outbox;
    bool ok = outbox_open(folder, &outbox, error) &&
              pr_write_file(intern_format("%s/%09" PRId64 MESSAGE_SUFFIX, outbox.folder,
                                          outbox.last_number + 1),
                            message, PR_WRITE_DURABLE, error);
    for (size_t i = 0; ok && i + MOST_WAITING <= outbox.count; i++) {
        log_line(LOG_WARNING, "%d messages wait in %s, so the oldest is dropped", MOST_WAITING,
                 outbox.folder);
        unlink(outbox.paths[i]);
    }
    free(outbox.paths);
    return ok;
}

static bool send_file(const char *path, const Channel *channel, const Delivery *delivery,
                      PrError *error)
{
    PrBuffer message = {0};
    bool ok = pr_read_file(path, PR_READ_BINARY, LARGEST_FILE, &message, error) &&
              channel->send(delivery, buffer_text(&message), error) &&
              (unlink(path) == 0 || error_errno(error, "remove", path));
    buffer_release(&message);
    return ok;
}

bool ledger_send(const char *folder, const Channel *channel, const Delivery *delivery,
                 PrError *error)
{
    Outbox outbox;
    bool ok = outbox_open(folder, &outbox, error);
    size_t tried = 0;
    while (ok && tried < outbox.count) {
        ok = send_file(outbox.paths[tried++], channel, delivery, error);
    }
    /* One message that the server refuses must not hold back the newest. */
    if (tried < outbox.count) {
        PrError ignored;
        send_file(outbox.paths[outbox.count - 1], channel, delivery, &ignored);
    }
    free(outbox.paths);
    return ok;
}
