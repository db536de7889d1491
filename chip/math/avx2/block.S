/* The loops of product.c. They need all 16 vector registers, and compilers lose a fifth by spilling them. Overlapping
 * them gains nothing, since loads then run short. */
#include "chip/math/avx2/block.h"
#include "chip/math/avx2/routine.h"

#define ROW_BYTES 64
#define FACE_BYTES 1024
#define TILE_BYTES 4096
#define PART(part) (((part) & 2) * FACE_BYTES / 2 + ((part) & 1) * 32)
#define OUTPUT(row, part) (((row) * 4 + ((part) & 3)) * 32)

    .section .rodata
    .p2align 5
anchor_of_old:  .fill 8, 4, 0x807F0000 /* -1.99 leaves just enough room for any total */
bfloat16_bits:  .fill 8, 4, 0xFFFF0000
empty_group:    .fill 4, 1, -89
even_to_field:  .fill 2, 2, 0x0080
odd_to_field:   .fill 2, 2, 0x8000
almost_one:     .long 0x3F7FFFFF       /* 1 - 2^-24 */
to_anchor:      .long 0x46000000       /* 2^13 */
from_anchor:    .long 0x39000200       /* AWAY / 2^13 */
to_nudge:       .long 0xACA00000       /* -1.25 * 2^-38, which makes about 2^-14 of an anchor's step */
left_groups:    .long PART(0), PART(1), PART(2), PART(3)
right_groups:   .long 0, 8 * ROW_BYTES, 2 * FACE_BYTES, 2 * FACE_BYTES + 8 * ROW_BYTES

    .text

/* ---- Anchors. ymm0-3 have the largest exponents of each part: a word for each column, a byte for each row. ---- */

.macro see_lane k, part
    vpaddsb \k * ROW_BYTES + PART(\part)(%r8), %ymm4, %ymm5
    .if \k == 0
    vpmaxsb %ymm5, %ymm15, %ymm\part
    .else
    vpmaxsb %ymm5, %ymm\part, %ymm\part
    .endif
.endm

/* The lower half of an anchor may hold another's upper half. */
.macro store_anchors part, row, to_field
    vpmaddubsw %ymm\part, \to_field, %ymm4
    vpaddw %ymm12, %ymm4, %ymm4
    vmovaps %ymm4, OUTPUT(\row + 2, \part)(%rdi)
    vpslld $16, %ymm4, %ymm4
    vmovaps %ymm4, OUTPUT(\row, \part)(%rdi)
.endm

    begin ttg_find_anchors
    vmovd %ecx, %xmm12
    vpbroadcastd %xmm12, %ymm12
    vbroadcastss odd_to_field(%rip), %ymm13
    vbroadcastss even_to_field(%rip), %ymm14
    vbroadcastss empty_group(%rip), %ymm15
    lea right_groups(%rip), %r9
    xor %ecx, %ecx
1:  mov (%r9, %rcx, 4), %r8d
    add %rdx, %r8
    .irp k, 0,1,2,3,4,5,6,7
    vbroadcastss 4 * \k(%rsi), %ymm4
    .irp part, 0,1,2,3
    see_lane \k, \part
    .endr
    .endr
    .irp part, 0,1,2,3
    store_anchors \part, 0, %ymm14
    store_anchors \part, 1, %ymm13
    .endr
    add $32, %rsi
    add $BLOCK_GROUP_BYTES, %rdi
    inc %ecx
    cmp $4, %ecx
    jne 1b
    vzeroupper
    end ttg_find_anchors

/* ---- Sums of groups. ymm0-11 have three parts of each row, counting on through the second phase, and ymm12-14 the
 * right operand's. Each multiply-add rounds its product onto the anchor's grid. ---- */

.macro for_each_part action, row, first, width, argument, sum0, sum1, sum2
    \action \row, \first, \sum0, 12, \argument
    \action \row, (\first + 1), \sum1, 13, \argument
    .if \width == 3
    \action \row, (\first + 2), \sum2, 14, \argument
    .endif
.endm

.macro for_each_sum action, first, width, argument
    for_each_part \action, 0, \first, \width, \argument, 0, 1, 2
    for_each_part \action, 1, \first, \width, \argument, 3, 4, 5
    for_each_part \action, 2, \first, \width, \argument, 6, 7, 8
    for_each_part \action, 3, \first, \width, \argument, 9, 10, 11
.endm

/* A narrow sum starts a whole step up, and three quarters of that go with its anchor. */
.macro start_sum row, part, sum, right, narrow
    .if \narrow
    vpaddd OUTPUT(\row, \part)(%rsi), %ymm15, %ymm\sum
    .else
    vmovaps OUTPUT(\row, \part)(%rsi), %ymm\sum
    .endif
.endm

.macro end_sum row, part, sum, right, narrow
    .if \narrow
    vfnmadd231ps OUTPUT(\row, \part)(%rsi), %ymm15, %ymm\sum
    .else
    vsubps OUTPUT(\row, \part)(%rsi), %ymm\sum, %ymm\sum
    .endif
    vmovaps %ymm\sum, \part / 4 * BLOCK_PHASE_BYTES + OUTPUT(\row, \part)(%rdi)
.endm

.macro add_lane row, part, sum, right, k
    .if \row == 0
    vmovups \part / 4 * TILE_BYTES + \k * ROW_BYTES + PART(\part)(%r8), %ymm\right
    .endif
    .if \right == 12
    vbroadcastss \row * ROW_BYTES + 4 * \k(%r9), %ymm15
    .endif
    vfmadd231ps %ymm\right, %ymm15, %ymm\sum
