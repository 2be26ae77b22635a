#include "notify/notify.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/intern.h"
#include "findings/history_owner.h"
#include "notify/digest.h"
#include "notify/ledger.h"
#include "text/fingerprint.h"
#include "text/log.h"
#include "text/quote.h"
#include "text/suggest.h"
#include "text/text.h"
#include <perfreport/kit.h>

#include <glib.h>

enum { LOCK_SECONDS = 300, IDENTITY_DIGITS = 16 };

const PrOption NOTIFY_OPTIONS[] = {
    {.name = "webhook", .secret = true},
    {.name = "mail", .type = PR_OPTION_LIST},
    {.name = "pull_request"},
    {.name = "when", .fallback = "new", .choices = "new, always"},
    {.name = "team"},
    {.name = "link"},
    {.name = "smtp", .environment = "SMTP_URL", .fallback = "smtp://localhost"},
    {.name = "smtp_user", .environment = "SMTP_USER"},
    {.name = "smtp_password", .environment = "SMTP_PASSWORD", .secret = true},
    {.name = "sender", .environment = "SMTP_SENDER"},
    {.name = "token", .environment = "GITHUB_TOKEN, GH_TOKEN", .secret = true},
    {.name = "api_url", .environment = "GITHUB_API_URL", .fallback = "https://api.github.com"},
    {0},
};

static const Channel *const CHANNELS[] = {&WEBHOOK_CHANNEL, &MAIL_CHANNEL, &PULL_REQUEST_CHANNEL};

#define TEAM_FIELD "{team}"

/* The values of a channel's key as written: the items of a list, or the one text. */
static const char *const *written_targets(const Options *options, const Channel *channel,
                                          size_t *count)
{
    const OptionValue *value = options_find(options, channel->key);
    if (value->option->type == PR_OPTION_LIST) {
        return options_list(options, channel->key, count);
    }
    *count = value->text != NULL;
    return &value->text;
}

/* `team` may be NULL. Its name comes from the data, so it is encoded as in an address. */
static const char *with_team(const char *text, const char *team)
{
    if (text == NULL || team == NULL) {
        return text;
    }
    PrBuffer name = {0};
    quote_add(&name, team, PR_QUOTE_URL);
    char **parts = g_strsplit(text, TEAM_FIELD, -1);
    char *joined = g_strjoinv(buffer_intern(&name), parts);
    text = intern_string(joined);
    g_free(joined);
    g_strfreev(parts);
    return text;
}

static bool names_team(const Options *options, const Channel *channel)
{
    size_t count = 0;
    const char *const *targets = written_targets(options, channel, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= strstr(targets[i], TEAM_FIELD) != NULL;
    }
    return found;
}

/* Whether this channel of the [notify] takes the report of `team`, which is NULL for the whole. */
static bool is_for(const Definition *definition, const Channel *channel, const char *team)
{
    size_t count = 0;
    if (!definition_is(definition, "notify") ||
        written_targets(&definition->options, channel, &count) == NULL || count == 0) {
        return false;
    }
    const char *chosen = options_text(&definition->options, "team");
    if (chosen != NULL) {
        return text_equal(chosen, team);
    }
    return names_team(&definition->options, channel) == (team != NULL);
}

bool notify_check(const Plan *plan, const Definition *definition, PrError *error)
{
    const Options *options = &definition->options;
    if (definition->scope != NULL) {
        return error_at(error, definition->place, "only the user's own config may have a [notify]");
    }
    size_t total = 0;
    bool is_for_teams = options_text(options, "team") != NULL;
    for (size_t c = 0; c < PR_COUNT(CHANNELS); c++) {
        size_t count = 0;
        const char *const *targets = written_targets(options, CHANNELS[c], &count);
        for (size_t i = 0; i < count; i++) {
            if (!CHANNELS[c]->check(with_team(targets[i], "team"), options, error)) {
                return error_locate(error, options_place(options, CHANNELS[c]->key));
            }
        }
        total += count;
        is_for_teams |= names_team(options, CHANNELS[c]);
    }
    const char *link = options_text(options, "link");
    if (link != NULL && !url_is_safe(link)) {
        return error_at(error, options_place(options, "link"),
                        "a link starts with https:// and has no blanks");
    }
    if (is_for_teams && plan->whole == NULL &&
        options_text(&plan->settings.options, "each") == NULL) {
        return error_at(error, definition->place, "a [notify] for a team needs 'each' in [report]");
    }
    return total > 0 || error_at(error, definition->place,
                                 "a [notify] needs 'webhook', 'mail' or 'pull_request'");
}

