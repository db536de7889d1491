#include "core/wrapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "core/stacks.h"

/* To be mapped is not enough, since a sanitizer reserves terabytes. Linux reads a signal set before it refuses an
 * unknown action, so the error tells. */
static bool is_readable(uintptr_t address)
{
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) < 0 && errno != EFAULT;
}

bool ttg_is_host_memory(uintptr_t address)
{
    static _Thread_local uintptr_t last_mapped;
    const uintptr_t page = address & -(uintptr_t)getpagesize();
    if (page != last_mapped && !is_readable(page))
        return false;
    last_mapped = page;
    return true;
}

uintptr_t ttg_address_meant(uint32_t low)
{
    if (ttg_in_l1(low) || ttg_in_stacks(low))
        return low;
    const uintptr_t global = ttg_self->module_start + (uint32_t)(low - ttg_self->module_start);
    return ttg_in_module(ttg_self, global) ? global : 0;
}

#ifdef __x86_64__

#include <asm/prctl.h>

enum { GS_PREFIX = 0x65, ADDRESS_SIZE_PREFIX = 0x67, PREFIXES = 2, LONGEST_INSTRUCTION = 15, TRAP_FLAG = 0x100 };

/* A copy of the instruction runs as a single step, which shows its length too. One prefix cuts its address to 32 bits,
 * and the other adds the upper half of the place that is meant, which only the globals of a stock kernel have. */
static _Thread_local struct {
    uint8_t *copy;
    uintptr_t original; /* 0 unless a step is under way */
    void *address;
    uintptr_t upper_half;
} step;

static bool set_upper_half(uintptr_t meant)
{
    const uintptr_t upper_half = meant - (uint32_t)meant;
    if (upper_half != step.upper_half && syscall(SYS_arch_prctl, ARCH_SET_GS, upper_half) < 0)
        return false;
    step.upper_half = upper_half;
    return true;
}

static bool begin_step(const siginfo_t *info, greg_t *registers)
{
    /* The processor does not give an address that has more than 47 bits. */
    const uintptr_t address = (uintptr_t)info->si_addr;
    const uintptr_t meant = info->si_code == SI_KERNEL ? 0 : ttg_address_meant((uint32_t)address);
    if (info->si_code != SI_KERNEL && (meant == 0 || meant == address || address == (uintptr_t)registers[REG_RIP]))
        return false;
    if (!step.copy)
        step.copy = mmap(NULL, PREFIXES + LONGEST_INSTRUCTION, PROT_READ | PROT_WRITE | PROT_EXEC,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (step.copy == MAP_FAILED || !set_upper_half(meant))
        return false;
    step.original = (uintptr_t)registers[REG_RIP];
    step.address = info->si_addr;
    step.copy[0] = GS_PREFIX;
    step.copy[1] = ADDRESS_SIZE_PREFIX;
    memcpy(step.copy + PREFIXES, (const void *)step.original, LONGEST_INSTRUCTION);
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
        return true;                                                  /* an instruction that repeats */
    if (number == SIGSEGV && !step.address && step.upper_half == 0) { /* now the lower half is known */
        const uintptr_t meant = ttg_address_meant((uint32_t)(uintptr_t)info->si_addr);
        if (meant > UINT32_MAX && set_upper_half(meant))
            return true;
    }
    const bool done = number == SIGTRAP && length <= PREFIXES + LONGEST_INSTRUCTION;
    registers[REG_RIP] = (greg_t)step.original + (done ? (greg_t)length - PREFIXES : 0);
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
