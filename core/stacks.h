/* The stacks that kernels run on. They lie below 4 GiB, so that a local's address has 32 bits, as on the chip. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { TTG_STACK_BYTES = 1 << 20 };

/* Gives the lowest address of one that lasts as long as the process, above a guard of the same size. Returns 0 or an
 * errno. */
int ttg_stack_create(void **stack);

bool ttg_in_stacks(uintptr_t address);
