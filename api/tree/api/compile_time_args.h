// Precompiled headers come before the kernel's arguments, and get only a declaration.
#undef get_compile_time_arg_val
#ifdef TTGRID_CONFIGURED
#include_next <api/compile_time_args.h>
#else
template <uint32_t index>
constexpr uint32_t get_ct_arg();
#endif
#define get_compile_time_arg_val(arg_idx) get_ct_arg<arg_idx>()
