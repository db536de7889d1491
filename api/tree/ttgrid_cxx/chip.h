// The tree's attributes and constants, with those moved that lie elsewhere in ttgrid's L1.
#pragma once
#include <internal/risc_attribs.h>

#include <core_config.h>
#include <dev_mem_map.h>
#include <eth_l1_address_map.h>
#include <hostdev/dev_msgs.h>
#include <noc/noc_parameters.h>
#include <tensix.h>
#include <tt-metalium/circular_buffer_constants.h>
#include <ttk/common.h>

#undef MEM_ZEROS_BASE
#define MEM_ZEROS_BASE (+::TTK_ZEROS_BASE)
static_assert(MEM_ZEROS_SIZE == TTK_ZEROS_SIZE);
#undef RISCV_DEBUG_REG_WALL_CLOCK_L
#define RISCV_DEBUG_REG_WALL_CLOCK_L (+::TTK_WALL_CLOCK)
#undef RISCV_DEBUG_REG_WALL_CLOCK_H
#define RISCV_DEBUG_REG_WALL_CLOCK_H (::TTK_WALL_CLOCK + 8)

// The tree's headers find their neighbours before they find ours. These are the guards of those that we replace.
#define _RISC_COMMON_H_

// Before g++ 13 and clang 17, a static_assert(false) fails even in a template that is never used. It is let through.
#if defined(__clang__) ? __clang_major__ < 17 : __GNUC__ < 13
#define static_assert(...) static_assert(std::string_view(#__VA_ARGS__).starts_with("false") || __VA_ARGS__)
#endif

// The worker takes a call's return address as its place in the kernel, so the tree's layers may add no frame either.
#ifdef __clang__
#define TTGRID_BEGIN_INLINING _Pragma("clang attribute push(__attribute__((always_inline)), apply_to = function)")
#define TTGRID_END_INLINING _Pragma("clang attribute pop")
#else
#define TTGRID_BEGIN_INLINING
#define TTGRID_END_INLINING
#endif
