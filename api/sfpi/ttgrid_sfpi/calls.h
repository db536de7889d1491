// Tells the worker where each SFPU function and init of the tree begins and ends. That must happen in the API call
// itself: the layers under it may not be inlined, and then a finding could not name the kernel's line.
#pragma once
#include <ttk/vector.h>
#include <type_traits>

namespace ttgrid
{

// As a temporary, it lasts until the call that it is part of has returned.
struct VectorCall {
    TTK_NO_FRAME VectorCall(ttk_vector_role role, const char *caller, const char *file,
                            ttk_own_init *own_init = nullptr)
    {
        ttk_vector_begin(role, caller, file, own_init);
    }
    VectorCall(const VectorCall &) = delete;
    TTK_NO_FRAME ~VectorCall() { ttk_vector_end(); }
};

// A plain function of words, which the worker may spare the kernel from calling again.
template <class Function>
struct Repeatable {
    Function &function;

    template <class... Arguments>
    void operator()(Arguments &&...arguments) const
    {
        if constexpr (sizeof...(Arguments) > TTK_VECTOR_REPEAT_ARGUMENTS ||
                      !((std::is_integral_v<std::decay_t<Arguments>> && sizeof(Arguments) <= 4) && ...)) {
            function(static_cast<Arguments &&>(arguments)...);
        } else {
            const uint32_t words[TTK_VECTOR_REPEAT_ARGUMENTS] = {static_cast<uint32_t>(arguments)...};
            if (ttk_vector_repeat(reinterpret_cast<uintptr_t>(&function), words))
                return;
            function(static_cast<Arguments &&>(arguments)...);
            ttk_vector_has_run();
        }
    }
};

template <class Callable>
TTK_NO_FRAME decltype(auto) repeatable(Callable &&callable)
{
    if constexpr (std::is_function_v<std::remove_reference_t<Callable>>)
        return Repeatable<std::remove_reference_t<Callable>>{callable};
    else
        return static_cast<Callable &&>(callable);
}

} // namespace ttgrid

#define TTGRID_CALLER static_cast<const char *>(__PRETTY_FUNCTION__), __FILE__
// ttgrid_sfpi/own_inits.h replaces it.
#define TTGRID_OWN_INIT nullptr

// A function gains an overload, with this as its first argument.
#define TTGRID_THIS_FUNCTION ::ttgrid::VectorCall(TTK_VECTOR_FUNCTION, TTGRID_CALLER, TTGRID_OWN_INIT)
#define TTGRID_ENCLOSE_FUNCTION(name)                                                                                  \
    template <class Callable, class... Arguments>                                                                      \
    TTK_NO_FRAME void name(::ttgrid::VectorCall &&, Callable &&callable, Arguments &&...arguments)                     \
    {                                                                                                                  \
        name(::ttgrid::repeatable(static_cast<Callable &&>(callable)), static_cast<Arguments &&>(arguments)...);       \
    }

// An init's name is followed by template arguments, so it becomes a member of an object.
#define TTGRID_THIS_INIT(name) enclosed_##name{{TTK_VECTOR_INIT, TTGRID_CALLER}}.run
#define TTGRID_ENCLOSE_INIT(name)                                                                                      \
    namespace ckernel                                                                                                  \
    {                                                                                                                  \
    struct enclosed_##name {                                                                                           \
        ::ttgrid::VectorCall call;                                                                                     \
        template <auto... Choices, class... Arguments>                                                                 \
        TTK_NO_FRAME void run(Arguments &&...arguments)                                                                \
        {                                                                                                              \
            name<Choices...>(static_cast<Arguments &&>(arguments)...);                                                 \
        }                                                                                                              \
    };                                                                                                                 \
    }
