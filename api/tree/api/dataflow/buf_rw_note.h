// The tree's header, less the assembly that leaves notes for tt-metal's host in a kernel's ELF file.
#pragma once
#if __has_include(<hostdev/buf_rw_common.h>) // since 0.81
#include <hostdev/buf_rw_common.h>
#endif
#include <internal/tensor/binding_id.h>

#pragma push_macro("volatile")
#define __asm__
#define volatile(...)
#include_next <api/dataflow/buf_rw_note.h>
#pragma pop_macro("volatile")
#undef __asm__
