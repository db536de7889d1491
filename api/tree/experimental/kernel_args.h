// The tree's header, in which reading an argument that the kernel was not given is a finding.
#pragma once
#ifdef TTGRID_COMPUTE
#include <api/compute/common.h>
#endif

namespace ttgrid
{
TTGRID_INLINE uintptr_t address_of_given(bool common, uint32_t index)
{
    ttk_arg(common, index);
    return ttk_arg_address(common, index);
}
} // namespace ttgrid

#define get_arg_addr(index) ::ttgrid::address_of_given(false, index)
#define get_common_arg_addr(index) ::ttgrid::address_of_given(true, index)
#include_next <experimental/kernel_args.h>
#undef get_arg_addr
#undef get_common_arg_addr

#ifndef TTGRID_GENERATED
#include <ttgrid_cxx/binding_tokens.h>
#include <ttgrid_cxx/job_bindings.h>
#endif
