// A device compiles a compute kernel once for each of its three processors. Here one thread plays all three.
#pragma once
#include <ttgrid_cxx/mailbox_caller.h>
#include <ttgrid_cxx/release.h>

#define TRISC_UNPACK 1
#define TRISC_MATH 1
#define TRISC_PACK 1
#define UCK_CHLKC_UNPACK 1
#define UCK_CHLKC_MATH 1
#define UCK_CHLKC_PACK 1
// No number would be right, so `#if COMPILE_FOR_TRISC == 2` is made an error that shows these words.
#define COMPILE_FOR_TRISC one_thread_runs_unpack_math_and_pack()

// Their arguments may be declarations, so they expand in place.
#define UNPACK(...) __VA_ARGS__
#define MATH(...) __VA_ARGS__
#define PACK(...) __VA_ARGS__

#define ALWI inline __attribute__((always_inline))
#define NAMESPACE ttgrid_kernel
#define MAIN kernel_main()

constexpr bool DST_ACCUM_MODE = TTGRID_FP32_DEST;
constexpr bool APPROX = TTGRID_APPROX;
constexpr auto MATH_FIDELITY = static_cast<ckernel::MathFidelity>(TTGRID_MATH_FIDELITY);
#if TTGRID_FULL_SYNC
#define DST_SYNC_MODE DstSync::SyncFull
#else
#define DST_SYNC_MODE DstSync::SyncHalf
#endif

using namespace ckernel;
