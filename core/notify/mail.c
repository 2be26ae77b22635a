/* Mail with page one as its body and the PDF attached. Every part is in base64, so nothing in it
 * can end the part or add a header. */
#include "base/buffer.h"
#include "base/error.h"
#include "notify/channel.h"
#include "notify/digest.h"
#include "notify/smtp.h"
#include "text/log.h"
#include "text/quote.h"
#include "time/calendar.h"
#include <perfreport/kit.h>

#include <glib.h>
#include <sys/stat.h>
#include <time.h>

/* Base64 has no hyphen. */
#define MIXED "=-perfreport-mixed"
#define ALTERNATIVE "=-perfreport-alternative"

enum {
    BYTES_PER_LINE = 57,
    BYTES_PER_WORD = 39, /* keeps a header's line within 76 characters */
    LONGEST_SUBJECT = 300,
    LARGEST_PDF = 15 << 20 /* many servers refuse more than 20 MB, and base64 adds a third */
};

/* Old mail servers take a percent sign for a route to another host. That also keeps out a team's
 * name that had to be encoded. */
static bool check_address(const char *address, PrError *error)
{
    return g_regex_match_simple("^[\\w.+'=-]+@[\\w.-]+\\z", address, G_REGEX_RAW, 0) ||
           error_set(error, "'%s' is not a mail address such as team@example.org", address);
}

static bool check(const char *target, const Options *options, PrError *error)
{
    const char *sender = options_text(options, "sender");
    return check_address(target, error) && (sender == NULL || check_address(sender, error)) &&
           smtp_check_url(options_text(options, "smtp"), error);
}

static void add_base64(PrBuffer *message, PrText bytes)
{
    char *encoded = g_base64_encode((const guchar *)bytes.data, bytes.size);
    buffer_add(message, encoded);
    g_free(encoded);
}

static bool is_plain_header(PrText text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!g_ascii_isprint(text.data[i])) {
            return false;
        }
    }
    return !pr_text_holds(text, "=?");
}

static void add_subject(PrBuffer *message, const Document *document)
{
    PrBuffer subject = {0};
    quote_add(&subject, log_redact(digest_subject(document)), PR_QUOTE_TERMINAL);
    PrText rest = buffer_text(&subject);
    buffer_add(message, "Subject:");
    if (rest.size <= LONGEST_SUBJECT && is_plain_header(rest)) {
        buffer_format(message, " %s\r\n", rest.data);
        rest.size = 0;
    }
    for (size_t written = 0; rest.size > 0 && written < LONGEST_SUBJECT;
         written += BYTES_PER_WORD) {
        size_t size = MIN(rest.size, BYTES_PER_WORD);
        while ((rest.data[size] & 0xC0) == 0x80) {
            size--;
        }
        buffer_add(message, " =?UTF-8?B?");
        add_base64(message, (PrText){rest.data, size});
        buffer_add(message, "?=\r\n");
        rest = pr_text_after(rest, size);
    }
    buffer_release(&subject);
}

static void add_part(PrBuffer *message, const char *boundary, const char *headers, PrText bytes)
{
    buffer_format(message, "--%s\r\n%s\r\nContent-Transfer-Encoding: base64\r\n\r\n", boundary,
                  headers);
    for (size_t at = 0; at < bytes.size; at += BYTES_PER_LINE) {
        add_base64(message, (PrText){bytes.data + at, MIN(bytes.size - at, BYTES_PER_LINE)});
        buffer_add(message, "\r\n");
    }
}

static void add_body(PrBuffer *message, const Delivery *delivery, const char *last_words)
{
    PrBuffer text = {0};
    buffer_add(message,
               "--" MIXED "\r\nContent-Type: multipart/alternative; boundary=\"" ALTERNATIVE
               "\"\r\n\r\n");
    digest_append(&text, delivery->document, DIGEST_PLAIN, delivery->link);
    buffer_add(&text, last_words);
    add_part(message, ALTERNATIVE, "Content-Type: text/plain; charset=UTF-8", buffer_text(&text));
    buffer_clear(&text);
    buffer_add(&text,
               "<!DOCTYPE html>\n<div style=\"font: 15px/1.45 sans-serif; max-width: 42em\">\n");
    digest_append(&text, delivery->document, DIGEST_HTML, delivery->link);
    buffer_format(&text, "%s</div>\n", last_words);
    add_part(message, ALTERNATIVE, "Content-Type: text/html; charset=UTF-8", buffer_text(&text));
    buffer_add(message, "--" ALTERNATIVE "--\r\n");
    buffer_release(&text);
}

static bool add_pdf(PrBuffer *message, const char *path, PrError *error)
{
    PrBuffer pdf = {0};
    PrBuffer headers = {0};
    bool ok = pr_read_file(path, PR_READ_BINARY, LARGEST_PDF, &pdf, error);
    buffer_add(
        &headers,
        "Content-Type: application/pdf\r\nContent-Disposition: attachment;\r\n filename*=UTF-8''");
    quote_add(&headers, pr_path_name(path), PR_QUOTE_URL);
    add_part(message, MIXED, headers.data, buffer_text(&pdf));
    buffer_release(&headers);
    buffer_release(&pdf);
    return ok;
}

static bool compose(const Delivery *delivery, PrBuffer *message, PrError *error)
{
    struct stat status;
    bool is_too_large = stat(delivery->pdf, &status) == 0 && status.st_size > LARGEST_PDF;
    add_subject(message, delivery->document);
    buffer_add(message, "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n"
                        "Content-Type: multipart/mixed; boundary=\"" MIXED "\"\r\n\r\n");
    add_body(message, delivery, is_too_large ? "The PDF is too large to attach.\n" : "");
    bool ok = is_too_large || add_pdf(message, delivery->pdf, error);
    buffer_add(message, "--" MIXED "--\r\n");
    return ok;
}

static bool send_message(const Delivery *delivery, PrText message, PrError *error)
{
    const Options *options = delivery->options;
    const char *sender = options_text(options, "sender");
    sender = sender != NULL ? sender : pr_intern_format("perfreport@%s", g_get_host_name());
    PrBuffer whole = {0};
    char *id = g_uuid_string_random();
    buffer_format(&whole, "From: %s\r\nMessage-ID: <%s%s>\r\nTo:", sender, id, strchr(sender, '@'));
    g_free(id);
    for (size_t i = 0; i < delivery->target_count; i++) {
        buffer_format(&whole, " %s%s\r\n", delivery->targets[i],
                      i + 1 < delivery->target_count ? "," : "");
    }
    time_append(&whole, time(NULL) * PR_SECOND, NULL, "Date: %a, %d %b %Y %H:%M:%S +0000\r\n");
    buffer_append(&whole, message);
    SmtpMail mail = {options_text(options, "smtp"),
                     options_text(options, "smtp_user"),
                     options_text(options, "smtp_password"),
                     sender,
                     delivery->targets,
                     delivery->target_count,
                     buffer_text(&whole)};
    bool ok = smtp_send(&mail, error);
    buffer_release(&whole);
    return ok;
}

const Channel MAIL_CHANNEL = {
    .key = "mail", .attaches_pdf = true, .check = check, .compose = compose, .send = send_message};
