// Compile-time arguments, by position and by name.
#pragma once
#include <ttgrid_cxx/base.h>

template <class T, class... Values>
constexpr std::array<T, sizeof...(Values)> make_array(Values... values)
{
    return {T(values)...};
}

#ifndef KERNEL_COMPILE_TIME_ARGS
#define KERNEL_COMPILE_TIME_ARGS
#endif
constexpr auto kernel_compile_time_args = make_array<uint32_t>(KERNEL_COMPILE_TIME_ARGS);

template <uint32_t index>
constexpr uint32_t get_ct_arg()
{
    static_assert(index < kernel_compile_time_args.size(), "the kernel was given too few compile-time arguments");
    return index < kernel_compile_time_args.size() ? kernel_compile_time_args[index] : 0;
}

#define get_compile_time_arg_val(index) get_ct_arg<(index)>()

namespace ttgrid
{
// Stands in for std::string_view, whose header would slow every build.
struct Name {
    const char *text;
    size_t length;

    constexpr Name(const char *literal) : text(literal), length(0)
    {
        while (text[length])
            length++;
    }

    template <class View, class = decltype(std::declval<View>().size())>
    constexpr Name(const View &view) : text(view.data()), length(view.size())
    {
    }

    constexpr bool operator==(Name other) const
    {
        for (size_t i = 0; i < length && i < other.length; i++)
            if (text[i] != other.text[i])
                return false;
        return length == other.length;
    }
};

struct NamedArg {
    Name name;
    uint32_t value;
};

// In a constant expression, the compiler's error shows this name.
TTGRID_INLINE uint32_t no_compile_time_argument_has_that_name()
{
    ttk_assert_failed("the kernel was given a compile-time argument of this name");
}
} // namespace ttgrid

TTGRID_INLINE constexpr uint32_t get_named_compile_time_arg_val(ttgrid::Name name)
{
#ifdef KERNEL_COMPILE_TIME_ARG_MAP
    constexpr ttgrid::NamedArg given[] = {KERNEL_COMPILE_TIME_ARG_MAP};
    for (const auto &arg : given)
        if (arg.name == name)
            return arg.value;
#endif
    return name.text ? ttgrid::no_compile_time_argument_has_that_name() : 0;
}

TTGRID_INLINE constexpr uint32_t get_named_ct_arg(ttgrid::Name name) { return get_named_compile_time_arg_val(name); }
