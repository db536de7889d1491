// Hands the worker the init of each SFPU function that the kernel calls, so that it can see what that init would load
// even if the kernel never calls it. The builder names the calls in TTGRID_TILE_CALLS, and after the kernel's last line
// writes TTGRID_OWN_INIT_OF for each.
#pragma once
#include <ttgrid_sfpi/calls.h>

namespace ckernel
{
}

namespace ttgrid::own_inits
{

// The place of a function in TTGRID_TILE_CALLS, or -1.
constexpr int number_of(const char *function)
{
    const char *const names[] = {TTGRID_TILE_CALLS};
    int number = sizeof names / sizeof *names;
    while (number-- > 0 && __builtin_strcmp(names[number], function) != 0) {
    }
    return number;
}

// What follows the first such part, or nullptr.
constexpr const char *after(const char *text, const char *part)
{
    for (; text && *text; text++) {
        int length = 0;
        while (part[length] && text[length] == part[length])
            length++;
        if (!part[length])
            return text + length;
    }
    return nullptr;
}

enum Variant { ANY = 0, ACCURATE = 1, APPROXIMATE = 2, UNCLAMPED = 4 };

// The template arguments that tt-metal's functions share with their inits, from a __PRETTY_FUNCTION__.
constexpr int variant_of(const char *caller)
{
    const char *const arguments = after(caller, ") ["), *const named = after(arguments, "approx");
    const char *const value = after(named ? named : after(arguments, "APPROX"), " = ");
    return (!value          ? ANY
            : *value == 't' ? APPROXIMATE
            : *value == 'f' ? ACCURATE
                            : ANY) |
           (after(arguments, "InputClamping::None") ? UNCLAMPED : 0);
}

struct Zero {
    template <class Type>
    constexpr operator Type() const
    {
        return Type();
    }
};

template <int Number, int Variant>
struct Function {
};

// Compilers instantiate it at the end of the unit, where lookup finds the overloads of TTGRID_OWN_INIT_OF.
template <int Number, int Variant>
bool own_init(bool runs)
{
    if constexpr (requires { run_init(Function<Number, Variant>(), runs); })
        return run_init(Function<Number, Variant>(), runs);
    return false;
}

} // namespace ttgrid::own_inits

#undef TTGRID_OWN_INIT
#define TTGRID_OWN_INIT                                                                                                \
    ::ttgrid::own_inits::own_init<::ttgrid::own_inits::number_of(__func__),                                            \
                                  ::ttgrid::own_inits::variant_of(__PRETTY_FUNCTION__)>

// An init that takes arguments has no values of its own. The empty pack makes a missing one no error.
#define TTGRID_OWN_INIT_OF(function)                                                                                   \
    namespace ttgrid::own_inits                                                                                        \
    {                                                                                                                  \
    template <int Variant, class... None>                                                                              \
    bool run_init(Function<number_of(#function), Variant>, bool runs, None... none)                                    \
    {                                                                                                                  \
        using namespace ckernel;                                                                                       \
        constexpr bool rough = Variant & APPROXIMATE;                                                                  \
        if constexpr (requires { function##_init(Zero(), none...); })                                                  \
            return false;                                                                                              \
        else if constexpr (Variant & UNCLAMPED && requires { function##_init<rough, 0x3F800000, Zero{}>(none...); })   \
            return !runs || (function##_init<rough, 0x3F800000, Zero{}>(none...), true);                               \
        else if constexpr (Variant != ANY && requires { function##_init<rough>(none...); })                            \
            return !runs || (function##_init<rough>(none...), true);                                                   \
        else if constexpr (requires { function##_init(none...); })                                                     \
            return !runs || (function##_init(none...), true);                                                          \
        return false;                                                                                                  \
    }                                                                                                                  \
    }
