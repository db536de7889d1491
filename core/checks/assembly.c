/* The hook of the loads and stores that a checked kernel writes in assembly (api/ttk/riscv.h). The compiler does not
 * know of the call, so it keeps every register. The address is in rdi, and its kind is on the stack. */
#include "core/checks/access.h"

#ifdef __x86_64__

__attribute__((used)) void ttg_observe_assembly(const void *pointer, size_t kind, const void *return_address)
{
    ttg_observe_scalar(pointer, kind / 2, kind % 2, return_address);
}

__attribute__((naked)) TTK_API void ttk_assembly_access(void)
{
    __asm__(".irp kept, rbp, rax, rcx, rdx, rsi, r8, r9, r10, r11\n pushq %\\kept\n .endr\n"
            "movq %rsp, %rbp\n"
            "movq 72(%rbp), %rdx\n"
            "movq 80(%rbp), %rsi\n"
            "subq $512, %rsp\n"
            "andq $-16, %rsp\n"
            "fxsave (%rsp)\n"
            "call ttg_observe_assembly\n"
            "fxrstor (%rsp)\n"
            "movq %rbp, %rsp\n"
            ".irp kept, r11, r10, r9, r8, rsi, rdx, rcx, rax, rbp\n popq %\\kept\n .endr\n"
            "ret");
}

#endif
