#include "notify/digest.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/memory.h"
#include "text/log.h"
#include "text/quote.h"

#include <glib.h>

#define ZERO_WIDTH_SPACE "\u200B"

/* With the numbers of stories below, this keeps a message within what the services take. */
enum { LONGEST_TEXT = 500 };

typedef struct Markup {
    PrQuoting quoting;
    bool is_for_chat; /* where "@name" would ring someone */
    bool is_short;    /* no tiles, context or advice */
    size_t most_stories;
    const char *strong[2]; /* before and after */
    const char *paragraph[2];
    const char *line_break;
} Markup;

static const Markup MARKUPS[] = {
    [DIGEST_CHAT] = {PR_QUOTE_TERMINAL, true, true, 5, {"", ""}, {"", "\n\n"}, "\n"},
    [DIGEST_MARKDOWN] = {PR_QUOTE_MARKDOWN, true, false, 10, {"**", "**"}, {"", "\n\n"}, "\\\n"},
    [DIGEST_PLAIN] = {PR_QUOTE_TERMINAL, false, false, 10, {"", ""}, {"", "\n\n"}, "\n"},
    [DIGEST_HTML] = {PR_QUOTE_HTML, false, false, 10, {"<b>", "</b>"}, {"<p>", "</p>\n"}, "<br>\n"},
};

typedef struct Writer {
    PrBuffer *text;
    DigestForm form;
    const Markup *markup;
} Writer;

/* Slack reads <...> as a mention or a link. Its relatives also read @name and [text](address). */
static void add_for_chat(const Writer *writer, const char *quoted)
{
    bool is_slack = writer->form == DIGEST_CHAT;
    for (const char *c = quoted; *c != '\0'; c++) {
        if (is_slack && strchr("&<>", *c) != NULL) {
            quote_append(writer->text, (PrText){c, 1}, PR_QUOTE_HTML);
        } else {
            buffer_add_char(writer->text, *c);
        }
        if (*c == '@' || (is_slack && *c == ']' && c[1] == '(')) {
            buffer_add(writer->text, ZERO_WIDTH_SPACE);
        }
    }
}

static void add(const Writer *writer, const char *text)
{
    char *valid = g_utf8_make_valid(log_redact(text), -1);
    bool is_long = g_utf8_strlen(valid, -1) > LONGEST_TEXT;
    if (is_long) {
        *g_utf8_offset_to_pointer(valid, LONGEST_TEXT) = '\0';
    }
    PrBuffer quoted = {0};
    quote_add(&quoted, valid, writer->markup->quoting);
    buffer_add(&quoted, is_long ? "…" : "");
    if (writer->markup->is_for_chat) {
        add_for_chat(writer, buffer_text(&quoted).data);
    } else {
        buffer_append(writer->text, buffer_text(&quoted));
    }
    buffer_release(&quoted);
    g_free(valid);
}

static void open_paragraph(const Writer *writer, const char *lead)
{
    buffer_format(writer->text, "%s%s", writer->markup->paragraph[0], writer->markup->strong[0]);
    add(writer, lead);
    buffer_add(writer->text, writer->markup->strong[1]);
}

static void close_paragraph(const Writer *writer)
{
    buffer_add(writer->text, writer->markup->paragraph[1]);
}

/* These two add nothing if `text` is NULL. */
static void add_after(const Writer *writer, const char *gap, const char *text)
{
    if (text != NULL) {
        buffer_add(writer->text, gap);
        add(writer, text);
    }
}

static void add_line(const Writer *writer, const char *text)
{
    add_after(writer, writer->markup->line_break, text);
}

static void add_tiles(const Writer *writer, const Document *document)
{
    if (writer->markup->is_short || document->tile_count == 0) {
        return;
    }
    open_paragraph(writer, "Figures");
    for (size_t i = 0; i < document->tile_count; i++) {
        const Tile *tile = &document->tiles[i];
        add_line(writer, tile->label);
        add_after(writer, ": ", tile->text);
        add_after(writer, " ", tile->change != NULL ? intern_format("(%s)", tile->change) : NULL);
    }
    close_paragraph(writer);
}

