/* The HTML page: one file that asks for nothing else. Its parts are written in render/html. */
#include "render/html/markup.h"
#include "render/output/output.h"
#include "render/wording/appendix.h"
#include "render/wording/logo.h"
#include "render/wording/page_one.h"

#include <glib.h>

enum { SHA256_SIZE = 32 };

/* The browser may fetch nothing, and run no script but this one. */
static void add_policy(PrBuffer *page, PrText script)
{
    guint8 digest[SHA256_SIZE];
    gsize size = sizeof digest;
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)script.data, (gssize)script.size);
    g_checksum_get_digest(checksum, digest, &size);
    g_checksum_free(checksum);
    char *encoded = g_base64_encode(digest, size);
    buffer_format(page,
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'; "
                  "base-uri 'none'; form-action 'none'\">\n",
                  encoded);
    g_free(encoded);
}

static void add_head(PrBuffer *page, const Document *document, PrText script)
{
    buffer_format(page, "<!DOCTYPE html>\n<html lang=\"en\"%s>\n<head>\n<meta charset=\"utf-8\">\n",
                  document->style.dark ? " data-theme=\"dark\"" : "");
    add_policy(page, script);
    buffer_add(page, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    html_add(page, "<meta name=\"generator\" content=\"perfreport {}\">\n", document->version);
    html_add_if(page, "<meta name=\"author\" content=\"{}\">\n", document->author);
    /* Without an icon of its own, a served page makes the browser ask for one. */
    html_add(page, "<link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n<style>\n",
             caption_title(document));
    html_styles(page, document);
    buffer_add(page, "</style>\n</head>\n");
}

static void add_navigation(PrBuffer *page, const Document *document, bool has_provenance)
{
    const char *entry = "<li><a href=\"#{}\">{}</a></li>\n";
    buffer_add(page, "<nav aria-label=\"Contents\"><ul>\n");
    html_add(page, entry, ANCHOR_SUMMARY, TITLE_SUMMARY);
    for (size_t i = 0; i < document->section_count; i++) {
        const Section *section = &document->sections[i];
        if (section->title != NULL) {
            html_add(page, entry, anchor_of_section(section), section->title);
        }
    }
    if (needs_finding_list(document, leading_story_count(&document->page_one))) {
        html_add(page, entry, ANCHOR_FINDINGS, TITLE_FINDINGS);
    }
    html_add(page, entry, ANCHOR_HEALTH, TITLE_HEALTH);
    if (has_provenance) {
        html_add(page, entry, ANCHOR_PROVENANCE, TITLE_PROVENANCE);
    }
    buffer_add(page, "</ul></nav>\n");
}

static bool add_body(PrBuffer *page, const Document *document, const Logo *logo,
                     ChartImages *images, PrError *error)
{
    AppendixTable provenance = appendix_provenance(document);
    bool has_provenance = provenance.view.shown_rows > 0;
    buffer_add(page, "<body>\n");
    add_navigation(page, document, has_provenance);
    buffer_add(page, "<main>\n");
    html_summary(page, document, buffer_text(&logo->file));
    bool ok = true;
    for (size_t i = 0; ok && i < document->section_count; i++) {
        ok = html_section(page, document, &document->sections[i], images, error);
    }
    html_findings(page, document);
    html_health(page, document);
    if (has_provenance) {
        buffer_add(page, "<section id=\"" ANCHOR_PROVENANCE "\">\n<h2>" TITLE_PROVENANCE "</h2>\n");
        html_table(page, &provenance.view, NULL);
        buffer_add(page, "</section>\n");
    }
    html_add(page, "</main>\n<footer>{}</footer>\n", caption_colophon(document));
    appendix_release(&provenance);
    return ok;
}

bool html_write(const Document *document, Output *output, PrError *error)
{
    Logo logo = {0};
    PrText script = pr_text_of(html_script());
    PrBuffer page = {0};
    add_head(&page, document, script);
    bool ok = logo_load(document->style.logo, &logo, error) &&
              add_body(&page, document, &logo, output_images(output, document), error);
    buffer_add(&page, "<script>");
    buffer_append(&page, script);
    buffer_add(&page, "</script>\n</body>\n</html>\n");
    ok = ok && output_add(output, ".html", buffer_text(&page), error);
    buffer_release(&page);
    logo_release(&logo);
    return ok;
}
