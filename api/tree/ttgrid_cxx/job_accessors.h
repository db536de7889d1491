// A tree's accessor has its page size after its first word, and a job's has no such word. The kernel counts arguments
// as the job does, so the tree's code reads a second list, which has those words, at indices that no kernel uses.
#pragma once
#include <cstddef>

template <std::size_t first, std::size_t first_common>
struct TensorAccessorArgs;

namespace ttgrid
{
constexpr uint32_t long_list = 1 << 20;

template <std::size_t first, std::size_t first_in_long_list, std::size_t first_common>
struct JobAccessorArgs : TensorAccessorArgs<long_list + first_in_long_list, first_common> {
    using Long = TensorAccessorArgs<long_list + first_in_long_list, first_common>;
    using Long::Long;
    static constexpr uint32_t num_compile_time_args() { return Long::num_compile_time_args() - 1; }
    static constexpr uint32_t next_compile_time_args_offset() { return first + num_compile_time_args(); }
};
} // namespace ttgrid

#define TTGRID_LONG_WORD(index, word)                                                                                  \
    template <>                                                                                                        \
    constexpr uint32_t get_ct_arg<ttgrid::long_list + index>()                                                         \
    {                                                                                                                  \
        return word;                                                                                                   \
    }

#define TTGRID_ACCESSOR(first, first_in_long_list)                                                                     \
    template <std::size_t first_common>                                                                                \
    struct TensorAccessorArgs<first, first_common>                                                                     \
        : ttgrid::JobAccessorArgs<first, first_in_long_list, first_common> {                                           \
        using ttgrid::JobAccessorArgs<first, first_in_long_list, first_common>::JobAccessorArgs;                       \
    };

TTGRID_JOB_ACCESSORS
