/* The inner loop of fast_chain.c. It needs all 16 vector registers, and compilers lose a tenth by shuffling them.
 *
 * ymm0-11  sums: for each row, columns 0-3 and 8-11, then the others
 * ymm12-13 a row of the right operand, likewise    ymm14 a value of the left operand    ymm15 zero
 * rdi the arguments     rsi the place in the strip     rcx the step     r8 the panels that follow
 * rdx the step's right face     rbx the next step's     r9 their place in the table
 * r10 the upcoming line     r11 bytes to the panel in DST     r12, r13 how far to prefetch, left and right */
#include "chip/math/avx2/panel.h"
#include "chip/math/avx2/routine.h"

#define FACE_ROW_BYTES 32
#define FACE_BYTES 512
#define STRIP_ROW_BYTES 64
#define STRIP_FACE_BYTES (6 * STRIP_ROW_BYTES)
#define DST_FACE_BYTES 1024
#define IN_STRIP(row, k) (k / 16 * STRIP_FACE_BYTES + row * STRIP_ROW_BYTES + (k & 3) * 4 + (k & 4) * 8 + (k & 8) * 2)
#define IN_RIGHT(k) (k / 16 * 2 * FACE_BYTES + k % 16 * FACE_ROW_BYTES)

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
    mov PANELS_DST + 8 * \row(%rdi), %rax
    vmovaps (%rax, %r11), %xmm\low
    vmovaps 16(%rax, %r11), %xmm\high
    vinsertf128 $1, 32(%rax, %r11), %ymm\low, %ymm\low
    vinsertf128 $1, 48(%rax, %r11), %ymm\high, %ymm\high
.endm

.macro store_row row, low, high, unused
    mov PANELS_DST + 8 * \row(%rdi), %rax
    vinsertf128 $1, %xmm\high, %ymm\low, %ymm12
    vperm2f128 $0x31, %ymm\high, %ymm\low, %ymm13
    vmovaps %ymm12, (%rax, %r11)
    vmovaps %ymm13, 32(%rax, %r11)
.endm

.macro truncate_row row, low, high, unused
    vpand PANELS_KEPT(%rdi), %ymm\low, %ymm\low
    vpand PANELS_KEPT(%rdi), %ymm\high, %ymm\high
.endm

/* Rounding is spread over a step's last products and the next step's first, which keeps the multipliers busier. */
.macro multiply_row row, low, high, k
    .if \k == 0
    truncate_row \row, \low, \high
    .endif
    vbroadcastss IN_STRIP(\row, \k)(%rsi), %ymm14
    vfmadd231ps %ymm12, %ymm14, %ymm\low
    vfmadd231ps %ymm13, %ymm14, %ymm\high
    .if \k == 31
    vpaddd PANELS_HALF(%rdi), %ymm\low, %ymm\low
    vpaddd PANELS_HALF(%rdi), %ymm\high, %ymm\high
    .endif
.endm

.macro multiply_step rows, cut
    .irp k, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    .if \cut
    vbroadcastss PANELS_RIGHT_MASK(%rdi), %ymm13
    vpand IN_RIGHT(\k)(%rdx), %ymm13, %ymm13
    vpunpcklwd %ymm13, %ymm15, %ymm12
    vpunpckhwd %ymm13, %ymm15, %ymm13
    .else
    vpunpcklwd IN_RIGHT(\k)(%rdx), %ymm15, %ymm12
    vpunpckhwd IN_RIGHT(\k)(%rdx), %ymm15, %ymm13
    .endif
    for_each_row \rows, multiply_row, \k
    .if \k % 2
    prefetcht0 IN_RIGHT((\k - 1))(%rbx)
    .elseif \k == 4
    mov PANELS_LEFT(%rdi), %rax
    mov (%rax, %rcx, 8), %rax
    prefetcht0 (%rax, %r12)
    .elseif \k == 8 || \k == 12
    prefetcht0 (\k - 4) * 16(%rax, %r12)
    .elseif \k == 16 || \k == 20
    prefetcht1 (\k - 16) * 16(%rdx, %r13)
    .elseif \k == 24
    prefetcht1 (%r10)
    .endif
    .endr
.endm

.macro save register
    push \register
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset \register, 0
.endm

.macro restore register
    pop \register
    .cfi_adjust_cfa_offset -8
    .cfi_restore \register
.endm

.macro panels name, rows, cut
    begin \name
    save %rbx
    save %r12
    save %r13
    mov PANELS_COUNT(%rdi), %r8
    mov PANELS_RIGHT(%rdi), %r9
    mov PANELS_UPCOMING(%rdi), %r10
    mov PANELS_RIGHT_AHEAD(%rdi), %r13
    mov (%r9), %rbx
    xor %r11d, %r11d
    vpxor %xmm15, %xmm15, %xmm15

1:  dec %r8
    mov %r8d, %eax
    and $3, %eax
    mov PANELS_LEFT_AHEAD(%rdi, %rax, 8), %r12
    mov PANELS_STRIP(%rdi), %rsi
    xor %ecx, %ecx
    for_each_row \rows, clear_row
    cmpb $0, PANELS_FROM_ZERO(%rdi)
    jne 2f
    for_each_row \rows, load_row

2:  mov %rbx, %rdx
    add $8, %r9
    mov (%r9), %rbx
    multiply_step \rows, \cut
    add $2 * STRIP_FACE_BYTES, %rsi
    add $64, %r10
    inc %rcx
    cmp PANELS_STEPS(%rdi), %rcx
    jne 2b

    for_each_row \rows, truncate_row
    for_each_row \rows, store_row
    add $DST_FACE_BYTES, %r11
    test $1, %r8b
    jnz 1b
    add $2 * DST_FACE_BYTES, %r11 /* over the lower faces, to the next tile */
    test %r8, %r8
    jnz 1b

    vzeroupper
    restore %r13
    restore %r12
    restore %rbx
    end \name
.endm

    .text
    panels ttg_panels_of_5, 5, 0
    panels ttg_panels_of_6, 6, 0
    panels ttg_cut_panels_of_5, 5, 1
    panels ttg_cut_panels_of_6, 6, 1

    .section .note.GNU-stack, "", @progbits
