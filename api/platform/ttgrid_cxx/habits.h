// What lets clang take a kernel of tt-metal's that only g++ would.
#pragma once
#include <type_traits>

// With one stage, the receiver of ttnn's sharded layernorm has a discarded call whose parameter is an array of length
// 0. To clang that is no match, so this is one. tests/metal runs it.
#if defined(__clang__) && __has_include("layernorm_dataflow_utils.h")
namespace norm::layernorm::device::kernels::dataflow
{
template <bool row_major, unsigned first_stage, unsigned second_stage, class... Arguments>
std::enable_if_t<second_stage == 0> compute_two_stage_noc_addrs(Arguments &&...);
}
#endif
