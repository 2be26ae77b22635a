/* Numbers from text and back. */
#include "number/scan.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "text/take.h"

#include <endian.h>
#include <float.h>
#include <glib.h>

enum {
    WORD_BYTES = 8,
    MANTISSA_DIGITS = 19, /* as many as always fit in 64 bits */
    LARGEST_EXACT_POWER = 22,
    EXPONENT_CAP = 100000,
    NUMBER_SIZE = 128,
    SHORT_DECIMALS = 6
};

#define LARGEST_EXACT_INTEGER (UINT64_C(1) << DBL_MANT_DIG)

static const double POWERS_OF_TEN[LARGEST_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Appends the next digits to *mantissa, which wraps if there are too many, and counts them. */
static inline size_t take_digits(PrText *rest, uint64_t *mantissa)
{
    size_t count = 0;
    for (; count < rest->size && pr_is_digit(rest->data[count]); count++) {
        *mantissa = *mantissa * 10 + (uint64_t)(rest->data[count] - '0');
    }
    return take_bytes(rest, count).size;
}

/* Whether it was a minus. */
static inline bool take_sign(PrText *rest)
{
    return !take_char(rest, '+') && take_char(rest, '-');
}

static bool read_exponent(PrText text, int64_t *exponent)
{
    if (!take_one_of(&text, "eE")) {
        return false;
    }
    bool negative = take_sign(&text);
    int64_t size = 0;
    for (size_t i = 0; i < text.size && size < EXPONENT_CAP; i++) {
        size = size * 10 + (text.data[i] - '0');
        if (!pr_is_digit(text.data[i])) {
            return false;
        }
    }
    *exponent = negative ? -size : size;
    return text.size > 0 && count_digits(text) == text.size;
}

static bool read_special(PrText word, bool negative, double *number)
{
    if (text_is_word(word, "nan")) {
        *number = NAN;
        return true;
    }
    if (text_is_word(word, "inf") || text_is_word(word, "infinity")) {
        *number = negative ? -INFINITY : INFINITY;
        return true;
    }
    return false;
}

static bool read_with_strtod(PrText text, double *number)
{
    char small[NUMBER_SIZE];
    char *copy = text.size < sizeof small ? small : mem_allocate(text.size + 1, 1);
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    double value = g_ascii_strtod(copy, NULL);
    if (copy != small) {
        free(copy);
    }
    if (isfinite(value)) {
        *number = value;
    }
    return isfinite(value);
}

bool scan_number(PrText text, double *number)
{
    PrText rest = text;
    bool negative = take_sign(&rest);
    if (is_letter(peek(rest))) {
        return read_special(rest, negative, number);
    }
    uint64_t mantissa = 0;
    size_t digits = take_digits(&rest, &mantissa);
    size_t decimals = take_char(&rest, '.') ? take_digits(&rest, &mantissa) : 0;
    int64_t exponent = 0;
    if (digits + decimals == 0 || (rest.size > 0 && !read_exponent(rest, &exponent))) {
        return false;
    }
    exponent -= (int64_t)decimals;
    if (digits + decimals > MANTISSA_DIGITS || mantissa > LARGEST_EXACT_INTEGER ||
        llabs(exponent) > LARGEST_EXACT_POWER) {
        return read_with_strtod(text, number);
    }
    /* Both operands are exact, so the one operation rounds correctly. */
    double size = exponent < 0 ? (double)mantissa / POWERS_OF_TEN[-exponent]
                               : (double)mantissa * POWERS_OF_TEN[exponent];
    *number = negative ? -size : size;
    return true;
}

bool scan_integer(PrText text, int64_t *integer)
{
    bool negative = take_sign(&text);
    while (text.size > MANTISSA_DIGITS && take_char(&text, '0')) {
    }
    uint64_t size = 0;
    size_t digits = take_digits(&text, &size);
    if (digits == 0 || digits > MANTISSA_DIGITS || text.size > 0 || size > INT64_MAX) {
        return false;
    }
    *integer = negative ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool take_group_mark(PrText *rest, char decimal_mark)
{
    return take_char(rest, decimal_mark == ',' ? '.' : ',') || take_space(rest) ||
           take_char(rest, '\'') || take_text(rest, "\u2019") || take_text(rest, "\u2009");
}

/* Copies the digits before the decimal mark. India groups all but the last three in twos. */
static bool take_groups(PrText *rest, char decimal_mark, char *out, size_t *size)
{
    bool may_group = peek(*rest) != '0' && count_digits(*rest) > 0 && count_digits(*rest) <= 3;
    for (size_t groups = 1;; groups++) {
        PrText group = take_bytes(rest, count_digits(*rest));
        memcpy(out + *size, group.data, group.size);
        *size += group.size;
        if (!may_group || !take_group_mark(rest, decimal_mark)) {
            return groups == 1 || group.size == 3;
        }
        if (groups > 1 && group.size != 3 && (group.size != 2 || decimal_mark != '.')) {
            return false;
        }
    }
}

bool scan_local_number(PrText text, char decimal_mark, double *number)
{
    if (decimal_mark == '.' && scan_number(text, number)) {
        return true;
    }
    char plain[NUMBER_SIZE];
    size_t size = 0;
    if (text.size == 0 || text.size >= sizeof plain) {
        return false;
    }
    if (take_text(&text, "\u2212") || take_sign(&text)) {
        plain[size++] = '-';
    }
    if (!take_groups(&text, decimal_mark, plain, &size)) {
        return false;
    }
    if (take_char(&text, decimal_mark)) {
        plain[size++] = '.';
    } else if (text.size > 0 && !is_letter(text.data[0])) {
        return false;
    }
    memcpy(plain + size, text.data, text.size);
    return scan_number((PrText){plain, size + text.size}, number);
}

/* One to eight bytes, the first lowest, read without touching their neighbours. */
static inline uint64_t load_word(PrText text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t last = text.size - 1;
    if (text.size < sizeof(uint32_t)) {
        return bytes[0] | (uint64_t)bytes[last / 2] << (last / 2 * 8) |
               (uint64_t)bytes[last] << (last * 8);
    }
    uint32_t head;
    uint32_t tail;
    memcpy(&head, bytes, sizeof head);
    memcpy(&tail, bytes + text.size - sizeof tail, sizeof tail);
    return le32toh(head) | (uint64_t)le32toh(tail) << ((text.size - sizeof tail) * 8);
}

/* Eight digit values, the first lowest, joined into pairs, fours and then one number. */
static inline int32_t join_digits(uint64_t digits)
{
    uint64_t pairs = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    return (int32_t)(uint32_t)(fours * 10000 + (fours >> 32));
}

/* Up to eight digits, or seven and a point, all at once. A loop over the digits would mispredict
 * its exit whenever the length of a column's numbers changes. */
static inline bool read_short(PrText text, double *number)
{
    if (text.size == 0 || text.size > WORD_BYTES) {
        return false;
    }
    uint64_t digits = (load_word(text) ^ EVERY_BYTE('0')) << ((WORD_BYTES - text.size) * 8);
    uint64_t others = (digits | (digits + EVERY_BYTE(0x7F - 9))) & EVERY_BYTE(0x80);
    if (others == 0) {
        *number = join_digits(digits);
        return true;
    }
    int point = __builtin_ctzll(others) / 8;
    uint64_t before = (UINT64_C(1) << (point * 8)) - 1;
    if ((others & (others - 1)) != 0 || (uint8_t)(digits >> (point * 8)) != ('.' ^ '0') ||
        text.size == 1) {
        return false;
    }
    digits = (digits & before) << 8 | (digits & ~before << 8);
    *number = join_digits(digits) / POWERS_OF_TEN[WORD_BYTES - 1 - point];
    return true;
}

static inline PrText without_suffix(PrText text, PrText suffix)
{
    if (text.size <= suffix.size) {
        return text;
    }
    size_t size = text.size - suffix.size;
    for (size_t i = 0; i < suffix.size; i++) {
        if (text.data[size + i] != suffix.data[i]) {
            return text;
        }
    }
    return (PrText){text.data, size};
}

size_t scan_numbers(PrCells cells, const char *suffix, PrValue *values)
{
    PrText ending = pr_text_of(suffix);
    size_t nulls = 0;
    for (size_t i = 0; i < cells.count; i++) {
        PrText text = cells.first[i * cells.stride];
        if (ending.size > 0) {
            text = without_suffix(text, ending);
        }
        double *number = &values[i].real;
        if (!read_short(text, number) && !(scan_number(text, number) && isfinite(*number))) {
            *number = NAN;
            nulls++;
        }
    }
    return nulls;
}

static void append_scaled(PrBuffer *buffer, bool negative, uint64_t scaled, int decimals)
{
    char text[NUMBER_SIZE];
    size_t start = sizeof text;
    for (int place = 0; scaled > 0 || place <= decimals; place++) {
        if (place == decimals && decimals > 0) {
            text[--start] = '.';
        }
        text[--start] = (char)('0' + scaled % 10);
        scaled /= 10;
    }
    if (negative) {
        text[--start] = '-';
    }
    buffer_append(buffer, (PrText){text + start, sizeof text - start});
}

void number_append_exact(PrBuffer *buffer, double number)
{
    /* Measurements mostly have few decimals, and need no search with printf. */
    for (int decimals = 0; decimals <= SHORT_DECIMALS; decimals++) {
        double scaled = rint(fabs(number) * POWERS_OF_TEN[decimals]);
        double limit = decimals == 0 ? (double)LARGEST_EXACT_INTEGER : POWERS_OF_TEN[DBL_DIG];
        if (scaled <= limit && scaled / POWERS_OF_TEN[decimals] == fabs(number)) {
            append_scaled(buffer, number < 0, (uint64_t)scaled, decimals);
            return;
        }
    }
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "nan";
    for (size_t i = 0; i < PR_COUNT(FORMATS) && !isnan(number); i++) {
        g_ascii_formatd(text, sizeof text, FORMATS[i], number);
        if (g_ascii_strtod(text, NULL) == number) {
            break;
        }
    }
    buffer_add(buffer, text);
}