static const Plan *whole_of(const Plan *plan)
{
    return plan->whole != NULL ? plan->whole : plan;
}

bool notify_needs_pdf(const Plan *plan)
{
    const Plan *whole = whole_of(plan);
    bool needs = false;
    for (size_t i = 0; i < whole->definition_count; i++) {
        for (size_t c = 0; c < PR_COUNT(CHANNELS); c++) {
            needs |= CHANNELS[c]->attaches_pdf &&
                     is_for(whole->definitions[i], CHANNELS[c], plan->settings.team.name);
        }
    }
    return needs;
}

static const char *section_name(const Definition *definition)
{
    return intern_format("[notify %s]", definition->local_name);
}

/* `team` is NULL for the whole report. */
static const char *identity_of(const Plan *plan, const Definition *definition,
                               const Channel *channel, const char *team)
{
    return text_fingerprint(
        intern_format("%s\n%s\n%s\n%s", pr_path_name(plan->request->config_path),
                      section_name(definition), channel->key, team != NULL ? team : ""),
        IDENTITY_DIGITS);
}

/* In the history, if there is one. The cache is shared, so there the config's place counts too. */
static const char *ledger_folder(const Plan *plan, const char *identity, PrError *error)
{
    HistoryUser user = history_user(whole_of(plan));
    if (user.folder != NULL) {
        return intern_format("%s/.notify/%s", history_home(&user).folder, identity);
    }
    char *config = g_canonicalize_filename(plan->request->config_path, NULL);
    char *folder = pr_cache_folder(
        intern_format("notify/%s-%s", text_fingerprint(config, IDENTITY_DIGITS), identity), error);
    const char *kept = intern_string(folder);
    free(folder);
    g_free(config);
    return kept;
}

static bool is_due(const Plan *plan, const char *folder, const Delivery *delivery)
{
    bool has_history = options_text(&plan->settings.options, "history") != NULL;
    return !ledger_is_ahead(folder, delivery->document) &&
           (text_equal(options_text(delivery->options, "when"), "always") ||
            ledger_has_news(folder, delivery->document, !has_history));
}

/* The message is on disk before its findings count as told, so that no kill loses it. */
static bool send_through_ledger(const Plan *plan, const Channel *channel, const Delivery *delivery,
                                PrError *error)
{
    const char *folder = ledger_folder(plan, delivery->identity, error);
    PrLock *lock =
        folder != NULL ? pr_lock(pr_path_join(folder, "lock"), LOCK_SECONDS, error) : NULL;
    PrBuffer message = {0};
    bool ok =
        lock != NULL &&
        (!is_due(plan, folder, delivery) || (channel->compose(delivery, &message, error) &&
                                             ledger_queue(folder, buffer_text(&message), error))) &&
        (ledger_is_ahead(folder, delivery->document) ||
         ledger_note(folder, delivery->document, error));
    if (ok && !ledger_send(folder, channel, delivery, error)) {
        ok = error_set(error, "%s; the next run will send it", error->message);
    }
    buffer_release(&message);
    pr_unlock(lock);
    return ok;
}

static bool send_now(const Channel *channel, const Delivery *delivery, PrError *error)
{
    PrBuffer message = {0};
    bool ok = channel->compose(delivery, &message, error) &&
              channel->send(delivery, buffer_text(&message), error);
    buffer_release(&message);
    return ok;
}

static bool rehearse(const Plan *plan, const Channel *channel, const Delivery *delivery,
                     const char *name, PrError *error)
{
    const char *folder = channel->updates ? "" : ledger_folder(plan, delivery->identity, error);
    if (folder == NULL) {
        return false;
    }
    PrBuffer text = {0};
    if (channel->updates || is_due(plan, folder, delivery)) {
        bool is_secret = options_find(delivery->options, channel->key)->option->secret;
        buffer_format(&text, "%s would send this to %s:\n\n", name,
                      is_secret ? "its webhook"
                                : pr_listed(delivery->targets, delivery->target_count,
                                            delivery->target_count));
        digest_append(&text, delivery->document, DIGEST_PLAIN, delivery->link);
    } else {
        buffer_format(&text, "%s would send nothing by %s, since nothing is new.\n", name,
                      channel->key);
    }
    log_print(buffer_text(&text));
    buffer_release(&text);
    return true;
}