.endm

.macro sum_parts first, width, narrow
    .if \narrow
    vpcmpeqd %ymm15, %ymm15, %ymm15
    .endif
    for_each_sum start_sum, \first, \width, \narrow
    .irp k, 0,1,2,3,4,5,6,7
    for_each_sum add_lane, \first, \width, \k
    .endr
    .if \narrow
    vbroadcastss almost_one(%rip), %ymm15
    .endif
    for_each_sum end_sum, \first, \width, \narrow
.endm

.macro sum_groups name, phases, narrow
    begin \name
    lea left_groups(%rip), %r10
    lea right_groups(%rip), %r11
    xor %eax, %eax
1:  mov (%r10, %rax, 4), %r9d
    mov (%r11, %rax, 4), %r8d
    add %rdx, %r9
    add %rcx, %r8
    .if \phases == 2
    sum_parts 0, 3, \narrow
    sum_parts 3, 3, \narrow
    sum_parts 6, 2, \narrow
    .else
    sum_parts 0, 2, \narrow
    sum_parts 2, 2, \narrow
    .endif
    add $BLOCK_GROUP_BYTES, %rdi
    add $BLOCK_GROUP_BYTES, %rsi
    inc %eax
    cmp $4, %eax
    jne 1b
    vzeroupper
    end \name
.endm

    sum_groups ttg_sum_wide_phase, 1, 0
    sum_groups ttg_sum_wide_phases, 2, 0
    sum_groups ttg_sum_narrow_phase, 1, 1
    sum_groups ttg_sum_narrow_phases, 2, 1

/* ---- Totals of a 16-bit DST. ymm0-7 have two rows, since one's steps would wait for each other, and ymm8-11 the
 * anchors of a row. A total comes scaled to the exponent of its own anchor, which one OR then makes of it. ---- */

.macro for_each_total action, row
    .if \row == 0
    \action 0, 0, 0, 8
    \action 0, 1, 1, 9
    \action 0, 2, 2, 10
    \action 0, 3, 3, 11
    .else
    \action 1, 0, 4, 8
    \action 1, 1, 5, 9
    \action 1, 2, 6, 10
    \action 1, 3, 7, 11
    .endif
.endm

.macro load_total row, part, total, anchor
    vmulps \row * ROW_BYTES + PART(\part)(%rdi), %ymm12, %ymm\total
.endm

.macro store_total row, part, total, anchor
    vmulps %ymm12, %ymm\total, %ymm\total
    vmovups %ymm\total, \row * ROW_BYTES + PART(\part)(%rdi)
.endm

.macro choose_anchor row, part, total, anchor
    vpor anchor_of_old(%rip), %ymm\total, %ymm\anchor
    vpmaxud OUTPUT(\row, \part)(%r10), %ymm\anchor, %ymm\anchor
    vpmaxud BLOCK_GROUP_BYTES + OUTPUT(\row, \part)(%r10), %ymm\anchor, %ymm\anchor
.endm

/* The second group is rounded on the negated anchor, so the two anchors cancel. */
.macro round_terms row, part, total, anchor
    vfmadd213ps %ymm\anchor, %ymm14, %ymm\total
    vmovaps OUTPUT(\row, \part)(%r11), %ymm12
    vfmadd231ps %ymm15, %ymm\anchor, %ymm12
    vaddps %ymm12, %ymm\total, %ymm\total
    vmovaps BLOCK_GROUP_BYTES + OUTPUT(\row, \part)(%r11), %ymm12
    vfmadd231ps %ymm15, %ymm\anchor, %ymm12
    vsubps %ymm\anchor, %ymm12, %ymm\anchor
.endm

.macro add_terms row, part, total, anchor
    vaddps %ymm\anchor, %ymm\total, %ymm\total
.endm

.macro round_total row, part, total, anchor
    vpaddd %ymm13, %ymm\total, %ymm\total
    vpand bfloat16_bits(%rip), %ymm\total, %ymm\total
.endm

    begin ttg_add_narrow_totals
    vmovss %xmm0, -4(%rsp)
    vbroadcastss from_anchor(%rip), %ymm14
    vbroadcastss to_nudge(%rip), %ymm15
    lea 4 * ROW_BYTES(%rdi), %r9

1:  vbroadcastss to_anchor(%rip), %ymm12
    for_each_total load_total, 0
    for_each_total load_total, 1
    mov %rdx, %r11
    xor %eax, %eax

2:  mov %eax, %r10d
    and $1, %r10d
    imul $2 * BLOCK_GROUP_BYTES, %r10d
    add %rsi, %r10
    vbroadcastss (%rcx, %rax, 4), %ymm13
    .irp row, 0,1
    .irp action, choose_anchor, round_terms, add_terms, round_total
    for_each_total \action, \row
    .endr
    .endr
    add $2 * BLOCK_GROUP_BYTES, %r11
    inc %eax
    cmp %r8, %rax
    jne 2b

    vbroadcastss -4(%rsp), %ymm12
    for_each_total store_total, 0
    for_each_total store_total, 1
    add $OUTPUT(2, 0), %rsi
    add $OUTPUT(2, 0), %rdx
    add $2 * ROW_BYTES, %rdi
    cmp %r9, %rdi
    jne 1b
    vzeroupper
    end ttg_add_narrow_totals

    .section .note.GNU-stack, "", @progbits
