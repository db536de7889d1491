// DPRINT as a stream, `DPRINT << x << ENDL()`, and with a format, `DPRINT("{}\n", x)`.
#pragma once
#include <api/debug/dprint_tile.h>
#include <ttgrid_cxx/print_values.h>

#define DEBUG_PRINT_ENABLED 1

struct BF16 {
    uint16_t bits;
    constexpr BF16(uint16_t value) : bits(value) {}
    void print(const ttgrid::PrintStyle &style) const { ttgrid::print_real(style, ttgrid::bfloat16_value(bits)); }
};
using bf16_t = BF16;

struct F32 {
    float number;
    constexpr F32(float value) : number(value) {}
    void print(const ttgrid::PrintStyle &style) const { ttgrid::print_real(style, number); }
};

struct U32 {
    uint32_t number;
    constexpr U32(uint32_t value) : number(value) {}
    void print(const ttgrid::PrintStyle &style) const { ttgrid::print_integer(style, false, number); }
};

// clang-format off
struct ENDL {};
struct HEX {};
struct OCT {};
struct DEC {};
struct FIXED {};
struct DEFAULTFLOAT {};
struct SETW { int width; constexpr SETW(int value) : width(value) {} };
struct SETPRECISION { int digits; constexpr SETPRECISION(int value) : digits(value) {} };
// clang-format on

namespace ttgrid
{
struct FormatArg {
    const volatile void *value;
    void (*print)(const PrintStyle &, const volatile void *);
};

template <class T>
void print_format_arg(const PrintStyle &style, const volatile void *value)
{
    const T &typed = *const_cast<const T *>(static_cast<const volatile T *>(value));
    if constexpr (std::is_same_v<std::remove_cv_t<T>, bool>)
        if (!style.type)
            return print_value(style, typed ? "true" : "false");
    print_value(style, typed);
}

inline int parse_number(const char *&at, int otherwise)
{
    int number = *at >= '0' && *at <= '9' ? 0 : otherwise;
    for (; *at >= '0' && *at <= '9'; at++)
        number = number % 1000 * 10 + (*at - '0');
    return number;
}

inline char parse_one_of(const char *&at, const char *letters)
{
    return *at && __builtin_strchr(letters, *at) ? *at++ : 0;
}

// Reads [[fill]align][sign][#][0][width][.precision][type].
inline PrintStyle parse_style(const char *&at)
{
    PrintStyle style;
    if (at[0] && at[0] != '}' && (at[1] == '<' || at[1] == '>' || at[1] == '^'))
        style.fill = *at++;
    style.align = parse_one_of(at, "<>^");
    style.sign = parse_one_of(at, "+ ");
    style.prefix = parse_one_of(at, "#");
    style.zeros = parse_one_of(at, "0");
    style.width = parse_number(at, 0);
    style.precision = parse_one_of(at, ".") ? parse_number(at, 0) : -1;
    style.type = parse_one_of(at, "dxXobcfegsp");
    return style;
}

// Returns false at a placeholder that is malformed or has no argument.
TTGRID_PRINTER bool print_formatted(const char *at, const FormatArg *args, int count)
{
    for (int next = 0; *at; at++) {
        if ((*at == '{' || *at == '}') && at[1] == *at)
            ttk_print(at++, 1);
        else if (*at != '{')
            ttk_print(at, 1);
        else {
            int index = parse_number(++at, next++);
            PrintStyle style = parse_one_of(at, ":") ? parse_style(at) : PrintStyle{};
            if (*at != '}' || index >= count)
                return false;
            args[index].print(style, args[index].value);
        }
    }
    return true;
}

class Printer
{
    char base = 0, real_form = 0;
    int width = 0, precision = -1;

public:
    // clang-format off
    Printer &operator<<(ENDL) { return ttk_print("\n", 1), *this; }
    Printer &operator<<(HEX) { return base = 'x', *this; }
    Printer &operator<<(OCT) { return base = 'o', *this; }
    Printer &operator<<(DEC) { return base = 0, *this; }
    Printer &operator<<(FIXED) { return real_form = 'f', *this; }
    Printer &operator<<(DEFAULTFLOAT) { return real_form = 0, *this; }
    Printer &operator<<(SETW setting) { return width = setting.width, *this; }
    Printer &operator<<(SETPRECISION setting) { return precision = setting.digits, *this; }
    // clang-format on

    template <class T>
    TTGRID_INLINE Printer &operator<<(T value)
    {
        constexpr bool whole = std::is_convertible_v<T, uint64_t> && !std::is_floating_point_v<T>;
        PrintStyle style{std::is_same_v<T, char> ? 'c' : whole || std::is_same_v<T, U32> ? base : real_form, '>'};
        style.width = std::exchange(width, 0);
        style.precision = precision;
        print_value(style, value);
        return *this;
    }

    template <class... Values>
    TTGRID_INLINE void operator()(const char *format, Values... values)
    {
        const FormatArg args[] = {{&values, print_format_arg<Values>}..., {}};
        if (!print_formatted(format, args, sizeof...(Values)))
            ttk_assert_failed("every placeholder in DPRINT's format is well formed and has an argument");
    }
};
} // namespace ttgrid

inline ttgrid::Printer DPRINT;
#define DEVICE_PRINT(...) DPRINT(__VA_ARGS__)
#define CTSTR(literal) (+literal)

namespace ttgrid
{
struct EndOfStatement {
};
TTGRID_INLINE void operator,(const char *format, EndOfStatement) { DPRINT(format); }
} // namespace ttgrid

// DPRINT_MATH and its kin take a statement, or a format and its values. A lone argument runs as a statement, and if
// that yields a string then it was a format.
#define TTGRID_PRINT_ONE(statement) void((({ statement; }), ::ttgrid::EndOfStatement{}))
#define TTGRID_SECOND(first, second, ...) second
#define TTGRID_PRINT_FORM(first, ...) TTGRID_SECOND(__VA_OPT__(, DPRINT, ), TTGRID_PRINT_ONE, )
#define TTGRID_PRINT(...) TTGRID_PRINT_FORM(__VA_ARGS__)(__VA_ARGS__)

#if defined(TRISC_UNPACK)
#define DPRINT_UNPACK(...) TTGRID_PRINT(__VA_ARGS__)
#else
#define DPRINT_UNPACK(...)
#endif
#if defined(TRISC_MATH)
#define DPRINT_MATH(...) TTGRID_PRINT(__VA_ARGS__)
#else
#define DPRINT_MATH(...)
#endif
#if defined(TRISC_PACK)
#define DPRINT_PACK(...) TTGRID_PRINT(__VA_ARGS__)
#else
#define DPRINT_PACK(...)
#endif
#if defined(COMPILE_FOR_BRISC)
#define DPRINT_DATA0(...) TTGRID_PRINT(__VA_ARGS__)
#else
#define DPRINT_DATA0(...)
#endif
#if defined(COMPILE_FOR_NCRISC)
#define DPRINT_DATA1(...) TTGRID_PRINT(__VA_ARGS__)
#else
#define DPRINT_DATA1(...)
#endif

#define DEVICE_PRINT_UNPACK(...) DPRINT_UNPACK(__VA_ARGS__)
#define DEVICE_PRINT_MATH(...) DPRINT_MATH(__VA_ARGS__)
#define DEVICE_PRINT_PACK(...) DPRINT_PACK(__VA_ARGS__)
#define DEVICE_PRINT_DATA0(...) DPRINT_DATA0(__VA_ARGS__)
#define DEVICE_PRINT_DATA1(...) DPRINT_DATA1(__VA_ARGS__)
