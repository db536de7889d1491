/* The inner loop of fast_chain.c. It needs all 16 vector registers, and compilers lose a tenth by shuffling them.
 *
 * ymm0-11  sums: for each row, columns 0-3 and 8-11, then the others    rdi  the panel
 * ymm12-13 a row of the right operand, likewise                         rsi  the place in the strip
 * ymm14    a value of the left operand                                  rdx  the place in the right operand
 * ymm15    zero                                                         rcx  the step */
#include <cet.h>

#include "chip/math/avx2/panel.h"

#define FACE_ROW_BYTES 32
#define FACE_BYTES 512
#define STRIP_ROW_BYTES 64
#define STRIP_FACE_BYTES (6 * STRIP_ROW_BYTES)

.macro for_each_row rows, action, argument=0
    \action 0, 0, 1, \argument
    \action 1, 2, 3, \argument
    \action 2, 4, 5, \argument
    \action 3, 6, 7, \argument
    \action 4, 8, 9, \argument
    .if \rows == 6
    \action 5, 10, 11, \argument
    .endif
.endm

.macro clear_row row, low, high, unused
    vxorps %xmm\low, %xmm\low, %xmm\low
    vxorps %xmm\high, %xmm\high, %xmm\high
.endm

.macro load_row row, low, high, unused
    mov PANEL_DST + 8 * \row(%rdi), %rax
    vmovaps (%rax, %r11), %xmm\low
    vmovaps 16(%rax, %r11), %xmm\high
    vinsertf128 $1, 32(%rax, %r11), %ymm\low, %ymm\low
    vinsertf128 $1, 48(%rax, %r11), %ymm\high, %ymm\high
.endm

.macro store_row row, low, high, unused
    mov PANEL_DST + 8 * \row(%rdi), %rax
    vinsertf128 $1, %xmm\high, %ymm\low, %ymm12
    vperm2f128 $0x31, %ymm\high, %ymm\low, %ymm13
    vmovaps %ymm12, (%rax, %r11)
    vmovaps %ymm13, 32(%rax, %r11)
.endm

.macro round_row row, low, high, unused
    vpaddd %ymm12, %ymm\low, %ymm\low
    vpaddd %ymm12, %ymm\high, %ymm\high
    vpand %ymm13, %ymm\low, %ymm\low
    vpand %ymm13, %ymm\high, %ymm\high
.endm

.macro multiply_row row, low, high, k
    vbroadcastss \row * STRIP_ROW_BYTES + (\k & 3) * 4 + (\k & 4) * 8 + (\k & 8) * 2(%rsi), %ymm14
    vfmadd231ps %ymm12, %ymm14, %ymm\low
    vfmadd231ps %ymm13, %ymm14, %ymm\high
.endm

.macro multiply_face rows, cut
    .irp k, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    .if \cut
    vbroadcastss PANEL_RIGHT_MASK(%rdi), %ymm13
    vpand \k * FACE_ROW_BYTES(%rdx), %ymm13, %ymm13
    vpunpcklwd %ymm13, %ymm15, %ymm12
    vpunpckhwd %ymm13, %ymm15, %ymm13
    .else
    vpunpcklwd \k * FACE_ROW_BYTES(%rdx), %ymm15, %ymm12
    vpunpckhwd \k * FACE_ROW_BYTES(%rdx), %ymm15, %ymm13
    .endif
    for_each_row \rows, multiply_row, \k
    .endr
    add $STRIP_FACE_BYTES, %rsi
.endm

.macro panel name, rows, cut
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 6
\name:
    .cfi_startproc
    _CET_ENDBR
    mov PANEL_STRIP(%rdi), %rsi
    mov PANEL_LEFT(%rdi), %r8
    mov PANEL_RIGHT(%rdi), %r9
    mov PANEL_UPCOMING(%rdi), %r10
    mov PANEL_IN_DST(%rdi), %r11
    vpxor %xmm15, %xmm15, %xmm15
    xor %ecx, %ecx
    for_each_row \rows, clear_row
    cmpb $0, PANEL_FROM_ZERO(%rdi)
    jne 2f
    for_each_row \rows, load_row

2:  mov (%r8, %rcx, 8), %rax
    add PANEL_LEFT_AHEAD(%rdi), %rax
    prefetcht0 (%rax)
    prefetcht0 64(%rax)
    prefetcht0 128(%rax)
    mov (%r9, %rcx, 8), %rdx
    mov PANEL_RIGHT_AHEAD(%rdi), %rax
    prefetcht1 (%rdx, %rax)
    prefetcht1 (%r10)
    add $64, %r10

    add PANEL_IN_RIGHT(%rdi), %rdx
    lea 4 * FACE_BYTES(%rdx), %rax
1:  multiply_face \rows, \cut
    add $2 * FACE_BYTES, %rdx
    cmp %rax, %rdx
    jne 1b

    cmpb $0, PANEL_ROUND(%rdi)
    je 3f
    vbroadcastss half_of_last_place(%rip), %ymm12
    vbroadcastss bf16_mask(%rip), %ymm13
    for_each_row \rows, round_row
3:  inc %rcx
    cmp PANEL_STEPS(%rdi), %rcx
    jne 2b

    for_each_row \rows, store_row
    vzeroupper
    ret
    .cfi_endproc
    .size \name, . - \name
.endm

    .text
    panel ttg_panel_of_5, 5, 0
    panel ttg_panel_of_6, 6, 0
    panel ttg_cut_panel_of_5, 5, 1
    panel ttg_cut_panel_of_6, 6, 1

    .section .rodata
    .p2align 2
half_of_last_place:
    .long 0x8000
bf16_mask:
    .long 0xFFFF0000

    .section .note.GNU-stack, "", @progbits