static void add_story(const Writer *writer, const Story *story)
{
    static const char *const LABELS[] = {
        [PR_INFO] = "Note", [PR_WARNING] = "Warning", [PR_CRITICAL] = "Critical"};
    bool is_marked = story->status == FINDING_NEW || story->status == FINDING_UNCHECKED;
    open_paragraph(writer,
                   intern_format("%s%s%s: %s", LABELS[story->severity], is_marked ? ", " : "",
                                 is_marked ? finding_status_name(story->status) : "",
                                 story->headline));
    add_line(writer, story->summary);
    for (size_t i = 0; !writer->markup->is_short && i < story->context_count; i++) {
        add_after(writer, " ", story->context[i]);
    }
    const char *const facts[] = {story->whom, story->since_text, story->cost};
    const char *gap = writer->markup->line_break;
    for (size_t i = 0; i < PR_COUNT(facts); i++) {
        add_after(writer, gap, facts[i]);
        gap = facts[i] != NULL ? " · " : gap;
    }
    add_line(writer, writer->markup->is_short ? NULL : story->advice);
    close_paragraph(writer);
}

/* A short message must not lose what is new to what is old, so new stories come first. */
static void add_stories(const Writer *writer, const PageOne *page)
{
    size_t room = writer->markup->most_stories;
    bool *is_told = mem_allocate(page->story_count, sizeof *is_told);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; room > 0 && i < page->story_count; i++) {
            const Story *story = &page->stories[i];
            bool is_news = story->status == FINDING_NEW && story->severity > PR_INFO;
            if (!is_told[i] && (is_news || pass == 1)) {
                is_told[i] = true;
                room--;
            }
        }
    }
    for (size_t i = 0; i < page->story_count; i++) {
        if (is_told[i]) {
            add_story(writer, &page->stories[i]);
        }
    }
    free(is_told);
    if (page->story_count > writer->markup->most_stories) {
        open_paragraph(writer, intern_format("The report has %zu more.",
                                             page->story_count - writer->markup->most_stories));
        close_paragraph(writer);
    }
}

static void add_aside(const Writer *writer, const char *label, const Aside *aside)
{
    if (aside->text != NULL) {
        open_paragraph(writer, label);
        add_after(writer, " ", aside->text);
        close_paragraph(writer);
    }
}

static void add_link(const Writer *writer, const char *link)
{
    static const char *const FORMS[][2] = {
        [DIGEST_CHAT] = {"", "\n"},
        [DIGEST_MARKDOWN] = {"[The whole report](<", ">)\n"},
        [DIGEST_PLAIN] = {"The whole report: ", "\n"},
        [DIGEST_HTML] = {"<p><a href=\"", "\">The whole report</a></p>\n"}};
    buffer_add(writer->text, FORMS[writer->form][0]);
    quote_add(writer->text, link, writer->form == DIGEST_PLAIN ? PR_QUOTE_TERMINAL : PR_QUOTE_HTML);
    buffer_add(writer->text, FORMS[writer->form][1]);
}

const char *digest_subject(const Document *document)
{
    const char *verdict = document_verdict(document);
    return document->title != NULL ? intern_format("%s: %s", verdict, document->title) : verdict;
}

void digest_append(PrBuffer *text, const Document *document, DigestForm form, const char *link)
{
    const Writer writer = {text, form, &MARKUPS[form]};
    const PageOne *page = &document->page_one;
    open_paragraph(&writer, digest_subject(document));
    add_line(&writer, document->period_text);
    for (size_t i = 0; i < page->opening_count; i++) {
        add_after(&writer, i == 0 ? writer.markup->line_break : " ", page->opening[i]);
    }
    close_paragraph(&writer);
    add_tiles(&writer, document);
    add_stories(&writer, page);
    add_aside(&writer, "Better:", &page->better);
    add_aside(&writer, "Muted:", &page->muted);
    add_aside(&writer, "Not checked:", &page->unchecked);
    if (link != NULL) {
        add_link(&writer, link);
    }
}
