// The tree's header, less its ways to a core's arguments and coordinates, which read the firmware's variables.
#pragma once
#ifndef __clang__
#pragma GCC system_header // they cast pointers to 32 bits
#endif
#define get_absolute_logical_x chip_get_absolute_logical_x
#define get_absolute_logical_y chip_get_absolute_logical_y
#define get_arg_addr chip_get_arg_addr
#define get_arg_val chip_get_arg_val
#define get_common_arg_addr chip_get_common_arg_addr
#define get_common_arg_val chip_get_common_arg_val
#define get_relative_logical_x chip_get_relative_logical_x
#define get_relative_logical_y chip_get_relative_logical_y
#include_next <api/compute/common.h>
#undef get_absolute_logical_x
#undef get_absolute_logical_y
#undef get_arg_addr
#undef get_arg_val
#undef get_common_arg_addr
#undef get_common_arg_val
#undef get_relative_logical_x
#undef get_relative_logical_y
