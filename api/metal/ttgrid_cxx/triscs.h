// What a compute kernel knows of its processor and its configuration.
#pragma once
#include <ckernel.h>
#include <ttgrid_cxx/release.h>
#include <ttk/compute.h>

#define UNPACK(...) TTK_IN_UNPACK(__VA_ARGS__)
#define MATH(...) TTK_IN_MATH(__VA_ARGS__)
#define PACK(...) TTK_IN_PACK(__VA_ARGS__)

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
