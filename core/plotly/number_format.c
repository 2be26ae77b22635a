#include "plotly/number_format.h"

#include "base/buffer.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DIGITS = 21, MOST_WIDTH = 200 };

/* The significant digits of a number that is not negative, and the power of ten of the first. */
typedef struct Decimal {
    char digits[MOST_DIGITS + 16];
    int exponent;
} Decimal;

typedef struct NumberSpec {
    char fill;
    char align;
    char sign;
    char symbol;
    int width;
    bool groups;
    int precision; /* -1 if not given */
    bool trims;
    char type;
} NumberSpec;

/* JavaScript rounds an exact half up, and printf to even. */
static double past_half(double number)
{
    return number > 0 && number < 1e15 && number * 1024 == floor(number * 1024)
               ? nextafter(number, INFINITY)
               : number;
}

static Decimal decimal_of(double number, int digits)
{
    char text[sizeof(Decimal)];
    snprintf(text, sizeof text, "%.*e", digits - 1, digits < 15 ? past_half(number) : number);
    Decimal decimal = {.exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10)};
    decimal.digits[0] = text[0];
    memcpy(decimal.digits + 1, text + 2, (size_t)digits - 1);
    return decimal;
}

/* With the point after `whole` digits, which may be more than there are, or fewer than none. */
static void append_plain(PrBuffer *out, const char *digits, int whole)
{
    int count = (int)strlen(digits);
    for (int i = whole > 0 ? 0 : whole - 1; i < count || i < whole; i++) {
        buffer_add(out, i == whole ? "." : "");
        buffer_add_char(out, (char)(i >= 0 && i < count ? digits[i] : '0'));
    }
}

static void append_scientific(PrBuffer *out, const Decimal *decimal)
{
    append_plain(out, decimal->digits, 1);
    buffer_format(out, "e%+d", decimal->exponent);
}

static void append_general(PrBuffer *out, const Decimal *decimal, int most_whole)
{
    if (decimal->exponent < -6 || decimal->exponent >= most_whole) {
        append_scientific(out, decimal);
    } else {
        append_plain(out, decimal->digits, decimal->exponent + 1);
    }
}

