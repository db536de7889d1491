// Comparisons, and the statements that enable some lanes only.
#pragma once
#include <ttgrid_sfpi/vectors.h>

namespace sfpi
{

class vBool
{
    impl_::sfpu_t lanes;

public:
    TTGRID_SFPI vBool(ttk_sfpi_operation test, bool inverted, impl_::sfpu_t a, impl_::sfpu_t b)
        : lanes(impl_::apply(test, inverted, a, b))
    {
    }
    TTGRID_SFPI vBool(impl_::OneOf<vInt, vUInt, vSMag> auto value) : vBool(TTK_SFPI_EQUAL, true, value.get(), {}) {}
    TTGRID_SFPI impl_::sfpu_t get() const { return lanes; }
};

TTGRID_SFPI vBool operator&&(vBool a, vBool b) { return {TTK_SFPI_BOTH, false, a.get(), b.get()}; }
TTGRID_SFPI vBool operator||(vBool a, vBool b) { return {TTK_SFPI_EITHER, false, a.get(), b.get()}; }
TTGRID_SFPI vBool operator!(vBool a) { return {TTK_SFPI_BOTH, true, a.get(), a.get()}; }
// A promise that the operands' difference does not overflow, which the chip's compiler always assumes.
TTGRID_SFPI vBool nearby(vBool a) { return a; }

#define TTGRID_SFPI_COMPARISON(symbol, test, inverted, first, second, Type, Left, Right)                               \
    TTGRID_SFPI vBool operator symbol(Left a, Right b)                                                                 \
    {                                                                                                                  \
        return {test, inverted, Type(first).get(), Type(second).get()};                                                \
    }

#define TTGRID_SFPI_EQUALITY(...)                                                                                      \
    TTGRID_SFPI_COMPARISON(==, TTK_SFPI_EQUAL, false, a, b, __VA_ARGS__)                                               \
    TTGRID_SFPI_COMPARISON(!=, TTK_SFPI_EQUAL, true, a, b, __VA_ARGS__)

#define TTGRID_SFPI_ORDER(less, ...)                                                                                   \
    TTGRID_SFPI_EQUALITY(__VA_ARGS__)                                                                                  \
    TTGRID_SFPI_COMPARISON(<, less, false, a, b, __VA_ARGS__)                                                          \
    TTGRID_SFPI_COMPARISON(>=, less, true, a, b, __VA_ARGS__)                                                          \
    TTGRID_SFPI_COMPARISON(>, less, false, b, a, __VA_ARGS__)                                                          \
    TTGRID_SFPI_COMPARISON(<=, less, true, b, a, __VA_ARGS__)

TTGRID_SFPI_ORDER(TTK_SFPI_FLOAT_LESS, vFloat, vFloat, vFloat)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, vInt, vInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, vInt, vMag)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, vMag, vInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vUInt, vUInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vMag, vMag)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vUInt, vMag)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vMag, vUInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, vInt, impl_::Integer auto)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vUInt, impl_::Integer auto)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, impl_::Integer auto, vInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, impl_::Integer auto, vUInt)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, vMag, impl_::Integer auto)
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vUInt, impl_::Integer auto, vMag)
TTGRID_SFPI_EQUALITY(vSMag, vSMag, vSMag)
TTGRID_SFPI_EQUALITY(vSMag, impl_::OneOf<vSMag> auto, impl_::Integer auto)
#if !defined(TTGRID_TREE) || TTGRID_RELEASE < 800
TTGRID_SFPI_ORDER(TTK_SFPI_INTEGER_LESS, vInt, vInt, vUInt)
#endif

#undef TTGRID_SFPI_COMPARISON
#undef TTGRID_SFPI_EQUALITY
#undef TTGRID_SFPI_ORDER

namespace impl_
{

// One v_if or v_block. Each v_elseif nests a level deeper.
class Branches
{
    unsigned levels = 0;

public:
    TTGRID_SFPI Branches &push()
    {
        levels++;
        ttk_sfpi_predicate(TTK_SFPI_PUSH, 0);
        return *this;
    }
    TTGRID_SFPI Branches &otherwise()
    {
        ttk_sfpi_predicate(TTK_SFPI_ELSE, 0);
        return *this;
    }
    TTGRID_SFPI void narrow(vBool condition) { ttk_sfpi_predicate(TTK_SFPI_NARROW, ttk_vector(condition.get())); }
    TTGRID_SFPI ~Branches() { ttk_sfpi_predicate(TTK_SFPI_POP, levels); }
};

} // namespace impl_
} // namespace sfpi

// clang-format off
#define v_block { ::sfpi::impl_::Branches ttgrid_branches; ttgrid_branches.push();
#define v_and(...) ttgrid_branches.narrow(__VA_ARGS__);
#define v_endblock }

#define v_if(...) v_block v_and(__VA_ARGS__) {
#define v_elseif(...) } ttgrid_branches.otherwise().push().narrow(__VA_ARGS__); {
#define v_else } ttgrid_branches.otherwise(); {
#define v_endif } }
// clang-format on
