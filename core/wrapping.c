#include "core/wrapping.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

bool ttg_is_host_memory(uintptr_t address)
{
    static _Thread_local uintptr_t last_mapped;
    const uintptr_t page = address & -(uintptr_t)getpagesize();
    if (page != last_mapped && msync((void *)page, 1, MS_ASYNC) < 0)
        return false;
    last_mapped = page;
    return true;
}

#ifdef __x86_64__

enum { ADDRESS_SIZE_PREFIX = 0x67, LONGEST_INSTRUCTION = 15, TRAP_FLAG = 0x100 };

/* A copy of the instruction runs behind the prefix, as a single step. That shows its length too. */
static _Thread_local struct {
    uint8_t *copy;
    uintptr_t original; /* 0 unless a step is under way */
    void *address;
} step;

static bool begin_step(const siginfo_t *info, greg_t *registers)
{
    /* The processor does not give an address that has more than 47 bits. */
    const uintptr_t address = (uintptr_t)info->si_addr;
    if (info->si_code != SI_KERNEL &&
        (address <= UINT32_MAX || !ttg_in_l1((uint32_t)address) || address == (uintptr_t)registers[REG_RIP]))
        return false;
    if (!step.copy)
        step.copy =
            mmap(NULL, 1 + LONGEST_INSTRUCTION, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (step.copy == MAP_FAILED)
        return false;
    step.original = (uintptr_t)registers[REG_RIP];
    step.address = info->si_addr;
    step.copy[0] = ADDRESS_SIZE_PREFIX;
    memcpy(step.copy + 1, (const void *)step.original, LONGEST_INSTRUCTION);
    registers[REG_RIP] = (greg_t)step.copy;
    registers[REG_EFL] |= TRAP_FLAG;
    return true;
}

bool ttg_step_with_wrapping(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (step.original == 0)
        return (number == SIGSEGV || number == SIGBUS) && begin_step(info, registers);
    const uintptr_t length = (uintptr_t)registers[REG_RIP] - (uintptr_t)step.copy;
    if (number == SIGTRAP && length == 0)
        return true; /* an instruction that repeats */
    const bool done = number == SIGTRAP && length <= 1 + LONGEST_INSTRUCTION;
    registers[REG_RIP] = (greg_t)step.original + (done ? (greg_t)length - 1 : 0);
    registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
    step.original = 0;
    if (step.address)
        info->si_addr = step.address;
    return done;
}

#else

bool ttg_step_with_wrapping(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    return false;
}

#endif
