// Turns one value into text, for both forms of DPRINT.
#pragma once
#include <ttgrid_cxx/base.h>

// Printing is kept out of line and out of sight of the analysis, so that adding a print adds no finding.
#define TTGRID_PRINTER inline __attribute__((noinline, no_sanitize("thread")))

namespace ttgrid
{
struct PrintStyle {
    char type = 0;  // one of "dxXobcfeg", or 0 for the value's usual form
    char align = 0; // one of "<>^", or 0 for the value's usual side
    char fill = ' ';
    char sign = 0;       // '+' or ' ' before a number that is not negative
    bool prefix = false; // 0x and its kin
    bool zeros = false;  // pad after the sign
    int width = 0, precision = -1;
};

TTGRID_PRINTER void print_repeated(char letter, int count)
{
    for (; count > 0; count--)
        ttk_print(&letter, 1);
}

TTGRID_PRINTER void print_padded(const PrintStyle &style, char usual_side, const char *lead, const char *text)
{
    int lead_length = __builtin_strlen(lead), length = __builtin_strlen(text);
    int spare = style.width - lead_length - length, zeros = style.zeros ? spare : 0;
    char side = style.align ? style.align : usual_side;
    int before = side == '>' ? spare - zeros : side == '^' ? (spare - zeros) / 2 : 0;
    print_repeated(style.fill, before);
    ttk_print(lead, lead_length);
    print_repeated('0', zeros);
    ttk_print(text, length);
    print_repeated(style.fill, spare - zeros - before);
}

TTGRID_PRINTER void print_integer(const PrintStyle &style, bool negative, uint64_t magnitude)
{
    bool hex = style.type == 'x' || style.type == 'X';
    unsigned base = hex ? 16 : style.type == 'o' ? 8 : style.type == 'b' ? 2 : 10;
    char digits[65] = {}, *first = &digits[64], lead[4] = {}, *lead_end = lead;
    do
        *--first = (style.type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[magnitude % base];
    while (magnitude /= base);
    if (negative || style.sign)
        *lead_end++ = negative ? '-' : style.sign;
    if (style.prefix && base != 10) {
        *lead_end++ = '0';
        *lead_end = base == 8 ? 0 : style.type;
    }
    print_padded(style, '>', lead, first);
}

TTGRID_PRINTER void print_real(const PrintStyle &style, double value)
{
    const char *format = style.type == 'f' ? "%.*f" : style.type == 'e' ? "%.*e" : "%.*g";
    char text[400], lead[2] = {__builtin_signbit(value) ? '-' : style.sign};
    __builtin_snprintf(text, sizeof text, format, style.precision, __builtin_fabs(value));
    print_padded(style, '>', lead, text);
}

template <class T>
TTGRID_INLINE void print_value(const PrintStyle &style, const T &value)
{
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_convertible_v<T, const char *>) {
        print_padded(style, '<', "", value);
    } else if constexpr (std::is_enum_v<Plain>) {
        print_value(style, +static_cast<std::underlying_type_t<Plain>>(value));
    } else if constexpr (std::is_floating_point_v<Plain>) {
        print_real(style, value);
    } else if constexpr (std::is_pointer_v<Plain>) {
        print_integer({'x', style.align, style.fill, 0, true, style.zeros, style.width}, false, uintptr_t(value));
    } else if constexpr (std::is_integral_v<Plain>) {
        const Plain number = value;
        const char letter[2] = {char(number)};
        if (style.type == 'c' || (std::is_same_v<Plain, char> && !style.type))
            print_padded(style, '<', "", letter);
        else
            print_integer(style, number < 0, number < 0 ? -uint64_t(number) : uint64_t(number));
    } else if constexpr (std::is_convertible_v<T, uint32_t>) {
        print_value(style, uint32_t(value));
    } else {
        value.print(style);
    }
}

constexpr float bfloat16_value(uint16_t bits) { return bits_as<float>(uint32_t{bits} << 16); }

// As the chip reads it: without denormals, infinities or NaNs.
constexpr float float16_value(uint16_t bits)
{
    const uint32_t magnitude = bits & 0x7C00 ? ((bits & 0x7FFFU) << 13) + (112 << 23) : 0;
    return bits_as<float>((bits & 0x8000U) << 16 | magnitude);
}

// A sign and a magnitude, whose highest bit is worth 2^(exponent - 127).
TTGRID_INLINE float block_float_value(uint8_t exponent, uint8_t datum, int bits)
{
    float magnitude = __builtin_ldexpf(datum & ((1 << (bits - 1)) - 1), exponent - 127 - (bits - 2));
    return datum >> (bits - 1) & 1 ? -magnitude : magnitude;
}
} // namespace ttgrid