void fig_number_append(PrBuffer *out, double number)
{
    if (!isfinite(number)) {
        buffer_add(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[sizeof(Decimal)];
    int digits = 15;
    for (; digits < 17; digits++) {
        snprintf(text, sizeof text, "%.*e", digits - 1, number);
        if (strtod(text, NULL) == number) {
            break;
        }
    }
    Decimal decimal = decimal_of(fabs(number), digits);
    while (digits > 1 && decimal.digits[digits - 1] == '0') {
        decimal.digits[--digits] = '\0';
    }
    buffer_add(out, number < 0 ? "-" : "");
    append_general(out, &decimal, MOST_DIGITS);
}

const char *fig_si_prefix(int exponent)
{
    static const char *const PREFIXES[] = {"y", "z", "a", "f", "p", "n", "μ", "m", "",
                                           "k", "M", "G", "T", "P", "E", "Z", "Y"};
    return PREFIXES[exponent / 3 + 8];
}

void fig_number_separate(PrBuffer *out, const char *digits, FigSeparators separators)
{
    size_t whole = strspn(digits, "0123456789");
    for (size_t i = 0; digits[i] != '\0'; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0 && separators.thousands != 0) {
            buffer_add_char(out, separators.thousands);
        }
        buffer_add_char(out, (char)(digits[i] == '.' ? separators.decimal : digits[i]));
    }
}

static char take_one_of(const char **text, const char *choices, char otherwise)
{
    return (char)(**text != '\0' && strchr(choices, **text) != NULL ? *(*text)++ : otherwise);
}

static int take_count(const char **text, int most)
{
    int count = 0;
    for (; pr_is_digit(**text); (*text)++) {
        count = count < most ? count * 10 + **text - '0' : most;
    }
    return count < most ? count : most;
}

static bool parse_spec(const char *text, NumberSpec *spec)
{
    /* Plotly keeps the older d3's way with these, which wrote no trailing zeros. */
    bool is_bare = strcmp(text, "0.f") == 0 ||
                   (strchr(text, '.') == NULL && strchr(",$", text[0]) == NULL &&
                    (strpbrk(text, "fps") != NULL || (pr_is_digit(text[0]) && text[1] == '%')));
    text = strcmp(text, "0.f") == 0 ? "f" : text;
    bool has_fill = text[0] != '\0' && text[1] != '\0' && strchr("<>=^", text[1]) != NULL;
    spec->fill = (char)(has_fill ? *text++ : ' ');
    spec->align = take_one_of(&text, "<>=^", '>');
    spec->sign = take_one_of(&text, "+-( ", '-');
    spec->symbol = take_one_of(&text, "$#", 0);
    if (take_one_of(&text, "0", 0) != 0) {
        spec->fill = '0';
        spec->align = '=';
    }
    spec->width = take_count(&text, MOST_WIDTH);
    spec->groups = take_one_of(&text, ",", 0) != 0;
    bool has_precision = text[0] == '.' && pr_is_digit(text[1]);
    text += has_precision;
    spec->precision = has_precision ? take_count(&text, MOST_DIGITS - 1) : -1;
    spec->trims = take_one_of(&text, "~", 0) != 0 || is_bare;
    spec->type = take_one_of(&text, "efgrs%pdboxXn", 0);
    if (spec->type == 0) {
        spec->trims = true;
        spec->precision = has_precision ? spec->precision : 12;
    }
    spec->groups |= spec->type == 'n';
    spec->precision = spec->precision >= 0 ? spec->precision : 6;
    return *text == '\0';
}

static void append_in_base(PrBuffer *out, double number, char type)
{
    unsigned long long whole = (unsigned long long)fmin(round(number), 0x1p63);
    if (type != 'b') {
        buffer_format(out, type == 'o' ? "%llo" : type == 'x' ? "%llx" : "%llX", whole);
        return;
    }
    for (int bit = whole > 0 ? 63 - __builtin_clzll(whole) : 0; bit >= 0; bit--) {
        buffer_add_char(out, (whole >> bit & 1) != 0 ? '1' : '0');
    }
}

/* Appends the digits of a number that is not negative, and returns the unit to follow them. */
static const char *append_digits(PrBuffer *out, double number, const NumberSpec *spec)
{
    bool is_percent = spec->type == '%' || spec->type == 'p';
    number = fmin(number * (is_percent ? 100 : 1), 1e308);
    int significant = spec->type == 'e'     ? spec->precision + 1
                      : spec->precision > 0 ? spec->precision
                                            : 1;
    Decimal decimal = decimal_of(number, significant);
    if (spec->type == 'f' || spec->type == '%' || spec->type == 'd') {
        int decimals = spec->type == 'd' ? 0 : spec->precision;
        buffer_format(out, "%.*f", decimals,
                      decimals < 10 && number < 1e9 ? past_half(number) : number);
    } else if (spec->type == 'e') {
        append_scientific(out, &decimal);
    } else if (spec->type == 'r' || spec->type == 'p') {
        append_plain(out, decimal.digits, decimal.exponent + 1);
    } else if (spec->type == 's') {
        int power = 3 * (int)fmin(fmax(floor(decimal.exponent / 3.0), -8), 8);
        append_plain(out, decimal.digits, decimal.exponent - power + 1);
        return power == -6 ? "µ" : fig_si_prefix(power);
    } else if (spec->type != 0 && strchr("boxX", spec->type) != NULL) {
        append_in_base(out, number, spec->type);
    } else {
        append_general(out, &decimal, significant);
    }
    return is_percent ? "%" : "";
}

static void trim_zeros(PrBuffer *digits)
{
    char *point = digits->data != NULL ? strchr(digits->data, '.') : NULL;
    if (point == NULL) {
        return;
    }
    char *end = point + 1 + strspn(point + 1, "0123456789");
    char *kept = end;
    while (kept[-1] == '0') {
        kept--;
    }
    kept -= kept[-1] == '.';
    memmove(kept, end, strlen(end) + 1);
    digits->size -= (size_t)(end - kept);
}

static void append_fill(PrBuffer *out, char fill, int count)
{
    for (int i = 0; i < count; i++) {
        buffer_add_char(out, fill);
    }
}

static void append_padded(PrBuffer *out, const char *lead, PrText body, const NumberSpec *spec)
{
    int missing = spec->width - (int)(strlen(lead) + utf8_length(body));
    int before = spec->align == '>' ? missing : spec->align == '^' ? missing / 2 : 0;
    append_fill(out, spec->fill, before);
    buffer_add(out, lead);
    append_fill(out, spec->fill, spec->align == '=' ? missing : 0);
    buffer_append(out, body);
    append_fill(out, spec->fill, spec->align == '=' ? 0 : missing - before);
}

void fig_number_format(PrBuffer *out, double number, const char *format, FigSeparators separators)
{
    NumberSpec spec;
    if (!isfinite(number) || !parse_spec(format, &spec)) {
        fig_number_append(out, number);
        return;
    }
    PrBuffer digits = {0};
    PrBuffer body = {0};
    const char *unit = append_digits(&digits, fabs(number), &spec);
    if (spec.trims) {
        trim_zeros(&digits);
    }
    bool negative =
        number < 0 && (spec.sign == '+' || strspn(buffer_text(&digits).data, "0.") < digits.size);
    separators.thousands = (char)(spec.groups ? separators.thousands : 0);
    fig_number_separate(&body, buffer_text(&digits).data, separators);
    buffer_format(&body, "%s%s", unit, negative && spec.sign == '(' ? ")" : "");
    const char *sign = negative           ? (spec.sign == '(' ? "(" : "-")
                       : spec.sign == '+' ? "+"
                       : spec.sign == ' ' ? " "
                                          : "";
    char lead[sizeof "-$"];
    snprintf(lead, sizeof lead, "%s%s", sign, spec.symbol == '$' ? "$" : "");
    append_padded(out, lead, buffer_text(&body), &spec);
    buffer_release(&digits);
    buffer_release(&body);
}
