// The release of ttnn whose compute API a kernel expects, as ten times its minor number: 810 is 0.81.
//
// The builder defines TTGRID_RELEASE if a tree or the job gives it. Otherwise the folder of the kernel's compute
// headers does, and they may follow other headers of ours. So entry.h has the last word, and the release is a constant
// to the optimiser but not to `#if` or `if constexpr`.
#pragma once
#include <ttk/common.h>

namespace ckernel::ttgrid_detail
{
// tt-metal's main branch on 2 February 2026, after 0.66 had left it.
constexpr int february_2026 = 665;

TTK_INLINE int ttnn_release();

// Whether the release is 0.MINOR or later.
TTK_INLINE bool since_ttnn(int minor) { return ttnn_release() >= 10 * minor; }
} // namespace ckernel::ttgrid_detail
