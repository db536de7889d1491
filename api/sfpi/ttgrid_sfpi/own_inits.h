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

enum { TTGRID_ACCURATE = 1, TTGRID_APPROXIMATE = 2, TTGRID_UNCLAMPED = 4 };

// The template arguments that tt-metal's functions share with their inits, from a __PRETTY_FUNCTION__.
constexpr int variant_of(const char *caller)
{
    const char *const arguments = after(caller, ") ["), *const named = after(arguments, "approx");
    const char *const value = after(named ? named : after(arguments, "APPROX"), " = ");
    const char letter = value ? *value : 0;
    return (letter == 't') * TTGRID_APPROXIMATE | (letter == 'f') * TTGRID_ACCURATE |
           (after(arguments, "InputClamping::None") ? TTGRID_UNCLAMPED : 0);
}

struct ttgrid_zero {
    template <class Type>
    constexpr operator Type() const
    {
        return Type();
    }
};

template <int Number, int Variant>
struct ttgrid_function {
};

// Compilers instantiate it at the end of the unit, where lookup finds the overloads of TTGRID_OWN_INIT_OF.
template <int Number, int Variant>
bool own_init(bool runs)
{
    if constexpr (requires { ttgrid_run_init(ttgrid_function<Number, Variant>(), runs); })
        return ttgrid_run_init(ttgrid_function<Number, Variant>(), runs);
    return false;
}

} // namespace ttgrid::own_inits

#undef TTGRID_OWN_INIT
#define TTGRID_OWN_INIT                                                                                                \
    ::ttgrid::own_inits::own_init<::ttgrid::own_inits::number_of(__func__),                                            \
                                  ::ttgrid::own_inits::variant_of(__PRETTY_FUNCTION__)>

// An init that takes arguments has no values of its own. The empty pack makes a missing one no error. This is expanded
// under the kernel's macros, so its names are ours.
#define TTGRID_OWN_INIT_OF(function)                                                                                   \
    namespace ttgrid::own_inits                                                                                        \
    {                                                                                                                  \
    template <int ttgrid_variant, class... ttgrid_types>                                                               \
    bool ttgrid_run_init(ttgrid_function<number_of(#function), ttgrid_variant>, bool ttgrid_runs,                      \
                         ttgrid_types... ttgrid_none)                                                                  \
    {                                                                                                                  \
        using namespace ckernel;                                                                                       \
        constexpr bool ttgrid_rough = ttgrid_variant & TTGRID_APPROXIMATE;                                             \
        if constexpr (requires { function##_init(ttgrid_zero(), ttgrid_none...); })                                    \
            return false;                                                                                              \
        TTGRID_OR_INIT(ttgrid_variant &TTGRID_UNCLAMPED, function##_init<ttgrid_rough, 0x3F800000, ttgrid_zero{}>)     \
        TTGRID_OR_INIT(ttgrid_variant, function##_init<ttgrid_rough>)                                                  \
        TTGRID_OR_INIT(true, function##_init)                                                                          \
        return false;                                                                                                  \
    }                                                                                                                  \
    }
#define TTGRID_OR_INIT(wanted, ...)                                                                                    \
    else if constexpr ((wanted) != 0 && requires { __VA_ARGS__(ttgrid_none...); }) return !ttgrid_runs ||              \
        (__VA_ARGS__(ttgrid_none...), true);