static bool deliver_one(const Plan *plan, const Definition *definition, const Channel *channel,
                        Delivery delivery)
{
    const char *team = plan->settings.team.name;
    const char *name = section_name(definition);
    const char *const *written =
        written_targets(&definition->options, channel, &delivery.target_count);
    const char **targets = pr_allocate(delivery.target_count, sizeof *targets);
    PrError error;
    bool ok = true;
    for (size_t i = 0; ok && i < delivery.target_count; i++) {
        targets[i] = with_team(written[i], team);
        ok = channel->check(targets[i], &definition->options, &error);
    }
    delivery.options = &definition->options;
    delivery.targets = targets;
    delivery.link = with_team(options_text(&definition->options, "link"), team);
    delivery.identity = identity_of(plan, definition, channel, team);
    if (ok && options_flag(&plan->settings.options, "dry_run")) {
        ok = rehearse(plan, channel, &delivery, name, &error);
    } else if (ok && plan->request->offline) {
        log_line(LOG_INFO, "%s sends nothing under --offline", name);
    } else if (ok) {
        ok = channel->updates ? send_now(channel, &delivery, &error)
                              : send_through_ledger(plan, channel, &delivery, &error);
    }
    if (!ok) {
        log_line(LOG_ERROR, "%s did not deliver %s: %s", name, plan->settings.name, error.message);
    }
    free(targets);
    return ok;
}

bool notify_deliver(const Plan *plan, const Document *document, const char *const *paths,
                    size_t path_count)
{
    Delivery delivery = {.document = document};
    const char *pdf_name = intern_format("%s.pdf", pr_path_name(plan->settings.name));
    for (size_t i = 0; i < path_count; i++) {
        delivery.pdf = text_equal(pr_path_name(paths[i]), pdf_name) ? paths[i] : delivery.pdf;
    }
    const Plan *whole = whole_of(plan);
    bool ok = true;
    for (size_t i = 0; i < whole->definition_count; i++) {
        for (size_t c = 0; c < PR_COUNT(CHANNELS); c++) {
            if (is_for(whole->definitions[i], CHANNELS[c], plan->settings.team.name)) {
                ok &= deliver_one(plan, whole->definitions[i], CHANNELS[c], delivery);
            }
        }
    }
    return ok;
}

/* A team that this section once served is real, though the data may no longer name it. */
static bool has_served(const Plan *plan, const Definition *definition, const char *team)
{
    bool has = false;
    for (size_t c = 0; c < PR_COUNT(CHANNELS); c++) {
        PrError ignored;
        const char *folder =
            is_for(definition, CHANNELS[c], team)
                ? ledger_folder(plan, identity_of(plan, definition, CHANNELS[c], team), &ignored)
                : NULL;
        has |= folder != NULL && ledger_exists(folder);
    }
    return has;
}

static bool check_team(const Plan *plan, const Definition *definition, const char *const *teams,
                       size_t count)
{
    const char *team = options_text(&definition->options, "team");
    Suggestion suggestion = {.typed = team};
    for (size_t i = 0; team != NULL && i < count; i++) {
        if (text_equal(team, teams[i])) {
            return true;
        }
        suggest_offer(&suggestion, teams[i]);
    }
    if (team == NULL || has_served(plan, definition, team)) {
        return true;
    }
    log_line(LOG_ERROR, "%s sent nothing, since no %s in the data is called '%s'%s",
             section_name(definition), options_text(&plan->settings.options, "each"), team,
             suggest_hint(&suggestion));
    return false;
}

bool notify_check_teams(const Plan *plan, const char *const *teams, size_t count)
{
    bool ok = true;
    for (size_t i = 0; i < plan->definition_count; i++) {
        ok &= !definition_is(plan->definitions[i], "notify") ||
              check_team(plan, plan->definitions[i], teams, count);
    }
    return ok;
}
