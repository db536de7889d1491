/* Integer division as RISC-V has it. Where an x86 traps, the chip gives a result and goes on. */
#pragma once
#include <stdint.h>

enum ttg_trapped_division { TTG_NO_DIVISION, TTG_DIVIDED_BY_ZERO, TTG_DIVISION_OVERFLOWED };

/* For the context of a SIGFPE: gives the division RISC-V's result and steps over it. *after is then the address of the
 * next instruction. */
enum ttg_trapped_division ttg_finish_division(void *context, uintptr_t *after);
