/* The frame of a routine in assembly. */
#pragma once
#ifdef __ASSEMBLER__
#include <cet.h>

/* clang-format off */
.macro begin name
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 6
\name:
    .cfi_startproc
    _CET_ENDBR
.endm

.macro end name
    ret
    .cfi_endproc
    .size \name, . - \name
.endm
/* clang-format on */
#endif
