/* What tt-metal's host generates for kernels that name their arguments, as macros for experimental/kernel_args.h. */
#pragma once
#include "compiler/task.h"

/* A named compile-time argument "KIND::NAME" binds NAME to a buffer, tensor, semaphore or runtime argument. */
bool ttg_write_bindings(FILE *unit, struct ttg_task *task);

/* If the kernel's text marks a function with TT_KERNEL, writes the call that passes it the arguments of the same names.
 */
void ttg_write_kernel_call(FILE *unit, const char *text);
