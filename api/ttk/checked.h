/* The sanitizer leaves block operations to its runtime, so in a checked build they go to the worker by name. This must
 * come before the C library's headers. */
#pragma once
#include "ttk/riscv.h"

#ifdef TTK_CHECKED
#include <stddef.h>

#include "ttk/common.h"

TTK_API void *ttk_memset(void *to, int byte, size_t size);
TTK_API void *ttk_memcpy(void *to, const void *from, size_t size);
TTK_API void *ttk_memmove(void *to, const void *from, size_t size);

#pragma redefine_extname memset ttk_memset
#pragma redefine_extname memcpy ttk_memcpy
#pragma redefine_extname memmove ttk_memmove

#define __builtin_memset ttk_memset
#define __builtin_memcpy ttk_memcpy
#define __builtin_memmove ttk_memmove
#endif
