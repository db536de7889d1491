// What tt-metal's firmware gives a kernel before its first line. It is precompiled, so it may depend on the chip, the
// release, the processor and the NoC, but on nothing else of a kernel's.
#pragma once
#include <ttgrid_cxx/base.h>

#include <api/debug/assert.h>
#include <api/debug/dprint.h>
#include <api/debug/kernel_profiler.hpp>
#include <hostdevcommon/common_values.hpp>
#include <hostdevcommon/kernel_structs.h>
#include <internal/mod_div_lib.h>
#include <ttgrid_cxx/runtime_args.h>

#ifdef TTGRID_COMPUTE
#include <ttgrid_llk/prelude.h>
#else
#include <api/dataflow/dataflow_api.h>
#include <ttgrid_cxx/noc_calls.h>
#endif

// g++ has no way to mark the tree's functions, but it can inline all that one function calls.
#ifndef __clang__
void kernel_main() __attribute__((flatten));
#endif

// The tree keeps named arguments in pairs, whose constructor is another instance for each length of name.
namespace ttgrid
{
template <size_t bytes>
struct Letters {
    static constexpr char text[bytes] = {};
};

template <size_t... length>
constexpr size_t instantiate_named_arguments(std::index_sequence<length...>)
{
    constexpr auto named = []<size_t bytes>(const char(&name)[bytes]) {
        const std::pair<std::string_view, uint32_t> pair = {name, 0};
        return pair.first.size();
    };
    return (named(Letters<length + 2>::text) + ...);
}
static_assert(instantiate_named_arguments(std::make_index_sequence<40>()) == 0);
} // namespace ttgrid
