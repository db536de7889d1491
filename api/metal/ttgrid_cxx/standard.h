// The standard headers that a C++ kernel has without asking. The builder precompiles this file, so nothing in it may
// depend on a kernel's configuration, other than on whether it computes.
#pragma once
#include <array>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#ifdef TTGRID_COMPUTE
#include <ttk/compute.h>
#else
#include <algorithm>
#include <cstring>
#endif
