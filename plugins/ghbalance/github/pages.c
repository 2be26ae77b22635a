#include "ghbalance/github/pages.h"

#include "ghbalance/github/objects.h"

#include <stdlib.h>

enum { STATUS_NOT_MODIFIED = 304 };
/* New runs shift the pages, so one may hold only repeats. Several mean that the links go round. */
enum { MOST_STALE_PAGES = 3 };

/* A page is an object with "etag", "next", "state" and "body", whether cached or just received. */

static bool has_items(const PrJson *body, const Listing *listing)
{
    const PrJson *items = pr_json_member(body, listing->member);
    return items != NULL && items->kind == PR_JSON_ARRAY;
}

static PrJson *keep_page(Api *api, const Listing *listing, const char *url, const char *etag,
                         const char *next, const PrJson *body)
{
    PrJsonWriter json = cache_new_entry();
    pr_json_put_text(&json, "etag", etag);
    pr_json_put_text(&json, "next", next);
    pr_json_put_text(&json, "state", listing->state);
    objects_copy(&json, "body", body);
    cache_store(&api->cache, listing->shelf, url, &json);

    PrError ignored;
    PrJson *page = pr_json_parse(pr_buffer_text(&json.text), NULL, &ignored);
    free(json.text.data);
    return page;
}

static Answer accept_reply(Api *api, const Listing *listing, const char *url,
                           const PrHttpReply *reply, PrJson **page, PrError *error)
{
    PrJson *cached = *page;
    PrJson *body = NULL;
    *page = NULL;
    if (reply->status == STATUS_NOT_MODIFIED && cached != NULL) {
        /* The list may have grown a further page while this one stayed the same. */
        const char *next = pr_http_next_link(reply);
        *page = keep_page(api, listing, url, pr_json_text(cached, "etag"),
                          next != NULL ? next : pr_json_text(cached, "next"),
                          pr_json_member(cached, "body"));
    } else if (has_items(body = pr_json_parse(reply->body, NULL, error), listing)) {
        *page = keep_page(api, listing, url, pr_http_header(reply, "etag"),
                          pr_http_next_link(reply), body);
    }
    pr_json_release(body);
    pr_json_release(cached);
    if (*page == NULL) {
        pr_fail(error, "%s: the reply is no list of %s; check api_url", reply->place,
                listing->member);
        return api_miss(api, error);
    }
    return ANSWER_OK;
}

/* The caller releases *page, whatever the answer. */
static Answer get_page(Api *api, const Listing *listing, const char *url, PrJson **page,
                       PrError *error)
{
    *page = cache_load(&api->cache, listing->shelf, url);
    if (!has_items(pr_json_member(*page, "body"), listing)) {
        pr_json_release(*page);
        *page = NULL;
    }
    bool is_current =
        listing->state && pr_text_is(pr_text_of(pr_json_text(*page, "state")), listing->state);
    if (*page != NULL && (is_current || api->client == NULL)) {
        return ANSWER_OK;
    }
    const char *const headers[] = {"If-None-Match", pr_json_text(*page, "etag"), NULL};
    PrHttpRequest request = {.url = url, .headers = headers[1] != NULL ? headers : NULL};
    PrHttpReply *reply = NULL;
    Answer answer = api_send(api, &request, &reply, error);
    if (answer == ANSWER_OK) {
        answer = accept_reply(api, listing, url, reply, page, error);
    }
    pr_http_release(reply);
    return answer;
}

/* Returns the next page's address, or NULL if it is not needed. */
static const char *take_page(Listing *listing, const PrJson *page)
{
    const PrJson *body = pr_json_member(page, "body");
    const PrJson *first = pr_json_first(body, listing->member);
    int64_t total = pr_json_integer(body, "total_count");
    listing->total = total > listing->total ? total : listing->total;
    for (const PrJson *item = first; item != NULL; item = item->next) {
        int64_t id = pr_json_integer(item, "id");
        size_t known = pr_dict_count(listing->seen);
        listing->received++;
        if (id != PR_NULL_INT &&
            pr_dict_add(listing->seen, (PrText){(const char *)&id, sizeof id}) == known &&
            !listing->take(listing->context, item)) {
            return NULL;
        }
    }
    return first != NULL ? pr_intern_string(pr_json_text(page, "next")) : NULL;
}

Answer pages_walk(Api *api, Listing *listing, PrError *error)
{
    Answer answer = ANSWER_OK;
    int stale_pages = 0;
    listing->total = 0;
    listing->received = 0;
    for (const char *url = listing->url; url != NULL && answer == ANSWER_OK;) {
        if (stale_pages == MOST_STALE_PAGES) {
            pr_fail(error, "the server's pages of %s repeat without end", listing->member);
            return api_miss(api, error);
        }
        size_t known = pr_dict_count(listing->seen);
        PrJson *page = NULL;
        answer = get_page(api, listing, url, &page, error);
        url = answer == ANSWER_OK ? take_page(listing, page) : NULL;
        stale_pages = pr_dict_count(listing->seen) == known ? stale_pages + 1 : 0;
        pr_json_release(page);
    }
    return answer;
}
