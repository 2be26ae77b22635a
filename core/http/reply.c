#include "http/reply.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"
#include "text/text.h"

Reply *reply_create(Address address)
{
    Reply *reply = mem_allocate(1, sizeof *reply);
    reply->address = address;
    reply->shown.place = address.place;
    return reply;
}

void http_release(PrHttpReply *reply)
{
    Reply *whole = (Reply *)reply;
    if (whole != NULL) {
        address_release(&whole->address);
        address_release(&whole->next);
        buffer_release(&whole->headers);
        buffer_release(&whole->body);
        free(whole);
    }
}

static void add_header_part(Reply *reply, PrText part)
{
    part = pr_text_trim(part);
    buffer_append(&reply->headers, pr_text_cut(&part, '\0'));
    buffer_add_char(&reply->headers, '\0');
}

void reply_add_line(Reply *reply, PrText line)
{
    if (pr_text_starts(line, "HTTP/")) {
        pr_text_cut(&line, ' ');
        char *status = mem_copy(line);
        reply->shown.status = (int)strtol(status, NULL, 10);
        free(status);
        buffer_clear(&reply->headers);
    } else if (memchr(line.data, ':', line.size) != NULL) {
        add_header_part(reply, pr_text_cut(&line, ':'));
        add_header_part(reply, line);
    }
}

bool reply_is_success(const Reply *reply)
{
    return reply->shown.status / 100 == 2;
}

/* The value of the next header called `name` in *rest, which moves past it; or NULL. */
static const char *next_header(PrText *rest, const char *name)
{
    while (rest->size > 0) {
        PrText found = pr_text_cut(rest, '\0');
        PrText value = pr_text_cut(rest, '\0');
        if (text_is_word(found, name)) {
            return value.data;
        }
    }
    return NULL;
}

const char *http_header(const PrHttpReply *reply, const char *name)
{
    PrText rest = buffer_text(&((const Reply *)reply)->headers);
    return next_header(&rest, name);
}

/* Like pr_text_cut, passing over separators between double quotes. */
static PrText cut_unquoted(PrText *rest, char separator)
{
    bool is_quoted = false;
    PrText head = {rest->data, 0};
    while (head.size < rest->size && (is_quoted || head.data[head.size] != separator)) {
        is_quoted ^= head.data[head.size++] == '"';
    }
    *rest = pr_text_after(*rest, head.size + (head.size < rest->size));
    return head;
}

static bool has_relation_next(PrText parameters)
{
    while (parameters.size > 0) {
        PrText value = cut_unquoted(&parameters, ';');
        if (!text_is_word(pr_text_trim(pr_text_cut(&value, '=')), "rel")) {
            continue;
        }
        PrText relations = text_unquote(pr_text_trim(value));
        while (relations.size > 0) {
            if (text_is_word(pr_text_cut(&relations, ' '), "next")) {
                return true;
            }
        }
    }
    return false;
}

PrText link_find_next(PrText header)
{
    while (header.size > 0) {
        pr_text_cut(&header, '<');
        PrText target = pr_text_cut(&header, '>');
        if (has_relation_next(cut_unquoted(&header, ','))) {
            return target;
        }
    }
    return (PrText){NULL, 0};
}

bool reply_finish(Reply *reply, PrError *error)
{
    reply->shown.body = buffer_text(&reply->body);
    PrText rest = buffer_text(&reply->headers);
    PrText target = {NULL, 0};
    const char *link = NULL;
    while (target.data == NULL && (link = next_header(&rest, "link")) != NULL) {
        target = link_find_next(pr_text_of(link));
    }
    if (target.data == NULL) {
        return true;
    }
    /* Taking a bad link for the last page would lose the rest of a list without a word. */
    char *text = mem_copy(target);
    PrError cause;
    bool ok = address_parse(&reply->next, reply->address.url, text, &cause);
    free(text);
    return ok || error_set(error, "the link to the next page is %s", cause.message);
}

const char *http_next_link(const PrHttpReply *reply)
{
    return ((const Reply *)reply)->next.url;
}
