#include "table/legacy_text.h"

enum { ASCII_END = 0x80, LATIN_START = 0xA0 };

#define HIGH_BITS UINT64_C(0x8080808080808080)

/* From 0x80. The rest of the code page is Latin-1. */
static const char *const WINDOWS_CHARACTERS[LATIN_START - ASCII_END] = {
    "€", "\uFFFD", "‚",      "ƒ", "„",      "…",      "†", "‡",      "ˆ", "‰", "Š",
    "‹", "Œ",      "\uFFFD", "Ž", "\uFFFD", "\uFFFD", "‘", "’",      "“", "”", "•",
    "–", "—",      "˜",      "™", "š",      "›",      "œ", "\uFFFD", "ž", "Ÿ",
};

/* The size of the UTF-8 sequence that starts `text`, or 0 if none does. */
static size_t sequence_size(PrText text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (bytes[0] < ASCII_END) {
        return 1;
    }
    size_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || size > text.size) {
        return 0;
    }
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return size;
}

static size_t valid_size(PrText text)
{
    size_t at = 0;
    while (at < text.size) {
        uint64_t word = HIGH_BITS;
        if (text.size - at >= sizeof word) {
            memcpy(&word, text.data + at, sizeof word);
        }
        size_t size =
            (word & HIGH_BITS) == 0 ? sizeof word : sequence_size(pr_text_after(text, at));
        if (size == 0) {
            break;
        }
        at += size;
    }
    return at;
}

static void append_windows_byte(PrBuffer *storage, unsigned char byte)
{
    const char latin[] = {(char)(0xC0 | byte >> 6), (char)(0x80 | (byte & 0x3F)), '\0'};
    pr_append(storage,
              pr_text_of(byte < LATIN_START ? WINDOWS_CHARACTERS[byte - ASCII_END] : latin));
}

PrText legacy_text_decode(PrText text, PrBuffer *storage)
{
    static const char padding[PR_CHUNK_PADDING];
    size_t valid = valid_size(text);
    if (valid == text.size) {
        return text;
    }
    storage->size = 0;
    while (valid < text.size) {
        pr_append(storage, (PrText){text.data, valid});
        append_windows_byte(storage, (unsigned char)text.data[valid]);
        text = pr_text_after(text, valid + 1);
        valid = valid_size(text);
    }
    pr_append(storage, text);
    pr_append(storage, (PrText){padding, sizeof padding});
    return (PrText){storage->data, storage->size - sizeof padding};
}
