// Runtime arguments by the names that named_args_generated.h gives them.
#pragma once
#include <ttgrid_cxx/runtime_args.h>

namespace blaze_rt_args
{
enum class Dispatch : uint8_t { COMMON, PER_CORE };

struct Arg {
    uint32_t index;
    Dispatch dispatch;
};

struct ArrayArg {
    uint32_t index, length;
    Dispatch dispatch;
};

template <auto arg, class T = uint32_t>
TTGRID_INLINE T get(uint32_t element = 0)
{
    return ttgrid::word_as<T>(ttk_arg(arg.dispatch == Dispatch::COMMON, arg.index + element));
}
} // namespace blaze_rt_args
