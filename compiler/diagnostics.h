/* The passes of a kernel mostly say the same. */
#pragma once
#include <stddef.h>

/* Joins what compilers printed, leaving out each error or warning, with its notes, that an earlier one gave. A text may
 * be NULL. Returns text for the caller to free, or NULL if memory is short. */
char *ttg_diagnostics_merge(char *const *outputs, size_t count);
