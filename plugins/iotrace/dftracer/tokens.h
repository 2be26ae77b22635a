/* Where a plain JSON string or number ends. The text must be padded with zeros as a PrChunk is. */
#ifndef IOTRACE_DFTRACER_TOKENS_H
#define IOTRACE_DFTRACER_TOKENS_H

#include <endian.h>
#include <perfreport/types.h>

/* Text is examined eight bytes at a time, with the first byte lowest in the word. */
typedef uint64_t Word;

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
#define HIGH_BITS EACH_BYTE(0x80)

static inline Word word_at(const char *text)
{
    Word word;
    memcpy(&word, text, sizeof word);
    return le64toh(word);
}

/* Marks the bytes below `limit`. Only the first mark is exact, and only that one is used. */
static inline Word bytes_below(Word word, unsigned limit)
{
    return (word - EACH_BYTE(limit)) & ~word & HIGH_BITS;
}

static inline size_t first_marked(Word marks)
{
    return (size_t)__builtin_ctzll(marks) / 8;
}

/* The first quote, backslash or control code. */
static inline const char *string_end(const char *at)
{
    for (;; at += sizeof(Word)) {
        Word word = word_at(at);
        /* Flipping this bit turns the quote, and nothing else, into a space. */
        Word marks = bytes_below(word ^ EACH_BYTE('"' ^ ' '), ' ' + 1) |
                     bytes_below(word ^ EACH_BYTE('\\'), 1);
        if (marks != 0) {
            return at + first_marked(marks);
        }
    }
}

static inline Word other_than_digits(Word word)
{
    Word values = word ^ EACH_BYTE('0');
    return ((values + EACH_BYTE(0x80 - 10)) | values) & HIGH_BITS;
}

enum { WORD_OF_DIGITS = 100000000 };

/* Joins neighbouring digits into pairs, those into fours, and those into one number. */
static inline uint64_t value_of_digits(Word word)
{
    word ^= EACH_BYTE('0');
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (word * 10000 + (word >> 32)) & UINT32_MAX;
}

static inline const char *digits_end(const char *at)
{
    for (;; at += sizeof(Word)) {
        Word marks = other_than_digits(word_at(at));
        if (marks != 0) {
            return at + first_marked(marks);
        }
    }
}

/* The end of a number without an exponent, or NULL. */
static inline const char *number_end(const char *at)
{
    at += *at == '-';
    const char *end = digits_end(at);
    if (end == at || (*at == '0' && end > at + 1)) {
        return NULL;
    }
    if (*end != '.') {
        return end;
    }
    at = end + 1;
    end = digits_end(at);
    return end > at ? end : NULL;
}

/* pr_text_equal, without a call for texts of 4 to 16 bytes, as ids and hashes are. */
static inline bool same_token(PrText a, PrText b)
{
    enum { HALF = sizeof(Word) / 2 };
    if (a.size != b.size || a.size < HALF || a.size > 2 * sizeof(Word)) {
        return pr_text_equal(a, b);
    }
    if (a.size < sizeof(Word)) {
        size_t tail = a.size - HALF;
        return memcmp(a.data, b.data, HALF) == 0 && memcmp(a.data + tail, b.data + tail, HALF) == 0;
    }
    size_t tail = a.size - sizeof(Word);
    return word_at(a.data) == word_at(b.data) && word_at(a.data + tail) == word_at(b.data + tail);
}

#endif
