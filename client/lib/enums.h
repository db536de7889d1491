/* The names of the public enums' values, as lists that end with NULL. All but the dtypes' are indexed by value. */
#pragma once

extern const char *const ttg_layout_names[], *const ttg_memory_names[], *const ttg_orientation_names[];
extern const char *const ttg_kernel_type_names[];
extern const char *const ttg_buffer_memory_names[]; /* of enum ttg_memory */
extern const char *ttg_dtype_names[];
