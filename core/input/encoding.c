#include "input/encoding.h"

#include "base/buffer.h"
#include "base/dict.h"
#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <pthread.h>
#include <strings.h>

#define INVALID_BYTE '\xFF'

/* The most UTF-8 that a byte of any encoding becomes. */
enum { MOST_GROWTH = 4 };

/* UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
static const struct {
    PrText mark;
    const char *encoding;
} BYTE_ORDER_MARKS[] = {
    {{"\xEF\xBB\xBF", 3}, "UTF-8"},    {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
    {{"\0\0\xFE\xFF", 4}, "UTF-32BE"}, {{"\xFF\xFE", 2}, "UTF-16LE"},
    {{"\xFE\xFF", 2}, "UTF-16BE"},
};

static struct {
    pthread_mutex_t lock;
    PrDict *paths;
    const char **encodings;
} assigned = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_open(iconv_t conversion)
{
    return (intptr_t)conversion != -1;
}

/* After "//", iconv takes options that drop what is invalid. */
bool encoding_check(const char *name, PrError *error)
{
    iconv_t conversion = iconv_open("UTF-8", name);
    if (is_open(conversion)) {
        iconv_close(conversion);
    }
    return (is_open(conversion) && strchr(name, '/') == NULL) ||
           error_set(error,
                     "unknown encoding '%s'; give one that iconv -l lists, such as windows-1252",
                     name);
}

static bool is_utf8(const char *name)
{
    return strcasecmp(name, ENCODING_UTF8) == 0;
}

void encoding_assign(const char *path, const char *name)
{
    pthread_mutex_lock(&assigned.lock);
    if (assigned.paths == NULL && !is_utf8(name)) {
        assigned.paths = dict_create();
    }
    if (assigned.paths != NULL) {
        size_t known = dict_count(assigned.paths);
        size_t number = dict_add(assigned.paths, pr_text_of(path));
        if (number == known) {
            assigned.encodings = mem_append(assigned.encodings, known, sizeof name);
        }
        assigned.encodings[number] = name;
    }
    pthread_mutex_unlock(&assigned.lock);
}

static const char *choose_encoding(const char *path, PrText *head)
{
    for (size_t i = 0; i < PR_COUNT(BYTE_ORDER_MARKS); i++) {
        PrText mark = BYTE_ORDER_MARKS[i].mark;
        if (head->size >= mark.size && memcmp(head->data, mark.data, mark.size) == 0) {
            *head = pr_text_after(*head, mark.size);
            return BYTE_ORDER_MARKS[i].encoding;
        }
    }
    pthread_mutex_lock(&assigned.lock);
    size_t number =
        assigned.paths != NULL ? dict_find(assigned.paths, pr_text_of(path)) : PR_NOT_FOUND;
    const char *name = number != PR_NOT_FOUND ? assigned.encodings[number] : ENCODING_UTF8;
    pthread_mutex_unlock(&assigned.lock);
    return name;
}

/* How many zero bytes make one character: 2 in UTF-16 and 4 in UTF-32. */
static size_t find_unit_size(iconv_t conversion)
{
    char zeros[4] = {0};
    char character = 0;
    char *in = zeros;
    char *out = &character;
    iconv(conversion, &in, &(size_t){sizeof zeros}, &out, &(size_t){1});
    iconv(conversion, NULL, NULL, NULL, NULL);
    return in > zeros ? (size_t)(in - zeros) : 1;
}

void decoder_start(Decoder *decoder, const char *path, PrText *head)
{
    const char *encoding = choose_encoding(path, head);
    if (!is_utf8(encoding)) {
        decoder->conversion = iconv_open("UTF-8", encoding);
        decoder->converts = is_open(decoder->conversion);
        decoder->unit_size = decoder->converts ? find_unit_size(decoder->conversion) : 1;
    }
}

void decoder_release(Decoder *decoder)
{
    if (decoder->converts) {
        iconv_close(decoder->conversion);
    }
    buffer_release(&decoder->unfinished);
}

const char *encoding_obstacle(PrText head)
{
    enum { WIDE_SAMPLE_SIZE = 8 };
    if (pr_text_starts(head, "PK\3\4")) {
        return "it is a workbook or a zip archive; save it as CSV, or end its name in .zip";
    }
    bool is_wide = head.size >= WIDE_SAMPLE_SIZE;
    for (size_t i = 1; is_wide && i < WIDE_SAMPLE_SIZE; i++) {
        is_wide = (head.data[i] == '\0') != (head.data[i - 1] == '\0');
    }
    return is_wide ? "it is not UTF-8 and has no byte order mark; give its source an 'encoding', "
                     "such as utf-16le"
                   : NULL;
}

bool encoding_lines_end_in_cr(PrText head)
{
    size_t lone_returns = 0;
    size_t feeds = 0;
    size_t run = 0; /* CR CR LF, which doubled conversion leaves, is one line end */
    for (size_t i = 0; i < head.size; i++) {
        char c = head.data[i];
        if (c == '\0' || (c == '\n' && lone_returns == 0)) {
            return false;
        }
        feeds += c == '\n';
        lone_returns += c != '\r' && c != '\n' ? run : 0;
        run = c == '\r' ? run + 1 : 0;
    }
    return lone_returns > feeds || (feeds == 0 && run > 0);
}

/* Converts all of *bytes, or for NULL what iconv holds back. Returns 0, or why it stopped. */
static int convert(const Decoder *decoder, PrText *bytes, PrBuffer *text)
{
    enum { SPARE = 16 };
    char *in = bytes != NULL ? (char *)bytes->data : NULL;
    size_t left = bytes != NULL ? bytes->size : 0;
    size_t room = left * MOST_GROWTH + SPARE;
    char *start = buffer_room(text, room);
    char *out = start;
    int cause = iconv(decoder->conversion, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
    buffer_advance(text, (size_t)(out - start));
    if (bytes != NULL) {
        *bytes = (PrText){in, left};
    }
    return cause;
}

void decoder_append(Decoder *decoder, PrText bytes, PrBuffer *text)
{
    if (!decoder->converts) {
        buffer_append(text, bytes);
        return;
    }
    buffer_append(&decoder->unfinished, bytes);
    PrText rest = buffer_text(&decoder->unfinished);
    while (rest.size > 0) {
        int cause = convert(decoder, &rest, text);
        if (cause == EINVAL && bytes.size > 0) {
            break;
        }
        if (cause == EINVAL || cause == EILSEQ) {
            buffer_add_char(text, INVALID_BYTE);
            rest = pr_text_after(rest,
                                 rest.size < decoder->unit_size ? rest.size : decoder->unit_size);
        }
    }
    if (rest.size > 0) {
        memmove(decoder->unfinished.data, rest.data, rest.size);
    }
    decoder->unfinished.size = rest.size;
    if (bytes.size == 0) {
        convert(decoder, NULL, text);
    }
}

void decoder_mend_line_ends(Decoder *decoder, PrBuffer *text)
{
    if (!decoder->lines_end_in_cr || text->size == 0) {
        return;
    }
    size_t size = 0;
    for (size_t i = 0; i < text->size; i++) {
        char c = text->data[i];
        if (c != '\n' || !decoder->follows_cr) {
            text->data[size++] = c == '\r' ? '\n' : c;
        }
        decoder->follows_cr = c == '\r';
    }
    text->size = size;
    text->data[size] = '\0';
}
