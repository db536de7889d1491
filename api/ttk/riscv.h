/* What lets code for a RISC-V processor run on the host. Every kernel has this before its first line. */
#pragma once
#include "ttk/common.h"

/* The compiler calls this before it converts a float to an integer type that cannot hold it. clang's code then
 * saturates, as the chip's library mostly does. */
TTK_API void ttk_float_out_of_range(const void *conversion, const void *value, bool saturates, const void *place);

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak, visibility("hidden"), no_sanitize_thread)) void
    __ubsan_handle_float_cast_overflow(void *conversion, void *value) /* NOLINT(bugprone-reserved-identifier) */
{
#ifdef __clang__
    ttk_float_out_of_range(conversion, value, true, __builtin_return_address(0));
#else
    ttk_float_out_of_range(conversion, value, false, __builtin_return_address(0));
#endif
}

/* The instructions that kernels write out, as macros of the host's assembler. `nop` is the host's too. */
#if defined(__x86_64__)
/* A register is named after the size of its variable, so ttk_with finds its names for 4, 2 and 1 bytes. */
__asm__(".macro ttk_if_among action, given, r8, r4, r2, r1, rest:vararg\n"
        "  .irp name, \\r8, \\r4, \\r2, \\r1\n"
        "    .ifc \\given,%\\name\n"
        "      \\action %\\r4, %\\r2, %\\r1, \\rest\n"
        "    .endif\n"
        "  .endr\n"
        ".endm\n"
        ".macro ttk_with action, given, rest:vararg\n"
        "  .irp names, "
        "\"rax,eax,ax,al\", \"rbx,ebx,bx,bl\", \"rcx,ecx,cx,cl\", \"rdx,edx,dx,dl\","
        "\"rsi,esi,si,sil\", \"rdi,edi,di,dil\", \"rbp,ebp,bp,bpl\", \"r8,r8d,r8w,r8b\","
        "\"r9,r9d,r9w,r9b\", \"r10,r10d,r10w,r10b\", \"r11,r11d,r11w,r11b\", \"r12,r12d,r12w,r12b\","
        "\"r13,r13d,r13w,r13b\", \"r14,r14d,r14w,r14b\", \"r15,r15d,r15w,r15b\"\n"
        "    ttk_if_among \\action, \\given, \\names, \\rest\n"
        "  .endr\n"
        ".endm\n"

        /* The worker's hook keeps every register. The stack pointer steps over the red zone. */
        ".macro ttk_watch bytes, stores, place:vararg\n"
#ifdef TTK_CHECKED
        "  leaq -128(%rsp), %rsp; pushq %rdi; leaq \\place, %rdi; pushq $(2 * \\bytes + \\stores)\n"
        "  call ttk_assembly_access@PLT\n"
        "  popq %rdi; popq %rdi; leaq 128(%rsp), %rsp\n"
#endif
        ".endm\n"

        ".macro ttk_load r4, r2, r1, move, place:vararg\n"
        "  \\move \\place, \\r4\n"
        ".endm\n"
        ".macro ttk_store r4, r2, r1, bytes, place:vararg\n"
        "  .if \\bytes == 4\n movl \\r4, \\place\n"
        "  .elseif \\bytes == 2\n movw \\r2, \\place\n"
        "  .else\n movb \\r1, \\place\n"
        "  .endif\n"
        ".endm\n"
        ".macro ttk_any_load bytes, move, to, place:vararg\n"
        "  ttk_watch \\bytes, 0, \\place\n"
        "  ttk_with ttk_load, \\to, \\move, \\place\n"
        ".endm\n"
        ".macro ttk_any_store bytes, move, from, place:vararg\n"
        "  ttk_watch \\bytes, 1, \\place\n"
        "  ttk_with ttk_store, \\from, \\bytes, \\place\n"
        "  .irp name, zero, x0\n .ifc \\from,\\name\n \\move $(0), \\place\n .endif\n .endr\n"
        ".endm\n"
        ".macro lw operands:vararg\n ttk_any_load 4, movl, \\operands\n .endm\n"
        ".macro lh operands:vararg\n ttk_any_load 2, movswl, \\operands\n .endm\n"
        ".macro lhu operands:vararg\n ttk_any_load 2, movzwl, \\operands\n .endm\n"
        ".macro lb operands:vararg\n ttk_any_load 1, movsbl, \\operands\n .endm\n"
        ".macro lbu operands:vararg\n ttk_any_load 1, movzbl, \\operands\n .endm\n"
        ".macro sw operands:vararg\n ttk_any_store 4, movl, \\operands\n .endm\n"
        ".macro sh operands:vararg\n ttk_any_store 2, movw, \\operands\n .endm\n"
        ".macro sb operands:vararg\n ttk_any_store 1, movb, \\operands\n .endm\n"

        /* A kernel waits for a load by using its result, in a way that changes nothing or only that register. */
        ".macro ttk_mask r4, r2, r1, bits\n andl $(\\bits), \\r4\n .endm\n"
        ".macro ttk_in_place to, from\n"
        "  .ifnc \\to,x0\n .ifnc \\to,zero\n .ifnc \\to,\\from\n"
        "    .error \"ttgrid does not model arithmetic in RISC-V assembly\"\n"
        "  .endif\n .endif\n .endif\n"
        ".endm\n"
        ".macro and to, first, second\n ttk_in_place \\to, \\first\n ttk_in_place \\to, \\second\n .endm\n"
        ".macro andi to, from, bits\n ttk_in_place \\to, \\from\n ttk_with ttk_mask, \\to, \\bits\n .endm\n"
        ".macro mv to, from\n ttk_in_place \\to, \\from\n .endm\n"
        ".macro fence sets:vararg\n mfence\n .endm\n"
        ".macro fence.i\n .endm\n"
        ".macro ebreak\n ud2\n .endm\n");
#elif defined(__aarch64__)
__asm__(".macro fence sets:vararg\n dmb ish\n .endm\n");
#endif
