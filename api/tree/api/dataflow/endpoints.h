// The tree's header. It calls a plain member function with the word `template`, which only Tenstorrent's g++ allows, so
// the function's first parameter becomes `auto` here.
#pragma once
#include <api/dataflow/noc.h>

#define get_noc_addr_from_bank_id(bank, ...) get_noc_addr_from_bank_id(TTGRID_BANK_##bank, __VA_ARGS__)
#define TTGRID_BANK_uint32_t auto
#define TTGRID_BANK_args args
TTGRID_BEGIN_INLINING
#include_next <api/dataflow/endpoints.h>
TTGRID_END_INLINING
#undef get_noc_addr_from_bank_id
#undef TTGRID_BANK_uint32_t
#undef TTGRID_BANK_args
