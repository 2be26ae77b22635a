#include "notify/ledger.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "text/log.h"
#include <perfreport/kit.h>

#include <inttypes.h>
#include <unistd.h>

#define TOLD "told.json"
#define OUTBOX "outbox-1"
#define MESSAGE_SUFFIX ".message"

enum { FORMAT_VERSION = 1, MOST_WAITING = 30, LARGEST_FILE = 256 << 20 };

static const char *key_of(const Finding *finding, PrSeverity severity)
{
    const char *about = entities_text(finding->about);
    const char *rule = finding->what.id != NULL ? finding->what.id : finding->what.subject;
    return intern_format("%s %s %s %s", severity_name(severity), finding->source,
                         rule != NULL ? rule : "", about != NULL ? about : "");
}

/* NULL if the ledger is missing or damaged: telling again is better than staying silent. */
static PrDict *read_told(const char *folder)
{
    const char *path = pr_path_join(folder, TOLD);
    PrBuffer text = {0};
    PrError ignored;
    PrJson *root = pr_read_file(path, PR_READ_BINARY, LARGEST_FILE, &text, &ignored)
                       ? pr_json_parse(buffer_text(&text), path, &ignored)
                       : NULL;
    PrDict *told =
        pr_json_integer(root, "format_version") == FORMAT_VERSION ? pr_dict_create() : NULL;
    for (const PrJson *key = pr_json_first(root, "told"); told != NULL && key != NULL;
         key = key->next) {
        pr_dict_add(told, pr_text_of(key->text));
    }
    pr_json_release(root);
    buffer_release(&text);
    return told;
}

static bool was_told(const PrDict *told, const Finding *finding, PrSeverity least)
{
    bool found = false;
    for (PrSeverity severity = least; severity <= PR_CRITICAL; severity++) {
        found |= pr_dict_find(told, pr_text_of(key_of(finding, severity))) != PR_NOT_FOUND;
    }
    return found;
}

static bool is_news(const PrDict *told, const Finding *finding, bool trusts_statuses)
{
    if (finding->what.severity == PR_INFO || finding->status == FINDING_MUTED) {
        return false;
    }
    if (finding->status == FINDING_RECOVERED) {
        return told == NULL || was_told(told, finding, PR_WARNING);
    }
    if (told == NULL) {
        return !trusts_statuses ||
               (finding->status != FINDING_ONGOING && finding->status != FINDING_UNCHECKED);
    }
    return !was_told(told, finding, finding->what.severity);
}

bool ledger_has_news(const char *folder, const Document *document, bool trusts_statuses)
{
    PrDict *told = read_told(folder);
    bool has_news = false;
    for (size_t i = 0; !has_news && i < document->finding_count; i++) {
        has_news = is_news(told, &document->findings[i], trusts_statuses);
    }
    if (told != NULL) {
        pr_dict_destroy(told);
    }
    return has_news;
}

bool ledger_note(const char *folder, const Document *document, PrError *error)
{
    PrJsonWriter json = {0};
    pr_json_open(&json, NULL, '{', PR_JSON_LINE_EACH);
    pr_json_put_text(&json, "format", "perfreport-notify");
    pr_json_put_integer(&json, "format_version", FORMAT_VERSION);
    pr_json_open(&json, "told", '[', PR_JSON_LINE_EACH);
    for (size_t i = 0; i < document->finding_count; i++) {
        const Finding *finding = &document->findings[i];
        if (finding_is_open(finding) && finding->what.severity > PR_INFO) {
            pr_json_put_text(&json, NULL, key_of(finding, finding->what.severity));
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
