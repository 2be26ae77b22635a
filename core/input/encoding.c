#include "input/encoding.h"

#include "base/buffer.h"
#include "base/utf8.h"

enum {
    UTF16_SAMPLE_SIZE = 256,
    UTF16_FEWEST_UNITS = 4,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    SURROGATE_MASK = 0xFC00,
    FIRST_PAIRED_CODE = 0x10000,
};

#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static const struct {
    PrText magic;
    const char *advice;
} OBSTACLES[] = {
    {BYTES("\xFD"
           "7zXZ\0"),
     "it is compressed with xz; decompress it first, or use gzip or zstd"},
    {BYTES("BZh91AY&SY"), "it is compressed with bzip2; decompress it first, or use gzip or zstd"},
    {BYTES("\x04\x22\x4D\x18"),
     "it is compressed with lz4; decompress it first, or use gzip or zstd"},
    {BYTES("PK\x03\x04"), "it is a zip archive or a workbook; unpack it, or save it as CSV"},
    {BYTES("\xFF\xFE\0\0"), "it is in UTF-32; save it as UTF-8"},
    {BYTES("\0\0\xFE\xFF"), "it is in UTF-32; save it as UTF-8"},
};

static const struct {
    const char *mark;
    Encoding encoding;
} BYTE_ORDER_MARKS[] = {
    {"\xEF\xBB\xBF", ENCODING_UTF8},
    {"\xFF\xFE", ENCODING_UTF16_LITTLE},
    {"\xFE\xFF", ENCODING_UTF16_BIG},
};

static bool is_tar_archive(PrText head)
{
    enum { TAR_MAGIC_OFFSET = 257 };
    return head.size > TAR_MAGIC_OFFSET && head.data[TAR_MAGIC_OFFSET - 1] == '\0' &&
           pr_text_starts(pr_text_after(head, TAR_MAGIC_OFFSET), "ustar");
}

const char *encoding_obstacle(PrText head)
{
    for (size_t i = 0; i < PR_COUNT(OBSTACLES); i++) {
        PrText magic = OBSTACLES[i].magic;
        if (head.size >= magic.size && memcmp(head.data, magic.data, magic.size) == 0) {
            return OBSTACLES[i].advice;
        }
    }
    return is_tar_archive(head) ? "it is a tar archive; unpack it and give the folder" : NULL;
}

static uint32_t unit_at(const char *bytes, Encoding encoding)
{
    uint32_t first = (unsigned char)bytes[0];
    uint32_t second = (unsigned char)bytes[1];
    return encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* True if, read this way, the start is mostly ASCII and has no stray control code. */
static bool looks_like_utf16(PrText head, Encoding encoding)
{
    size_t units = (head.size < UTF16_SAMPLE_SIZE ? head.size : UTF16_SAMPLE_SIZE) / 2;
    size_t ascii = 0;
    for (size_t i = 0; i < units; i++) {
        uint32_t unit = unit_at(head.data + 2 * i, encoding);
        if (unit < ' ' && !pr_is_blank((char)unit) && unit != '\033') {
            return false;
        }
        ascii += unit <= '~';
    }
    return units >= UTF16_FEWEST_UNITS && ascii > units / 2;
}

Encoding encoding_detect(PrText *head)
{
    for (size_t i = 0; i < PR_COUNT(BYTE_ORDER_MARKS); i++) {
        if (pr_text_starts(*head, BYTE_ORDER_MARKS[i].mark)) {
            *head = pr_text_after(*head, strlen(BYTE_ORDER_MARKS[i].mark));
            return BYTE_ORDER_MARKS[i].encoding;
        }
    }
    if (looks_like_utf16(*head, ENCODING_UTF16_LITTLE)) {
        return ENCODING_UTF16_LITTLE;
    }
    return looks_like_utf16(*head, ENCODING_UTF16_BIG) ? ENCODING_UTF16_BIG : ENCODING_UTF8;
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

static void append_unit(Decoder *decoder, uint32_t unit, PrBuffer *text)
{
    uint32_t high = decoder->high_surrogate;
    uint32_t kind = unit & SURROGATE_MASK;
    decoder->high_surrogate = kind == HIGH_SURROGATE ? unit : 0;
    if (high != 0 && kind == LOW_SURROGATE) {
        uint32_t bits = (high - HIGH_SURROGATE) << SURROGATE_BITS | (unit - LOW_SURROGATE);
        utf8_append(text, FIRST_PAIRED_CODE + bits);
        return;
    }
    if (high != 0 || kind == LOW_SURROGATE) {
        utf8_append(text, UTF8_REPLACEMENT);
    }
    if (kind != HIGH_SURROGATE && kind != LOW_SURROGATE) {
        utf8_append(text, unit);
    }
}

/* Copies the ASCII that *bytes starts with, which in a log is nearly everything. */
static void append_ascii_run(Encoding encoding, PrText *bytes, PrBuffer *text)
{
    char *out = buffer_room(text, bytes->size / 2);
    size_t count = 0;
    uint32_t unit = 0;
    while (count < bytes->size / 2 && (unit = unit_at(bytes->data + 2 * count, encoding)) <= '~') {
        out[count++] = (char)unit;
    }
    buffer_advance(text, count);
    *bytes = pr_text_after(*bytes, 2 * count);
}

void decoder_append(Decoder *decoder, PrText bytes, PrBuffer *text)
{
    if (decoder->encoding == ENCODING_UTF8) {
        buffer_append(text, bytes);
        return;
    }
    while (bytes.size >= 2) {
        append_unit(decoder, unit_at(bytes.data, decoder->encoding), text);
        bytes = pr_text_after(bytes, 2);
        if (decoder->high_surrogate == 0) {
            append_ascii_run(decoder->encoding, &bytes, text);
        }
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
