// The standard headers that a C++ kernel has without asking.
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
