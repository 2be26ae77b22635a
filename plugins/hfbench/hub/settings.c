#include "hfbench/hub/settings.h"

#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_NAME = 96, MAX_TOKEN_BYTES = 64 << 10, DEFAULT_TIMEOUT_SECONDS = 10 };

static bool is_name(PrText part)
{
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    return part.size > 0 && part.size <= LONGEST_NAME && strspn(part.data, ALLOWED) == part.size &&
           part.data[0] != '.';
}

bool hub_check_name(const char *repo, PrError *error)
{
    PrText name = pr_text_of(repo);
    PrText owner = pr_text_cut(&name, '/');
    if (is_name(owner) && is_name(name) && strstr(repo, "--") == NULL &&
        strstr(repo, "..") == NULL) {
        return true;
    }
    return pr_fail(error, "repo: \"%.200s\" is not a dataset's name; write it as owner/name", repo);
}

/* NULL if it is unset or blank. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return pr_text_trim(pr_text_of(value)).size > 0 ? value : NULL;
}

static bool is_switched_on(const char *name)
{
    bool flag = false;
    return pr_parse_flag(pr_text_of(variable(name)), &flag) && flag;
}

bool hub_is_offline(const PrSource *source)
{
    return pr_settings(source)->offline || is_switched_on("HF_HUB_OFFLINE");
}

static double timeout_from(const char *name)
{
    double seconds = DEFAULT_TIMEOUT_SECONDS;
    pr_parse_number(pr_text_trim(pr_text_of(variable(name))), &seconds);
    return seconds;
}

/* NULL if no variable tells where it is. */
static char *token_path(void)
{
    static const struct {
        const char *variable;
        const char *rest;
    } PLACES[] = {
        {"HF_TOKEN_PATH", ""},
        {"HF_HOME", "/token"},
        {"XDG_CACHE_HOME", "/huggingface/token"},
        {"HOME", "/.cache/huggingface/token"},
    };
    for (size_t i = 0; i < PR_COUNT(PLACES); i++) {
        const char *start = variable(PLACES[i].variable);
        if (start != NULL) {
            bool is_in_home = pr_text_starts(pr_text_of(start), "~/") && variable("HOME") != NULL;
            return pr_format("%s%s%s", is_in_home ? variable("HOME") : "", start + is_in_home,
                             PLACES[i].rest);
        }
    }
    return NULL;
}

/* Leaves `token` empty if there is none. */
static bool find_token(const PrSource *source, PrBuffer *token, PrError *error)
{
    const char *given = pr_option_text(source, "token");
    if (given == NULL && !is_switched_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        given = variable("HF_TOKEN") != NULL ? variable("HF_TOKEN")
                                             : variable("HUGGING_FACE_HUB_TOKEN");
    } else if (given == NULL) {
        return true;
    }
    if (given != NULL) {
        pr_append(token, pr_text_of(given));
        return true;
    }
    char *path = token_path();
    bool ok = path == NULL || access(path, F_OK) != 0 ||
              pr_read_file(path, PR_READ_TEXT, MAX_TOKEN_BYTES, token, error);
    free(path);
    return ok;
}

static char *without_line_breaks(PrText text)
{
    char *clean = pr_copy(pr_text_trim(text));
    char *end = clean;
    for (const char *c = clean; *c != '\0'; c++) {
        if (*c != '\r' && *c != '\n') {
            *end++ = *c;
        }
    }
    *end = '\0';
    return clean;
}

PrHttpClient *hub_connect(const PrSource *source, PrError *error)
{
    PrBuffer found = {0};
    PrHttpClient *client = NULL;
    if (find_token(source, &found, error)) {
        char *token = without_line_breaks(pr_text_of(found.size > 0 ? found.data : ""));
        PrHttpService service = {
            .url = pr_option_text(source, "endpoint"),
            .auth = PR_AUTH_BEARER,
            .secret = token,
            .connect_seconds = timeout_from("HF_HUB_ETAG_TIMEOUT"),
            .stall_seconds = timeout_from("HF_HUB_DOWNLOAD_TIMEOUT"),
        };
        client = pr_http_open(pr_settings(source), &service, error);
        free(token);
    }
    free(found.data);
    return client;
}
