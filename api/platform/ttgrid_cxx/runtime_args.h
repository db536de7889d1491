// Runtime arguments: a core's own, and those common to all.
#pragma once
#include <ttgrid_cxx/base.h>

namespace ttgrid
{
template <class T>
TTGRID_INLINE T word_as(uint32_t word)
{
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(uintptr_t{word});
    } else if constexpr (std::is_same_v<std::remove_cv_t<T>, size_t>) {
        return word;
    } else {
        static_assert(sizeof(T) == 4, "a runtime argument has 4 bytes");
        return bits_as<T>(word);
    }
}
} // namespace ttgrid

TTK_INLINE uintptr_t get_arg_addr(int index) { return ttk_arg_address(false, index); }
TTK_INLINE uintptr_t get_common_arg_addr(int index) { return ttk_arg_address(true, index); }

template <class T>
TTGRID_INLINE T get_arg_val(int index)
{
    return ttgrid::word_as<T>(ttk_arg(false, index));
}

template <class T>
TTGRID_INLINE T get_common_arg_val(int index)
{
    return ttgrid::word_as<T>(ttk_arg(true, index));
}
