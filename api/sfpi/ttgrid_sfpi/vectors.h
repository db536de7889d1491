// The types of vectors, and their arithmetic.
#pragma once
#include <cstdint>
#include <sfpi_constants.h>
#include <ttk/vector.h>
#include <type_traits>

// Kernels call such functions through pointers, where gcc cannot be made to inline.
#define sfpi_inline inline

// Without lines of their own, these cost the compiler far less.
#ifdef __clang__
#define TTGRID_SFPI inline __attribute__((always_inline, nodebug))
#else
#define TTGRID_SFPI inline __attribute__((always_inline, artificial))
#endif

// A vector of no particular type.
enum class __xtt_vector : ttk_vector {};

namespace sfpi
{

class vInt;
class vUInt;

namespace impl_
{

using sfpu_t = ::__xtt_vector;

constexpr uint32_t sign_bit = 0x80000000;

TTGRID_SFPI constexpr uint32_t float_as_uint(float value) { return __builtin_bit_cast(uint32_t, value); }
TTGRID_SFPI constexpr sfpu_t splat(uint32_t word) { return sfpu_t{word}; }

TTGRID_SFPI sfpu_t apply(ttk_sfpi_operation operation, unsigned mode, sfpu_t a = {}, sfpu_t b = {}, sfpu_t c = {})
{
    return sfpu_t{ttk_sfpi(operation + mode * TTK_SFPI_MODE, ttk_vector(a), ttk_vector(b), ttk_vector(c))};
}

class vVal
{
    sfpu_t held;

public:
    TTGRID_SFPI vVal(sfpu_t raw = sfpu_t{TTK_NO_VECTOR}) : held(raw) {}
    vVal(const vVal &) = default;
    TTGRID_SFPI vVal &operator=(const vVal &other)
    {
        held = sfpu_t{ttk_sfpi_assign(ttk_vector(held), ttk_vector(other.held))};
        return *this;
    }
    TTGRID_SFPI sfpu_t get() const { return held; }
};

template <class T, class... Bases>
concept OneOf = (__is_base_of(Bases, T) || ...);

template <class T>
concept Vector = OneOf<T, vVal>;

// int32_t is a long on the chip and an int here, so no list of overloads would suit both.
template <class T>
concept Integer = std::is_integral_v<T>;

// An operator must not take these, or it would compete for sums and comparisons of plain numbers.
template <class T>
concept Countable = Integer<T> ||(std::is_enum_v<T> &&std::is_convertible_v<T, int>);

// A vector whose values have fewer bits than its base allows.
template <class Base, class Tag>
class vNarrow : public Base
{
public:
    vNarrow() = default;
    TTGRID_SFPI explicit vNarrow(auto value) : Base(value) {}
};

} // namespace impl_

class sFloat16a
{
    uint16_t bits;

public:
    TTGRID_SFPI constexpr explicit sFloat16a(impl_::Countable auto pattern) : bits(pattern) {}
    TTGRID_SFPI constexpr uint32_t get() const { return bits; }
};

class sFloat16b
{
    uint16_t bits;

public:
    TTGRID_SFPI constexpr explicit sFloat16b(impl_::Countable auto pattern) : bits(pattern) {}
    TTGRID_SFPI constexpr explicit sFloat16b(float value) : bits(impl_::float_as_uint(value) >> 16) {}
    TTGRID_SFPI constexpr uint32_t get() const { return bits; }
};

/* ---- Floats ---- */

class vFloat : public impl_::vVal
{
public:
    vFloat() = default;
    TTGRID_SFPI vFloat(impl_::sfpu_t raw) : vVal(raw) {}
    TTGRID_SFPI vFloat(float value) : vVal(impl_::splat(impl_::float_as_uint(value))) {}
    TTGRID_SFPI vFloat(sFloat16b value) : vVal(impl_::splat(value.get() << 16)) {}
    TTGRID_SFPI vFloat(sFloat16a value)
        : vVal(impl_::splat((value.get() & 0x8000) << 16 | ((value.get() & 0x7FFF) + (112 << 10)) << 13))
    {
    }
};

using vFloat16a = impl_::vNarrow<vFloat, sFloat16a>;
using vFloat16b = impl_::vNarrow<vFloat, sFloat16b>;

TTGRID_SFPI vFloat operator+(vFloat a) { return a; }
TTGRID_SFPI vFloat operator-(vFloat a) { return impl_::apply(TTK_SFPI_NEGATE, 0, a.get()); }
TTGRID_SFPI vFloat operator+(vFloat a, vFloat b) { return impl_::apply(TTK_SFPI_ADD, 0, a.get(), b.get()); }
TTGRID_SFPI vFloat operator-(vFloat a, vFloat b) { return a + -b; }
TTGRID_SFPI vFloat operator*(vFloat a, vFloat b) { return impl_::apply(TTK_SFPI_MULTIPLY, 0, a.get(), b.get()); }
// The scalar goes second, which can decide the sign of a NaN.
TTGRID_SFPI vFloat operator+(float a, vFloat b) { return b + vFloat(a); }

TTGRID_SFPI vFloat &operator+=(vFloat &a, vFloat b) { return a = a + b; }
TTGRID_SFPI vFloat &operator*=(vFloat &a, vFloat b) { return a = a * b; }
TTGRID_SFPI vFloat &operator-=(vFloat &a, vFloat b)
{
#ifdef ARCH_BLACKHOLE
    return a = a - b;
#else
    return a = impl_::apply(TTK_SFPI_MAD, 0, vFloat(-1.0f).get(), b.get(), a.get());
#endif
}

/* ---- Integers ---- */

class vUInt : public impl_::vVal
{
public:
    vUInt() = default;
    TTGRID_SFPI vUInt(impl_::sfpu_t raw) : vVal(raw) {}
    TTGRID_SFPI vUInt(impl_::Countable auto value) : vVal(impl_::splat(value)) {}
    TTGRID_SFPI vUInt(impl_::OneOf<vInt> auto other) : vVal(other.get()) {}
};

// The top bit is clear, so it is the same number in every form.
using vMag = impl_::vNarrow<vUInt, uint32_t>;
using vUInt16 = impl_::vNarrow<vMag, uint16_t>;
using vUInt8 = impl_::vNarrow<vUInt16, uint8_t>;

class vInt : public impl_::vVal
{
public:
    vInt() = default;
    TTGRID_SFPI vInt(impl_::sfpu_t raw) : vVal(raw) {}
    TTGRID_SFPI vInt(impl_::Countable auto value) : vVal(impl_::splat(value)) {}
    TTGRID_SFPI vInt(impl_::OneOf<vUInt> auto other) : vVal(other.get()) {}
};

// Sign and magnitude.
class vSMag : public impl_::vVal
{
public:
    vSMag() = default;
    TTGRID_SFPI explicit vSMag(impl_::sfpu_t raw) : vVal(raw) {}
    TTGRID_SFPI explicit vSMag(impl_::Countable auto value)
        : vVal(impl_::splat(value < 0 ? impl_::sign_bit | -uint32_t(value) : uint32_t(value)))
    {
    }
    TTGRID_SFPI vSMag(impl_::OneOf<vMag> auto other) : vVal(other.get()) {}
};

using vSMag16 = impl_::vNarrow<vSMag, void>;
using vSMag8 = impl_::vNarrow<vSMag16, void>;

template <impl_::Vector T>
TTGRID_SFPI T as(impl_::vVal value)
{
    return T(value.get());
}

#define TTGRID_SFPI_OPERATOR(symbol, operation, Result, Left, Right)                                                   \
    TTGRID_SFPI Result operator symbol(Left a, Right b) { return Result(impl_::apply(operation, 0, a.get(), b.get())); }

#define TTGRID_SFPI_OPERATORS(symbol, operation, Type)                                                                 \
    TTGRID_SFPI_OPERATOR(symbol, operation, Type, Type, Type)                                                          \
    TTGRID_SFPI Type operator symbol(Type a, impl_::Integer auto b) { return a symbol Type(b); }                       \
    TTGRID_SFPI Type operator symbol(impl_::Integer auto a, Type b) { return Type(a) symbol b; }                       \
    TTGRID_SFPI Type &operator symbol##=(Type &a, Type b) { return a = a symbol b; }

#define TTGRID_SFPI_SUMS(symbol, operation)                                                                            \
    TTGRID_SFPI_OPERATORS(symbol, operation, vInt)                                                                     \
    TTGRID_SFPI_OPERATORS(symbol, operation, vUInt)                                                                    \
    TTGRID_SFPI_OPERATOR(symbol, operation, vInt, vInt, vMag)                                                          \
    TTGRID_SFPI_OPERATOR(symbol, operation, vInt, vMag, vInt)                                                          \
    TTGRID_SFPI_OPERATOR(symbol, operation, vUInt, vUInt, vMag)                                                        \
    TTGRID_SFPI_OPERATOR(symbol, operation, vUInt, vMag, vUInt)                                                        \
    TTGRID_SFPI_OPERATOR(symbol, operation, vUInt, vMag, vMag)                                                         \
    TTGRID_SFPI vUInt operator symbol(vMag a, impl_::Integer auto b) { return vUInt(a) symbol vUInt(b); }              \
    TTGRID_SFPI vUInt operator symbol(impl_::Integer auto a, vMag b) { return vUInt(a) symbol vUInt(b); }

#define TTGRID_SFPI_BITWISE(symbol, operation)                                                                         \
    TTGRID_SFPI_OPERATORS(symbol, operation, vInt)                                                                     \
    TTGRID_SFPI_OPERATORS(symbol, operation, vUInt)                                                                    \
    TTGRID_SFPI_OPERATOR(symbol, operation, vUInt, vUInt, vInt)                                                        \
    TTGRID_SFPI_OPERATOR(symbol, operation, vUInt, vInt, vUInt)

TTGRID_SFPI_SUMS(+, TTK_SFPI_INTEGER_ADD)
TTGRID_SFPI_SUMS(-, TTK_SFPI_INTEGER_SUBTRACT)
TTGRID_SFPI_OPERATOR(-, TTK_SFPI_INTEGER_SUBTRACT, vUInt, vUInt, vInt)
TTGRID_SFPI_BITWISE(&, TTK_SFPI_AND)
TTGRID_SFPI_BITWISE(|, TTK_SFPI_OR)
TTGRID_SFPI_BITWISE(^, TTK_SFPI_XOR)
TTGRID_SFPI_OPERATOR(&, TTK_SFPI_AND, vMag, vMag, vMag)
TTGRID_SFPI vMag operator&(vMag a, impl_::Integer auto b) { return a & vMag(b); }
TTGRID_SFPI vUInt operator&(vSMag a, impl_::Integer auto b) { return as<vUInt>(a) & b; }

#undef TTGRID_SFPI_OPERATOR
#undef TTGRID_SFPI_OPERATORS
#undef TTGRID_SFPI_SUMS
#undef TTGRID_SFPI_BITWISE

TTGRID_SFPI vInt operator+(vInt a) { return a; }
TTGRID_SFPI vInt operator-(vInt a) { return vInt(0) - a; }
TTGRID_SFPI vInt operator~(vInt a) { return a ^ vInt(~0); }
TTGRID_SFPI vUInt operator+(vUInt a) { return a; }
TTGRID_SFPI vUInt operator-(vUInt a) { return vUInt(0) - a; }
TTGRID_SFPI vUInt operator~(vUInt a) { return a ^ vUInt(~0); }

// A shift goes left, or right by a negative amount.
#define TTGRID_SFPI_SHIFT(symbol, sign, mode, Type)                                                                    \
    TTGRID_SFPI Type operator symbol(Type a, vUInt b)                                                                  \
    {                                                                                                                  \
        return Type(impl_::apply(TTK_SFPI_SHIFT, mode, a.get(), (sign b).get()));                                      \
    }                                                                                                                  \
    TTGRID_SFPI Type operator symbol(Type a, impl_::Integer auto b)                                                    \
    {                                                                                                                  \
        return Type(impl_::apply(TTK_SFPI_SHIFT, mode, a.get(), impl_::splat(sign uint32_t(b))));                      \
    }

TTGRID_SFPI_SHIFT(<<, +, SFPSHFT_MOD1_LOGICAL, vUInt)
TTGRID_SFPI_SHIFT(>>, -, SFPSHFT_MOD1_LOGICAL, vUInt)
TTGRID_SFPI_SHIFT(>>, -, SFPSHFT_MOD1_LOGICAL, vMag)
#ifdef ARCH_BLACKHOLE
TTGRID_SFPI_SHIFT(<<, +, SFPSHFT_MOD1_ARITHMETIC, vInt)
TTGRID_SFPI_SHIFT(>>, -, SFPSHFT_MOD1_ARITHMETIC, vInt)
#else
TTGRID_SFPI_SHIFT(<<, +, SFPSHFT_MOD1_LOGICAL, vInt)
#endif
#undef TTGRID_SFPI_SHIFT

template <impl_::OneOf<vInt, vUInt> T>
TTGRID_SFPI T &operator<<=(T &a, const auto &b)
{
    return a = as<T>(a << b);
}

template <impl_::OneOf<vInt, vUInt> T>
TTGRID_SFPI T &operator>>=(T &a, const auto &b)
{
    return a = as<T>(a >> b);
}

/* ---- Steps ---- */

template <impl_::OneOf<vFloat, vInt, vUInt> T>
TTGRID_SFPI T operator++(T &a)
{
    return as<T>(a += 1);
}

template <impl_::OneOf<vFloat, vInt, vUInt> T>
TTGRID_SFPI T operator--(T &a)
{
    return as<T>(a -= 1);
}

template <impl_::OneOf<vFloat, vInt, vUInt> T>
TTGRID_SFPI T operator++(T &a, int)
{
    const T before = a;
    a += 1;
    return before;
}

template <impl_::OneOf<vFloat, vInt, vUInt> T>
TTGRID_SFPI T operator--(T &a, int)
{
    const T before = a;
    a -= 1;
    return before;
}

// While one exists, the compiler fuses no product that would need a register for a constant.
class lreg_pressure
{
    bool scarce;

public:
    TTGRID_SFPI lreg_pressure(bool up = true) : scarce(up) { impl_::apply(TTK_SFPI_PRESSURE, scarce); }
    TTGRID_SFPI ~lreg_pressure() { impl_::apply(TTK_SFPI_PRESSURE, !scarce); }
};

} // namespace sfpi
